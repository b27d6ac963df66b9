// SPDX-License-Identifier: LGPL-2.1-or-later
// The first pass of a median on bit slices: from the plane to the slices. See slices.cl.

// The word that stands for word `x` of a row, which may lie beyond its ends: the nearest of the same component.
INLINE int repeated(const Arguments args, const int x) {
  const int in_pixel = (uint)(x + MARGIN) % DISTANCE;
  return MIN(MAX(x, in_pixel), args.in.width - DISTANCE + in_pixel);
}

// `whole` says that all the lanes lie within the row.
INLINE Codes read_samples(const Arguments args, const Plane plane, const int x, int y, const bool whole,
                          const bool aligned) {
  y = row_for_unchecked_load(plane, y);
  if (whole) return TO_LANES(PASTE(load_, WORDS)(plane, y, (long)x * sizeof(WORD), true, true));
  union {
    Codes vector;
    uint lanes[LANES];
  } words;
  NOT_UNROLLED for (int i = 0; i < LANES; i++) words.lanes[i] =
      PASTE(load_, WORD)(plane, y, (long)repeated(args, x + i) * sizeof(WORD), aligned, true);
  return words.vector;
}

INLINE void slice_vector(const Arguments args, const int column, const int row, const bool whole, const bool aligned) {
  Plane plane = args.in.plane[0];
  plane.rows = MIN(plane.rows, args.rows.end + RADIUS);  // Later rows may still be on their way to the device.
  Codes words[SAMPLE_BITS] = {0};
  FOR_EACH_STRIPE {
    const int y = args.rows.first + stripe * args.stripe_rows + row - RADIUS;
    const Codes key = to_key(read_samples(args, plane, column - MARGIN, y, whole, aligned));
    words[stripe % SAMPLE_BITS] |= key << stripe / SAMPLE_BITS * SAMPLE_BITS;
  }
  transpose(words);
  UNROLLED for (int bit = 0; bit < DEPTH; bit++)((global Slice *)slice_at(args, bit, column, row))->bits =
      words[LOWEST_BIT + bit];
}

OUT_OF_LINE void slice_row(const Arguments *arguments, const int row, const bool aligned) {
  const Arguments args = *arguments;
  FOR_EACH_OWN_VECTOR (column, args.pitch) {
    if (LANES > 1 && column >= MARGIN && column - MARGIN + LANES <= args.in.width)
      slice_vector(args, column, row, true, true);
    else
      slice_vector(args, column, row, false, ALIGNMENT == 1 || aligned);
  }
}

INLINE void slice(const Arguments *args, const bool unchecked) { slice_row(args, get_group_id(1), unchecked); }
