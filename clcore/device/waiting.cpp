// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/waiting.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <optional>
#include <thread>

namespace clcore {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// By default Linux adds 50 µs to each sleep, which is a quarter of a 1080p frame's time.
void sleep_precisely(std::chrono::nanoseconds time) {
  const int slack = prctl(PR_GET_TIMERSLACK);
  prctl(PR_SET_TIMERSLACK, 1000);
  std::this_thread::sleep_for(time);
  prctl(PR_SET_TIMERSLACK, slack);
}

}  // namespace

cl_int status_of(const cl::Event &event) { return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); }

cl_int poll(const Events &events, Pace &pace) {
  if (pace.first_sleep() > 2us) sleep_precisely(pace.first_sleep());
  std::optional<Clock::time_point> first_look;  // At an event that had not ended
  cl_int failure = CL_COMPLETE;
  for (const cl::Event &event : events) {
    cl_int status = CL_COMPLETE;
    while ((status = status_of(event)) > CL_COMPLETE) {
      if (!first_look) first_look = Clock::now();
      const Clock::duration waited = Clock::now() - *first_look;
      if (waited > Pace::kShortWait) sleep_precisely(std::clamp<Clock::duration>(waited / 16, 12us, 1ms));
    }
    if (status < 0) failure = status;
  }
  pace.learn(first_look ? Clock::now() - *first_look : 0us);
  return failure;
}

cl_int block_on(const Events &events) {
  // Yielding first would save being woken, 10 µs a frame, but beside a busy thread each yield loses a time slice.
  cl_int failure = CL_COMPLETE;
  // The latest comes first, so that one sleep serves for all.
  for (auto event = events.rbegin(); event != events.rend(); ++event)
    if (const cl_int waited = clWaitForEvents(1, &(*event)()); waited < 0) failure = waited;
  Pace unknown;
  const cl_int status = poll(events, unknown);
  return status < 0 ? status : failure;
}

}  // namespace clcore
