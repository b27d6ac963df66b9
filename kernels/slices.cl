// SPDX-License-Identifier: LGPL-2.1-or-later
// A median that works on 32 pixels with each logic instruction.
//
// The rows are cut into 32 stripes. The first pass makes a slice for each bit of the samples: a picture the size of one
// stripe and its margins, in whose words bit k comes from stripe k. The second finds each median from its top bit down.

#define STRIPES 32
#define SIDE (2 * RADIUS + 1)
#define MARGIN (RADIUS * DISTANCE)
#define STRIPE_ROWS (int)extras.knobs.s0
#define PITCH (int)extras.knobs.s1
#define UNKNOWN_ZERO (int)extras.knobs.s2
#define UNROLLED _Pragma("unroll")
// A CPU indexes an array for nothing, and compiles the loop far sooner.
#if SIMD
#define FOR_EACH_STRIPE _Pragma("unroll 1") for (int stripe = 0; stripe < STRIPES; stripe++)
#else
#define FOR_EACH_STRIPE UNROLLED for (int stripe = 0; stripe < STRIPES; stripe++)
#endif

#if LANES == 1
#define WIDENED(words) (vs)(words)
#define NARROWED(samples) (WORDS)(samples)
#define WHERE(test) -(vs)(test)
#else
#define WIDENED(words) CONVERT_TO(PASTE(uint, LANES), words)
#define NARROWED(samples) CONVERT_TO(WORDS, samples)
#define WHERE(test) PASTE(as_uint, LANES)(test)
#endif

typedef struct __attribute__((packed, aligned(4))) {
  vs bits;
} Slice;

// In the slices, column MARGIN and row RADIUS are the first of a stripe's own.
INLINE global uint *slice_at(const Extras extras, const int bit, const int column, const int row) {
  return extras.scratch + (uint)((row * DEPTH + bit) * PITCH + column);
}

// Transposes each square of SAMPLE_BITS by SAMPLE_BITS bits. It takes words in which word k has the samples of stripes
// k, k + SAMPLE_BITS and so on, to one word for each bit, and back.
INLINE void transpose(vs words[SAMPLE_BITS]) {
  UNROLLED for (int gap = SAMPLE_BITS / 2; gap > 0; gap /= 2) {
    const vs lower = 0xffffffffu / ((1u << gap) + 1);
    UNROLLED for (int k = 0; k < SAMPLE_BITS; k++) {
      if (k & gap) continue;
      const vs a = words[k], b = words[k + gap];
      words[k] = (a & lower) | (b << gap & ~lower);
      words[k + gap] = (a >> gap & lower) | (b & ~lower);
    }
  }
}

// The word of the row that stands for word `x`, which may lie beyond its ends.
INLINE int repeated(const Extras extras, const int x, const int width) {
  const int in_group = (uint)(x + MARGIN) % DISTANCE;
  return MIN(MAX(x, in_group), width - DISTANCE + in_group);
}

// `inside` says that the lanes are adjacent words of the row.
INLINE vs read_samples(const Extras extras, const Plane plane, const int width, const int x, int y, const bool inside,
                       const bool aligned) {
  if (SIMD) y = clamped_row(plane, y);
  if (inside) return WIDENED(PASTE(load_, WORDS)(plane, y, (long)x * sizeof(WORD), true, true));
  union {
    vs vector;
    uint lanes[LANES];
  } words;
  _Pragma("unroll 1") for (int i = 0; i < LANES; i++) words.lanes[i] =
      PASTE(load_, WORD)(plane, y, (long)repeated(extras, x + i, width) * sizeof(WORD), aligned, true);
  return words.vector;
}

INLINE void slice_block(const Frame in, const Extras extras, const int2 rows, const int column, const int row,
                        const bool inside, const bool aligned) {
  Plane plane = in.plane[0];
  plane.rows = MIN(plane.rows, rows.s1 + RADIUS);  // Later rows may still be on their way to the device.
  vs words[SAMPLE_BITS] = {0};
  FOR_EACH_STRIPE {
    const vs key = to_key(read_samples(extras, plane, in.width, column - MARGIN,
                                       rows.s0 + stripe * STRIPE_ROWS + row - RADIUS, inside, aligned));
    words[stripe % SAMPLE_BITS] |= key << stripe / SAMPLE_BITS * SAMPLE_BITS;
  }
  transpose(words);
  UNROLLED for (int bit = 0; bit < DEPTH; bit++)((global Slice *)slice_at(extras, bit, column, row))->bits =
      words[LOWEST_BIT + bit];
}

OUT_OF_LINE void slice(const Arguments *arguments, const int2 rows, int column, const int row, const bool aligned) {
  const Frame in = arguments->in;
  const Extras extras = arguments->extras;
  for (; column < PITCH; column += LANES) {
    if (SIMD && column >= MARGIN && column - MARGIN + LANES <= in.width)
      slice_block(in, extras, rows, column, row, true, true);
    else
      slice_block(in, extras, rows, column, row, false, SIMD || aligned);
    if (!SIMD) break;
  }
}

// Sample i, in reading order, of the window that starts at `x` and `row`.
#define WINDOW(i, x) ((global const Slice *)(slice_at(extras, bit, x, row + (i) / SIDE) + (i) % SIDE * DISTANCE))->bits

// A full adder.
INLINE vs sum_of(const vs a, const vs b, const vs c) { return a ^ b ^ c; }
INLINE vs carry_of(const vs a, const vs b, const vs c) { return ((a ^ b) & c) | (~(a ^ b) & a); }

// From the host: adds to `count`, which has a word for each binary digit, the tied samples in which `bit` is 0.
#define COUNT_PARAMETERS vs *count, const vs *tied, const Extras extras, const int bit, const int x, const int row
INLINE void count_zeros(COUNT_PARAMETERS);

INLINE vs lanes_of_words(const Extras extras, const int x, const uint words) {
  return words == 0 ? 0 : WHERE(((vs)words >> ((vs)x + WIDENED(LANE_NUMBERS)) % (vs)DISTANCE & 1) != 0);
}

// The median's bit is 1 unless more than half the window lies below the number that this would make it.
INLINE void select_block(const Frame out, const Extras extras, const int2 rows, const int x, const int row,
                         const bool whole) {
  const vs copied = lanes_of_words(extras, x, COPIED_WORDS), filled = lanes_of_words(extras, x, FILLED_WORDS);
  vs words[SAMPLE_BITS] = {0};
  vs tied[SIDE * SIDE];  // With the median, in the bits so far
  vs below[COUNT_BITS];  // Those known to be lower. It starts so that its top digit is set when they are too many.
  UNROLLED for (int i = 0; i < SIDE * SIDE; i++) tied[i] = ~0u;
  UNROLLED for (int digit = 0; digit < COUNT_BITS; digit++) below[digit] =
      -(((1u << (COUNT_BITS - 1)) - SIDE * SIDE / 2 - 1) >> digit & 1);

#pragma unroll 1
  for (int bit = DEPTH - 1; bit >= 0; bit--) {
    vs trial[COUNT_BITS];
    UNROLLED for (int digit = 0; digit < COUNT_BITS; digit++) trial[digit] = below[digit];
    count_zeros(trial, tied, extras, bit, x, row);
    const vs zero = trial[COUNT_BITS - 1];
    UNROLLED for (int digit = 0; digit < COUNT_BITS - 1; digit++) below[digit] =
        (below[digit] & zero) | (trial[digit] & ~zero);
    // A GPU has no room to keep a large window, and loads it again if it cannot tell that it is the same.
    const int x_again = !SIMD && RADIUS > 5 ? x + UNKNOWN_ZERO : x;
    UNROLLED for (int i = 0; i < SIDE * SIDE; i++) tied[i] &= WINDOW(i, x_again) ^ zero;
    UNROLLED for (int k = LOWEST_BIT + DEPTH - 1; k > LOWEST_BIT; k--) words[k] = words[k - 1];
    words[LOWEST_BIT] = (~zero & ~copied) | (WINDOW(SIDE * SIDE / 2, x) & copied) | filled;
  }

  transpose(words);
  const int y = rows.s0 + row, stripes = (rows.s1 - 1 - y) / STRIPE_ROWS + 1;
  Plane across_stripes = out.plane[0];
  across_stripes.first_row = row_of(out.plane[0], y);
  across_stripes.stride *= STRIPE_ROWS;
  across_stripes.rows = STRIPES;
  FOR_EACH_STRIPE {
    const vs key = words[stripe % SAMPLE_BITS] >> stripe / SAMPLE_BITS * SAMPLE_BITS & ALL_BITS;
    if (stripe < stripes)
      PASTE(store_, WORDS)(across_stripes, stripe, (long)x * sizeof(WORD), whole, NARROWED(from_key(key)));
  }
}

OUT_OF_LINE void select_median(const Arguments *arguments, const int2 rows, int x, const int row) {
  const Frame out = arguments->out;
  const Extras extras = arguments->extras;
  for (; x < out.width; x += LANES) {
    select_block(out, extras, rows, x, row, !SIMD || x + LANES <= out.width);
    if (!SIMD) break;
  }
}

// A work-item takes a row of the slices on a SIMD device, and otherwise one word.
INLINE void do_pass(const Arguments *arguments, const int4 rows, const bool aligned) {
  if (SELECTS)
    select_median(arguments, rows.s01, get_global_id(0), get_group_id(1));
  else
    slice(arguments, rows.s01, get_global_id(0), get_group_id(1), aligned);
}

// The second pass reads only slices, and an output's words are always aligned.
#if SELECTS
DEFINE_KERNEL(run, do_pass, true)
#else
DEFINE_KERNELS(do_pass)
#endif
