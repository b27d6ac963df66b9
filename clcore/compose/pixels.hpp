// SPDX-License-Identifier: LGPL-2.1-or-later
// Glue that takes vectors of pixels through a plan. It needs kernels/samples.cl, and kernels/colour.cl for calls.
#pragma once

#include <array>
#include <limits>
#include <string>

#include "clcore/compose/source.hpp"
#include "clcore/video/plan.hpp"

namespace clcore {

// One component of a vector of pixels.
struct Sample {
  static Sample constant(double value);

  [[nodiscard]] bool is_constant() const { return low == high; }
  // Other numbers of the same kind.
  [[nodiscard]] Sample holding(std::string other) const {
    return {std::move(other), low, high, "", fraction_bits, is_exact};
  }

  std::string real;  // A `vf`
  // Bounds on it, which let a clamp be left out.
  double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();
  std::string codes = {};  // The same as a `vu`, if it is still just what was read
  // In fixed point only
  int fraction_bits = 0;
  bool is_exact = true;  // No product has lost bits
};

using Pixel = std::array<Sample, kComponents>;

inline constexpr std::array kPixelFields{"a", "b", "c", "alpha"};  // In kernels/samples.cl

// What a plan takes for the components that a format lacks.
Pixel empty_pixel();

Sample decode(Body &body, const Format &format, int component, const std::string &codes);
// Whether a value that should lie halfway between two codes does so exactly in floats, or else does so too seldom to
// matter.
enum class Ties { kExact, kInexact };
std::string encode(Body &body, const Format &format, int component, Sample sample, Ties ties = Ties::kInexact);

// near + (far - near) × weight, where `weight` is made of weight_literal() from 0 to 0.5.
Sample blend(Body &body, Sample near, Sample far, const std::string &weight);
std::string weight_literal(const Source &source, double weight);

Pixel apply_plan(Body &body, const Plan &plan, Pixel pixel);

// An expression of the type Pixel.
std::string whole(const Pixel &pixel);

// Applies the first six knobs, which normalisation_knobs() gives, if `format` is float RGB or grey.
Sample normalise(Body &body, const Format &format, int component, const Sample &sample);
std::array<float, 16> normalisation_knobs(const Normalisation &normalisation);

}  // namespace clcore
