// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "picture.hpp"

namespace support {

using Matrix = std::array<std::array<double, 3>, 3>;

constexpr Matrix inverse(const Matrix &m) {
  Matrix result{};
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      result[j][i] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                     m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
  const double determinant = m[0][0] * result[0][0] + m[0][1] * result[1][0] + m[0][2] * result[2][0];
  for (auto &row : result)
    for (double &entry : row) entry /= determinant;
  return result;
}

constexpr Pixel times(const Matrix &m, const Pixel &p) {
  Pixel result{};
  for (int i = 0; i < 3; i++) result[i] = m[i][0] * p[0] + m[i][1] * p[1] + m[i][2] * p[2];
  return result;
}

}  // namespace support
