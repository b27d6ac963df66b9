// SPDX-License-Identifier: LGPL-2.1-or-later
// Drives a separable filter on a GPU. A work-group's items fill the lines together, and then write a block each.
// See lines.cl.

INLINE void filter_rows(const Arguments args, const int y, const bool unchecked) {
  fill_lines(args, y, unchecked);
  barrier(LINES_ARE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
  const int place = PLACE_IN_GROUP * STEP, x = GROUP_COLUMN * args.index.strip_width + place;
  if (place < args.index.strip_width && x < args.out.width) block(args, x, y, unchecked);
}

INLINE void filter_strip(const Arguments *arguments, const bool unchecked) {
  Arguments args = *arguments;
#if LINES_ARE_LOCAL
  filter_rows(args, args.rows.first + (int)get_group_id(1) * ROWS, unchecked);
#else
  // Lines in global memory are large, so there are fewer groups, and each uses its lines again for the next rows.
  args.lines += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * LINE_COUNT * LINE_SIZE;
  int y = args.rows.first + (int)get_group_id(1) * args.rows_in_group;
  const int end = MIN(y + args.rows_in_group, args.rows.end);
  do {
    filter_rows(args, y, unchecked);
    barrier(CLK_GLOBAL_MEM_FENCE);
  } while ((y += ROWS) < end);
#endif
}
