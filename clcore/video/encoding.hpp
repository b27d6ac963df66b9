// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "clcore/video/format.hpp"
#include "clcore/video/light.hpp"

namespace clcore {

// A format and the tags that give its codes their meaning.
struct Encoding {
  const Format *format = nullptr;
  double kr = 0.299, kb = 0.114;  // The luma weights of a YUV matrix
  bool limited_range = false;
  bool linear_light = false;
  // A chroma sample lies on the first of its pixels, not in their middle.
  bool cosited_x = false, cosited_y = false;

  bool operator==(const Encoding &) const = default;
};

// Float RGB or grey output is (value - mean) / deviation.
struct Normalisation {
  std::array<double, 3> mean{0, 0, 0}, deviation{1, 1, 1};

  bool operator==(const Normalisation &) const = default;
};

enum class ChromaFilter { kLinear, kNearest };
enum class AlphaMode { kKeep, kPremultiply, kUnpremultiply };

// What turns a sensor's samples into a picture, in this order.
struct Development {
  enum class Gamma { kNone, kSrgb, kBt709 };

  double black_level = 0;  // A code below the greatest
  std::array<double, 3> gains{1, 1, 1};
  std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};  // Row by row
  Gamma gamma = Gamma::kNone;

  bool operator==(const Development &) const = default;
};

// What a user can ask of each pixel, beyond the change of encoding.
struct PixelSettings {
  AlphaMode alpha_mode = AlphaMode::kKeep;
  std::optional<Normalisation> normalisation = {};
  std::optional<LightChange> light = {};
  std::optional<std::array<double, 2>> grey_range = {};  // The codes of a grey input's black and white
  bool dithers = false;
  std::optional<Development> development = {};  // For a mosaic
};

// Whether an output component is dithered, which it can be only where it has less depth than the input.
inline bool is_dithered(const Format &in, const Format &out, int component, bool dithers) {
  return dithers && !out.is_float() && component != kAlpha && !(component == 0 && out.has_hue()) &&
         out.components[component].depth < in.depth();
}

// Whether the input's colours count by their alpha wherever they are averaged, so that a clear pixel's do not show.
// Premultiplied ones already do, and an output that ignores alpha shows them all.
inline bool input_is_weighted_by_alpha(const Format &in, const Format &out, AlphaMode mode) {
  return in.has(kAlpha) && (mode == AlphaMode::kPremultiply || (mode == AlphaMode::kKeep && out.has(kAlpha)));
}

}  // namespace clcore
