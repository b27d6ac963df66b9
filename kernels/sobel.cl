// SPDX-License-Identifier: LGPL-2.1-or-later
// Gradients. They are worked out in the input's own codes, where they are exact, and the host scales `gain` and the
// thresholds to match.

INLINE Numbers smooth(const Numbers before, const Numbers middle, const Numbers after) {
  return middle * (Number)MIDDLE_WEIGHT + (before + after) * (Number)OUTER_WEIGHT;
}

INLINE Numbers l1_norm(const Numbers gx, const Numbers gy) { return absolute(gx) + absolute(gy); }

#if FLOATING_POINT
INLINE Floats squared_norm(const Floats gx, const Floats gy) { return gx * gx + gy * gy; }
INLINE Floats l2_norm(const Floats gx, const Floats gy) { return sqrt(squared_norm(gx, gy)); }

INLINE Floats edge_level(const Floats strength, const float low_threshold, const float high_threshold) {
  return strength > high_threshold ? (Floats)1.0f : strength > low_threshold ? (Floats)(125 / 255.0f) : 0.0f;
}

INLINE Floats with_black_border(const Floats value, const Frame frame, const int x, const int y) {
  const Ints column = LANE_NUMBERS + x;
  const int end = y > 0 && y < frame.height - 1 ? frame.width - 1 : 0;
  return (column > 0) & (column < end) ? value : 0.0f;
}
#endif
