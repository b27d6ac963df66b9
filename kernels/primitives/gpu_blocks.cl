// SPDX-License-Identifier: LGPL-2.1-or-later
// A GPU's way to call block() for each STEP by ROWS pixels of the output: each work-item takes one.

INLINE void run_blocks(const Arguments *args, const bool unchecked) {
  const int x = (int)get_global_id(0) * STEP, y = args->rows.first + (int)get_global_id(1) * ROWS;
  if (x < args->out.width && y < args->rows.end) block(*args, x, y, unchecked);
}
