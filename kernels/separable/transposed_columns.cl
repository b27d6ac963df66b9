// SPDX-License-Identifier: LGPL-2.1-or-later
// The second step of a separable filter on a CPU, which gathers slowly. See lines.cl.
//
// TILE_ROWS lines are transposed into Columns, each a register with one sample from every line. A tap is then a plain
// load, whatever the ratio and however the components are interleaved. The sums are transposed back into filtered
// lines, which block() reads. A strip is narrow enough for all this to stay in the cache.
//
// With TRANSPOSES the sums stay as they are. A component's filtered lines then hold one column after another.
//
// A work-group's memory holds TILE_ROWS lines for each of INPUT_TILES, then the columns, and then the filtered lines.

typedef struct __attribute__((packed, aligned(sizeof(Number)))) {
  Numbers value;
} UnalignedNumbers;

INLINE LINES Column *columns_of(const Arguments args) { return (LINES Column *)line_at(args, INPUT_TILES * TILE_ROWS); }

INLINE LINES Number *filtered_line(const Arguments args, const int line) {
  return line_at(args, (INPUT_TILES + 1) * TILE_ROWS + line);
}

// What block() reads. The component's lines start at `first_line`, and it has this subsampling.
INLINE Numbers read_filtered(const Arguments args, const int first_line, const int x, const int y, const int row,
                             const int2 subsampling) {
  const uint line = (uint)((TRANSPOSES ? x : y) - args.rows.first) % STRIP_ROWS / subsampling.y,
             at = (uint)((TRANSPOSES ? y : x) - args.strip * args.index.strip_width) / subsampling.x;
  LINES const Number *const samples =
      TRANSPOSES ? filtered_line(args, first_line) + (at + row) * (STRIP_ROWS / subsampling.y) + line
                 : filtered_line(args, first_line + line + row) + at;
  return ((LINES const UnalignedNumbers *)samples)->value;
}

OUT_OF_LINE void transpose_lines(LINES Column *columns, LINES const Number *lines, const size_t line_size,
                                 const int samples) {
  NOT_UNROLLED for (int x = 0; x < samples; x += PIECE_LANES) {
    Column square[PIECE_LANES];
    UNROLLED for (int i = 0; i < PIECE_LANES; i++) {
      ColumnInPieces rows;
      UNROLLED for (int p = 0; p < PIECES; p++) rows.pieces[p] =
          *(LINES const Piece *)(lines + (p * PIECE_LANES + i) * line_size + x);
      square[i] = rows.whole;
    }
    transpose_pieces(square);
    UNROLLED for (int i = 0; i < PIECE_LANES; i++) columns[x + i] = square[i];
  }
}

// The sums of one block of the table, which are COLUMNS_AT_ONCE samples of TILE_ROWS filtered lines. Those lines, or
// with TRANSPOSES the columns, start `spacing` samples apart. A component's input samples lie `step` columns apart.
INLINE void blend_block(LINES Number *filtered, const size_t spacing, LINES const Column *tap, const size_t step,
                        global const int *entry) {
  size_t offsets[COLUMNS_AT_ONCE];
  Column sums[COLUMNS_AT_ONCE];
  UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i++) {
    offsets[i] = (uint)entry[kFirstTapsVector * COLUMNS_AT_ONCE + i];
    sums[i] = (Column)COLUMN_SUM_START;
  }
  global const int *weights = entry + kWeightsVector * COLUMNS_AT_ONCE;
  int taps = TAKES_ONE_TAP ? 1 : entry[kTapCountVector * COLUMNS_AT_ONCE];
  NOT_UNROLLED do {
    HIDE_ORIGIN(tap);  // Or the compiler adds it to each of the offsets.
    UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i++) {
      const Column samples = *(LINES const Column *)((LINES const char *)tap + offsets[i]),
                   weight = EVERY_LANE(Column, weights[i]);
      sums[i] = ADD_TAP(sums[i], UNLESS_PADDING(samples, weight), weight);
    }
    weights += COLUMNS_AT_ONCE;
    tap += step;
  }
  while (--taps > 0)
    ;

  if (TRANSPOSES) {
    UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i++) * (LINES Column *)(filtered + i * spacing) = sums[i];
    return;
  }
  UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i += PIECE_LANES) transpose_pieces(sums + i);
  UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i++) {
    const ColumnInPieces rows = {sums[i]};
    const int row = i % PIECE_LANES;
    UNROLLED for (int p = 0; p < PIECES; p++) {
      *(LINES Piece *)(filtered + (p * PIECE_LANES + row) * spacing + i - row) = rows.pieces[p];
    }
  }
}

// The components that are wanted of some transposed lines.
typedef struct {
  int count;
  int places[4];  // Among the samples of a pixel
  LINES Number *filtered[4];
} Wanted;

// Fills `count` samples of their filtered lines, from output sample `first` on.
OUT_OF_LINE void blend_columns(const Wanted *wanted, const size_t spacing, LINES const Column *columns,
                               const size_t step, global const int *table, const GridFilter *its_filter,
                               const int first, const int count) {
  const GridFilter filter = *its_filter;
  const int components = wanted->count;
  NOT_UNROLLED for (size_t x = 0; x < count; x += COLUMNS_AT_ONCE) {
    const uint block = entry_number(filter.blocks, (first + x) / COLUMNS_AT_ONCE);
    global const int *const entry = table + filter.blocks_start + vector_index(filter, 1, block, 0) * COLUMNS_AT_ONCE;
    NOT_UNROLLED for (int c = 0; c < components; c++) blend_block(wanted->filtered[c] + x * (TRANSPOSES ? spacing : 1),
                                                                  spacing, columns + wanted->places[c], step, entry);
  }
}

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
  const int first_line_of[4] = {first_lines.s0, first_lines.s1, first_lines.s2, first_lines.s3},
            place_of[4] = {places.s0, places.s1, places.s2, places.s3};
  // A true comparison is -1, which marks a line as unused.
  const int4 tiles = READS_WHOLE_PLANES ? (int4)(0, -1, -1, -1) : (int4)(0, 1, 2, 3) | first_lines < 0;
  const int rows = (MIN(STRIP_ROWS, args.rows.end - y) + subsampling.y - 1) / subsampling.y;
  RowEntry tested = {0};
  NOT_UNROLLED for (int top = 0; top < rows; top += TILE_ROWS) {
    NOT_UNROLLED for (uint line = 0; line < TILE_ROWS; line++) {
      const int row = y / subsampling.y + top + line;
      blend_rows(args, filter, row, grid, tiles * TILE_ROWS + (int)line | tiles < 0, false);
      const RowEntry entry = *row_entry(args, filter, row);
      if (!is_opaque(args.in.plane[0], strip, entry, tested)) return false;
      tested = entry;
    }
    NOT_UNROLLED for (int tile = 0; tile < INPUT_TILES; tile++) {
      Wanted wanted = {0};
      UNROLLED for (int c = 0; c < 4; c++) {
        if (first_line_of[c] < 0 || (!READS_WHOLE_PLANES && c != tile)) continue;
        wanted.places[wanted.count] = place_of[c];
        wanted.filtered[wanted.count++] = filtered_line(args, first_line_of[c]) + top * (TRANSPOSES ? 1 : LINE_SIZE);
      }
      if (wanted.count == 0) continue;
      transpose_lines(columns_of(args), line_at(args, tile * TILE_ROWS), LINE_SIZE, strip.end_of_reads - strip.first);
      blend_columns(&wanted, TRANSPOSES ? STRIP_ROWS / subsampling.y : LINE_SIZE, columns_of(args),
                    grid.samples_in_pixel, args.weights, &arguments->index.filters[filter_number], left / subsampling.x,
                    (width + subsampling.x - 1) / subsampling.x);
    }
  }
  return true;
}

// The host writes this. It calls filter_grid() for every line that block() needs, until one returns false.
INLINE bool fill_lines(const Arguments *arguments, const int y);

INLINE void write_rows(const Arguments args, const int left, const int right, const int y) {
  const Box picture = args.picture;
  if (y >= picture.bottom || y + ROWS <= picture.top) {
    // With a box that is known to be empty, the compiler drops the filter from this copy of the block.
    Arguments blank = args;
    blank.picture.right = 0;
    for (int x = left; x < right; x += STEP) block(blank, x, y, false);
    return;
  }
  const int unchecked_end = y >= picture.top && y + ROWS <= picture.bottom ? MIN(picture.right, right) - STEP + 1 : 0;
  for (int x = left; x < right; x += STEP) {
    if (x >= picture.left)
      for (; x < unchecked_end; x += STEP) block(args, x, y, true);
    if (x < right) block(args, x, y, false);
  }
}

INLINE Box transposed_if_wanted(const Box box) {
  const Box transposed = {box.top, box.bottom, box.left, box.right};
  return TRANSPOSES ? transposed : box;
}

OUT_OF_LINE void filter_strip(const Arguments *arguments, const int y, const bool unchecked) {
  Arguments args = *arguments;
  if (first_pass_has_done(args, y)) return;
  args.out = prefetching(args.out, TRANSPOSES ? 16 : 2);
  const int left = args.strip * args.index.strip_width;
  const Box strip = {left, MIN(left + args.index.strip_width, FILTERED_WIDTH), y, MIN(y + STRIP_ROWS, args.rows.end)};
  const Box picture = transposed_if_wanted(args.picture), written = transposed_if_wanted(strip);
  if (y < picture.bottom && strip.bottom > picture.top && !fill_lines(arguments, y)) {
    leave_to_second_pass(args, y, strip.bottom);
    return;
  }
  for (int row = written.top; row < written.bottom; row += ROWS) write_rows(args, written.left, written.right, row);
}
