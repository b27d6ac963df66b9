// SPDX-License-Identifier: LGPL-2.1-or-later
// The first step of a separable filter: blends input rows into lines. See lines.cl.

// The host writes these two. They read STEP samples of the full-size components, or of the subsampled ones, at a place
// on their own grid.
#define READ_PARAMETERS const Arguments args, const int x, const int y, const bool unchecked
INLINE Pixel read_full(READ_PARAMETERS);
INLINE Pixel read_chroma(READ_PARAMETERS);

#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
// The mean alpha of the 2 by 2 pixels that each chroma sample stands for. The second vector may lie beyond the row.
INLINE Floats alpha_of_chroma(READ_PARAMETERS) {
#define TWO_ROWS(at)                                          \
  (read_full(args, at, 2 * y, IS_INTERIOR(unchecked)).alpha + \
   read_full(args, at, 2 * y + 1, IS_INTERIOR(unchecked)).alpha)
  const Floats first = TWO_ROWS(2 * x), second = TWO_ROWS(2 * x + STEP);
  const Floats left = EVEN_LANES(first, second), right = ODD_LANES(first, second);
  return (left + ((LANE_NUMBERS + x) * 2 + 1 < args.in.width ? right : left)) * 0.25f;
}
#endif

INLINE Pixel read_grid(const Arguments args, const bool chroma, const int x, const int y, const bool unchecked) {
  Pixel p = chroma ? read_chroma(args, x, y, unchecked) : read_full(args, x, y, unchecked);
#if WEIGHS_BY_ALPHA && HAS_CHROMA_GRID
  if (chroma) p.alpha = alpha_of_chroma(args, x, y, unchecked);
#endif
  return p;
}

// With WEIGHS_BY_ALPHA the sums are of colour times alpha, and block() divides them by the sum of alpha.
INLINE Pixel add_tap(const Pixel sum, const Pixel p, const float weight) {
  const Floats share = WEIGHS_BY_ALPHA ? p.alpha * weight + LEAST_ALPHA * weight : weight;
  return pixel(p.a * share + sum.a, p.b * share + sum.b, p.c * share + sum.c,
               WEIGHS_BY_ALPHA ? share + sum.alpha : p.alpha * weight + sum.alpha);
}

// Blends this work-item's part of the strip from column `x` on, `vectors` at a time, as long as they all start inside
// the strip. Returns the column at which it stopped.
INLINE int blend_vectors(const Arguments args, global const RowEntry *entry, const StripEntry strip, const bool chroma,
                         const int4 lines, int x, const int vectors, const bool unchecked) {
  const RowEntry rows = *entry;
  global const float *const weights = (global const float *)(entry + 1);
  NOT_UNROLLED for (; x + (vectors - 1) * STEP < strip.end; x += GROUP_SIZE * vectors * STEP) {
    Pixel sums[VECTORS_AT_ONCE];
    UNROLLED for (int v = 0; v < VECTORS_AT_ONCE; v++) sums[v] = pixel(0.0f, 0.0f, 0.0f, 0.0f);
    NOT_UNROLLED for (int tap = 0; tap == 0 || tap < rows.taps; tap += UNROLLED_TAPS) {
      UNROLLED for (int i = 0; i < VECTORS_AT_ONCE * UNROLLED_TAPS; i++) {
        const int v = i % VECTORS_AT_ONCE, ahead = i / VECTORS_AT_ONCE;
        // A padding tap has the weight 0, and reads the last real row again.
        const int y = rows.first_input_row + (ahead ? MIN(tap + ahead, rows.taps - 1) : tap);
        if (v < vectors)
          sums[v] = add_tap(sums[v], read_grid(args, chroma, x + v * STEP, y, unchecked), weights[tap + ahead]);
      }
    }
    UNROLLED for (int v = 0; v < VECTORS_AT_ONCE; v++) {
      if (v < vectors) store_in_lines(args, lines, x - strip.first + v * STEP, sums[v]);
    }
  }
  return x;
}

// Fills the `lines` of output row `row`, from one of the input's grids. A row of that grid covers `row_pixels` pixels.
INLINE void blend_rows(Arguments args, const int filter_number, const int row, const bool chroma, const int row_pixels,
                       const int4 lines, const bool unchecked) {
  const GridFilter filter = args.index.filters[filter_number];
  global const int *const words =
      args.weights + filter.rows_start + entry_number(filter.rows, row) * filter.words_in_row_entry;
  global const RowEntry *const entry = (global const RowEntry *)words;
  const StripEntry strip = ((global const StripEntry *)(args.weights + filter.strips_start))[GROUP_COLUMN];
  if (entry->taps == 0) return;  // A border

  const int first = entry->first_input_row;
  global const RowEntry *const next = (global const RowEntry *)(words + ROWS * filter.words_in_row_entry);
  args.in = prefetching(args.in, next->first_input_row - first);
  int x = strip.first + PLACE_IN_GROUP * STEP;
  if (IS_INTERIOR(first * row_pixels >= args.rows.first_interior &&
                  (first + entry->taps) * row_pixels <= args.rows.end_interior))
    x = blend_vectors(args, entry, strip, chroma, lines, x, VECTORS_AT_ONCE, true);
  x = blend_vectors(args, entry, strip, chroma, lines, x, 1, unchecked);

  // The second step's padding taps read these with the weight 0, which would not cancel a NaN left in the memory.
  NOT_UNROLLED for (; x < strip.end_of_reads; x += GROUP_SIZE * STEP)
      store_in_lines(args, lines, x - strip.first, pixel(0.0f, 0.0f, 0.0f, 0.0f));
}
