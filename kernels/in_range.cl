// SPDX-License-Identifier: LGPL-2.1-or-later
// Both bounds count as inside, and NaN never does. If `wraps` is -1 and not 0, passing either bound is enough.
INLINE Ints is_between(const Numbers value, const float low, const float high, const int wraps) {
  const Ints above = value >= (Numbers)(Number)low, below = value <= (Numbers)(Number)high;
  return (above & below) | ((above | below) & (Ints)(Int)wraps);
}
