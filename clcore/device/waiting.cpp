// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/waiting.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <optional>
#include <thread>

namespace clcore {
namespace {

using namespace std::chrono_literals;

// A sleep costs about 5 µs of processor time, and as much again in lateness. A wait this short is cheaper without one.
constexpr auto kShortWait = 16us;
constexpr auto kLeastChange = 2us;

// By default Linux adds 50 µs to each sleep, which is a quarter of a 1080p frame's time.
void sleep_precisely(std::chrono::nanoseconds time) {
  const int slack = prctl(PR_GET_TIMERSLACK);
  prctl(PR_SET_TIMERSLACK, 1000);
  std::this_thread::sleep_for(time);
  prctl(PR_SET_TIMERSLACK, slack);
}

}  // namespace

cl_int status_of(const cl::Event &event) { return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); }

cl_int Waiter::poll(const Events &events) {
  if (first_sleep_ > kLeastChange) sleep_precisely(first_sleep_);
  std::optional<Clock::time_point> first_look;  // At an event that had not ended
  cl_int failure = CL_COMPLETE;
  for (const cl::Event &event : events) {
    cl_int status = CL_COMPLETE;
    while ((status = status_of(event)) > CL_COMPLETE) {
      if (!first_look) first_look = Clock::now();
      const Clock::duration waited = Clock::now() - *first_look;
      if (waited > kShortWait) sleep_precisely(std::clamp<Clock::duration>(waited / 16, 12us, 1ms));
    }
    if (status < 0) failure = status;
  }
  learn(first_look ? Clock::now() - *first_look : 0us);
  return failure;
}

// A change doubles while it keeps its direction. A new pace is then found in a few frames, and one slow frame moves
// little.
void Waiter::learn(Clock::duration early) {
  if (early == 0us)
    last_change_ = std::max(std::min<Clock::duration>(2 * last_change_, -kLeastChange), -first_sleep_);
  else
    last_change_ = std::clamp<Clock::duration>(early - kShortWait / 2, 0us,
                                               std::max<Clock::duration>(2 * last_change_, kLeastChange));
  first_sleep_ += last_change_;
}

cl_int block_on(const Events &events) {
  // A CPU device has a thread on our processor. Giving way to it, in place of sleeping, saves being woken: 10 µs a
  // frame.
  constexpr int kMostYields = 32;
  for (int yields = 0; yields < kMostYields && !events.empty() && status_of(events.back()) > CL_COMPLETE; yields++)
    std::this_thread::yield();
  cl_int failure = CL_COMPLETE;
  // The latest comes first, so that one sleep serves for all.
  for (auto event = events.rbegin(); event != events.rend(); ++event)
    if (const cl_int waited = clWaitForEvents(1, &(*event)()); waited < 0) failure = waited;
  const cl_int status = Waiter().poll(events);
  return status < 0 ? status : failure;
}

}  // namespace clcore
