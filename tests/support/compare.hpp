// SPDX-License-Identifier: LGPL-2.1-or-later
// Judges an element's output against the reference.
#pragma once

#include <gtest/gtest.h>

#include "picture.hpp"

namespace support {

// Errors against the unrounded reference: in codes, or for floats as a share of the component's span.
struct Errors {
  void add(const Errors &other);
  double mean() const { return samples > 0 ? sum / static_cast<double>(samples) : 0; }

  double largest = 0, sum = 0;
  size_t samples = 0;
  size_t ill_conditioned = 0;  // Samples that needed their Plane::doubt, and are not in the figures above
};

// The specified accuracy: 1 code up to 12 bits, 2 at 16 bits, 1e-4 of the span in float, and a mean signed error
// under 0.05 code. Adds what it measured to `errors`, if given. The mean says nothing of a picture that was made from
// fewer than 4,096 `input_samples`, and is then left out.
testing::AssertionResult is_accurate(const Picture &actual, const Picture &exact, Errors *errors = nullptr,
                                     size_t input_samples = SIZE_MAX);

// Every sample is a nearest code to `exact`'s, so it is equal where that is a code. NaN equals NaN.
testing::AssertionResult is_exact(const Picture &actual, const Picture &exact);

}  // namespace support
