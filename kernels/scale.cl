// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable change of size. For ROWS rows of output at a time, a work-group blends input rows into lines of floats,
// and then blends each line's columns into pixels. Only those lines are ever stored.

// The host's table starts with one of these for each pair of an input grid and an output grid.
typedef struct {
  int row_table, row_size;        // For each output row: the first input row, the count, the weights
  int column_table, column_size;  // For each block: each lane's first sample, the count of turns, windows, weights
  int begin, end;                 // The input samples of a row that are needed
  int line_size, is_near;
} Filter;
#define FILTER(which) (((global const Filter *)extras.table)[which])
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

// Columns are blended TAPS taps at a time, in TAPS vectors that each hold the taps of LANES / TAPS outputs.
typedef struct __attribute__((packed, aligned(4))) {
  TAP_TYPE value;
} Taps;
#define TAPS_OF(lane) ((global const Taps *)(line + firsts[lane]))->value

// `near` says that all the samples lie among the 32 from `start`, at `places`.
INLINE vf gather(global const float *line, global const int *firsts, const int start, const vi places,
                 const bool near) {
#if CLANG_VECTORS && defined(__AVX512F__)
  typedef struct __attribute__((packed)) {
    vf low, high;
  } Window;
  global const Window *const window = (global const Window *)(line + start);
  if (near) return __builtin_ia32_vpermi2varps512(window->low, places, window->high);
#endif
  return (vf)(EACH_OUTPUTS_TAPS);
}

INLINE vf add_pairs(const vf a, const vf b) { return (vf)(a.even, b.even) + (vf)(a.odd, b.odd); }

INLINE vf add_taps(const vf sums[4]) {
  if (TAPS == 1) return sums[0];
  return TAPS == 2 ? add_pairs(sums[0], sums[1]) : add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

INLINE Pixel blend_taps(const Extras extras, global const int *taps, const int4 slots, const int count, int turns,
                        const bool near) {
  const int slot_of[4] = {slots.s0, slots.s1, slots.s2, slots.s3};
  global const float *lines = line_at(extras, 0);
  global const vi *const places = (global const vi *)taps + 2;
  global const vf *weights = (global const vf *)(places + TAPS);
  vf sums[4][4] = {{0.0f}};
#pragma unroll 1
  for (; turns > 0; turns--, lines += TAPS, weights += TAPS) {
#pragma unroll
    for (int i = 0; i < 4 * TAPS; i++) {
      const int c = i % 4, v = i / 4, lane = v * LANES / TAPS;
      if (slot_of[c] < 0 || lane >= count) continue;
      vf samples = gather(lines + slot_of[c] * FILTER(0).line_size, taps + lane, taps[LANES + 1 + v], places[v], near);
      if (UNBOUNDED_INPUT) samples = weights[v] == 0.0f ? 0.0f : samples;  // Or a NaN would spread to the padding.
      sums[c][v] = samples * weights[v] + sums[c][v];
    }
  }
  return pixel(add_taps(sums[0]), add_taps(sums[1]), add_taps(sums[2]), add_taps(sums[3]));
}

// The first `count` lanes of the block at `x`, for each component whose slot is not negative.
INLINE Pixel blend_columns(const Extras extras, const int which, const int row, const int4 slots, const int x,
                           const int count, const bool sure) {
  global const int *const taps = column_taps(extras, which, x);
  const int turns = sure || row_taps(extras, which, row)[1] ? taps[LANES] : 0;
  if (sure && FILTER(which).is_near) return blend_taps(extras, taps, slots, count, turns, true);
  return blend_taps(extras, taps, slots, count, turns, false);
}

// The knobs hold the border's colour, and the picture's first and end columns and rows.
#define BORDER_COLOUR extras.knobs.s89ab
#define PICTURE extras.knobs.scdef

// Here a block is `sure` only if it is all picture, too.
INLINE vf picture_or(const vf picture, const vf border, const Extras extras, const int x, const int y,
                     const int spacing, const bool sure) {
  if (sure) return picture;
  if (PICTURE.s1 == 0.0f) return border;
  const vf column = CONVERT_LANES(float, LANE_NUMBERS *spacing + x);
  const float end = y >= PICTURE.s2 && y < PICTURE.s3 ? PICTURE.s1 : 0.0f;
  return (column >= PICTURE.s0) & (column < end) ? picture : border;
}

INLINE void block(BLOCK_PARAMETERS);

INLINE void write_rows(const Frame in, const Frame out, const Extras extras, const int y) {
  const int4 picture = convert_int4(PICTURE);
  if (SIMD && (y >= picture.s3 || y + ROWS <= picture.s2)) {
    Extras blank = extras;
    blank.knobs.sd = 0.0f;
    for (int x = 0; x < out.width; x += STEP) block(in, out, blank, x, y, false);
    return;
  }
  const int sure_end = SIMD && y >= picture.s2 && y + ROWS <= picture.s3 ? picture.s1 - STEP + 1 : 0;
  for (int x = (int)get_local_id(0) * STEP; x < out.width; x += (int)get_local_size(0) * STEP) {
    if (SIMD && x >= picture.s0)
      for (; x < sure_end; x += STEP) block(in, out, extras, x, y, true);
    if (x < out.width) block(in, out, extras, x, y, false);
  }
}

kernel void run(KERNEL_PARAMETERS) {
  UNPACK_PARAMETERS;
  const int turns = (rows.s1 - rows.s0 - 1) / ((int)get_num_groups(1) * ROWS) + 1;
  const int first = rows.s0 + (int)get_group_id(1) * turns * ROWS, end = MIN(first + turns * ROWS, rows.s1);
  for (int y = first; y < end; y += ROWS) {
    fill_lines(in, extras, y, rows.s23);
    if (!SIMD) barrier(CLK_GLOBAL_MEM_FENCE);
    write_rows(in, out, extras, y);
    if (!SIMD) barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
