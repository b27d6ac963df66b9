// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/convert.hpp"
#include "clcore/video/resampling.hpp"

namespace clcore {

struct ScaleSettings {
  ConvertSettings convert;
  ScaleMethod method = ScaleMethod::kBilinear;
  Rect crop;     // Of the input, inside it and not empty
  Rect picture;  // Where the crop lands in the output, at whole chroma samples. The rest is border.
  uint32_t border_argb = 0xff000000;

  bool operator==(const ScaleSettings &) const = default;
};

// Crops, resizes, letterboxes, converts and normalises in one pass. No size or number is compiled in.
std::unique_ptr<Operation> make_scale(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
                                      const ScaleSettings &settings);

}  // namespace clcore
