// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives each work-group of a separable filter its strips and the memory for its lines. See lines.cl.

INLINE void filter_strips(const Arguments *arguments, const bool unchecked) {
  Arguments args = *arguments;
  args.strip = get_group_id(0);
#if LINES_ARE_LOCAL
  filter_strip(&args, args.rows.first + (int)get_group_id(1) * STRIP_ROWS, unchecked);
#else
  // Lines in global memory are large, so there are fewer groups, and each uses its lines again for the next rows.
  args.lines += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * LINE_COUNT * LINE_SIZE;
  int y = args.rows.first + (int)get_group_id(1) * args.rows_in_group;
  const int end = MIN(y + args.rows_in_group, args.rows.end);
  do {
    filter_strip(&args, y, unchecked);
  } while ((y += STRIP_ROWS) < end);
#endif
}
