// SPDX-License-Identifier: LGPL-2.1-or-later
// Vectors of LANES adjacent samples. The host defines vf, vi and vu, and vs with its signed twin vm for raw samples.

#define INLINE static inline __attribute__((always_inline))
// PoCL compiles a kernel's own body several times over, and such a function once.
#if SIMD
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define OUT_OF_LINE INLINE
#endif
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if CLANG_VECTORS
// PoCL's own conversions go lane by lane, and stop at 16 lanes.
#define CONVERT(type, value) __builtin_convertvector(value, type)
#else
#define CONVERT(type, value) convert_##type(value)
#endif

// For a type that is itself a macro.
#define CONVERT_TO(type, value) CONVERT(type, value)

// Each is one instruction. If `a` is NaN, the result is `b`.
#if SIMD
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN_REAL MIN
#define MAX_REAL MAX
#else
#define MIN min
#define MAX max
#define MIN_REAL fmin
#define MAX_REAL fmax
#endif

// Which lanes hold a sample of the row, when lane i holds number origin + offsets[i]. The comparisons with constants
// let a compiler that works lane by lane drop all the lanes but those at the block's ends.
INLINE vm after_start(const vm offsets, const int origin) {
  return (offsets >= (vm)0) | (offsets >= (vm)(signed_sample)MAX(-origin, -127));
}

INLINE vm before_end(const vm offsets, const int origin, const int count, const int known_inside) {
  const vm inside = offsets < (vm)(signed_sample)MIN(count - origin, 127);
  return SIMD ? inside : inside | (offsets < (vm)(signed_sample)known_inside);
}
