// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median/network.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>

namespace {

using clcore::Network;

class MedianNetwork : public testing::TestWithParam<int> {};

// A network of min and max that is right on all zeros and ones is right on any numbers.
TEST_P(MedianNetwork, SortsEveryRowOfZerosAndOnes) {
  const int size = GetParam();
  const Network network = clcore::sorting_network(size);
  for (unsigned bits = 0; bits < 1U << size; bits++) {
    std::vector<int> row(size);
    for (int i = 0; i < size; i++) row[i] = bits >> i & 1;
    const auto sorted =
        network.evaluate(row, [](const Network::Node &node, int a, int b) { return node.is_max ? a | b : a & b; });
    std::ranges::sort(row);
    ASSERT_EQ(sorted, row) << "from the bits of " << bits;
  }
}

// A sorted row of zeros and ones is known by its count of ones, so these are all the windows that there are.
TEST_P(MedianNetwork, FindsTheMedianOfEveryWindowOfSortedRows) {
  using Windows = std::bitset<4096>;
  const int size = GetParam();
  const Network network = clcore::median_network(size);
  size_t count = 1;
  for (int row = 0; row < size; row++) count *= size + 1;

  for (size_t first = 0; first < count; first += Windows().size()) {
    std::vector<Windows> cells(size * size);
    Windows medians;
    for (size_t w = 0; w < medians.size(); w++) {
      int all_ones = 0;
      size_t rest = first + w;
      for (int row = 0; row < size; row++, rest /= size + 1) {
        const int ones = static_cast<int>(rest % (size + 1));
        for (int i = size - ones; i < size; i++) cells[row * size + i].set(w);
        all_ones += ones;
      }
      medians[w] = 2 * all_ones > size * size;
    }
    const auto combine = [](const Network::Node &node, const Windows &a, const Windows &b) {
      return node.is_max ? a | b : a & b;
    };
    ASSERT_TRUE(network.evaluate(cells, combine)[0] == medians) << "among the windows from " << first;
  }
}

INSTANTIATE_TEST_SUITE_P(Sizes, MedianNetwork, testing::Values(1, 3, 5, 7));

}  // namespace
