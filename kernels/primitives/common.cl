// SPDX-License-Identifier: LGPL-2.1-or-later
// What every program starts with. Algorithms work on vectors of LANES adjacent samples, whose types the host defines:
//
//   Codes    unsigned integers: samples as they are stored. One lane is a Code.
//   Ints     their signed twin, which is also what a comparison gives. One lane is an Int.
//   Numbers  what arithmetic is done in: floats, or Ints with FIXED_POINT. One lane is a Number.
//   Floats   the same as Numbers, for code that works only in floats.

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")
#if CLANG_VECTORS
// A product and a sum may become one instruction even if they stand in two statements, as on a GPU.
#pragma clang fp contract(fast)
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

// Widens or narrows each lane, without saturating.
#if CLANG_VECTORS
// PoCL's own conversions go lane by lane, and stop at 16 lanes.
#define CONVERT_(type, value) __builtin_convertvector(value, type)
#else
#define CONVERT_(type, value) convert_##type(value)
#endif
#define CONVERT(type, value) CONVERT_(type, value)
#define CONVERT_LANES(scalar, value) CONVERT(PASTE(scalar, LANES_SUFFIX), value)

// The `count` lanes that the constant `picks` name, out of those of `a` followed by those of `b`.
#if CLANG_VECTORS
#define SHUFFLE(a, b, count, picks) __builtin_shufflevector(a, b, picks)
#else
#define SHUFFLE(a, b, count, picks) shuffle2(a, b, (PASTE(uint, count))(picks))
#endif

// The same bits as another type.
#if CLANG_VECTORS
#define AS_FLOATS(value) __builtin_astype(value, Floats)
#define AS_CODES(value) __builtin_astype(value, Codes)
#define AS_INTS(value) __builtin_astype(value, Ints)
#else
#define AS_FLOATS PASTE(as_float, LANES)
#define AS_CODES PASTE(as_uint, LANES)
#define AS_INTS PASTE(as_int, LANES)
#endif

#if FLOATING_POINT || FIXED_POINT
// LANES adjacent pixels: R, G and B, or Y, U and V, or a colour space's three, and alpha.
typedef struct {
  Numbers a, b, c, alpha;
} Pixel;

INLINE Pixel pixel(const Numbers a, const Numbers b, const Numbers c, const Numbers alpha) {
  const Pixel made = {a, b, c, alpha};
  return made;
}
#endif

#if FLOATING_POINT
// OpenCL's own functions stop at 16 lanes.
#if LANES == 32
#define ON_ALL_LANES(function, value) (Floats)(function((value).lo), function((value).hi))
#else
#define ON_ALL_LANES(function, value) function(value)
#endif

// For turning codes into floats one lane at a time.
typedef union {
  Codes codes;
  Floats floats;
  uint code[LANES];
  float number[LANES];
} EachLane;
#endif
