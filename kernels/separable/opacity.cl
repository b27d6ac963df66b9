// SPDX-License-Identifier: LGPL-2.1-or-later
// Weighting by alpha needs floats, but changes nothing where all pixels are opaque. So a pass in fixed point comes
// first. It marks the rows for which it finds any other pixel, and leaves them to a second pass in floats.
//
// A row is marked if its entry is args.mark, which is new for each launch. A mark of 0 says that there was no first
// pass.

#if MARKS_TRANSLUCENT_ROWS
// Whether the pixels under one filter's taps are, for `rows` of its output rows from `first_row` on. Alpha is a byte.
OUT_OF_LINE bool is_opaque(const Arguments *args, const int filter_number, const int first_row, const int rows,
                           const int2 subsampling) {
  const GridFilter filter = args->index.filters[filter_number];
  const Plane plane = args->in.plane[ALPHA_PLANE];
  if (plane.row_bytes < LANES) return false;
  int top = plane.rows, bottom = 0;
  NOT_UNROLLED for (int row = first_row; row < first_row + rows; row++) {
    const RowEntry entry = *row_entry(*args, filter, row);
    if (entry.taps == 0) continue;
    top = MIN(top, entry.first_input_row * subsampling.y);
    bottom = MAX(bottom, MIN((entry.first_input_row + entry.taps) * subsampling.y, plane.rows));
  }
  const StripEntry strip = strip_entry(*args, filter, input_grid(false, 1, 0, ALPHA_STEP * subsampling.x));
  const int last = MAX(MIN(strip.end, plane.row_bytes) - LANES, 0);
  Bytes common = (Bytes)255;
  NOT_UNROLLED for (int y = top; y < bottom; y++) {
#define BYTES_AT(x) PASTE(load_, Bytes)(plane, y, x, true, false)
    NOT_UNROLLED for (int x = strip.first; x < last; x += LANES) common &= BYTES_AT(x);
    common &= BYTES_AT(last);
  }
  bool opaque = true;
  UNROLLED for (int i = ALPHA_PLACE; i < LANES; i += ALPHA_STEP) opaque &= common[i] == 255;
  return opaque;
}

// The host writes this, with a call of is_opaque() for each filter.
INLINE bool strip_is_opaque(const Arguments *arguments, const int y);
#endif

INLINE bool is_left_to_other_pass(const Arguments *args, const int y) {
#if MARKS_TRANSLUCENT_ROWS
  if (strip_is_opaque(args, y)) return false;
  NOT_UNROLLED for (int row = y; row < MIN(y + STRIP_ROWS, args->rows.end); row++) args->marks[row] = args->mark;
  return true;
#elif TAKES_MARKED_ROWS
  // The first pass has taller strips, so one of these lies wholly inside one of those.
  return args->mark != 0 && args->marks[y] != args->mark;
#else
  return false;
#endif
}
