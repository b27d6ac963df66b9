// SPDX-License-Identifier: LGPL-2.1-or-later
// A median on bit slices, which works on 32 pixels with each logic instruction. This is what its two passes share.
//
// The rows are cut into 32 stripes. slice.cl makes a slice for each bit of the samples: a picture the size of one
// stripe and its margins, in whose words bit k comes from stripe k. select.cl then finds each median from its top bit
// down.
//
// The plane is seen as a row of stored words, of the type WORD. A sample's neighbours lie DISTANCE words from it.

#define STRIPES 32
#define SIDE (2 * RADIUS + 1)
#define MARGIN (RADIUS * DISTANCE)
#define FOR_EACH_STRIPE UNROLLED_FOR_REGISTERS for (int stripe = 0; stripe < STRIPES; stripe++)

// Between stored words and lanes of 32 bits. A scalar comparison gives 1 where a vector's gives all ones.
#if LANES == 1
#define TO_LANES(words) (Codes)(words)
#define TO_WORDS(codes) (WORDS)(codes)
#define ALL_ONES_IF(test) -(Codes)(test)
#else
#define TO_LANES(words) CONVERT_LANES(uint, words)
#define TO_WORDS(codes) CONVERT(WORDS, codes)
#define ALL_ONES_IF(test) AS_CODES(test)
#endif

typedef struct __attribute__((packed, aligned(4))) {
  Codes bits;
} Slice;

// In the slices, column MARGIN and row RADIUS are the first of a stripe's own.
INLINE global uint *slice_at(const Arguments args, const int bit, const int column, const int row) {
  return args.slices + (uint)((row * DEPTH + bit) * args.pitch + column);
}

// Transposes each square of SAMPLE_BITS by SAMPLE_BITS bits. It takes words in which word k has the samples of stripes
// k, k + SAMPLE_BITS and so on, to one word for each bit, and back.
INLINE void transpose(Codes words[SAMPLE_BITS]) {
  UNROLLED for (int gap = SAMPLE_BITS / 2; gap > 0; gap /= 2) {
    const Codes lower = 0xffffffffu / ((1u << gap) + 1);
    UNROLLED for (int k = 0; k < SAMPLE_BITS; k++) {
      if (k & gap) continue;
      const Codes a = words[k], b = words[k + gap];
      words[k] = (a & lower) | (b << gap & ~lower);
      words[k + gap] = (a >> gap & lower) | (b & ~lower);
    }
  }
}
