// SPDX-License-Identifier: LGPL-2.1-or-later
// A CPU's way to call block() for each STEP by ROWS pixels of the output.

OUT_OF_LINE void walk_rows(const Arguments *arguments, const int first, const int end) {
  Arguments args = *arguments;
  // Prefetching the output pays only if a block writes many rows, or if the frame does not fit the cache.
  const bool is_large = (long)args.out.plane[0].row_bytes * args.out.plane[0].rows >= 16 << 20;
  args.out = prefetching(args.out, ROWS >= 4 || is_large ? ROWS : 0);
  for (int y = first; y < end; y += ROWS) {
    const bool is_interior = y >= args.rows.first_interior && y + ROWS <= args.rows.end_interior;
    const int unchecked_end = is_interior ? args.out.width - EDGE_PIXELS - STEP + 1 : 0;
    for (int x = 0; x < args.out.width; x += STEP) {
      if (x >= EDGE_PIXELS)
        for (; x < unchecked_end; x += STEP) block(args, x, y, true);
      if (x < args.out.width) block(args, x, y, false);
    }
  }
}

// Each work-item takes an equal share of the rows of blocks.
INLINE void run_blocks(const Arguments *args, const bool unchecked) {
  const LaunchRows rows = args->rows;
  const uint count = (rows.end - rows.first - 1) / ROWS + 1, shares = get_global_size(1), share = get_global_id(1);
  const int first = rows.first + count * share / shares * ROWS, end = rows.first + count * (share + 1) / shares * ROWS;
  walk_rows(args, first, MIN(end, rows.end));
}
