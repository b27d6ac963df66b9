// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <optional>

#include "clcore/video/format.hpp"

namespace clcore {

using Vector = std::array<double, kComponents>;
using Matrix3 = std::array<std::array<double, 3>, 3>;

// out = matrix × in + offset, over three components and alpha.
struct Affine {
  static Affine diagonal(const Vector &gains, const Vector &offset = {});
  // Leaves alpha alone.
  static Affine linear(const Matrix3 &colour);

  [[nodiscard]] Vector operator()(const Vector &in) const;
  // This map, and then `next`. What cancels but for rounding comes out as an exact integer.
  [[nodiscard]] Affine then(const Affine &next) const;
  [[nodiscard]] Affine inverse() const;
  // The input that `output` equals, if there is one.
  [[nodiscard]] std::optional<int> copied_into(int output) const;
  [[nodiscard]] bool keeps(int component) const { return copied_into(component) == component; }
  bool operator==(const Affine &) const = default;

  std::array<Vector, kComponents> matrix{};
  Vector offset{};
};

inline std::array<float, 4> as_float4(const Vector &values) {
  return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2]),
          static_cast<float>(values[3])};
}

// The nearest integer if only rounding error separates them, or else `value`.
double snapped(double value);

}  // namespace clcore
