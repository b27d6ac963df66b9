// SPDX-License-Identifier: LGPL-2.1-or-later
// Weighting by alpha needs floats, but changes nothing where all pixels are opaque. So a pass in fixed point comes
// first. It marks the rows for which it finds any other pixel, and leaves them to a second pass in floats.
//
// A row is marked if its entry is args.mark, which is new for each launch. A mark of 0 says that there was no first
// pass.

// Whether the pixels that `entry` blends are opaque. It skips the rows of `tested`, the entry before. A pixel is four
// bytes.
INLINE bool is_opaque(const Plane plane, const StripEntry strip, const RowEntry entry, const RowEntry tested) {
#if MARKS_TRANSLUCENT_ROWS
  enum { SIZE = sizeof(Bytes) };
  if (plane.row_bytes < SIZE) return false;
  // The last vector overlaps the others, so that padding never counts.
  const int last = MAX(strip.end - SIZE, 0);
  Bytes common = (Bytes)255;
  for (int y = entry.first_input_row; y < entry.first_input_row + entry.taps; y++) {
    if ((uint)(y - tested.first_input_row) < tested.taps) continue;
#define BYTES_AT(x) PASTE(load_, Bytes)(plane, y, x, true, false)
    for (int x = strip.first; x < last; x += SIZE) common &= BYTES_AT(x);
    common &= BYTES_AT(last);
  }
  typedef uint Pixels __attribute__((ext_vector_type(SIZE / 4)));
  return (__builtin_reduce_and(__builtin_astype(common, Pixels)) >> 8 * ALPHA_PLACE & 255) == 255;
#else
  return true;
#endif
}

INLINE void leave_to_second_pass(const Arguments args, const int first_row, const int end) {
#if MARKS_TRANSLUCENT_ROWS
  NOT_UNROLLED for (int row = first_row; row < end; row++) args.marks[row] = args.mark;
#endif
}

INLINE bool first_pass_has_done(const Arguments args, const int y) {
#if TAKES_MARKED_ROWS
  // Each strip of this pass lies wholly inside a row of the first pass's strips.
  return args.mark != 0 && args.marks[y] != args.mark;
#else
  return false;
#endif
}
