// SPDX-License-Identifier: LGPL-2.1-or-later
// How much the pixel tests cover. Compiling kernels takes most of their time, so the depth limits how many they use.
//
// CLVIDEO_TEST_SWEEP  unset       a sample, for CI
//                     small       few kernels and small frames, for Oclgrind and the sanitizers
//                     full        every pair of formats, and every filter mode on every format
//                     full-small  the same on small frames
// CLVIDEO_TEST_SEED   picks another sample and other noise
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "tests/support/picture.hpp"

namespace pixels {

using namespace support;

// A count for each depth.
size_t by_depth(size_t small, size_t sample, size_t full);
constexpr size_t kAll = SIZE_MAX;
bool small_frames();
uint32_t seed();

// The first items of a list that is in order of importance. The full sweep takes all.
template <typename Item>
std::vector<Item> first(std::vector<Item> items, size_t small, size_t sample = kAll) {
  const size_t count = by_depth(small, sample, kAll);
  while (items.size() > count) items.pop_back();
  return items;
}

// For tests whose frames or number of kernels are too much for a run on small frames.
class Thorough : public testing::Test {
 protected:
  void SetUp() override;
};

// Draws the same for a seed on every platform, which the standard distributions do not.
class Random {
 public:
  explicit Random(uint32_t stream) : engine_(seed() * 1000003 + stream) {}

  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int count) { return between(1, count) == 1; }
  template <typename Item>
  Item pick(const std::vector<Item> &items) {
    return items[between(0, static_cast<int>(items.size()) - 1)];
  }
  template <typename Item>
  std::vector<Item> shuffled(std::vector<Item> items) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; i--) std::swap(items[i], items[between(0, i)]);
    return items;
  }

 private:
  std::mt19937 engine_;
};

using Names = std::vector<std::string>;

Names formats_where(const std::function<bool(const Format &)> &wanted);
Names format_names();
// All formats, starting with one of each way of laying out samples.
Names formats_by_kind();

}  // namespace pixels
