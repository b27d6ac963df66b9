// SPDX-License-Identifier: LGPL-2.1-or-later
// A small application for the tests that need a process of their own.
//
//   pipelines-child ENDING LAUNCH
//
// Plays LAUNCH, and prints the checksum of the first frame at its appsink "out", or else the errors. ENDING is `tidy`,
// `hold` (leaves main with that frame held), `hold-deinit` (after gst_deinit too), `exit` (while still playing) or
// `weigh` (prints the process's status, with its peak of memory).
#include <clocale>
#include <fstream>
#include <iostream>
#include <locale>

#include "tests/pipelines/common/pipeline.hpp"

namespace {

pipelines::Frame *volatile never_released;

int play(const std::string &ending, const std::string &launch) {
  pipelines::Pipeline pipeline(launch);
  pipeline.play();
  std::optional<pipelines::Frame> frame = pipeline.try_pull();
  if (!frame) {
    pipeline.set_state(GST_STATE_NULL);
    std::cout << pipeline.report() << '\n';
    return 1;
  }
  std::vector<guchar> bytes(gst_buffer_get_size(frame->buffer()));
  gst_buffer_extract(frame->buffer(), 0, bytes.data(), bytes.size());
  g_autofree gchar *checksum = g_compute_checksum_for_data(G_CHECKSUM_MD5, bytes.data(), bytes.size());
  std::cout << "checksum " << checksum << ", a half is " << 0.5 << std::endl;

  if (ending == "weigh") std::cout << std::ifstream("/proc/self/status").rdbuf();
  if (ending == "exit") {
    g_object_set(pipeline.element("out"), "drop", TRUE, nullptr);
    for (int count = 0; count < 20; ++count) pipeline.pull();
    std::exit(0);
  }
  if (ending == "hold") {
    static const pipelines::Frame released_during_exit = std::move(*frame);
  } else if (ending == "hold-deinit") {
    never_released = new pipelines::Frame(std::move(*frame));
  }
  return 0;
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc != 3) throw std::invalid_argument("usage: pipelines-child ENDING LAUNCH");
  if (std::setlocale(LC_ALL, "")) std::locale::global(std::locale(""));
  std::cout.imbue(std::locale());
  gst_init(nullptr, nullptr);
  const std::string ending = argv[1];
  const int status = play(ending, argv[2]);
  if (ending != "hold") gst_deinit();
  return status;
} catch (const std::exception &error) {
  std::cout << error.what() << '\n';
  return 2;
}
