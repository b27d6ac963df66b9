// SPDX-License-Identifier: LGPL-2.1-or-later
// The median of one plane whose samples are whole words, seen as a grey picture in which neighbours are a group apart.
#pragma once

#include <algorithm>
#include <bit>

#include "clcore/compose/kernel.hpp"
#include "kernels/embedded.hpp"

namespace clcore {

// What becomes of the bits of each word in a plane's group.
struct WordMasks {
  std::vector<uint32_t> filtered, copied, filled;
};

struct PlaneRecipe {
  [[nodiscard]] int word_bits() const { return words->components[0].depth; }
  [[nodiscard]] uint32_t sample_mask() const { return std::ranges::max(masks.filtered); }
  // In words, from a sample to the next of its component
  [[nodiscard]] int distance() const { return static_cast<int>(masks.filtered.size()); }

  // With kernels/median.cl.
  [[nodiscard]] Source begin_source(const Schedule &schedule, Tile tile, int sample_bytes) const {
    Source source(schedule, tile, {words}, sample_bytes);
    source.define("SAMPLE_BITS", word_bits());
    source.define("ALL_BITS", cat("((sample)", low_bits(word_bits()), "u)"));
    source.define("FLOATS", floats);
    source.append(kernels::median);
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

  // As in Operation. `rows` must lie inside the plane.
  virtual void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) = 0;
};

// For a radius of at most 3.
std::unique_ptr<PlaneMedian> median_by_network(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

std::unique_ptr<PlaneMedian> median_by_slices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

}  // namespace clcore
