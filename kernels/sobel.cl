// SPDX-License-Identifier: LGPL-2.1-or-later
// Gradients. They are worked out in the input's own codes, where they are exact, and the host scales `gain` and the
// thresholds to match.

INLINE Numbers smooth(const Numbers before, const Numbers middle, const Numbers after) {
  return middle * (Number)MIDDLE_WEIGHT + (before + after) * (Number)OUTER_WEIGHT;
}

INLINE Numbers l1_norm(const Numbers gx, const Numbers gy) { return absolute(gx) + absolute(gy); }

#if FLOATING_POINT
INLINE Floats squared_norm(const Floats gx, const Floats gy) { return gx * gx + gy * gy; }
INLINE Floats l2_norm(const Floats gx, const Floats gy) { return square_root(squared_norm(gx, gy)); }
#endif

INLINE Ints is_above(const Numbers strength, const float threshold) {
  return strength > (Numbers)as_threshold(threshold);
}

INLINE Ints is_off_border(const Frame frame, const int x, const int y) {
  const Ints column = LANE_NUMBERS + (Int)x;
  const int end = y > 0 && y < frame.height - 1 ? frame.width - 1 : 0;
  return (column > (Int)0) & (column < (Int)end);
}
