// SPDX-License-Identifier: LGPL-2.1-or-later
// The second step of a separable filter: blends along the lines to give one block's columns. See lines.cl.
//
// An output's taps are adjacent in the line, so it is cheapest to load several at once. With n taps per vector, a block
// takes n vectors, each of which holds those taps for LANES / n of the outputs. At the end, each run of n lanes is
// added.

typedef union {
  Ints places;
  Floats weights;
  int lanes[LANES];
} TableVector;

// Each of these may lie at any sample of a line.
typedef struct __attribute__((packed, aligned(4))) {
  ADJACENT_TAPS value;
} AdjacentTaps;
typedef struct __attribute__((packed, aligned(4))) {
  Floats low, high;
} Window;

// One vector of taps, with a load for each output. The host defines EACH_OUTPUTS_TAPS as TAPS_OF(0), TAPS_OF(1) and so
// on.
INLINE Floats gather(LINES const LineSample *line, global const TableVector *first_taps, const int first_output,
                     const int tap) {
#define TAPS_OF(output) \
  ((LINES const AdjacentTaps *)(line + index_in_line(first_taps->lanes[first_output + output] + tap)))->value
  return (Floats)(EACH_OUTPUTS_TAPS);
}

INLINE Floats add_pairs(const Floats a, const Floats b) { return EVEN_LANES(a, b) + ODD_LANES(a, b); }

INLINE Floats add_runs(const Floats sums[4], const int n) {
  if (n == 1) return sums[0];
  return n == 2 ? add_pairs(sums[0], sums[1]) : add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

// `n` is the table's taps per vector, as a constant. A `windowed` table picks each vector of taps out of two of the
// line.
INLINE Pixel blend_taps(const Arguments args, const ColumnTable table, const uint block, const int4 lines,
                        const int outputs, const int n, const bool windowed) {
  global const TableVector *const entry =
      (global const TableVector *)(args.weights + table.start) + vector_index(table, INTERLEAVED_BLOCKS, block, 0);
#define VECTOR(number) entry[vector_index(table, INTERLEAVED_BLOCKS, 0, number)]
  const int line_of[4] = {lines.s0, lines.s1, lines.s2, lines.s3};
  Floats sums[4][4] = {{0.0f}};  // By component, then by vector
  const int taps = VECTOR(kTapCountVector).lanes[0];
  // Mesa 22.3 aborts if this is a do loop.
  NOT_UNROLLED for (int first = 0; first < taps; first += n * UNROLLED_TAPS) {
    UNROLLED for (int i = 0; i < 4 * 4 * UNROLLED_TAPS; i++) {
      const int c = i % 4, v = i / 4 % 4, tap = first + i / 16 * n, first_output = v * LANES / n;
      if (v >= n || line_of[c] < 0 || first_output >= outputs) continue;
      LINES const LineSample *const line = line_at(args, line_of[c]);
      LINES const Window *const window =
          (LINES const Window *)(line + (windowed ? VECTOR(kTapCountVector).lanes[1 + v] : 0));
      Floats samples = windowed ? PERMUTE(window->low, window->high, VECTOR(kPlacesVector + v).places + tap)
                                : gather(line, &VECTOR(kFirstTapsVector), first_output, tap);
      const Floats weights = VECTOR(weights_vector(n) + tap + v).weights;
      if (INPUT_IS_FLOAT) samples = weights == 0.0f ? 0.0f : samples;  // Or a padding tap would spread a NaN.
      sums[c][v] = samples * weights + sums[c][v];
    }
  }
  return pixel(add_runs(sums[0], n), add_runs(sums[1], n), add_runs(sums[2], n), add_runs(sums[3], n));
}

// The first `outputs` samples of the block at column `x`, from each of up to four lines. Negative `lines` are unused.
INLINE Pixel blend_columns(const Arguments args, const int filter_number, const int4 lines, const int x,
                           const int outputs, const bool unchecked) {
  const GridFilter filter = args.index.filters[filter_number];
  const uint block = entry_number(filter.blocks, (uint)x / STEP);
  if (PERMUTE_IS_FAST && unchecked && filter.windowed.taps_per_vector == 1)
    return blend_taps(args, filter.windowed, block, lines, outputs, 1, true);
  if (PERMUTE_IS_FAST && unchecked && filter.windowed.taps_per_vector == 2)
    return blend_taps(args, filter.windowed, block, lines, outputs, 2, true);
  return blend_taps(args, filter.gathered, block, lines, outputs, TAPS_PER_VECTOR, false);
}

// `picture` in the lanes that lie inside args.picture, and `border` in the others. The lanes are `spacing` pixels
// apart.
INLINE Floats picture_or_border(const Arguments args, const Floats picture, const Floats border, const int x,
                                const int y, const int spacing, const bool unchecked) {
  // A CPU's unchecked blocks are all picture, and it empties the box for rows that are all border.
  if (IS_INTERIOR(unchecked)) return picture;
  if (IS_INTERIOR(args.picture.right == 0)) return border;
  const Ints column = LANE_NUMBERS * spacing + x;
  const int right = y >= args.picture.top && y < args.picture.bottom ? args.picture.right : 0;
  return (column >= args.picture.left) & (column < right) ? picture : border;
}

// The host writes these two. The first calls blend_rows() for every line that the second needs for its ROWS rows.
INLINE void fill_lines(const Arguments args, const int y, const bool unchecked);
INLINE void block(const Arguments args, const int x, const int y, const bool unchecked);
