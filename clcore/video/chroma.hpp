// SPDX-License-Identifier: LGPL-2.1-or-later
// How subsampled chroma changes its resolution or its siting along one axis, with no change of size.
#pragma once

#include <array>
#include <optional>

#include "clcore/video/encoding.hpp"

namespace clcore {

// Each step blends a sample with one neighbour. These name the neighbours' weights, which run from 0 to 0.5.
enum ChromaWeight {
  kUpFromEarlier,    // Going up to a pair's first pixel: of the chroma sample before the pair's own
  kUpFromLater,      // To its second pixel: of the sample after
  kResiting,         // From one siting to the other
  kDownFromEarlier,  // Going down: of the pixel before the pair, blended into the pair's second
  kDownFromLater,    // Of the pixel after the pair, blended into its first. The two blends are then averaged.
  kChromaWeights
};

struct ChromaAxis {
  struct Tap {
    int near, far;  // The same if there is nothing to blend
    ChromaWeight weight;
  };

  // For a whole frame, or for its top (0) or bottom (1) field.
  [[nodiscard]] std::array<double, kChromaWeights> weights(std::optional<int> parity = {}) const;
  // Whether a weight is above 0 in any picture.
  [[nodiscard]] bool needs(ChromaWeight weight) const;
  // The input samples for pixel `index`, or for the output's chroma sample `index`.
  [[nodiscard]] Tap tap(int index, bool on_chroma_grid) const;

  // Chroma goes straight to the output's grid, or else to each pixel and then, if the output is subsampled, down.
  [[nodiscard]] bool goes_straight() const { return apart_from_luma && in_halved && out_halved; }
  [[nodiscard]] bool goes_down() const { return out_halved && !goes_straight(); }
  [[nodiscard]] bool interpolates() const { return in_halved && needs(goes_straight() ? kResiting : kUpFromLater); }
  bool operator==(const ChromaAxis &) const = default;

  bool in_halved, out_halved, in_cosited, out_cosited;
  ChromaFilter filter;
  bool apart_from_luma;     // The output's chroma follows from the input's chroma alone
  bool has_fields = false;  // The axis is vertical, and frames may be interlaced
};

}  // namespace clcore
