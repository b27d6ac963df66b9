// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <utility>

#include "tests/support/picture.hpp"

namespace pixels {

// A line one pixel wide that winds from the frame's corner to its middle. Its edges are weak under the default
// thresholds, so Canny keeps them only by following them all the way from a `bright_start`.
inline support::Picture spiral(int width, int height, bool bright_start) {
  constexpr int kPitch = 6, kFaint = 20;
  support::Picture picture(support::Video("GRAY8", width, height));
  int x = 3, y = 3, dx = 1, dy = 0, level = bright_start ? 50 : kFaint;
  for (int leg = 0;; leg++) {
    const int length = (leg % 2 == 0 ? width : height) - 7 - std::max(leg - 1, 0) / 2 * kPitch;
    if (length < kPitch) return picture;
    for (int step = 0; step < length; step++, x += dx, y += dy) {
      picture.planes[0].at(x, y) = level;
      level = std::max(level - 1, kFaint);
    }
    dy = std::exchange(dx, -dy);
  }
}

}  // namespace pixels
