// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <limits>
#include <string>

#include "clcore/video/format.hpp"

namespace clcore {

// One component of a vector of pixels, with what is known of it when compiling.
struct Sample {
  static Sample constant(double value);

  [[nodiscard]] bool is_constant() const { return low == high; }
  // Other numbers with the same bounds and the same scale.
  [[nodiscard]] Sample holding(std::string other) const {
    return {std::move(other), low, high, "", fraction_bits, is_exact};
  }

  std::string numbers;  // An expression of the type `Numbers`
  // Bounds on them, which let a clamp be left out.
  double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();
  std::string codes = {};  // The same as `Codes`, as long as they are just what was read
  // These two matter only in fixed point.
  int fraction_bits = 0;
  bool is_exact = true;  // Products have lost no bits, or none on average, so ties are common and must go to even
};

// A variable of `Codes` that is ready to be stored.
struct Encoded {
  Encoded(std::string codes) : codes(std::move(codes)) {}  // NOLINT(google-explicit-constructor)

  std::string codes;
  // For bytes on a CPU, also a variable of `Ints` that is rounded but not yet limited. Packing it does that for
  // nothing.
  std::string unlimited;
};

using Pixel = std::array<Sample, kComponents>;

// The names of a Pixel's fields in kernels/primitives/common.cl.
inline constexpr std::array kPixelFields{"a", "b", "c", "alpha"};

}  // namespace clcore
