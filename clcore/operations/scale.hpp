// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/separable/filter.hpp"

namespace clcore {

// Crops, turns, resizes, letterboxes and converts in one pass. No size, place or colour is compiled in.
class Scale final : public SeparableFilter {
 public:
  struct Geometry {
    Size in, out;
    // The crop lies inside the input, and is empty only if the picture is. The picture starts and ends on whole samples
    // of the output's chroma.
    Placement placement;
    ScaleMethod method = ScaleMethod::kBilinear;

    bool operator==(const Geometry &) const = default;
  };

  struct Settings {
    Encoding in, out;
    Geometry geometry;
    PixelSettings pixels = {};
    uint32_t border_argb = 0xff000000;
  };

  Scale(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

 private:
  static Kind kind_of(const Settings &settings);

  std::optional<Geometry> geometry_;
};

}  // namespace clcore
