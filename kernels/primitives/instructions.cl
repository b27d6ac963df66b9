// SPDX-License-Identifier: LGPL-2.1-or-later
// Operations that some instruction sets have in one instruction, which LLVM fails to find. Each has a portable form.
// No other file names an instruction set.

#if FIXED_POINT
#if defined(__AVX512BW__)
#define REGISTER short_32
#define HIGH_PRODUCT __builtin_ia32_pmulhw512
#elif defined(__AVX2__)
#define REGISTER short16
#define HIGH_PRODUCT __builtin_ia32_pmulhw256
#endif

// value times factor / 65536, rounded down.
INLINE Ints high_product(const Ints value, const Ints factor) {
#ifdef REGISTER
  union {
    Ints whole;
    REGISTER parts[sizeof(Ints) / sizeof(REGISTER)];
  } a = {value}, b = {factor};
  UNROLLED for (int i = 0; i < sizeof(Ints) / sizeof(REGISTER); i++) a.parts[i] = HIGH_PRODUCT(a.parts[i], b.parts[i]);
  return a.whole;
#else
  return CONVERT(Ints, (CONVERT(WideInts, value) * CONVERT(WideInts, factor)) >> 16);
#endif
}
#define WIDENED(ints) CONVERT(WideCodes, ints)
#else
#define WIDENED AS_CODES
#endif

#if (FIXED_POINT || FLOATING_POINT) && LANES >= 8 && LANES <= 32
// Bit i is set if lane i of a comparison's result is.
INLINE uint mask_bits(const Ints mask) {
#if FIXED_POINT && defined(__AVX512BW__)
  return __builtin_ia32_cvtw2mask512(mask);
#else
  const WideCodes bits = WIDENED(mask) ? (WideCodes)1 << WIDENED(LANE_NUMBERS) : (WideCodes)0;
#define FOLD(halves) ((halves).lo | (halves).hi)
#if LANES == 32
  return FOLD(FOLD(FOLD(FOLD(FOLD(bits)))));
#elif LANES == 16
  return FOLD(FOLD(FOLD(FOLD(bits))));
#else
  return FOLD(FOLD(FOLD(bits)));
#endif
#endif
}
#endif

#if FLOATING_POINT
// Lane i of the result is lane places[i] of `low` followed by `high`.
#if CLANG_VECTORS && LANES == 16 && defined(__AVX512F__)
#define PERMUTE_IS_FAST 1
#define PERMUTE(low, high, places) __builtin_ia32_vpermi2varps512(low, places, high)
#else
#define PERMUTE_IS_FAST 0
#define PERMUTE(low, high, places) shuffle2(low, high, AS_CODES(places))
#endif

// The even or the odd lanes of `low` followed by `high`.
#if PERMUTE_IS_FAST
#define EVEN_LANES(low, high) PERMUTE(low, high, LANE_NUMBERS * 2)
#define ODD_LANES(low, high) PERMUTE(low, high, LANE_NUMBERS * 2 + 1)
#else
#define EVEN_LANES(low, high) (Floats)((low).even, (high).even)
#define ODD_LANES(low, high) (Floats)((low).odd, (high).odd)
#endif
#endif

// Atomic access to a word, for an algorithm in which any lower value is as good as the lowest.
#if CLANG_VECTORS
#define ATOMIC_READ(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define ATOMIC_LOWER(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#else
#define ATOMIC_READ(address) atomic_or(address, 0u)
#define ATOMIC_LOWER atomic_min
#endif

#if CLANG_VECTORS
#define PREFETCH __builtin_prefetch
#else
#define PREFETCH(address)
#endif
