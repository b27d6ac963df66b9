// SPDX-License-Identifier: LGPL-2.1-or-later
// What happens to each pixel on its way from one encoding to another. Needs no device.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "clcore/video/affine.hpp"
#include "clcore/video/encoding.hpp"

namespace clcore {

// Range, depth and matrix in one. The rest says how to keep greys exact in single precision.
struct AffineStep {
  // An output is its value at black, a term for the brightness, and terms that are exactly 0 for a grey.
  struct Term {
    int input;
    double gain;
  };
  struct Terms {
    double at_black;
    Term brightness;           // Of the input less its black
    std::vector<Term> colour;  // Of the input less its black, or with `by_differences` less the brightness's input
    bool by_differences;
  };

  [[nodiscard]] Terms terms(int output) const;
  Affine map;
  Vector black{};        // The input that stands for black
  bool equal_is_grey{};  // Grey has three equal inputs, as in RGB, and not black's second and third
};

// Limits each component to its own range. NaN becomes the low end.
struct ClampStep {
  Vector low, high;
};

// A function of a whole pixel from kernels/colour.cl.
struct CallStep {
  std::string function;
  std::vector<double> constants = {};
  bool keeps_unit_range = false;  // Its outputs lie from 0 to 1 if its inputs do, a hue aside
};

// Replaces each of the three colours' codes with its entry.
struct TableStep {
  std::vector<float> entries;
};

using Step = std::variant<AffineStep, ClampStep, CallStep, TableStep>;

struct Plan {
  // Whether the output's chroma follows from the input's chroma alone, so that it can stay on its own grid.
  [[nodiscard]] bool keeps_chroma_apart() const;
  [[nodiscard]] bool is_affine() const;
  [[nodiscard]] bool has_calls() const;
  [[nodiscard]] std::string describe() const;

  std::vector<Step> steps;
};

// From the codes of `in` to those of `out`, not yet rounded. A component that `in` lacks is 0, or 1 for alpha.
// With `overshoots` the input has been filtered, and may lie beyond the range of its codes.
Plan plan_conversion(const Encoding &in, const Encoding &out, AlphaMode alpha = AlphaMode::kKeep,
                     bool overshoots = false);

// The same plan, in which a table takes 8-bit RGB to linear light if it starts by doing that.
Plan with_table(Plan plan, const Encoding &in);

// From a format's values, on which black is 0 and white is 1, to its codes.
Affine values_to_codes(const Encoding &encoding);

}  // namespace clcore
