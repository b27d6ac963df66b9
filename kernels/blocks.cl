// SPDX-License-Identifier: LGPL-2.1-or-later
// Calls block() for each STEP by ROWS pixels of the output.

#if SIMD
OUT_OF_LINE void do_rows(const Arguments *arguments, const int first, const int end, const int2 sure_rows) {
  Arguments all = *arguments;
  // Fetching the output ahead pays only if it does not fit the cache.
  Plane *const planes = all.out.plane;
  if ((long)planes[0].row_bytes * planes[0].rows < 16 << 20)
    planes[0].rows_ahead = planes[1].rows_ahead = planes[2].rows_ahead = planes[3].rows_ahead = 0;
  for (int y = first; y < end; y += ROWS) {
    const int sure_end = y >= sure_rows.s0 && y + ROWS <= sure_rows.s1 ? all.out.width - STEP + 1 : 0;
    int x = 0;
    for (; x < sure_end; x += STEP) block(all.in, all.out, all.extras, x, y, true);
    for (; x < all.out.width; x += STEP) block(all.in, all.out, all.extras, x, y, false);
  }
}

// A work-item takes an equal share of the rows of blocks.
INLINE void do_blocks(const Arguments *all, const int4 rows, const bool all_sure) {
  const uint turns = (rows.s1 - rows.s0 - 1) / ROWS + 1, shares = get_global_size(1), share = get_global_id(1);
  const int first = rows.s0 + turns * share / shares * ROWS, end = rows.s0 + turns * (share + 1) / shares * ROWS;
  do_rows(all, first, MIN(end, rows.s1), rows.s23);
}
#else
// A work-item takes one block.
INLINE void do_blocks(const Arguments *all, const int4 rows, const bool all_sure) {
  const int x = (int)get_global_id(0) * STEP, y = rows.s0 + (int)get_global_id(1) * ROWS;
  if (x >= all->out.width || y >= rows.s1) return;
  block(all->in, all->out, all->extras, x, y, all_sure);
}
#endif

DEFINE_KERNELS(do_blocks)
