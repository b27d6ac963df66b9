// SPDX-License-Identifier: LGPL-2.1-or-later
// An affine plan in 16-bit integers, for kernels/primitives/fixed_point.cl. A result is within 0.1 code before
// rounding.
#pragma once

#include "clcore/compose/arithmetic.hpp"

namespace clcore::fixed_point {

// Whether the samples and the plan fit, with every grey still exact.
bool can_convert(const Format &in, const Plan &plan, const Format &out);

// Whether each of the format's samples lies in one 16-bit word, and they are all of one depth, from 8 to `depth`.
bool can_read(const Format &format, int depth);

// Its sums are only for steps for which can_convert() holds.
const Arithmetic &arithmetic();

}  // namespace clcore::fixed_point
