// SPDX-License-Identifier: LGPL-2.1-or-later
// Operations that some instruction sets have in one instruction, which LLVM fails to find. Each has a portable form.
// No other file names an instruction set.

#if FIXED_POINT
#define OVERLOADED INLINE __attribute__((overloadable))

// Defines a function of two vectors by itself on their halves, or by an instruction.
#define BY_HALVES(name, T) \
  OVERLOADED T name(const T a, const T b) { return (T)(name(a.lo, b.lo), name(a.hi, b.hi)); }
#define BY_INSTRUCTION(name, T, instruction) \
  OVERLOADED T name(const T a, const T b) { return instruction(a, b); }

// high_product() is a times b / 65536, rounded down. rounded_product() is a times b / 32768, to the nearest.
OVERLOADED short8 high_product(const short8 a, const short8 b) {
  return CONVERT(short8, CONVERT(int8, a) * CONVERT(int8, b) >> 16);
}
#if defined(__SSSE3__)
BY_INSTRUCTION(rounded_product, short8, __builtin_ia32_pmulhrsw128)
#elif defined(__ARM_NEON)
OVERLOADED short8 rounded_product(const short8 a, const short8 b) {
  enum { kEightShorts = 33 };  // Clang's number for the type
  return as_short8(__builtin_neon_vqrdmulhq_v(as_char16(a), as_char16(b), kEightShorts));
}
#else
OVERLOADED short8 rounded_product(const short8 a, const short8 b) {
  return CONVERT(short8, CONVERT(int8, a) * CONVERT(int8, b) + 0x4000 >> 15);
}
#endif

#if defined(__AVX2__)
BY_INSTRUCTION(high_product, short16, __builtin_ia32_pmulhw256)
BY_INSTRUCTION(rounded_product, short16, __builtin_ia32_pmulhrsw256)
#else
BY_HALVES(high_product, short16)
BY_HALVES(rounded_product, short16)
#endif

#if defined(__AVX512BW__)
BY_INSTRUCTION(high_product, short_32, __builtin_ia32_pmulhw512)
BY_INSTRUCTION(rounded_product, short_32, __builtin_ia32_pmulhrsw512)
#else
BY_HALVES(high_product, short_32)
BY_HALVES(rounded_product, short_32)
#endif

BY_HALVES(high_product, short_64)
BY_HALVES(rounded_product, short_64)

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
