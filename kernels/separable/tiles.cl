// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes a CPU's strip of a separable filter through both steps, a tile of rows at a time. See filtered_lines.cl.

// Whole planes can share one copy of the function. Readers of components need its arguments to be constants.
#if READS_WHOLE_PLANES
#define GRID_LINKAGE OUT_OF_LINE
#else
#define GRID_LINKAGE INLINE
#endif

// Takes one of the input's grids to the filtered lines of the strip at `y`, in an output grid that has this
// `subsampling`. For each component, `first_lines` is negative if it is not wanted, and with READS_WHOLE_PLANES
// `places` is its place in a pixel. Returns false if it leaves the strip to the second pass of opacity.cl.
GRID_LINKAGE bool filter_grid(const Arguments *arguments, const int filter_number, const int y,
                              const InputGrid its_grid, const int2 subsampling, const int4 first_lines,
                              const int4 places) {
  Arguments args = *arguments;
  const GridFilter filter = arguments->index.filters[filter_number];
  // With a constant for the plane's number, the arguments stay in registers.
  InputGrid grid = its_grid;
  grid.plane = 0;
  if (READS_WHOLE_PLANES) args.in.plane[0] = arguments->in.plane[its_grid.plane];

  const StripEntry strip = strip_entry(args, filter, grid);
  const int left = args.strip * args.index.strip_width, width = MIN(args.index.strip_width, FILTERED_WIDTH - left);
  const Blocks blocks =
      blocks_of(args.weights, filter, left / subsampling.x, (width + subsampling.x - 1) / subsampling.x);
  const int first_line_of[4] = {first_lines.s0, first_lines.s1, first_lines.s2, first_lines.s3},
            place_of[4] = {places.s0, places.s1, places.s2, places.s3};
  // A true comparison is -1, which marks a line as unused.
  const int4 tiles = READS_WHOLE_PLANES ? (int4)(0, -1, -1, -1) : (int4)(0, 1, 2, 3) | first_lines < 0;
  const int rows = (MIN(STRIP_ROWS, args.rows.end - y) + subsampling.y - 1) / subsampling.y;
  RowEntry tested = {0};
  global const uchar *later_rows[TILE_ROWS];
  NOT_UNROLLED for (int top = 0; top < rows; top += TILE_ROWS) {
    NOT_UNROLLED for (uint line = 0; !PICKS_SAMPLES && line < TILE_ROWS; line++) {
      const int row = y / subsampling.y + top + line;
      blend_rows(args, filter, row, grid, tiles * TILE_ROWS + (int)line | tiles < 0, false);
      const RowEntry entry = *row_entry(args, filter, row);
      if (!is_opaque(args.in.plane[0], strip, entry, tested)) return false;
      tested = entry;
      const RowEntry later = *row_entry(args, filter, row + TILE_ROWS);
      later_rows[line] = row_of(args.in.plane[0], later.first_input_row + later.taps - 1) + strip.first * STORED_BYTES;
    }
    NOT_UNROLLED for (int tile = 0; tile < INPUT_TILES; tile++) {
      Wanted wanted = {0};
      UNROLLED for (int c = 0; c < 4; c++) {
        if (first_line_of[c] < 0 || (!READS_WHOLE_PLANES && c != tile)) continue;
        wanted.places[wanted.count] = place_of[c];
        wanted.filtered[wanted.count++] = filtered_line(args, first_line_of[c]) + top * (TRANSPOSES ? 1 : LINE_SIZE);
      }
      if (wanted.count == 0) continue;
#if PICKS_SAMPLES
      pick_samples(&wanted, arguments, its_grid.plane, filter_number, y / subsampling.y + top, strip.first, &blocks);
#else
      transpose_lines(columns_of(args), line_at(args, tile * TILE_ROWS), LINE_SIZE, strip.end_of_reads - strip.first,
                      later_rows);
      blend_columns(&wanted, TRANSPOSES ? STRIP_ROWS / subsampling.y : LINE_SIZE, columns_of(args),
                    grid.samples_in_pixel, &blocks);
#endif
    }
  }
  return true;
}

// The host writes this. It calls filter_grid() for every line that block() needs, until one returns false.
INLINE bool fill_lines(const Arguments *arguments, const int y);

// Out of line, or its preparations would cost every row, even the shortest.
OUT_OF_LINE void write_checked_blocks(const Arguments *arguments, const int left, const int right, const int y) {
  Arguments args = *arguments;
  if (y < args.picture.bottom && y + ROWS > args.picture.top) {
    for (int x = left; x < right; x += STEP) block(args, x, y, false);
    return;
  }
  // With a box that is known to be empty, the compiler drops the filter from this copy of the block.
  args.picture.right = 0;
  for (int x = left; x < right; x += STEP) block(args, x, y, false);
}

INLINE void write_box(const Arguments *arguments, const Box box) {
  Arguments args = *arguments;
  args.out = prefetching(args.out, TRANSPOSES ? 32 : 2);
  const Box picture = args.picture;
  // The whole blocks that lie inside the picture
  const int first = MIN(box.left + (MAX(picture.left - box.left, 0) + STEP - 1) / STEP * STEP, box.right),
            end = first + MAX(MIN(picture.right, box.right) - first, 0) / STEP * STEP;
  for (int y = box.top; y < box.bottom; y += ROWS) {
    int x = box.left;
    if (y >= picture.top && y + ROWS <= picture.bottom) {
      if (x < first) write_checked_blocks(arguments, x, first, y);
      for (x = first; x < end; x += STEP) block(args, x, y, true);
    }
    if (x < box.right) write_checked_blocks(arguments, x, box.right, y);
  }
}

INLINE Box transposed_if_wanted(const Box box) {
  const Box transposed = {box.top, box.bottom, box.left, box.right};
  return TRANSPOSES ? transposed : box;
}

OUT_OF_LINE void filter_strip(const Arguments *arguments, const int y, const bool unchecked) {
  const Arguments args = *arguments;
  if (first_pass_has_done(args, y)) return;
  const int left = args.strip * args.index.strip_width;
  const Box strip = {left, MIN(left + args.index.strip_width, FILTERED_WIDTH), y, MIN(y + STRIP_ROWS, args.rows.end)};
  const Box picture = transposed_if_wanted(args.picture);
  if (y < picture.bottom && strip.bottom > picture.top && !fill_lines(arguments, y)) {
    leave_to_second_pass(args, y, strip.bottom);
    return;
  }
  write_box(arguments, transposed_if_wanted(strip));
}
