// SPDX-License-Identifier: LGPL-2.1-or-later
// Applications that watch what the plugin does to them. Each needs a process in which no driver has started yet.
//
//   pipelines-host SCENE
//
// Prints whatever is wrong, and then exits with 1.
#include <gst/clvideo/clvideo.h>
#include <sched.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <set>
#include <thread>

#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

using namespace std::chrono_literals;

bool failed = false;

void require(bool condition, const std::string &complaint) {
  if (!condition) std::cout << complaint << '\n';
  failed = failed || !condition;
}

void play_a_frame(Pipeline &pipeline) {
  const Picture input = noise(small_video(), 1);
  require(median_filter().turned(input, pipeline.process(pack(input), input.video)), "the frame is wrong");
}

std::atomic<int> signals_handled;
sigjmp_buf after_division;

// Every signal's handler and flags, this thread's signal stack, and the environment.
std::set<std::string> process_state() {
  std::set<std::string> facts;
  for (char **variable = environ; *variable; ++variable) facts.insert(*variable);
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    facts.insert(testing::PrintToString(std::tuple("signal", signal, reinterpret_cast<void *>(action.sa_handler),
                                                   action.sa_flags & (SA_RESTART | SA_SIGINFO | SA_RESETHAND))));
  }
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  facts.insert(testing::PrintToString(std::tuple("signal stack", stack.ss_sp)));
  return facts;
}

bool division_by_zero_traps() {
#ifdef __x86_64__
  if (sigsetjmp(after_division, 1) != 0) return true;
  volatile int seven = 7, zero = 0;
  seven = seven / zero;
  return false;
#else
  return true;
#endif
}

void keeps_its_signals() {
  const auto handled = {SIGUSR1, SIGHUP, SIGQUIT, SIGTERM};
  for (const int signal : handled) std::signal(signal, [](int) { ++signals_handled; });
  std::signal(SIGFPE, [](int) { siglongjmp(after_division, 1); });
  const std::set<std::string> before = process_state();
  const auto check = [&](const std::string &when) {
    for (const std::string &fact : process_state())
      require(before.contains(fact), std::string(when).append(", there is ").append(fact));
    signals_handled = 0;
    if (failed) return;
    for (const int signal : handled) std::raise(signal);
    require(signals_handled == std::ssize(handled), when + ", a handler did not run");
    require(division_by_zero_traps(), when + ", 7 / 0 has a result");
  };
  {
    Pipeline pipeline(between_app_ends("clmedian"));
    play_a_frame(pipeline);
    check("during the stream");
  }
  check("after the stream");
}

void hangs_up_while_compiling() {
  std::signal(SIGHUP, [](int) { ++signals_handled; });
  Pipeline pipeline(between_app_ends("clmedian"));
  pipeline.play();
  std::jthread sender([] {
    for (int sent = 0; sent < 12; ++sent) {
      std::this_thread::sleep_for(5ms);
      std::raise(SIGHUP);
    }
    std::signal(SIGUSR2, SIG_IGN);
  });
  play_a_frame(pipeline);
  sender.join();
  require(signals_handled == 12, "a signal was lost");
  require(std::signal(SIGUSR2, SIG_DFL) == SIG_IGN, "a handler that was set during the compilation is gone");
}

int pinned_threads() {
  cpu_set_t mine{}, theirs{};
  sched_getaffinity(0, sizeof mine, &mine);
  int count = 0;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
    count +=
        sched_getaffinity(std::stoi(task.path().filename()), sizeof theirs, &theirs) == 0 && !CPU_EQUAL(&mine, &theirs);
  }
  return count;
}

void keeps_its_threads() {
  const Owned<GstClContext> ours(gst_cl_context_new(nullptr, nullptr));
  cl_device_id device = gst_cl_context_get_device(ours.get());
  cl_uint workers = 0;
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof workers, &workers, nullptr);
  cl_context handle = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const Owned<GstClContext> theirs(gst_cl_context_new_wrapped(handle, device, nullptr));
  clReleaseContext(handle);
  for (GstClContext *context : {theirs.get(), ours.get(), ours.get()}) {
    Pipeline pipeline(between_app_ends("clmedian"));
    gst_cl_element_set_context(pipeline.get(), context);
    play_a_frame(pipeline);
    const bool pins = context == ours.get() && workers > 1 && workers == g_get_num_processors();
    require((pinned_threads() > 0) == pins, pins ? "no thread is pinned" : "a thread is pinned");
    pipeline.set_state(GST_STATE_NULL);
    require(pinned_threads() == 0, "a thread is still pinned");
  }
}

// A compilation that stops the other stream does so for a large share of its time, however fast the machine is.
void plays_while_another_compiles() {
  std::atomic<int> frames = 0;
  Pipeline live("videotestsrc ! " + Video("GRAY8", 320, 240).caps() + " ! clmedian ! fakesink name=out");
  on_pad(live.pad("out", "sink"), GST_PAD_PROBE_TYPE_BUFFER, [&](GstPadProbeInfo *) { ++frames; });
  live.play();
  require(eventually([&] { return frames > 0; }), "no frame came" + live.report());

  int looks = 0, longest_stop = 0;
  {
    const std::jthread watcher([&](const std::stop_token &stop) {
      for (int last = frames, stopped = 0; !stop.stop_requested(); ++looks) {
        std::this_thread::sleep_for(5ms);
        const int now = frames;
        stopped = now == std::exchange(last, now) ? stopped + 1 : 0;
        longest_stop = std::max(longest_stop, stopped);
      }
    });
    const Video video("RGB", 64, 48);
    Pipeline(between_app_ends("clsobel mode=canny")).process(pack(Picture(video)), video);
  }
  require(longest_stop < looks / 8,
          "the stream stood still for " + std::to_string(longest_stop) + " of " + std::to_string(looks) + " looks");
}

}  // namespace
}  // namespace pipelines

int main(int argc, char **argv) try {
  using namespace pipelines;
  const std::map<std::string, void (*)()> scenes = {{"signals", keeps_its_signals},
                                                    {"hang-up", hangs_up_while_compiling},
                                                    {"threads", keeps_its_threads},
                                                    {"compile", plays_while_another_compiles}};
  gst_init(nullptr, nullptr);
  scenes.at(argc == 2 ? argv[1] : "")();
  gst_deinit();
  return failed ? 1 : 0;
} catch (const std::exception &error) {
  std::cout << error.what() << '\n';
  return 2;
}
