// SPDX-License-Identifier: LGPL-2.1-or-later
// An affine plan in 16-bit integers, for kernels/fixed.cl. A result is within 0.1 code before it is rounded.
#pragma once

#include "clcore/compose/pixels.hpp"

namespace clcore::fixed_point {

// Whether the samples and the plan fit, with every grey still exact.
bool can_convert(const Format &in, const Plan &plan, const Format &out);

// Whether each of the format's samples lies in one 16-bit word, and they are all of one depth, at most `depth`.
bool can_read(const Format &format, int depth);

// Sets the value of `out`, one output of a step for which can_convert() holds.
void sum_terms(Body &body, const AffineStep &step, int row, const Pixel &in, Sample &out);

// Codes get all the fraction bits that there is room for. Anything else has them already.
Sample with_fraction(Body &body, const Sample &sample);

std::string weight_literal(double weight);

// The first two arguments of rounded().
std::string plus_half(Body &body, const Sample &sample);

}  // namespace clcore::fixed_point
