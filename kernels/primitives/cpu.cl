// SPDX-License-Identifier: LGPL-2.1-or-later
// The primitives for a CPU, where a vector is one or more SIMD registers and a work-item walks whole rows. gpu.cl has
// the same names.

// PoCL compiles a kernel's own body several times over, but such a function only once.
#define OUT_OF_LINE static __attribute__((noinline))
// For a loop that indexes a private array. That costs a CPU nothing, and the loop compiles far sooner than its copies.
#define UNROLLED_FOR_REGISTERS NOT_UNROLLED

// Each is one instruction. If `a` is NaN, the result is `b`.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN_NUMBER MIN
#define MAX_NUMBER MAX

// Whether an unchecked block is also far from the frame's edges.
#define IS_INTERIOR(unchecked) (unchecked)

// A work-group is a single work-item, and takes every vector of a row.
#define GROUP_SIZE 1
#define PLACE_IN_GROUP 0
#define FOR_EACH_OWN_VECTOR(x, end) for (int x = 0; x < (end); x += LANES)

// The lanes that are known, when compiling, to be below `limit`. A CPU tests all lanes at once, so it names none.
INLINE Ints known_below(const Ints values, const int limit) { return (Ints)0; }

#if CLANG_VECTORS
// The flags are constants, which leave out the clamps that cannot be needed.
INLINE Codes limited(const Ints value, const Int most, const bool may_be_low, const bool may_be_high) {
  const Ints above = may_be_low ? MAX(value, (Ints)0) : value;
  return CONVERT(Codes, may_be_high ? MIN(above, (Ints)most) : above);
}
#endif

#if FLOATING_POINT
INLINE Floats at_most_one(const Floats positive) { return MIN(positive, (Floats)1.0f); }
INLINE Floats absolute(const Floats value) { return AS_FLOATS(AS_INTS(value) & 0x7fffffff); }
INLINE Floats from_codes(const Codes codes) { return CONVERT_LANES(float, AS_INTS(codes)); }
// Something that may be divided by, or have its logarithm taken.
INLINE Floats never_tiny(const Floats positive) { return positive + 1e-30f; }
// Whether convert_uchar_sat_rte() is a single instruction.
#define ROUNDS_TO_BYTES 0
#endif
