// SPDX-License-Identifier: LGPL-2.1-or-later
// The first step of a separable filter: blends input rows into lines. See lines.cl.

// The samples that go into some lines. With READS_WHOLE_PLANES they are all those of one plane, still interleaved, and
// make one line. Otherwise they are the full-size components or the subsampled ones, and each makes a line.
typedef struct {
  bool chroma;
  int row_pixels;               // That one of its rows covers
  int plane, samples_in_pixel;  // With READS_WHOLE_PLANES
} InputGrid;

INLINE InputGrid input_grid(const bool chroma, const int row_pixels, const int plane, const int samples_in_pixel) {
  const InputGrid made = {chroma, row_pixels, plane, samples_in_pixel};
  return made;
}

// The host writes the first of these, or the other two. Each reads READ_STEP samples, at a place on their own grid.
#define READ_PARAMETERS const Arguments args, const int x, const int y, const bool unchecked
INLINE Pixel read_plane(const Plane plane, const int x, const int y, const bool unchecked);
INLINE Pixel read_full(READ_PARAMETERS);
INLINE Pixel read_chroma(READ_PARAMETERS);

#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
// The mean alpha of the pixels that each chroma sample stands for. The second vector may lie beyond the row.
INLINE Floats alpha_of_chroma(READ_PARAMETERS) {
#define TWO_ROWS(at)                                                          \
  (read_full(args, at, CHROMA_ROW_PIXELS * y, IS_INTERIOR(unchecked)).alpha + \
   read_full(args, at, CHROMA_ROW_PIXELS * (y + 1) - 1, IS_INTERIOR(unchecked)).alpha)
  const Floats first = TWO_ROWS(2 * x), second = TWO_ROWS(2 * x + STEP);
  const Floats left = (Floats)(first.even, second.even), right = (Floats)(first.odd, second.odd);
  return (left + ((LANE_NUMBERS + x) * 2 + 1 < args.in.width ? right : left)) * 0.25f;
}
#endif

INLINE Pixel read_grid(const Arguments args, const InputGrid grid, const int x, const int y, const bool unchecked) {
#if READS_WHOLE_PLANES
  return read_plane(args.in.plane[grid.plane], x, y, unchecked);
#else
  Pixel p = grid.chroma ? read_chroma(args, x, y, unchecked) : read_full(args, x, y, unchecked);
#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
  if (grid.chroma) p.alpha = alpha_of_chroma(args, x, y, unchecked);
#endif
  return p;
#endif
}

// With WEIGHS_BY_ALPHA the sums are of colour times alpha, and block() divides them by the sum of alpha.
INLINE Pixel add_tap(const Pixel sum, const Pixel p, const Numbers weight) {
#if WEIGHS_BY_ALPHA
  const Floats share = p.alpha * weight + LEAST_ALPHA * weight, alpha = share + sum.alpha;
#else
  const Numbers share = weight, alpha = ADD_TAP(sum.alpha, p.alpha, weight);
#endif
  return pixel(ADD_TAP(sum.a, p.a, share), ADD_TAP(sum.b, p.b, share), ADD_TAP(sum.c, p.c, share), alpha);
}

INLINE Pixel flat_pixel(const Numbers value) { return pixel(value, value, value, value); }

// Blends this work-item's part of the strip from sample `x` on, `vectors` at a time. Returns where it stopped.
INLINE int blend_vectors(const Arguments args, global const RowEntry *entry, const StripEntry strip,
                         const InputGrid grid, const int4 lines, int x, const int vectors, const bool unchecked) {
  const RowEntry rows = *entry;
  // Mesa 22.3 reads the wrong words through a pointer to int, which is also the type of the entry's first field.
  global const float *const weights = (global const float *)(entry + 1);
  NOT_UNROLLED for (; x < strip.end; x += GROUP_SIZE * vectors * READ_STEP) {
    Pixel sums[VECTORS_AT_ONCE];
    UNROLLED for (int v = 0; v < VECTORS_AT_ONCE; v++) sums[v] = flat_pixel((Numbers)0);
    NOT_UNROLLED for (int tap = 0; tap == 0 || (!TAKES_ONE_TAP && tap < rows.taps); tap += UNROLLED_TAPS) {
      UNROLLED for (int i = 0; i < VECTORS_AT_ONCE * UNROLLED_TAPS; i++) {
        const int v = i % VECTORS_AT_ONCE, ahead = i / VECTORS_AT_ONCE;
        // A padding tap has the weight 0, and reads the last real row again.
        const int y = rows.first_input_row + (ahead ? MIN(tap + ahead, rows.taps - 1) : tap);
        if (v < vectors)
          sums[v] = add_tap(sums[v], read_grid(args, grid, x + v * READ_STEP, y, unchecked),
                            EVERY_LANE(Numbers, as_int(weights[tap + ahead])));
      }
    }
    UNROLLED for (int v = 0; v < VECTORS_AT_ONCE; v++) {
      if (v < vectors) store_in_lines(args, lines, x - strip.first + v * READ_STEP, sums[v]);
    }
  }
  return x;
}

INLINE global const RowEntry *row_entry(const Arguments args, const GridFilter filter, const int row) {
  return (global const RowEntry *)(args.weights + filter.rows_start +
                                   entry_number(filter.rows, row) * filter.words_in_row_entry);
}

// The samples that the work-group's strip needs.
INLINE StripEntry strip_entry(const Arguments args, const GridFilter filter, const InputGrid grid) {
  const StripEntry pixels = ((global const StripEntry *)(args.weights + filter.strips_start))[args.strip];
  const int count = grid.samples_in_pixel;
  const StripEntry samples = {pixels.first * count, pixels.end * count, pixels.end_of_reads * count};
  return samples;
}

// Fills the `lines` of output row `row`.
INLINE void blend_rows(Arguments args, const GridFilter filter, const int row, const InputGrid grid, const int4 lines,
                       const bool unchecked) {
  global const RowEntry *const entry = row_entry(args, filter, row);
  const StripEntry strip = strip_entry(args, filter, grid);
  if (entry->taps == 0) return;  // A border

  const int first = entry->first_input_row;
  args.in = prefetching(args.in, entry->prefetch_rows);
  int x = strip.first + PLACE_IN_GROUP * STEP;
  if (IS_INTERIOR(first * grid.row_pixels >= args.rows.first_interior &&
                  (first + entry->taps) * grid.row_pixels <= args.rows.end_interior))
    x = blend_vectors(args, entry, strip, grid, lines, x, VECTORS_AT_ONCE, true);
  else
    x = blend_vectors(args, entry, strip, grid, lines, x, 1, unchecked);

  // The second step's padding taps read these with the weight 0, which would not cancel a NaN left in the memory.
  NOT_UNROLLED for (; FLOATING_POINT && x < strip.end_of_reads; x += GROUP_SIZE * STEP)
      store_in_lines(args, lines, x - strip.first, flat_pixel((Numbers)0));
}
