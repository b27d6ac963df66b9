// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable change of size. For ROWS rows of output at a time, a work-group blends input rows into lines of floats,
// and then blends each line's columns into pixels. Only those lines are ever stored.

// The host's table starts with one of these for each pair of an input grid and an output grid.
typedef struct {
  int row_table, row_size;        // For each output row: the first input row, the count, the weights
  int column_table, column_size;  // For each block: each lane's first sample, the count of fours, the weights
  int begin, end;                 // The input samples of a row that are needed
  int line_size, unused;
} Filter;
#define FILTER(which) (((global const Filter *)extras.table)[which])
#define COLUMN_HEADER (2 * LANES)
#define RUN (SIMD ? 4 : 1)

// From the host: the subsampled components on their own grid, the others, and a blend_rows() for each line.
#define READ_PARAMETERS const Frame in, const int x, const int y, const bool sure
#define FILL_PARAMETERS const Frame in, const Extras extras, const int y, const int2 sure_rows
INLINE Pixel read_chroma(READ_PARAMETERS);
INLINE Pixel read_full(READ_PARAMETERS);
INLINE void fill_lines(FILL_PARAMETERS);

INLINE global float *line_at(const Extras extras, const int slot) {
  return (global float *)extras.scratch + (get_group_id(1) * SLOTS + slot) * FILTER(0).line_size;
}

INLINE void keep(const int slot, global float *lines, const int size, const vf samples) {
  if (slot < 0) return;
  global float *const line = lines + slot * size;
#if STEP == LANES
  *(global vf *)line = samples;
#else
  const union {
    vf vector;
    float lanes[LANES];
  } split = {samples};
  for (int i = 0; i < STEP; i++) line[i] = split.lanes[i];
#endif
}

// Blends `run` vectors at a time from `x` on, while they start before `end`. Returns where it stopped.
INLINE int blend_run(Frame in, global float *lines, const int line_size, global const int *taps, const bool chroma,
                     const int4 slots, int x, const int end, const int run, const bool sure) {
  const int first_row = taps[0], count = taps[1];
  in.plane[0].rows_ahead = in.plane[1].rows_ahead = in.plane[2].rows_ahead = in.plane[3].rows_ahead = count;
  for (; x + (run - 1) * STEP < end; x += (int)get_local_size(0) * run * STEP) {
    Pixel sums[RUN];
#pragma unroll
    for (int v = 0; v < run; v++) sums[v] = pixel(0.0f, 0.0f, 0.0f, 0.0f);
#pragma unroll 1
    for (int row = first_row; row < first_row + count; row++) {
      const float weight = as_float(taps[2 + row - first_row]);
#pragma unroll
      for (int v = 0; v < run; v++) {
        const Pixel p = chroma ? read_chroma(in, x + v * STEP, row, sure) : read_full(in, x + v * STEP, row, sure),
                    sum = sums[v];
        sums[v] = pixel(p.a * weight + sum.a, p.b * weight + sum.b, p.c * weight + sum.c, p.alpha * weight + sum.alpha);
      }
    }
#pragma unroll
    for (int v = 0; v < run; v++) {
      keep(slots.s0, lines + x + v * STEP, line_size, sums[v].a);
      keep(slots.s1, lines + x + v * STEP, line_size, sums[v].b);
      keep(slots.s2, lines + x + v * STEP, line_size, sums[v].c);
      keep(slots.s3, lines + x + v * STEP, line_size, sums[v].alpha);
    }
  }
  return x;
}

INLINE global const int *row_taps(const Extras extras, const int which, const int row) {
  return extras.table + FILTER(which).row_table + row * FILTER(which).row_size;
}

INLINE global const int *column_taps(const Extras extras, const int which, const int x) {
  return extras.table + FILTER(which).column_table + (uint)x / STEP * FILTER(which).column_size;
}

// Fills one line for each component whose slot is not negative.
INLINE void blend_rows(const Frame in, const Extras extras, const int which, const int row, const bool chroma,
                       const int row_pixels, const int4 slots, const int2 sure_rows) {
  global const int *const taps = row_taps(extras, which, row);
  if (taps[1] == 0) return;
  const Filter filter = FILTER(which);
  global float *const lines = line_at(extras, 0);
  int x = filter.begin + (int)get_local_id(0) * STEP;
  if (taps[0] * row_pixels >= sure_rows.s0 && (taps[0] + taps[1]) * row_pixels <= sure_rows.s1)
    x = blend_run(in, lines, filter.line_size, taps, chroma, slots, x, filter.end, RUN, true);
  blend_run(in, lines, filter.line_size, taps, chroma, slots, x, filter.end, 1, false);
}

typedef struct __attribute__((packed, aligned(4))) {
  float4 value;
} FourSamples;
#define FOUR(lane) ((global const FourSamples *)(line + firsts[lane]))->value

// Four taps for each of LANES / 4 outputs.
INLINE vf weigh_fours(global const float *line, global const int *firsts, const vf weights, const vf sum) {
#if LANES == 16
  vf samples = (vf)(FOUR(0), FOUR(1), FOUR(2), FOUR(3));
#elif LANES == 8
  vf samples = (vf)(FOUR(0), FOUR(1));
#else
  vf samples = FOUR(0);
#endif
  if (UNBOUNDED_INPUT) samples = weights == 0.0f ? 0.0f : samples;  // Or a NaN would spread through the padding.
  return samples * weights + sum;
}

INLINE vf add_pairs(const vf a, const vf b) { return (vf)(a.even, b.even) + (vf)(a.odd, b.odd); }

// The first `count` lanes of the block at `x`.
INLINE vf blend_columns(const Extras extras, const int which, const int row, const int slot, const int x,
                        const int count) {
  global const int *const taps = column_taps(extras, which, x);
  global const float *line = line_at(extras, slot);
  global const vf *weights = (global const vf *)(taps + COLUMN_HEADER);
  const int quarter = LANES / 4;
  vf a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
#pragma unroll 1
  for (int fours = row_taps(extras, which, row)[1] ? taps[LANES] : 0; fours > 0; fours--, line += 4, weights += 4) {
    a = weigh_fours(line, taps, weights[0], a);
    if (count > quarter) b = weigh_fours(line, taps + quarter, weights[1], b);
    if (count > 2 * quarter) c = weigh_fours(line, taps + 2 * quarter, weights[2], c);
    if (count > 3 * quarter) d = weigh_fours(line, taps + 3 * quarter, weights[3], d);
  }
  return add_pairs(add_pairs(a, b), add_pairs(c, d));
}

// The knobs hold the border's colour, and the picture's first and end columns and rows.
#define BORDER_COLOUR extras.knobs.s89ab
INLINE vf picture_or(const vf picture, const vf border, const Extras extras, const int x, const int y,
                     const int spacing) {
  const vf column = CONVERT_LANES(float, LANE_NUMBERS *spacing + x);
  const float end = y >= extras.knobs.se && y < extras.knobs.sf ? extras.knobs.sd : 0.0f;
  return (column >= extras.knobs.sc) & (column < end) ? picture : border;
}

INLINE void block(BLOCK_PARAMETERS);

kernel void run(KERNEL_PARAMETERS) {
  UNPACK_PARAMETERS;
  const int turns = (rows.s1 - rows.s0 - 1) / ((int)get_num_groups(1) * ROWS) + 1;
  const int first = rows.s0 + (int)get_group_id(1) * turns * ROWS, end = MIN(first + turns * ROWS, rows.s1);
  for (int y = first; y < end; y += ROWS) {
    fill_lines(in, extras, y, rows.s23);
    if (!SIMD) barrier(CLK_GLOBAL_MEM_FENCE);
    for (int x = (int)get_local_id(0) * STEP; x < out.width; x += (int)get_local_size(0) * STEP)
      block(in, out, extras, x, y, false);
    if (!SIMD) barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
