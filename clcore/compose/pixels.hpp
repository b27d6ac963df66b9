// SPDX-License-Identifier: LGPL-2.1-or-later
// Generates the code that takes vectors of pixels from their stored codes, through a plan, and back to codes.
#pragma once

#include "clcore/compose/arithmetic.hpp"

namespace clcore {

// What a plan takes for the components that a format lacks.
Pixel empty_pixel();

// From a variable of `Codes` to their values, still on the scale of the codes.
Sample decode(Body &body, const Format &format, int component, const std::string &codes);
// Back to codes: rounded and saturated, or for a float format just its bits.
Encoded encode(Body &body, const Format &format, int component, Sample sample, Ties ties = Ties::kInexact);

// With the offsets of an ordered dither added, in floats. Its lanes are the samples `first`, `first` + `every` and so
// on of the block's row `row`, on a grid with this subsampling.
Sample dithered(Body &body, const Sample &sample, Subsampling grid, int row, int first = 0, int every = 1);

// near + (far - near) × weight, where `weight` comes from Arithmetic::weight_literal() or the kernels' as_weight().
Sample blend(Body &body, const Sample &near, const Sample &far, const std::string &weight);

// Appends kernels/colour.cl and light.cl, whose functions a plan's CallSteps name.
void append_colour_functions(Source &source);
// Also makes the kernel take the steps' own parameters and tables.
Pixel apply_plan(Body &body, const Plan &plan, Pixel pixel);

// An expression of the kernels' type Pixel.
std::string whole(const Pixel &pixel);

}  // namespace clcore
