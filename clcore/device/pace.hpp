// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <chrono>

namespace clcore {

// Learns how long a stream's frames keep it waiting, so that one sleep can end just before each does.
class Pace {
 public:
  using Time = std::chrono::nanoseconds;

  // A sleep costs about 5 µs of processor time, and as much again in lateness. A wait this short is cheaper without
  // one.
  static constexpr Time kShortWait = std::chrono::microseconds(16);

  [[nodiscard]] Time first_sleep() const { return first_sleep_; }

  // `rest` is how long the wait went on after the first sleep, or 0 if the frame was ready on waking, in which case the
  // sleep may have been too long. Successive changes in one direction grow, so one slow frame changes the sleep little,
  // yet a stream that has changed its speed is soon followed.
  void learn(Time rest) {
    constexpr Time kLeastChange = std::chrono::microseconds(2), kLongestSleep = std::chrono::milliseconds(4);
    const Time change = rest == Time{}
                            ? std::min(4 * last_change_, -kLeastChange)
                            : std::clamp(rest - kShortWait / 2, Time{}, std::max(2 * last_change_, kLeastChange));
    last_change_ = std::clamp(change, -first_sleep_, kLongestSleep - first_sleep_);
    first_sleep_ += last_change_;
  }

 private:
  Time first_sleep_{}, last_change_{};
};

}  // namespace clcore
