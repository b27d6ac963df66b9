// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable change of size. For ROWS rows of one strip of the output at a time, a work-group blends input rows into
// lines of floats, and then blends each line's columns into pixels. Only those lines are ever stored.

// For each block there are `size` entries: each lane's first sample, the count of taps and the windows, the places in
// those, and the weights. The entries of BUNDLE blocks alternate, so that work-items read adjacent ones.
typedef struct {
  int table, size, taps_at_a_time;
} Columns;
typedef union {
  vi places;
  vf weights;
  int lanes[LANES];
} Entry;
#define ENTRY(number) entries[(number)*BUNDLE]

// Only the picture's rows and blocks have entries of their own. Those of the borders share an empty one, after them.
typedef struct {
  int first, count;
} Span;
INLINE uint entry_number(const Span picture, const int index) {
  return MIN((uint)(index - picture.first), (uint)picture.count);
}

// The host's table starts with one of these for each pair of an input grid and an output grid.
typedef struct {
  int row_table, row_size;  // For each output row: the first input row, the count, the weights
  int span_table;  // For each strip: the first sample of its lines, the end of those needed, the end of those read
  int line_size, strip_width;
  Columns anywhere, windowed;  // The second takes 0 taps at a time if they lie too far apart for it
  Span rows, blocks;           // Those in the picture
} Filter;
#define FILTER(which) (((global const Filter *)extras.table)[which])
// The host fixes the size of lines that are in local memory, and then gives each work-group one turn.
#ifdef LINE_SIZE
#define IN_LOCAL_MEMORY 1
#else
#define IN_LOCAL_MEMORY 0
#define LINE_SIZE FILTER(0).line_size
#endif
#define SCRATCH_FENCE (IN_LOCAL_MEMORY ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE)

#if SIMD
#define RUN 4
#define STRIP 0
#define PLACE_IN_GROUP 0
#define GROUP_SIZE 1
#else
#define RUN 1
#define STRIP (int)get_group_id(0)
#define PLACE_IN_GROUP (int)get_local_id(0)
#define GROUP_SIZE (int)get_local_size(0)
#endif

// From the host: the subsampled components on their own grid, the others, and a blend_rows() for each line.
#define READ_PARAMETERS const Frame in, const int x, const int y, const bool sure
#define FILL_PARAMETERS const Frame in, const Extras extras, const int y, const int2 sure_rows, const bool all_sure
INLINE Pixel read_chroma(READ_PARAMETERS);
INLINE Pixel read_full(READ_PARAMETERS);
INLINE void fill_lines(FILL_PARAMETERS);

// Where sample `i` of a line is kept. On a GPU the gaps put work-items that read 8 or 16 apart in different banks.
#if SIMD
#define SPREAD(i) (i)
#else
#define SPREAD(i) ((i) + (uint)(i) / 32)
#endif

INLINE void keep(const int slot, SCRATCH float *lines, const int size, const int at, const vf samples) {
  if (slot < 0) return;
  SCRATCH float *const line = lines + slot * size;
#if SIMD && STEP == LANES
  *(SCRATCH vf *)(line + at) = samples;
#else
  const union {
    vf vector;
    float lanes[LANES];
  } split = {samples};
#pragma unroll
  for (int i = 0; i < STEP; i++) *(STEP == LANES ? line + SPREAD(at) + i : line + SPREAD(at + i)) = split.lanes[i];
#endif
}

INLINE void keep_pixel(const int4 slots, SCRATCH float *lines, const int size, const int at, const Pixel p) {
  keep(slots.s0, lines, size, at, p.a);
  keep(slots.s1, lines, size, at, p.b);
  keep(slots.s2, lines, size, at, p.c);
  keep(slots.s3, lines, size, at, p.alpha);
}

// With WEIGHS_BY_ALPHA the sums are of colour times alpha, and the host's code divides them by that of alpha.
INLINE Pixel add_tap(const Pixel sum, const Pixel p, const float weight) {
  const vf share = WEIGHS_BY_ALPHA ? p.alpha * weight + LEAST_ALPHA * weight : weight;
  return pixel(p.a * share + sum.a, p.b * share + sum.b, p.c * share + sum.c,
               WEIGHS_BY_ALPHA ? share + sum.alpha : p.alpha * weight + sum.alpha);
}

#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
// The mean alpha of the 2 by 2 pixels that each chroma sample stands for. A GPU is never sure of the second vector.
INLINE vf alpha_of_chroma(const Frame in, const int x, const int y, const bool sure) {
#define TWO_ROWS(at) (read_full(in, at, 2 * y, SIMD && sure).alpha + read_full(in, at, 2 * y + 1, SIMD && sure).alpha)
  const vf first = TWO_ROWS(2 * x), second = TWO_ROWS(2 * x + STEP);
  const vf left = (vf)(first.even, second.even), right = (vf)(first.odd, second.odd);
  return (left + ((LANE_NUMBERS + x) * 2 + 1 < in.width ? right : left)) * 0.25f;
}
#endif

// Blends `run` vectors at a time from `x` on, while they start before the span's end. Returns where it stopped.
INLINE int blend_run(const Frame in, SCRATCH float *lines, const int line_size, global const int *taps,
                     const bool chroma, const int4 slots, int x, const int4 span, const int run, const bool sure) {
  const int first_row = taps[0], count = taps[1];

#pragma unroll 1
  for (; x + (run - 1) * STEP < span.s1; x += GROUP_SIZE * run * STEP) {
    Pixel sums[RUN];
#pragma unroll
    for (int v = 0; v < RUN; v++) sums[v] = pixel(0.0f, 0.0f, 0.0f, 0.0f);
#pragma unroll 1
    for (int tap = 0; tap == 0 || tap < count; tap += TAPS_IN_TURN) {
#pragma unroll
      for (int i = 0; i < RUN * TAPS_IN_TURN; i++) {
        const int v = i % RUN, ahead = i / RUN, row = first_row + (ahead ? MIN(tap + ahead, count - 1) : tap);
        if (v >= run) continue;
        const float weight = as_float(taps[2 + tap + ahead]);
        Pixel p = chroma ? read_chroma(in, x + v * STEP, row, sure) : read_full(in, x + v * STEP, row, sure);
#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
        if (chroma) p.alpha = alpha_of_chroma(in, x + v * STEP, row, sure);
#endif
        sums[v] = add_tap(sums[v], p, weight);
      }
    }
#pragma unroll
    for (int v = 0; v < RUN; v++)
      if (v < run) keep_pixel(slots, lines, line_size, x - span.s0 + v * STEP, sums[v]);
  }
  return x;
}

INLINE global const int *row_taps(const Extras extras, const int which, const int row) {
  return extras.table + FILTER(which).row_table + entry_number(FILTER(which).rows, row) * FILTER(which).row_size;
}

// Fills one line for each component whose slot is not negative.
INLINE void blend_rows(Frame in, const Extras extras, const int which, const int row, const bool chroma,
                       const int row_pixels, const int4 slots, const int2 sure_rows, const bool all_sure) {
  global const int *const taps = row_taps(extras, which, row);
  const int4 span = ((global const int4 *)(extras.table + FILTER(which).span_table))[STRIP];
  if (taps[1] == 0) return;
  SCRATCH float *const lines = (SCRATCH float *)extras.scratch;
  const int line_size = LINE_SIZE, to_next_turn = taps[ROWS * FILTER(which).row_size] - taps[0];
  in.plane[0].rows_ahead = in.plane[1].rows_ahead = in.plane[2].rows_ahead = in.plane[3].rows_ahead = to_next_turn;
  int x = span.s0 + PLACE_IN_GROUP * STEP;
  if (SIMD && taps[0] * row_pixels >= sure_rows.s0 && (taps[0] + taps[1]) * row_pixels <= sure_rows.s1)
    x = blend_run(in, lines, line_size, taps, chroma, slots, x, span, RUN, true);
  x = blend_run(in, lines, line_size, taps, chroma, slots, x, span, 1, all_sure);
// A weight of 0 does not cancel whatever the memory held.
#pragma unroll 1
  for (; x < span.s2; x += GROUP_SIZE * STEP)
    keep_pixel(slots, lines, line_size, x - span.s0, pixel(0.0f, 0.0f, 0.0f, 0.0f));
}

// Columns are blended n taps at a time, in n vectors that each hold those taps of LANES / n outputs.
typedef struct __attribute__((packed, aligned(4))) {
  TAP_TYPE value;
} Taps;
#define TAPS_OF(lane) ((SCRATCH const Taps *)(line + SPREAD(firsts->lanes[first + lane] + tap)))->value

INLINE vf gather(SCRATCH const float *line, global const Entry *firsts, const int first, const int tap) {
  return (vf)(EACH_OUTPUTS_TAPS);
}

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

INLINE Pixel blend_taps(const Extras extras, const Columns columns, const int4 slots, const uint number,
                        const int count, const int n, const bool windowed) {
  global const Entry *const entries = (global const Entry *)(extras.table + columns.table) +
                                      (number / BUNDLE * BUNDLE * columns.size + number % BUNDLE);
  const int slot_of[4] = {slots.s0, slots.s1, slots.s2, slots.s3};
  vf sums[4][4] = {{0.0f}};
// Mesa 22.3 aborts if this is a do loop.
#pragma unroll 1
  for (int turn = 0; turn == 0 || turn < ENTRY(1).lanes[0]; turn += n * TAPS_IN_TURN) {
#pragma unroll
    for (int i = 0; i < 16 * TAPS_IN_TURN; i++) {
      const int c = i % 4, v = i / 4 % 4, tap = turn + i / 16 * n, lane = v * LANES / n;
      if (v >= n || slot_of[c] < 0 || lane >= count) continue;
      SCRATCH const float *const line = (SCRATCH float *)extras.scratch + slot_of[c] * LINE_SIZE;
      SCRATCH const Window *const window = (SCRATCH const Window *)(line + (windowed ? ENTRY(1).lanes[1 + v] : 0));
      vf samples =
          windowed ? PERMUTE(window->low, ENTRY(2 + v).places + tap, window->high) : gather(line, entries, lane, tap);
      const vf weights = ENTRY(2 + n + tap + v).weights;
      if (UNBOUNDED_INPUT) samples = weights == 0.0f ? 0.0f : samples;  // Or a NaN would spread further.
      sums[c][v] = samples * weights + sums[c][v];
    }
  }
  return pixel(add_taps(sums[0], n), add_taps(sums[1], n), add_taps(sums[2], n), add_taps(sums[3], n));
}

// The first `count` lanes of the block at `x`, of up to four lines: those whose slots are not negative.
INLINE Pixel blend_columns(const Extras extras, const int which, const int4 slots, const int x, const int count,
                           const bool sure) {
  const Columns windowed = FILTER(which).windowed;
  const uint number = entry_number(FILTER(which).blocks, (uint)x / STEP);
  if (HAS_PERMUTE && sure && windowed.taps_at_a_time == 1)
    return blend_taps(extras, windowed, slots, number, count, 1, true);
  if (HAS_PERMUTE && sure && windowed.taps_at_a_time == 2)
    return blend_taps(extras, windowed, slots, number, count, 2, true);
  return blend_taps(extras, FILTER(which).anywhere, slots, number, count, TAPS, false);
}

// The knobs hold a work-group's count of rows, the border's colour, and the picture's first and end columns and rows.
#define ROWS_IN_GROUP extras.knobs.s7
#define BORDER_COLOUR extras.knobs.s89ab
#define PICTURE extras.knobs.scdef

// On a SIMD device a block is `sure` only if it is all picture, too.
INLINE vf picture_or(const vf picture, const vf border, const Extras extras, const int x, const int y,
                     const int spacing, const bool sure) {
  if (SIMD && sure) return picture;
  if (SIMD && PICTURE.s1 == 0.0f) return border;
  const vf column = CONVERT_LANES(float, LANE_NUMBERS *spacing + x);
  const float end = y >= PICTURE.s2 && y < PICTURE.s3 ? PICTURE.s1 : 0.0f;
  return (column >= PICTURE.s0) & (column < end) ? picture : border;
}

INLINE void block(BLOCK_PARAMETERS);

INLINE void write_rows(const Frame in, const Frame out, const Extras extras, const int y, const bool all_sure) {
#if SIMD
  const int4 picture = convert_int4(PICTURE);
  if (y >= picture.s3 || y + ROWS <= picture.s2) {
    Extras blank = extras;
    blank.knobs.sd = 0.0f;
    for (int x = 0; x < out.width; x += STEP) block(in, out, blank, x, y, false);
    return;
  }
  const int sure_end = y >= picture.s2 && y + ROWS <= picture.s3 ? picture.s1 - STEP + 1 : 0;
  for (int x = 0; x < out.width; x += STEP) {
    if (x >= picture.s0)
      for (; x < sure_end; x += STEP) block(in, out, extras, x, y, true);
    if (x < out.width) block(in, out, extras, x, y, false);
  }
#else
  const int place = PLACE_IN_GROUP * STEP, x = STRIP * FILTER(0).strip_width + place;
  if (place < FILTER(0).strip_width && x < out.width) block(in, out, extras, x, y, all_sure);
#endif
}

OUT_OF_LINE void scale_rows(const Arguments *arguments, const int first, const int end, const int2 sure_rows,
                            const bool all_sure) {
  const Arguments all = *arguments;
  int y = first;
  do {
    fill_lines(all.in, all.extras, y, sure_rows, !SIMD && all_sure);
#if !SIMD
    barrier(SCRATCH_FENCE);
#endif
    write_rows(all.in, all.out, all.extras, y, all_sure);
#if !SIMD && !IN_LOCAL_MEMORY
    barrier(SCRATCH_FENCE);
#endif
  } while (!IN_LOCAL_MEMORY && (y += ROWS) < end);
}

INLINE void scale_strip(Arguments *arguments, const int4 rows, const bool all_sure) {
  const Extras extras = arguments->extras;
  const int height = IN_LOCAL_MEMORY ? ROWS : (int)ROWS_IN_GROUP, first = rows.s0 + (int)get_group_id(1) * height;
  if (!IN_LOCAL_MEMORY)
    arguments->extras.scratch += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * SLOTS * LINE_SIZE;
  scale_rows(arguments, first, MIN(first + height, rows.s1), rows.s23, all_sure);
}

DEFINE_KERNELS(scale_strip)
