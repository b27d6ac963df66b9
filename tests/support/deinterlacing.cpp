// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for cldeinterlace. The pixel tests check it against FFmpeg's bwdif.
#include <algorithm>
#include <cmath>

#include "reference.hpp"

namespace support {
namespace {

// The sample at (x, y) of the field at `time`, whose parity y lacks.
double interpolated(const std::vector<Picture> &frames, int time, int c, int x, int y) {
  const Format &format = frames[0].format();
  const auto exists = [&](int step) { return time + step >= 0 && time + step < 2 * std::ssize(frames); };
  // Each field repeats its own first and last rows.
  const auto at = [&](int step, int down) {
    const Plane &plane = frames[(time + (exists(step) ? step : 0)) / 2].planes[c];
    int row = y + down;
    while (row < 0) row += 2;
    while (row >= plane.height) row -= 2;
    return plane.at(x, row);
  };
  const auto over = [&](double value, double divisor) {
    return format.bits() <= 12 ? std::floor(value / divisor) : value / divisor;
  };
  const auto both = [&](int down) { return at(-1, down) + at(1, down); };
  const double above = at(0, -1), below = at(0, 1), outer = at(0, -3) + at(0, 3);
  double result = over(5077 * (above + below) - 981 * outer, 8192);
  if (!exists(-1) || !exists(1)) return result;

  const double mean = over(both(0), 2), change = std::abs(at(-1, 0) - at(1, 0));
  double limit = over(change, 2);
  for (const int step : {-2, 2})
    limit = std::max(limit, over(std::abs(at(step, -1) - above) + std::abs(at(step, 1) - below), 2));
  if (limit == 0) return mean;
  const double b = over(both(-2), 2) - above, f = over(both(2), 2) - below;
  limit = std::max({limit, std::min({mean - above, mean - below, std::max(b, f)}),
                    -std::max({mean - above, mean - below, std::min(b, f)})});
  if (std::abs(above - below) > change)
    result = over(over(5570 * both(0) - 3801 * (both(-2) + both(2)) + 1016 * (both(-4) + both(4)), 4) +
                      4309 * (above + below) - 213 * outer,
                  8192);
  return std::clamp(result, mean - limit, mean + limit);
}

}  // namespace

std::vector<Picture> deinterlace(const std::vector<Picture> &frames, bool top_first) {
  std::vector<Picture> results;
  for (int time = 0; time < 2 * std::ssize(frames); time++) {
    Picture &result = results.emplace_back(frames[time / 2]);
    result.video.interlaced = false;
    for (int c = 0; c < 4; c++) {
      Plane &plane = result.planes[c];
      for (int y = (time + (top_first ? 1 : 0)) % 2; y < plane.height && plane.height > 1; y += 2) {
        for (int x = 0; x < plane.width; x++) {
          const double value = interpolated(frames, time, c, x, y);
          plane.at(x, y) = result.format().is_float ? value : std::clamp(value, 0.0, result.format().max_code(c));
        }
      }
    }
  }
  return results;
}

}  // namespace support
