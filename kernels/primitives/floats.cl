// SPDX-License-Identifier: LGPL-2.1-or-later
// Arithmetic in floats, and the way between them and stored codes. fixed_point.cl has the same in 16-bit integers.

INLINE Floats at_least(const Floats value, const Floats low) { return MAX_NUMBER(value, low); }
INLINE Floats at_most(const Floats value, const Floats high) { return MIN_NUMBER(value, high); }
INLINE Floats saturated(const Floats value) { return at_most(at_least(value, 0.0f), 1.0f); }
INLINE Floats below_or_zero(const Floats value, const float limit) { return value >= limit ? 0.0f : value; }

INLINE Floats shared_sum(const Floats sum) { return sum; }

// For weighted sums, in vectors of any length. A table holds each weight as a 32-bit word.
#define ADD_PRODUCT(sum, value, weight) ((value) * (weight) + (sum))
#define EVERY_LANE(Vector, word) ((Vector)as_float(word))

INLINE Floats blend(const Floats near, const Floats far, const Floats weight) { return (far - near) * weight + near; }
INLINE float as_weight(const float share) { return share; }
INLINE Floats fraction_of(const Floats value, const short numerator) { return value * (numerator / 32768.0f); }
INLINE Floats times_gain(const Floats value, const float gain, const int fraction_bits, const bool may_be_negative) {
  return value * gain;
}
INLINE float as_threshold(const float level) { return level; }
INLINE Ints signs_differ(const Floats a, const Floats b) { return AS_INTS(a) ^ AS_INTS(b); }

// Colours are weighted by alpha plus this, so that where all pixels are clear they count equally.
#define LEAST_ALPHA 0x1p-56f
INLINE Floats without_least_alpha(const Floats alpha) { return absolute(alpha) < 0x1p16f * LEAST_ALPHA ? 0.0f : alpha; }
// A filter's negative lobes can cancel the sum of the weights. The pixel is then clear, and has no colour.
INLINE Floats weighted_mean(const Floats sum, const Floats weights) {
  return sum * (weights == 0.0f ? 0.0f : 1.0f / weights);
}

// 0 if both are 0.
INLINE Floats quotient(const Floats dividend, const Floats positive) {
#if NATIVE_MATH
  return native_divide(dividend, never_tiny(positive));
#else
  return dividend / never_tiny(positive);
#endif
}

INLINE Floats rounded_down(const Floats value) { return ON_ALL_LANES(floor, value); }

INLINE Floats looked_up(global const float *table, const Codes codes) {
  EachLane lanes = {codes};
  UNROLLED for (int i = 0; i < LANES; i++) lanes.number[i] = table[lanes.code[i]];
  return lanes.floats;
}

// Adding 2^23 rounds to the nearest integer, ties to even, and leaves it in the low bits. `value` must be in range.
INLINE Codes to_codes(const Floats value, const uint most) { return AS_CODES(value + 0x1p23f) & most; }

// The same, for values whose rounding errors would tip every true tie the same way. Rounding first to a few fraction
// bits turns what is nearly a tie into an exact one.
INLINE Codes near_ties_to_codes(const Floats value, const uint most) {
  const float coarse = MIN(most + 1, 4096u) * 16.0f;
  return AS_CODES((value + coarse) + (0x1p23f - coarse)) & most;
}

// The same for a byte that is to be limited as an integer. `value` must be above -2^22.
INLINE Ints nearest_ints(const Floats value, const bool inexact_ties) {
  return AS_INTS(inexact_ties ? (value + 4096.0f) + (0x1.8p23f - 4096.0f) : value + 0x1.8p23f) - as_int(0x1.8p23f);
}

// The nearest code from 0 to `most`. The flags are constants, which leave out the clamps that cannot be needed.
INLINE Codes rounded(const Floats value, const uint most, const bool may_be_low, const bool may_be_high,
                     const bool inexact_ties) {
#if ROUNDS_TO_BYTES
  if (most == 255 && (may_be_low || may_be_high || !inexact_ties))
    return CONVERT_LANES(
        uint, PASTE(PASTE(convert_uchar, LANES), _sat_rte)(inexact_ties ? value + 4096.0f - 4096.0f : value));
#endif
  const Floats above = may_be_low ? at_least(value, 0.0f) : value,
               limited = may_be_high ? at_most(above, (float)most) : above;
  return inexact_ties ? near_ties_to_codes(limited, most) : to_codes(limited, most);
}

// Bayer's 8 by 8 pattern: each of 64 even steps from -0.5 to 0.5 once, with successive ones far apart.
INLINE Floats dither_offsets(const Ints x, const int y) {
  const Ints mixed = x ^ y;
  const Ints rank =
      (mixed & 1) << 5 | (mixed & 2) << 2 | (mixed & 4) >> 1 | ((y & 1) << 4 | (y & 2) << 1 | (y & 4) >> 2);
  return from_codes(AS_CODES(rank)) * (1 / 64.0f) - 63 / 128.0f;
}

#if LANES <= 16
INLINE Floats from_half(const Codes codes) {
  const PASTE(ushort, LANES) bits = CONVERT_LANES(ushort, codes);
  return PASTE(vload_half, LANES)(0, (const half *)&bits);
}

INLINE Codes to_half(const Floats value) {
  PASTE(ushort, LANES) bits;
  PASTE(vstore_half, LANES)(value, 0, (half *)&bits);
  return CONVERT_LANES(uint, bits);
}
#endif

INLINE Codes swap_bytes(const Codes codes) { return (codes >> 8) | ((codes & 0xff) << 8); }
