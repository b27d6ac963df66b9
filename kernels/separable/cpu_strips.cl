// SPDX-License-Identifier: LGPL-2.1-or-later
// Drives a separable filter on a CPU, where the strip is the whole width. See lines.cl.

INLINE void write_rows(const Arguments args, const int y) {
  const Box picture = args.picture;
  if (y >= picture.bottom || y + ROWS <= picture.top) {
    // With a box that is known to be empty, the compiler drops the filter from this copy of the block.
    Arguments blank = args;
    blank.picture.right = 0;
    for (int x = 0; x < args.out.width; x += STEP) block(blank, x, y, false);
    return;
  }
  const int unchecked_end = y >= picture.top && y + ROWS <= picture.bottom ? picture.right - STEP + 1 : 0;
  for (int x = 0; x < args.out.width; x += STEP) {
    if (x >= picture.left)
      for (; x < unchecked_end; x += STEP) block(args, x, y, true);
    if (x < args.out.width) block(args, x, y, false);
  }
}

OUT_OF_LINE void filter_rows(const Arguments *arguments, const int group) {
  Arguments args = *arguments;
  args.lines += group * LINE_COUNT * LINE_SIZE;
  const int first = args.rows.first + group * args.rows_in_group, end = MIN(first + args.rows_in_group, args.rows.end);
  for (int y = first; y < end; y += ROWS) {
    fill_lines(args, y, false);
    write_rows(args, y);
  }
}

INLINE void filter_strip(const Arguments *args, const bool unchecked) { filter_rows(args, get_group_id(1)); }
