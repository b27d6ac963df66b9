// SPDX-License-Identifier: LGPL-2.1-or-later
// Calls block() for each STEP by ROWS pixels of the output.

// A work-item takes one block, or on a SIMD device all those from `x` on.
OUT_OF_LINE void do_blocks(const Arguments *arguments, int x, const int y, const int sure_end) {
  const Arguments all = *arguments;
  for (; x < sure_end; x += STEP) {
    block(all.in, all.out, all.extras, x, y, true);
    if (!SIMD) return;
  }
  for (; x < all.out.width; x += STEP) {
    block(all.in, all.out, all.extras, x, y, false);
    if (!SIMD) return;
  }
}

kernel void run(KERNEL_PARAMETERS) {
  const Arguments arguments = ARGUMENTS;
  // The bottom rows are slow, and a GPU would wait for them at the end. There they go first.
  const int turn = get_global_id(1), early = SIMD ? 0 : 8;
  const int y = rows.s0 + (turn < early ? (int)get_global_size(1) - 1 - turn : turn - early) * ROWS;
  if (y >= rows.s1) return;
  const bool sure_rows = y >= rows.s2 && y + ROWS <= rows.s3;
  do_blocks(&arguments, SIMD ? 0 : (int)get_global_id(0) * STEP, y, sure_rows ? out_layout.width - STEP + 1 : 0);
}
