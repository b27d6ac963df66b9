// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/affine.hpp"

#include <cmath>
#include <numeric>

namespace clcore {

double snapped(double value) { return std::abs(value - std::round(value)) < 1e-10 ? std::round(value) : value; }

Affine Affine::diagonal(const Vector &gains, const Vector &offset) {
  Affine map{.offset = offset};
  for (int i = 0; i < kComponents; i++) map.matrix[i][i] = gains[i];
  return map;
}

Affine Affine::linear(const Matrix3 &colour) {
  Affine map = diagonal({1, 1, 1, 1});
  for (int row = 0; row < 3; row++) std::copy(colour[row].begin(), colour[row].end(), map.matrix[row].begin());
  return map;
}

Vector Affine::operator()(const Vector &in) const {
  Vector out;
  for (int row = 0; row < kComponents; row++)
    out[row] = snapped(std::inner_product(in.begin(), in.end(), matrix[row].begin(), offset[row]));
  return out;
}

Affine Affine::then(const Affine &next) const {
  Affine map{.offset = next(offset)};
  for (int column = 0; column < kComponents; column++) {
    const Vector image =
        Affine{next.matrix}({matrix[0][column], matrix[1][column], matrix[2][column], matrix[3][column]});
    for (int row = 0; row < kComponents; row++) map.matrix[row][column] = image[row];
  }
  return map;
}

Affine Affine::inverse() const {
  const auto cofactor = [&m = matrix](int row, int column) {
    const int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return m[r1][c1] * m[r2][c2] - m[r1][c2] * m[r2][c1];
  };
  const double determinant =
      matrix[0][0] * cofactor(0, 0) + matrix[0][1] * cofactor(0, 1) + matrix[0][2] * cofactor(0, 2);
  Affine map;
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++) map.matrix[column][row] = snapped(cofactor(row, column) / determinant);
  map.matrix[kAlpha][kAlpha] = 1 / matrix[kAlpha][kAlpha];
  map.offset = map({-offset[0], -offset[1], -offset[2], -offset[3]});
  return map;
}

std::optional<int> Affine::copied_into(int output) const {
  const Affine identity = diagonal({1, 1, 1, 1});
  for (int input = 0; input < kComponents; input++)
    if (matrix[output] == identity.matrix[input] && offset[output] == 0) return input;
  return std::nullopt;
}

}  // namespace clcore
