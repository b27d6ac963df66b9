// SPDX-License-Identifier: LGPL-2.1-or-later
// The median of one plane whose samples are whole words, seen as a grey picture in which neighbours are a group apart.
#pragma once

#include <algorithm>
#include <bit>

#include "clcore/run/kernel.hpp"
#include "kernels/embedded.hpp"

namespace clcore {

// For each word of a plane's group: its bits that are filtered, those that are copied, and those that are set to 1.
struct WordMasks {
  std::vector<uint32_t> filtered, copied, filled;
};

struct PlaneRecipe {
  [[nodiscard]] int word_bits() const { return words->components[0].depth; }
  [[nodiscard]] uint32_t sample_mask() const { return std::ranges::max(masks.filtered); }
  // In words, from a sample to the next of its component
  [[nodiscard]] int distance() const { return static_cast<int>(masks.filtered.size()); }

  // With kernels/median/keys.cl.
  [[nodiscard]] Source begin_source(const Schedule &schedule, BlockShape shape, int lane_bytes,
                                    bool compares_by_adding = false) const {
    Source source(schedule, shape, Lanes::codes(lane_bytes), {{kIn, words}, {kOut, words}});
    source.define("SAMPLE_BITS", word_bits());
    source.define("ALL_BITS", cat("((Code)", low_bits(word_bits()), "u)"));
    source.define("SAMPLES_ARE_FLOATS", floats);
    source.define("COMPARES_BY_ADDING", compares_by_adding);
    source.append(kernels::median_keys);
    return source;
  }

  const Format *words;
  WordMasks masks;
  int radius;
  bool floats;
};

class PlaneMedian {
 public:
  virtual ~PlaneMedian() = default;

  // As in Operation, but `rows` count in the plane, lie inside it, and may begin at a multiple of 8.
  virtual void enqueue(Batch &batch, const Frames &frames, Rows rows) = 0;
};

// For a radius of at most 3.
std::unique_ptr<PlaneMedian> median_by_network(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

std::unique_ptr<PlaneMedian> median_by_slices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

}  // namespace clcore
