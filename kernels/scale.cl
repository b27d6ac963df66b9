// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable change of size. For ROWS rows of output at a time, a work-group blends input rows into lines of floats,
// and then blends each line's columns into pixels. Only those lines are ever stored.

// The host's table starts with one of these for each pair of an input grid and an output grid.
typedef struct {
  int table, size,
      taps_at_a_time;  // For each block: each lane's first sample, the count of taps, windows, places, weights
} Columns;

typedef struct {
  int row_table, row_size;  // For each output row: the first input row, the count, the weights
  int begin, end;           // The input samples of a row that are needed
  int line_size;
  Columns anywhere, windowed;  // The second takes 0 taps at a time if they lie too far apart for it
} Filter;
#define FILTER(which) (((global const Filter *)extras.table)[which])
#if SIMD
#define RUN 4
#define PLACE_IN_GROUP 0
#define GROUP_SIZE 1
#else
#define RUN 1
#define PLACE_IN_GROUP (int)get_local_id(0)
#define GROUP_SIZE (int)get_local_size(0)
#endif

// From the host: the subsampled components on their own grid, the others, and a blend_rows() for each line.
#define READ_PARAMETERS const Frame in, const int x, const int y, const bool sure
#define FILL_PARAMETERS const Frame in, const Extras extras, const int y, const int2 sure_rows
INLINE Pixel read_chroma(READ_PARAMETERS);
INLINE Pixel read_full(READ_PARAMETERS);
INLINE void fill_lines(FILL_PARAMETERS);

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
INLINE int blend_run(const Frame in, global float *lines, const int line_size, global const int *taps,
                     const bool chroma, const int4 slots, int x, const int end, const int run, const bool sure) {
  const int first_row = taps[0], count = taps[1];

  for (; x + (run - 1) * STEP < end; x += GROUP_SIZE * run * STEP) {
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

// Fills one line for each component whose slot is not negative.
INLINE void blend_rows(Frame in, const Extras extras, const int which, const int row, const bool chroma,
                       const int row_pixels, const int4 slots, const int2 sure_rows) {
  global const int *const taps = row_taps(extras, which, row);
  if (taps[1] == 0) return;
  const Filter filter = FILTER(which);
  global float *const lines = (global float *)extras.scratch;
  const int to_next_turn = taps[ROWS * filter.row_size] - taps[0];
  in.plane[0].rows_ahead = in.plane[1].rows_ahead = in.plane[2].rows_ahead = in.plane[3].rows_ahead = to_next_turn;
  int x = filter.begin + PLACE_IN_GROUP * STEP;
  if (taps[0] * row_pixels >= sure_rows.s0 && (taps[0] + taps[1]) * row_pixels <= sure_rows.s1)
    x = blend_run(in, lines, filter.line_size, taps, chroma, slots, x, filter.end, RUN, true);
  blend_run(in, lines, filter.line_size, taps, chroma, slots, x, filter.end, 1, false);
}

// Columns are blended n taps at a time, in n vectors that each hold those taps of LANES / n outputs.
typedef struct __attribute__((packed, aligned(4))) {
  TAP_TYPE value;
} Taps;
#define TAPS_OF(lane) ((global const Taps *)(line + firsts[lane]))->value

INLINE vf gather(global const float *line, global const int *firsts) { return (vf)(EACH_OUTPUTS_TAPS); }

// Where a vector's taps lie within two vectors of the line, one instruction can pick them out.
#if CLANG_VECTORS && defined(__AVX512F__)
#define HAS_PERMUTE 1
#define PERMUTE __builtin_ia32_vpermi2varps512
#else
#define HAS_PERMUTE 0
#define PERMUTE(low, places, high) shuffle2(low, high, AS_UINT(places))
#endif

typedef struct __attribute__((packed, aligned(4))) {
  vf low, high;
} Window;

INLINE vf add_pairs(const vf a, const vf b) {
  // Left to itself, LLVM takes three times as many instructions.
  if (HAS_PERMUTE) return PERMUTE(a, LANE_NUMBERS * 2, b) + PERMUTE(a, LANE_NUMBERS * 2 + 1, b);
  return (vf)(a.even, b.even) + (vf)(a.odd, b.odd);
}

INLINE vf add_taps(const vf sums[4], const int n) {
  if (n == 1) return sums[0];
  return n == 2 ? add_pairs(sums[0], sums[1]) : add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
}

INLINE Pixel blend_taps(const Extras extras, const Columns columns, const int4 slots, const int x, const int count,
                        const int n, const bool windowed) {
  global const int *const taps = extras.table + columns.table + (uint)x / STEP * columns.size;
  global const vi *const places = (global const vi *)taps + 2;
  global const vf *weights = (global const vf *)(places + n);
  const int slot_of[4] = {slots.s0, slots.s1, slots.s2, slots.s3};
  vf sums[4][4] = {{0.0f}};
  int tap = 0;
#pragma unroll 1
  do {
#pragma unroll
    for (int i = 0; i < 4 * n; i++) {
      const int c = i % 4, v = i / 4, lane = v * LANES / n;
      if (slot_of[c] < 0 || lane >= count) continue;
      global const float *const line = (global float *)extras.scratch + slot_of[c] * FILTER(0).line_size;
      global const Window *const window = (global const Window *)(line + (windowed ? taps[LANES + 1 + v] : 0));
      vf samples = windowed ? PERMUTE(window->low, places[v] + tap, window->high) : gather(line + tap, taps + lane);
      if (UNBOUNDED_INPUT) samples = weights[tap + v] == 0.0f ? 0.0f : samples;  // Or a NaN would spread further.
      sums[c][v] = samples * weights[tap + v] + sums[c][v];
    }
  } while ((tap += n) < taps[LANES]);
  return pixel(add_taps(sums[0], n), add_taps(sums[1], n), add_taps(sums[2], n), add_taps(sums[3], n));
}

// The first `count` lanes of the block at `x`, of up to four lines: those whose slots are not negative.
INLINE Pixel blend_columns(const Extras extras, const int which, const int4 slots, const int x, const int count,
                           const bool sure) {
  const Columns windowed = FILTER(which).windowed;
  if (HAS_PERMUTE && sure && windowed.taps_at_a_time == 1)
    return blend_taps(extras, windowed, slots, x, count, 1, true);
  if (HAS_PERMUTE && sure && windowed.taps_at_a_time == 2)
    return blend_taps(extras, windowed, slots, x, count, 2, true);
  return blend_taps(extras, FILTER(which).anywhere, slots, x, count, TAPS, false);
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
  for (int x = PLACE_IN_GROUP * STEP; x < out.width; x += GROUP_SIZE * STEP) {
    if (SIMD && x >= picture.s0)
      for (; x < sure_end; x += STEP) block(in, out, extras, x, y, true);
    if (x < out.width) block(in, out, extras, x, y, false);
  }
}

OUT_OF_LINE void scale_rows(const Arguments *arguments, const int first, const int end, const int2 sure_rows) {
  const Arguments all = *arguments;
  for (int y = first; y < end; y += ROWS) {
    fill_lines(all.in, all.extras, y, sure_rows);
#if !SIMD
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    write_rows(all.in, all.out, all.extras, y);
#if !SIMD
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
  }
}

kernel void run(KERNEL_PARAMETERS) {
  Arguments arguments = ARGUMENTS;
  const Extras extras = arguments.extras;
  arguments.extras.scratch += get_group_id(1) * SLOTS * FILTER(0).line_size;
  const int turns = (rows.s1 - rows.s0 - 1) / ((int)get_num_groups(1) * ROWS) + 1;
  const int first = rows.s0 + (int)get_group_id(1) * turns * ROWS;
  scale_rows(&arguments, first, MIN(first + turns * ROWS, rows.s1), rows.s23);
}
