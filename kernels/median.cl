// SPDX-License-Identifier: LGPL-2.1-or-later
// What the medians of raw samples share.

#define SIGN_BIT ((sample)(1u << (SAMPLE_BITS - 1)))

// Makes the bits of floats sort as their values do, and back.
INLINE vs to_key(const vs bits) {
  if (!FLOATS) return bits;
  return bits >= (vs)SIGN_BIT ? bits ^ (vs)ALL_BITS : bits | (vs)SIGN_BIT;
}

INLINE vs from_key(const vs key) {
  if (!FLOATS) return key;
  return key >= (vs)SIGN_BIT ? key ^ (vs)SIGN_BIT : key ^ (vs)ALL_BITS;
}

#if ADDS
// The bits of a sample are also a denormal float, in the same order, and sums of them are exact. `gap` is how far a
// lies above b, or 0; limiting it costs nothing.
#define AS_FLOATS PASTE(as_float, LANES)
#define AS_SAMPLES PASTE(as_uint, LANES)
INLINE vf gap_between(const vs a, const vs b) { return fmin(fmax(AS_FLOATS(a) - AS_FLOATS(b), 0.0f), 1.0f); }
INLINE vs lower_by(const vs a, const vf gap) { return AS_SAMPLES(AS_FLOATS(a) - gap); }
INLINE vs raise_by(const vs b, const vf gap) { return AS_SAMPLES(AS_FLOATS(b) + gap); }
#endif
