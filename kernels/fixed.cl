// SPDX-License-Identifier: LGPL-2.1-or-later
// Numbers as 16-bit integers, in place of samples.cl. A CPU does twice as many at once, and more of them each cycle.
// The host keeps count of their fraction bits.

typedef short number;
#define AS_INT(value) (value)
#define WIDENED(value) CONVERT(wide_uint, value)

INLINE vf at_least(const vf value, const vf low) { return MAX(value, low); }
INLINE vf at_most(const vf value, const vf high) { return MIN(value, high); }
INLINE vf absolute(const vf value) { return MAX(value, -value); }

// It is one instruction, which LLVM fails to find once it knows anything about the operands.
#if defined(__AVX512BW__)
#define REGISTER short_32
#define HIGH_PRODUCT __builtin_ia32_pmulhw512
#elif defined(__AVX2__)
#define REGISTER short16
#define HIGH_PRODUCT __builtin_ia32_pmulhw256
#endif

// value times factor / 65536, rounded down.
INLINE vf high_product(const vf value, const vf factor) {
#ifdef REGISTER
  union {
    vf whole;
    REGISTER parts[sizeof(vf) / sizeof(REGISTER)];
  } a = {value}, b = {factor};
#pragma unroll
  for (int i = 0; i < sizeof(vf) / sizeof(REGISTER); i++) a.parts[i] = HIGH_PRODUCT(a.parts[i], b.parts[i]);
  return a.whole;
#else
  return CONVERT(vf, (CONVERT(wide_int, value) * CONVERT(wide_int, factor)) >> 16);
#endif
}

// The weight is negated so that a half fits.
INLINE vf blend(const vf near, const vf far, const vf weight) { return near - high_product(far - near, weight); }
INLINE short as_weight(const float share) { return (short)(share * -65536.0f); }

// value times numerator / 32768, rounded down.
INLINE vf fraction_of(const vf value, const short numerator) { return high_product(value, (vf)(short)(2 * numerator)); }

// What a whole number is above if and only if it is above `level`.
INLINE number as_limit(const float level) { return (short)MIN(level, 32767.0f); }

INLINE vf from_codes(const vu codes) { return CONVERT(vf, codes); }

// `value` includes the half that rounds it.
INLINE vu rounded(const vf value, const short fraction_bits, const short most, const bool low, const bool high) {
  const vf whole = value >> (vf)fraction_bits, above = low ? at_least(whole, (vf)0) : whole;
  return CONVERT(vu, high ? at_most(above, (vf)most) : above);
}

// Moves a tie below the half if rounding it up would give an odd number.
INLINE vf ties_to_even(const vf value, const short fraction_bits) {
  return value + (value >> (vf)fraction_bits & (vf)1) - (vf)1;
}
