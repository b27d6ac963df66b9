// SPDX-License-Identifier: LGPL-2.1-or-later
// The weights of a change of size, along one axis.
#pragma once

#include <optional>
#include <vector>

#include "clcore/video/geometry.hpp"

namespace clcore {

enum class ScaleMethod {
  kNearest,
  kBilinear,
  kBicubic,
  kLanczos,
  kArea,
  kBilinearFast,
  kLinearChroma  // kArea when shrinking, and kBilinear when enlarging
};

// Where a component's samples lie among a frame's pixels. Pixel i has its centre at i + 0.5.
struct Grid {
  // Along an axis of a picture that has `pixels`. With a `parity`, the picture is that field of a frame.
  static Grid of(int pixels, int subsampling, bool cosited, std::optional<int> parity = {});

  int count;
  int spacing;        // From one sample to the next, in the frame's pixels
  int pixel_spacing;  // 2 in a field, which has every other row
  int first_pixel;    // The first that sample 0 stands for
  double first_site;  // Where sample 0 lies

  // The samples that stand for any of `pixels`. Never empty.
  [[nodiscard]] Span covering(Span pixels) const;
  [[nodiscard]] bool lies_in(int sample, Span pixels) const;
};

// One output sample as a weighted sum of adjacent input samples. Empty in a border.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

// The taps of each sample of `to`.
std::vector<Taps> resampling_taps(ScaleMethod method, const Grid &from, const Grid &to, const AxisMap &map);

}  // namespace clcore
