// SPDX-License-Identifier: LGPL-2.1-or-later
// Operations that some instruction sets have in one instruction, which LLVM fails to find. Each has a portable form.
// No other file names an instruction set.

#if CLANG_VECTORS
#define OVERLOADED INLINE __attribute__((overloadable))
// Clang's built-ins for Arm take any vector as this type, and then a number that names its own.
typedef signed char NeonBytes __attribute__((ext_vector_type(16)));
#define AS_NEON(vector) __builtin_astype(vector, NeonBytes)
enum { kNeonShorts = 33, kNeonBytes = 48 };

// Each of these works on every 16-byte piece of its vectors by itself:
//
//   high_product(a, b)     a times b / 65536, rounded down
//   rounded_product(a, b)  a times b / 32768, to the nearest
//   pair_products(a, b)    the sums of the products of adjacent lanes, each as an int in the place of its two shorts
//   narrowed(a, b)         the piece of a and then that of b, saturated: ints to shorts, or shorts to unsigned bytes
//
// A longer vector takes an instruction if there is one, and is otherwise done in halves.
#define BY_INSTRUCTION(name, T, instruction) \
  OVERLOADED T name(const T a, const T b) { return __builtin_astype(instruction(a, b), T); }
#define BY_HALVES(name, T, instruction) \
  OVERLOADED T name(const T a, const T b) { return (T)(name(a.lo, b.lo), name(a.hi, b.hi)); }
#define DEFINE_FOR_SIZE(HOW, Shorts, Ints, bits)              \
  HOW(high_product, Shorts, __builtin_ia32_pmulhw##bits)      \
  HOW(rounded_product, Shorts, __builtin_ia32_pmulhrsw##bits) \
  HOW(pair_products, Shorts, __builtin_ia32_pmaddwd##bits)    \
  HOW(narrowed, Shorts, __builtin_ia32_packuswb##bits)        \
  HOW(narrowed, Ints, __builtin_ia32_packssdw##bits)

#if defined(__SSSE3__)
DEFINE_FOR_SIZE(BY_INSTRUCTION, short8, int4, 128)
#else
OVERLOADED short8 high_product(const short8 a, const short8 b) {
  return CONVERT(short8, CONVERT(int8, a) * CONVERT(int8, b) >> 16);
}
OVERLOADED short8 rounded_product(const short8 a, const short8 b) {
#if defined(__aarch64__)
  return as_short8(__builtin_neon_vqrdmulhq_v(AS_NEON(a), AS_NEON(b), kNeonShorts));
#else
  return CONVERT(short8, CONVERT(int8, a) * CONVERT(int8, b) + 0x4000 >> 15);
#endif
}
OVERLOADED short8 pair_products(const short8 a, const short8 b) {
  const int8 products = CONVERT(int8, a) * CONVERT(int8, b);
  return as_short8(products.even + products.odd);
}
#define LIMITED(T, value, low, high) MIN(MAX(value, (T)(low)), (T)(high))
OVERLOADED short8 narrowed(const short8 a, const short8 b) {
  return as_short8((uchar16)(CONVERT(uchar8, LIMITED(short8, a, 0, 255)), CONVERT(uchar8, LIMITED(short8, b, 0, 255))));
}
OVERLOADED int4 narrowed(const int4 a, const int4 b) {
  return as_int4((short8)(CONVERT(short4, LIMITED(int4, a, SHRT_MIN, SHRT_MAX)),
                          CONVERT(short4, LIMITED(int4, b, SHRT_MIN, SHRT_MAX))));
}
#endif

#if defined(__AVX2__)
DEFINE_FOR_SIZE(BY_INSTRUCTION, short16, int8, 256)
#else
DEFINE_FOR_SIZE(BY_HALVES, short16, int8, 256)
#endif

#if defined(__AVX512BW__)
DEFINE_FOR_SIZE(BY_INSTRUCTION, short_32, int16, 512)
#else
DEFINE_FOR_SIZE(BY_HALVES, short_32, int16, 512)
#endif
DEFINE_FOR_SIZE(BY_HALVES, short_64, int_32, 1024)

// Each piece of the result has the lanes of the first argument's piece as saturated bytes, then the second's, and so
// on.
#if FIXED_POINT
INLINE Codes packed_to_bytes(const Ints a, const Ints b) { return __builtin_astype(narrowed(a, b), Codes); }
#elif FLOATING_POINT
INLINE Codes packed_to_bytes(const Ints a, const Ints b, const Ints c, const Ints d) {
  typedef short Shorts __attribute__((ext_vector_type(2 * LANES)));
  return __builtin_astype(narrowed(__builtin_astype(narrowed(a, b), Shorts), __builtin_astype(narrowed(c, d), Shorts)),
                          Codes);
}
#endif

#endif

#if CLANG_VECTORS
// The bytes at `places`, or 0 where a place has its top bit set. Any other place is below 16.
INLINE uchar16 picked_bytes(const uchar16 bytes, const uchar16 places) {
#if defined(__SSSE3__)
  return as_uchar16(__builtin_ia32_pshufb128(as_char16(bytes), as_char16(places)));
#elif defined(__aarch64__)
  return as_uchar16(__builtin_neon_vqtbl1q_v(AS_NEON(bytes), AS_NEON(places), kNeonBytes));
#else
  return __builtin_shufflevector(bytes, places) & as_uchar16(as_char16(places) >= (char16)0);
#endif
}
#endif

// The same value, but the compiler cannot see where it came from. LLVM would split the shuffles on either side of it
// into halves, and take shared sums apart.
INLINE Codes opaque(const Codes codes) {
#if CLANG_VECTORS && defined(__SSE2__)
#if defined(__AVX512BW__)
  enum { kRegisterBytes = 64 };
#elif defined(__AVX__)
  enum { kRegisterBytes = 32 };
#else
  enum { kRegisterBytes = 16 };
#endif
  enum { kParts = sizeof(Codes) / kRegisterBytes };
  typedef int Register __attribute__((ext_vector_type(kRegisterBytes / sizeof(int))));
  union {
    Codes whole;
    Register parts[kParts + !kParts];
  } split = {codes};
  UNROLLED for (int i = 0; i < kParts; i++) __asm__("" : "+v"(split.parts[i]));
  return split.whole;
#else
  return codes;
#endif
}

#if FIXED_POINT
#define WIDENED(ints) CONVERT(WideCodes, ints)
#else
#define WIDENED AS_CODES
#endif

#if (FIXED_POINT || FLOATING_POINT) && LANES >= 8 && LANES <= 32
// Bit i is set if lane i of a comparison's result is.
INLINE uint mask_bits(const Ints mask) {
#if FIXED_POINT && LANES == 32 && defined(__AVX512BW__)
  return __builtin_ia32_cvtw2mask512(mask);
#elif CLANG_VECTORS && LANES == 16 && defined(__SSE2__)
  return __builtin_ia32_pmovmskb128(CONVERT(char16, mask));
#elif CLANG_VECTORS && LANES == 8 && defined(__SSE2__)
  return __builtin_ia32_pmovmskb128((char16)(CONVERT(char8, mask), (char8)0));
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

// The reverse.
INLINE Ints mask_of_bits(const uint bits) {
  const Codes halves = LANE_NUMBERS < (Int)16 ? (Codes)(Code)bits : (Codes)(Code)(bits >> 16),
              own_bit = (Codes)1 << AS_CODES(LANE_NUMBERS % (Int)16);
  return (halves & own_bit) == own_bit;
}
#endif

// On Arm, PoCL leaves OpenCL's own functions as calls.
#if CLANG_VECTORS
#define ANY_NONZERO(vector) (__builtin_reduce_or(vector) != 0)
#else
#define ANY_NONZERO(vector) any((vector) != 0)
#endif
#if FLOATING_POINT
INLINE Floats square_root(const Floats value) {
#if CLANG_VECTORS && defined(__aarch64__)
  EachLane lanes = {.floats = value};
  UNROLLED for (int i = 0; i < LANES; i++) lanes.number[i] = __builtin_sqrtf(lanes.number[i]);
  return lanes.floats;
#else
  return ON_ALL_LANES(sqrt, value);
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
// As opaque(), for a variable that holds a pointer.
#define HIDE_ORIGIN(pointer) __asm__("" : "+r"(pointer))
#else
#define HIDE_ORIGIN(pointer)
#define PREFETCH(address)
#endif
