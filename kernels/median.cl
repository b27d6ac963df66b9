// SPDX-License-Identifier: LGPL-2.1-or-later
// Medians of raw samples. Small windows take a network from the host; large ones take median_by_bits().

#define SIGN_BIT ((sample)(1u << (SAMPLE_BITS - 1)))

// Makes the bits of floats sort as their values do, and back.
INLINE vs float_to_key(const vs bits) { return bits >= (vs)SIGN_BIT ? bits ^ (vs)ALL_BITS : bits | (vs)SIGN_BIT; }
INLINE vs key_to_float(const vs key) { return key >= (vs)SIGN_BIT ? key ^ (vs)SIGN_BIT : key ^ (vs)ALL_BITS; }

#if ADDS
// With the exponent of 1.0 a sample is a float too, in the same order, and sums of them are exact. `gap` is how far a
// lies above b, or 0; limiting it costs nothing.
#define AS_FLOATS PASTE(as_float, LANES)
#define AS_SAMPLES PASTE(as_uint, LANES)
INLINE vs with_exponent(const vs bits) { return bits | 0x3f800000u; }
INLINE vf gap_between(const vs a, const vs b) { return fmin(fmax(AS_FLOATS(a) - AS_FLOATS(b), 0.0f), 1.0f); }
INLINE vs lower_by(const vs a, const vf gap) { return AS_SAMPLES(AS_FLOATS(a) - gap); }
INLINE vs raise_by(const vs b, const vf gap) { return AS_SAMPLES(AS_FLOATS(b) + gap); }
#endif

INLINE vs count_if_below(const vs count, const vs value, const vs limit) {
  return value < limit ? count + (vs)1 : count;
}

#if BY_BITS
// Adds to `count` the samples below `limit` in one row of each lane's window.
#define COUNT_PARAMETERS \
  const Frame in, const Frame out, const int x, const int y, const bool sure, const vs limit, const vs count
INLINE vs count_row(COUNT_PARAMETERS);

// The median is the largest number that no more than half the window is below. Find its bits from the top.
INLINE vs select_bits(const Frame in, const Frame out, const int x, const int y, const bool sure) {
  vs median = 0;
#pragma unroll 1
  for (int bit = HIGHEST_BIT; bit >= LOWEST_BIT; bit--) {
    const vs trial = median | (vs)(sample)(1u << bit);
    vs below = 0;
#pragma unroll 1
    for (int row = y - RADIUS; row <= y + RADIUS; row++) below = count_row(in, out, x, row, sure, trial, below);
    median = below <= (vs)(2 * RADIUS * (RADIUS + 1)) ? trial : median;
  }
  return median;
}

// The same call twice, so that in the first the compiler can drop the tests for the row's ends.
INLINE vs median_by_bits(const Frame in, const Frame out, const int x, const int y, const bool sure) {
  if (SIMD && sure && x >= 127 && out.width - x >= 127) return select_bits(in, out, x, y, sure);
  return select_bits(in, out, x, y, sure);
}
#endif
