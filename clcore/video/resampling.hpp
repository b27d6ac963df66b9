// SPDX-License-Identifier: LGPL-2.1-or-later
// The weights of a change of size, along one axis.
#pragma once

#include <optional>
#include <span>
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
  std::span<const float> weights;
};

// The taps of each sample along an axis. Their weights share one array, since a new crop may come with every frame.
class AxisTaps {
 public:
  AxisTaps() = default;
  // For `count` samples that all lie in a border at first, and will have at most `most_weights` in all.
  AxisTaps(int count, size_t most_weights) : taps_(count) { weights_.reserve(most_weights); }
  AxisTaps(AxisTaps &&) = default;
  AxisTaps &operator=(AxisTaps &&) = default;

  // Scales the weights so that they add up to 1.
  void set(int sample, int first, std::span<const double> weights);
  [[nodiscard]] std::span<const Taps> all() const { return taps_; }

 private:
  std::vector<Taps> taps_;
  std::vector<float> weights_;
};

// The taps of each sample of `to`.
AxisTaps resampling_taps(ScaleMethod method, const Grid &from, const Grid &to, const AxisMap &map);

}  // namespace clcore
