// SPDX-License-Identifier: LGPL-2.1-or-later
// Calls block() for each STEP by ROWS pixels of the output.

kernel void run(KERNEL_PARAMETERS) {
  UNPACK_PARAMETERS;
  // The bottom rows are slow, and a GPU would wait for them at the end. There they go first.
  const int turn = get_global_id(1), early = SIMD ? 0 : 8;
  const int y = rows.s0 + (turn < early ? (int)get_global_size(1) - 1 - turn : turn - early) * ROWS;
  if (y >= rows.s1) return;
  const int sure_end = y >= rows.s2 && y + ROWS <= rows.s3 ? out.width - STEP + 1 : 0;
#if SIMD
  int x = 0;
  for (; x < sure_end; x += STEP) block(in, out, extras, x, y, true);
  for (; x < out.width; x += STEP) block(in, out, extras, x, y, false);
#else
  const int x = (int)get_global_id(0) * STEP;
  if (x < sure_end)
    block(in, out, extras, x, y, true);
  else if (x < out.width)
    block(in, out, extras, x, y, false);
#endif
}
