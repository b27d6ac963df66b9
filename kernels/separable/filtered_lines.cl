// SPDX-License-Identifier: LGPL-2.1-or-later
// On a CPU the second step of a separable filter fills filtered lines, TILE_ROWS at a time, and block() reads those.
// See lines.cl. The step itself is in transposed_columns.cl or picked_columns.cl, and tiles.cl drives it.
//
// With TRANSPOSES a component's filtered lines hold one column after another.
//
// A work-group's memory holds TILE_ROWS lines for each of INPUT_TILES, then the columns, and then the filtered lines.
// With PICKS_SAMPLES it holds only the filtered lines.

typedef struct __attribute__((packed, aligned(sizeof(Number)))) {
  Numbers value;
} UnalignedNumbers;

INLINE LINES Column *columns_of(const Arguments args) { return (LINES Column *)line_at(args, INPUT_TILES * TILE_ROWS); }

INLINE LINES Number *filtered_line(const Arguments args, const int line) {
  return line_at(args, FIRST_FILTERED_LINE + line);
}

// What block() reads. The component's lines start at `first_line`, and it has this subsampling.
INLINE Numbers read_filtered(const Arguments args, const int first_line, const int x, const int y, const int row,
                             const int2 subsampling) {
  const uint line = (uint)((TRANSPOSES ? x : y) - args.rows.first) % STRIP_ROWS / subsampling.y,
             at = (uint)((TRANSPOSES ? y : x) - args.strip * args.index.strip_width) / subsampling.x;
  LINES const Number *const samples =
      TRANSPOSES ? filtered_line(args, first_line) + (at + row) * (STRIP_ROWS / subsampling.y) + line
                 : filtered_line(args, first_line + line + row) + at;
  const Numbers sums = ((LINES const UnalignedNumbers *)samples)->value;
  return MID_GREY ? sums + (Numbers)MID_GREY : sums;
}

// The components that are wanted of some input lines.
typedef struct {
  int count;
  int places[4];  // Among the samples of a pixel
  LINES Number *filtered[4];
} Wanted;

// The table's entries for a strip. Each is for COLUMNS_AT_ONCE samples of the filtered lines.
typedef struct {
  global const int *first, *end;
  size_t words_in_entry;
  int first_sample;
} Blocks;

// Those for `count` output samples from `left` on. The borders' samples are never used, so they are left out.
INLINE Blocks blocks_of(global const int *table, const GridFilter filter, const int left, const int count) {
  const int own = left / COLUMNS_AT_ONCE - filter.blocks.first, first = MAX(own, 0),
            end = MIN(own + (count + COLUMNS_AT_ONCE - 1) / COLUMNS_AT_ONCE, filter.blocks.count);
  const size_t words = filter.vectors_in_block_entry * WORDS_IN_VECTOR;
  table += filter.blocks_start;
  const Blocks blocks = {table + first * words, table + MAX(end, 0) * words, words, (first - own) * COLUMNS_AT_ONCE};
  return blocks;
}
