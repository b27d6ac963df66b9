// SPDX-License-Identifier: LGPL-2.1-or-later
// Gradients, in the input's own codes, where they are exact. The knobs bring them to the output's scale.

#define GAIN extras.knobs.s0
#define LOW_THRESHOLD as_limit(extras.knobs.s1)
#define HIGH_THRESHOLD as_limit(extras.knobs.s2)

INLINE vf smooth(const vf before, const vf middle, const vf after) {
  return middle * (number)MIDDLE_WEIGHT + (before + after) * (number)OUTER_WEIGHT;
}

INLINE vf l1_norm(const vf gx, const vf gy) { return absolute(gx) + absolute(gy); }

#if !FIXED_POINT
INLINE vf squared_norm(const vf gx, const vf gy) { return gx * gx + gy * gy; }
INLINE vf l2_norm(const vf gx, const vf gy) { return sqrt(squared_norm(gx, gy)); }

INLINE vf edge_level(const vf strength, const Extras extras) {
  return strength > HIGH_THRESHOLD ? (vf)1.0f : strength > LOW_THRESHOLD ? (vf)(125 / 255.0f) : 0.0f;
}

INLINE vf with_black_border(const vf value, const Frame frame, const int x, const int y) {
  const vi column = LANE_NUMBERS + x;
  const int end = y > 0 && y < frame.height - 1 ? frame.width - 1 : 0;
  return (column > 0) & (column < end) ? value : 0.0f;
}
#endif
