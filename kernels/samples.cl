// SPDX-License-Identifier: LGPL-2.1-or-later
// Between stored codes and real numbers.

#define AS_REAL PASTE(as_float, LANES)
#define AS_INT PASTE(as_int, LANES)
#define AS_UINT PASTE(as_uint, LANES)
#define WIDENED AS_UINT
#define CONVERT_LANES(scalar, value) CONVERT_TO(PASTE(scalar, LANES), value)
#define TO_BYTES PASTE(PASTE(convert_uchar, LANES), _sat_rte)

typedef float number;

typedef struct {
  vf a, b, c, alpha;
} Pixel;

INLINE Pixel pixel(const vf a, const vf b, const vf c, const vf alpha) {
  const Pixel made = {a, b, c, alpha};
  return made;
}

INLINE vf at_least(const vf value, const vf low) { return MAX_REAL(value, low); }
INLINE vf at_most(const vf value, const vf high) { return MIN_REAL(value, high); }
INLINE vf saturated(const vf value) { return at_most(at_least(value, 0.0f), 1.0f); }
// A GPU limits to 0 and 1 for free.
INLINE vf at_most_one(const vf positive) { return SIMD ? at_most(positive, 1.0f) : saturated(positive); }
INLINE vf absolute(const vf value) { return SIMD ? AS_REAL(AS_INT(value) & 0x7fffffff) : fabs(value); }
INLINE vf below_or_zero(const vf value, const float limit) { return value >= limit ? 0.0f : value; }
INLINE vf blend(const vf near, const vf far, const vf weight) { return (far - near) * weight + near; }

INLINE float as_weight(const float share) { return share; }

// Colours are weighted by alpha plus this, so that where all pixels are clear they count equally.
#define LEAST_ALPHA 0x1p-56f
INLINE vf without_least_alpha(const vf alpha) { return absolute(alpha) < 0x1p16f * LEAST_ALPHA ? 0.0f : alpha; }
// A filter's negative lobes can cancel the sum of the weights. The pixel is then clear, and has no colour.
INLINE vf weighted_mean(const vf sum, const vf weights) { return sum * (weights == 0.0f ? 0.0f : 1.0f / weights); }

INLINE vf fraction_of(const vf value, const short numerator) { return value * (numerator / 32768.0f); }
INLINE number as_limit(const float level) { return level; }

#define LANE_BY_LANE(vector, expression)              \
  union {                                             \
    vu codes;                                         \
    vf reals;                                         \
    uint code[LANES];                                 \
    float real[LANES];                                \
  } lanes = {vector};                                 \
  _Pragma("unroll") for (int i = 0; i < LANES; i++) { \
    const uint code = lanes.code[i];                  \
    lanes.real[i] = expression;                       \
  }                                                   \
  return lanes.reals

// From a cast, NVIDIA's compiler makes an instruction that also picks the byte out of its word.
INLINE vf from_codes(const vu codes) {
  if (SIMD) return CONVERT_LANES(float, AS_INT(codes));
  LANE_BY_LANE(codes, code);
}

INLINE vf looked_up(const Extras extras, const vu codes) { LANE_BY_LANE(codes, as_float(extras.table[code])); }

// Adding 2^23 rounds to the nearest integer, ties to even, and leaves it in the low bits. `value` must be in range.
INLINE vu to_codes(const vf value, const uint mask) { return AS_UINT(value + 0x1p23f) & mask; }

// The same where float error would tip all the true ties one way: a first rounding makes near ties exact again.
INLINE vu near_ties_to_codes(const vf value, const uint most) {
  const float coarse = MIN(most + 1, 4096u) * 16.0f;
  return AS_UINT((value + coarse) + (0x1p23f - coarse)) & most;
}

// Saturates at the ends where `value` may be too `low` or too `high`. A GPU has one instruction for a byte.
INLINE vu rounded(const vf value, const uint most, const bool low, const bool high, const bool inexact) {
  if (!SIMD && most == 255 && (low || high || !inexact))
    return CONVERT_LANES(uint, TO_BYTES(inexact ? value + 4096.0f - 4096.0f : value));
  const vf above = low ? at_least(value, 0.0f) : value, limited = high ? at_most(above, (float)most) : above;
  return inexact ? near_ties_to_codes(limited, most) : to_codes(limited, most);
}

#if HALF_FLOATS
INLINE vf from_half(const vu codes) {
  const PASTE(ushort, LANES) bits = CONVERT_LANES(ushort, codes);
  return PASTE(vload_half, LANES)(0, (const half *)&bits);
}

INLINE vu to_half(const vf value) {
  PASTE(ushort, LANES) bits;
  PASTE(vstore_half, LANES)(value, 0, (half *)&bits);
  return CONVERT_LANES(uint, bits);
}
#endif

INLINE vu swap_bytes(const vu codes) { return (codes >> 8) | ((codes & 0xff) << 8); }
