// SPDX-License-Identifier: LGPL-2.1-or-later
// What happens to each pixel on its way from one encoding to another. Needs no device.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "clcore/video/affine.hpp"
#include "clcore/video/encoding.hpp"

namespace clcore {

// Range, depth and matrix in one.
struct AffineStep {
  // A gain times an input's distance from black, or with `less_input` times the difference of two such distances.
  struct Term {
    int input;
    double gain;
    bool is_brightness = false;
    std::optional<int> less_input = {};
  };

  // An output is its value at black plus these terms. The first is the brightness, whose gain may be 0. The others are
  // exactly 0 for a grey, which keeps greys neutral in any precision.
  [[nodiscard]] std::vector<Term> terms(int output) const;
  [[nodiscard]] double at_black(int output) const { return map(black)[output]; }
  bool operator==(const AffineStep &) const = default;

  Affine map;
  Vector black{};        // The input that stands for black
  bool equal_is_grey{};  // A grey has three equal inputs, as in RGB. Otherwise its second and third are black's, as in
                         // YUV.
};

// Limits each component to its own range. NaN becomes the low end.
struct ClampStep {
  bool operator==(const ClampStep &) const = default;

  Vector low, high;
};

// A function of a whole pixel from kernels/colour.cl or light.cl. It leaves alpha as it is.
struct CallStep {
  // A float4 that the kernel takes as an argument, so that a new value compiles nothing.
  struct Parameter {
    bool operator==(const Parameter &other) const { return name == other.name; }

    std::string name;
    std::array<float, 4> value;
  };

  bool operator==(const CallStep &) const = default;

  std::string function;
  std::vector<double> constants = {};  // These are compiled in
  bool keeps_unit_range = false;       // Its outputs lie from 0 to 1 if its inputs do, a hue aside
  // If it is set, these outputs grow in proportion to the three colours, and the others do not change with their scale.
  std::optional<std::array<bool, 3>> proportional = {};
  std::vector<Parameter> parameters = {};
};

// Replaces the code of each of the three colours with its entry.
struct TableStep {
  bool operator==(const TableStep &) const = default;

  std::string name;
  std::vector<float> entries;
};

using Step = std::variant<AffineStep, ClampStep, CallStep, TableStep>;

struct Plan {
  // Whether the output's chroma follows from the input's chroma alone, so that it can stay on its own grid.
  [[nodiscard]] bool keeps_chroma_apart() const;
  [[nodiscard]] bool is_affine() const;
  [[nodiscard]] bool has_calls() const;
  [[nodiscard]] std::string describe() const;
  // Whether one kernel serves both. The values of their parameters may differ.
  bool operator==(const Plan &) const = default;

  std::vector<Step> steps;
};

// The parameter of a development's gains. Demosaicing applies them, since it assumes that a grey has equal samples.
inline constexpr const char *kGainsName = "gains";

// From the codes of `in` to those of `out`, not yet rounded. A component that `in` lacks is 0, or 1 for alpha.
// With `overshoots` the input has been filtered, and may lie beyond the range of its codes.
Plan plan_conversion(const Encoding &in, const Encoding &out, const PixelSettings &settings = {},
                     bool overshoots = false);

// If the plan starts by taking 8-bit RGB to linear light, the same plan with a table for that. Otherwise it is
// unchanged.
Plan with_table(Plan plan, const Encoding &in);

// The unrounded codes of the colour 0xAARRGGBB in RGB, YUV or grey.
Vector codes_of_colour(uint32_t argb, const Encoding &encoding);

// From a format's values, on which black is 0 and white is 1, to its codes.
Affine values_to_codes(const Encoding &encoding);

}  // namespace clcore
