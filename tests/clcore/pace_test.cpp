// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/pace.hpp"

#include <gtest/gtest.h>

#include <random>

namespace {

using clcore::Pace;
using namespace std::chrono_literals;

// Waits for a frame that takes `time`, and returns by how much it overslept, or if negative how early it woke.
Pace::Time wait(Pace &pace, Pace::Time time) {
  const Pace::Time late = pace.first_sleep() - time;
  pace.learn(std::max(-late, Pace::Time{}));
  return late;
}

TEST(Pace, SettlesJustBeforeEachFrameEnds) {
  std::minstd_rand random(1);
  Pace pace;
  for (int trial = 0; trial < 200; trial++) {
    const std::chrono::microseconds time(1 + random() % (trial % 2 == 0 ? 3900 : 100));
    for (int frame = 0; frame < 30; frame++) wait(pace, time);
    const Pace::Time late = wait(pace, time);
    ASSERT_LT(late.count(), 0) << time.count();
    ASSERT_LE((-late).count(), Pace::kShortWait.count()) << time.count();
  }
}

TEST(Pace, HardlyMovesForOneSlowFrame) {
  Pace pace;
  for (int frame = 0; frame < 30; frame++) wait(pace, 200us);
  wait(pace, 1s);
  EXPECT_LT(wait(pace, 200us).count(), 0);
}

TEST(Pace, LosesLessThanAFramePeriodAfterASlowSpell) {
  Pace pace;
  for (int frame = 0; frame < 100; frame++) wait(pace, 100ms);
  Pace::Time lost{};
  for (int frame = 0; frame < 100; frame++) lost += std::max(wait(pace, 100us), Pace::Time{});
  EXPECT_LT(lost.count(), Pace::Time(33ms).count());
}

}  // namespace
