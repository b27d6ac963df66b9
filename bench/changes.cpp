// SPDX-License-Identifier: LGPL-2.1-or-later
// clvideo-changes: times what a change costs at 720p: new caps, and a new pipeline while no other holds the device.
#include <gst/check/gstharness.h>
#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <vector>

#include "clcore/text.hpp"

namespace {

using clcore::cat;

constexpr int kWidth = 1280, kHeight = 720;

int64_t median_microseconds(
    int count, const std::function<void(int index)> &work, const std::function<void()> &untimed = [] {}) {
  std::vector<int64_t> times;
  for (int index = 0; index < count; index++) {
    untimed();
    const int64_t start = g_get_monotonic_time();
    work(index);
    times.push_back(g_get_monotonic_time() - start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void time_changes(const char *elements, GstBuffer *frame) {
  GstHarness *harness = nullptr;
  const auto set_size = [&](int width, int height) {
    const std::string caps = cat("video/x-raw,format=NV12,framerate=30/1,width=", width, ",height=", height);
    gst_harness_set_src_caps_str(harness, caps.c_str());
  };
  const auto push = [&](int) { gst_buffer_unref(gst_harness_push_and_pull(harness, gst_buffer_ref(frame))); };
  const auto stop = [&] { g_clear_pointer(&harness, gst_harness_teardown); };

  const auto start = [&](int) {
    harness = gst_harness_new_parse(cat(elements, " ! identity").c_str());
    set_size(kWidth, kHeight);
    push(0);
  };
  const int64_t first_frame = median_microseconds(9, start, stop), steady = median_microseconds(200, push);
  const int64_t with_new_caps = median_microseconds(200, [&](int index) {
    set_size(kWidth - 2 * (index % 37 + 1), kHeight - 2 * (index % 5));
    push(0);
  });
  stop();
  std::cout << "| `" << elements << "` | " << steady << " | " << with_new_caps << " | " << first_frame << " |\n";
}

}  // namespace

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  gst_cl_register_elements(nullptr);
  constexpr gsize kBytes = gsize{kWidth} * kHeight * 3 / 2;
  GstBuffer *const grey = gst_buffer_new_allocate(nullptr, kBytes, nullptr);
  gst_buffer_memset(grey, 0, 128, kBytes);
  std::cout << "| Elements | A frame | With new caps | In a new pipeline |\n|---|--:|--:|--:|\n";
  for (const char *elements : {"clcvtcolor ! video/x-raw,format=RGBA", "clmedian", "clsobel mode=canny",
                               "clconvertscale method=lanczos ! video/x-raw,width=854,height=480"})
    time_changes(elements, grey);
  gst_buffer_unref(grey);
}
