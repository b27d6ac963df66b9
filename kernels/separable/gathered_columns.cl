// SPDX-License-Identifier: LGPL-2.1-or-later
// The second step of a separable filter on a GPU. Each work-item gathers the taps of its own block from the lines.
// See lines.cl.

typedef union {
  Floats weights;
  int lanes[LANES];
} TableVector;

INLINE Floats gather(LINES const float *line, global const TableVector *first_taps, const int tap) {
  EachLane lanes;
  UNROLLED for (int i = 0; i < LANES; i++) lanes.number[i] = line[index_in_line(first_taps->lanes[i] + tap)];
  return lanes.floats;
}

// The block at column `x`, from each of up to four lines. Negative `lines` are unused.
INLINE Pixel blend_columns(const Arguments args, const GridFilter filter, const int4 lines, const int x) {
  const uint block = entry_number(filter.blocks, (uint)x / COLUMNS_IN_BLOCK);
  global const TableVector *const entry = (global const TableVector *)(args.weights + filter.blocks_start) +
                                          vector_index(filter, INTERLEAVED_BLOCKS, block, 0);
#define VECTOR(number) entry[vector_index(filter, INTERLEAVED_BLOCKS, 0, number)]
  const int line_of[4] = {lines.s0, lines.s1, lines.s2, lines.s3};
  Floats sums[4] = {0.0f};
  const int taps = TAKES_ONE_TAP ? 1 : VECTOR(kTapCountVector).lanes[0];
  // Mesa 22.3 aborts if this is a do loop.
  NOT_UNROLLED for (int first = 0; first < taps; first += UNROLLED_TAPS) {
    UNROLLED for (int i = 0; i < 4 * UNROLLED_TAPS; i++) {
      const int c = i % 4, tap = first + i / 4;
      if (line_of[c] < 0) continue;
      const Floats samples = gather(line_at(args, line_of[c]), &VECTOR(kFirstTapsVector), tap),
                   weights = VECTOR(kWeightsVector + tap).weights;
      sums[c] = ADD_TAP(sums[c], UNLESS_PADDING(samples, weights), weights);
    }
  }
  return pixel(sums[0], sums[1], sums[2], sums[3]);
}

// The host writes this. It calls blend_rows() for every line that block() needs.
INLINE void fill_lines(const Arguments *arguments, const int y, const bool unchecked);

// The work-group's items fill the lines together, and then write a block each.
INLINE void filter_strip(const Arguments *arguments, const int y, const bool unchecked) {
  const Arguments args = *arguments;
  fill_lines(arguments, y, unchecked);
  barrier(LINES_ARE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
  const int place = PLACE_IN_GROUP * COLUMNS_IN_BLOCK, x = args.strip * args.index.strip_width + place;
  if (place < args.index.strip_width && x < FILTERED_WIDTH)
    block(args, TRANSPOSES ? y : x, TRANSPOSES ? x : y, unchecked);
  if (!LINES_ARE_LOCAL) barrier(CLK_GLOBAL_MEM_FENCE);  // The group will use the lines again.
}
