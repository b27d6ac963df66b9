// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable filter, such as a change of size. It takes two steps, with no full-size frame between them:
//
// 1. rows.cl blends input rows into lines. A line belongs to one output row, and still has the input's width.
// 2. gathered_columns.cl (on a GPU) or transposed_columns.cl (on a CPU, from tiles.cl) blends along the lines.
//
// A work-group does both for a strip of the output, STRIP_ROWS high, and strips.cl drives them. The weights come from a
// table, whose layout is in shared/filter_table.h. This file has the lines themselves, and the arithmetic.
//
// Rows and columns are the input's throughout. With TRANSPOSES they change places only in what block() is given.

#define FILTERED_WIDTH (TRANSPOSES ? args.out.height : args.out.width)

#if TAKES_ONE_TAP
// Its weight is 1, so samples are copied, and stay codes.
#define ADD_TAP(sum, value, weight) (value)
#else
#define ADD_TAP ADD_PRODUCT
#endif

#if FIXED_POINT && !TAKES_ONE_TAP
// A sample is read as its distance from mid-grey, in all 16 bits, which keeps neutral chroma exact. Weights have 14
// fraction bits, so each step halves the scale, and leaves a bit for overshoots.
#define MID_GREY 8192
#else
#define MID_GREY 0
#endif

// With READS_PAIRS a lane reads two bytes of a plane, which takes fewer instructions than widening each. A Pixel's
// `a` then has the even samples and its `b` the odd ones, and a line has a vector of each in turn.
#define READ_STEP (READS_PAIRS ? 2 * STEP : STEP)

// A padding tap has the weight 0, which would not cancel an infinity or a NaN.
#if INPUT_IS_FLOAT && !TAKES_ONE_TAP
#define UNLESS_PADDING(samples, weights) ((weights) == 0.0f ? 0.0f : (samples))
#else
#define UNLESS_PADDING(samples, weights) (samples)
#endif

// LINES is the address space of the lines. In local memory their size is a constant.
#ifndef LINE_SIZE
#define LINE_SIZE args.index.line_size
#endif

INLINE LINES Number *line_at(const Arguments args, const int line) { return args.lines + line * LINE_SIZE; }
INLINE int index_in_line(const int sample) { return LINES_HAVE_GAPS ? index_with_gaps(sample) : sample; }

// Stores STEP samples from `at` on, which is a multiple of STEP. A negative `line` is one that nobody reads.
INLINE void store_in_line(const Arguments args, const int line, const int at, const Numbers samples) {
  if (line < 0) return;
  LINES Number *const start = line_at(args, line);
#if !LINES_HAVE_GAPS && STEP == LANES
  *(LINES Numbers *)(start + at) = samples;
#else
  const union {
    Numbers vector;
    Number lanes[LANES];
  } split = {samples};
  // No gap falls inside an aligned vector, but one can inside v210's six samples.
  UNROLLED for (int i = 0; i < STEP; i++) {
    start[STEP == LANES ? index_in_line(at) + i : index_in_line(at + i)] = split.lanes[i];
  }
#endif
}

// `lines` has the number of a line for each component.
INLINE void store_in_lines(const Arguments args, const int4 lines, const int at, const Pixel sums) {
  store_in_line(args, lines.s0, at, sums.a);
  if (READS_PAIRS) store_in_line(args, lines.s0, at + STEP, sums.b);
  store_in_line(args, lines.s1, at, sums.b);
  store_in_line(args, lines.s2, at, sums.c);
  store_in_line(args, lines.s3, at, sums.alpha);
}

// Whether each lane lies inside args.picture, and not in a border. The lanes are `spacing` pixels apart.
INLINE Ints in_picture(const Arguments args, const int x, const int y, const int spacing, const bool unchecked) {
  // A CPU's unchecked blocks are all picture, and it empties the box for rows that are all border.
  if (IS_INTERIOR(unchecked)) return (Ints)-1;
  if (IS_INTERIOR(args.picture.right == 0)) return (Ints)0;
  const Ints column = LANE_NUMBERS * (Int)spacing + (Int)x;
  const int right = y >= args.picture.top && y < args.picture.bottom ? args.picture.right : 0;
  return (column >= (Int)args.picture.left) & (column < (Int)right);
}

// The host writes this. It blends the columns, or reads what has been blended, and writes ROWS rows of the output.
INLINE void block(const Arguments args, const int x, const int y, const bool unchecked);
