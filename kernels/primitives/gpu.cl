// SPDX-License-Identifier: LGPL-2.1-or-later
// The primitives for a GPU, where each lane is an instruction and a work-item takes one block. cpu.cl explains the
// names.

#define OUT_OF_LINE INLINE
// A private array stays in registers only if every index is a constant.
#define UNROLLED_FOR_REGISTERS UNROLLED

#define MIN min
#define MAX max
#define MIN_NUMBER fmin
#define MAX_NUMBER fmax

// Every block tests for the frame's edges, which costs less than a few slow work-items would.
#define IS_INTERIOR(unchecked) false

#define GROUP_SIZE (int)get_local_size(0)
#define PLACE_IN_GROUP (int)get_local_id(0)
#define FOR_EACH_OWN_VECTOR(x, end) for (int x = (int)get_global_id(0) * LANES, once = 1; once && x < (end); once = 0)

// The compiler works lane by lane, and drops the run-time test of each lane that this settles.
INLINE Ints known_below(const Ints values, const int limit) { return values < (Ints)(Int)limit; }

#if FLOATING_POINT
// Limiting a result to both 0 and 1 costs nothing.
INLINE Floats at_most_one(const Floats positive) { return fmin(fmax(positive, (Floats)0.0f), (Floats)1.0f); }
INLINE Floats absolute(const Floats value) { return fabs(value); }

// From a scalar cast, NVIDIA's compiler makes one instruction that also picks the byte out of its word.
INLINE Floats from_codes(const Codes codes) {
  EachLane lanes = {codes};
  UNROLLED for (int i = 0; i < LANES; i++) lanes.number[i] = lanes.code[i];
  return lanes.floats;
}

// fabs() tells the compiler that the result is no denormal. Testing for one costs three times a logarithm or a
// division.
INLINE Floats never_tiny(const Floats positive) { return fabs(positive) + 1e-30f; }
#define ROUNDS_TO_BYTES 1
#endif
