// SPDX-License-Identifier: LGPL-2.1-or-later
// Calls block() for each STEP by ROWS pixels of the output.

// A work-item takes a row of blocks on a SIMD device, and otherwise one.
#if SIMD
OUT_OF_LINE void do_row(const Arguments *arguments, const int y, const int sure_end) {
  const Arguments all = *arguments;
  int x = 0;
  for (; x < sure_end; x += STEP) block(all.in, all.out, all.extras, x, y, true);
  for (; x < all.out.width; x += STEP) block(all.in, all.out, all.extras, x, y, false);
}
#endif

INLINE void do_blocks(const Arguments *all, const int4 rows, const bool all_sure) {
  const int x = (int)get_global_id(0) * STEP, y = rows.s0 + (int)get_global_id(1) * ROWS;
  if (x >= all->out.width || y >= rows.s1) return;
#if SIMD
  do_row(all, y, y >= rows.s2 && y + ROWS <= rows.s3 ? all->out.width - STEP + 1 : 0);
#else
  if (all_sure || x < MIN(rows.s2, rows.s3))
    block(all->in, all->out, all->extras, x, y, true);
  else
    block(all->in, all->out, all->extras, x, y, false);
#endif
}

DEFINE_KERNELS(do_blocks)
