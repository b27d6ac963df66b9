// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/grey_world.hpp"

#include <algorithm>

namespace clcore {

std::optional<std::array<double, 3>> grey_world_gains(const Format &format, Size size, const uint8_t *first_row,
                                                      int stride, double black_level) {
  constexpr int kMostRows = 48, kMostColumns = 96;
  constexpr double kMostGain = 16;
  const Mosaic mosaic = format.mosaic.value_or(Mosaic{});
  const uint32_t white = low_bits(format.depth());
  const int bytes = format.planes[0].group_bytes;
  const auto code_at = [&](int x, int y) {
    const uint8_t *const word = first_row + int64_t{y} * stride + int64_t{x} * bytes;
    return (bytes == 1 ? word[0] : word[format.stored_byte(0)] | word[format.stored_byte(1)] << 8) & white;
  };
  const int rows = std::min(size.height / 2, kMostRows), columns = std::min(size.width / 2, kMostColumns);
  std::array<double, 3> sums{};
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++) {
      const int x = (2 * column + 1) * (size.width / 2) / (2 * columns) * 2,
                y = (2 * row + 1) * (size.height / 2) / (2 * rows) * 2;
      const std::array cell{code_at(x, y), code_at(x + 1, y), code_at(x, y + 1), code_at(x + 1, y + 1)};
      if (std::ranges::max(cell) >= white - white / 64) continue;
      for (int at = 0; at < 4; at++) sums[mosaic.colour_at(at % 2, at / 2)] += cell[at] - black_level;
    }
  }
  if (std::ranges::min(sums) <= 0) return std::nullopt;
  sums[1] /= 2;  // A cell has two greens.
  const double greatest = std::ranges::max(sums);
  for (double &sum : sums) sum = std::min(greatest / sum, kMostGain);
  return sums;
}

}  // namespace clcore
