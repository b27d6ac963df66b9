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

  std::string real;  // A `vf`
  // Bounds on it, which let a clamp be left out.
  double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();
  std::string codes = {};  // The same as a `vu`, if it is still just what was read
};

using Pixel = std::array<Sample, kComponents>;

// What a plan takes for the components that a format lacks.
Pixel empty_pixel();

Sample decode(Body &body, const Format &format, int component, const std::string &codes);
std::string encode(Body &body, const Format &format, int component, const Sample &sample);

// near + (far - near) × weight, where `weight` is an expression from 0 to 1.
Sample blend(Body &body, const Sample &near, const Sample &far, const std::string &weight);

Pixel apply_plan(Body &body, const Plan &plan, Pixel pixel);

// An expression of the type Pixel.
std::string whole(const Pixel &pixel);

// Applies the first six knobs, which normalisation_knobs() gives, if `format` is float RGB.
Sample normalise(Body &body, const Format &format, int component, const Sample &sample);
std::array<float, 16> normalisation_knobs(const Normalisation &normalisation);

}  // namespace clcore
