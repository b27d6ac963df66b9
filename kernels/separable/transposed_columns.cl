// SPDX-License-Identifier: LGPL-2.1-or-later
// The second step of a separable filter on a CPU, which gathers slowly. See filtered_lines.cl.
//
// TILE_ROWS lines are transposed into Columns, each a register with one sample from every line. A tap is then a plain
// load, whatever the ratio and however the components are interleaved. The sums are transposed back into filtered
// lines, or with TRANSPOSES stay as they are. A strip is narrow enough for all this to stay in the cache.

// Memory would otherwise be idle during this step. `later_rows` are rows of the input that the next tile needs.
INLINE void prefetch_later_rows(global const uchar *const *later_rows, const size_t x) {
#if FIXED_POINT && READS_WHOLE_PLANES
  // Each call is 16 bytes further on, and takes a quarter of the rows.
  const size_t at = x * STORED_BYTES, first = at / 16 % 4 * (TILE_ROWS / 4);
  UNROLLED for (int i = 0; i < TILE_ROWS / 4; i++) PREFETCH(later_rows[first + i] + at, 0, 2);
#endif
}

OUT_OF_LINE void transpose_lines(LINES Column *columns, LINES const Number *lines, const size_t line_size,
                                 const int samples, global const uchar *const *later_rows) {
  enum { PHASES = READ_STEP / STEP };
  NOT_UNROLLED for (size_t x = 0; x < samples; x += PHASES * PIECE_LANES) {
    LINES const Number *const even = lines + x - (READS_PAIRS ? x % READ_STEP / 2 : 0);
    prefetch_later_rows(later_rows, x);
    UNROLLED for (int phase = 0; phase < PHASES; phase++) {
      Column square[PIECE_LANES];
      UNROLLED for (int i = 0; i < PIECE_LANES; i++) {
        ColumnInPieces rows;
        UNROLLED for (int p = 0; p < PIECES; p++) rows.pieces[p] =
            *(LINES const Piece *)(even + phase * STEP + (p * PIECE_LANES + i) * line_size);
        square[i] = rows.whole;
      }
      transpose_pieces(square);
      UNROLLED for (int i = 0; i < PIECE_LANES; i++) columns[x + i * PHASES + phase] = square[i];
    }
  }
}

// Adds one tap to each of a block's sums.
INLINE void add_column_taps(Column *sums, LINES const Column *tap, const size_t *offsets, global const int *weights) {
  HIDE_ORIGIN(tap);  // Or the compiler adds it to each of the offsets.
  UNROLLED for (int i = 0; i < COLUMNS_AT_ONCE; i++) {
    const Column samples = *(LINES const Column *)((LINES const char *)tap + offsets[i]),
                 weight = EVERY_LANE(Column, weights[i]);
    // A rounded product's ties go up. The table negates every second weight to match, and those errors cancel.
    const Column so_far = FIXED_POINT ? -sums[i] : sums[i];
    sums[i] = ADD_TAP(so_far, UNLESS_PADDING(samples, weight), weight);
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
    sums[i] = (Column)0;
  }
  global const int *weights = entry + kWeightsVector * COLUMNS_AT_ONCE;
  add_column_taps(sums, tap, offsets, weights);  // Outside the loop, it needs no addition.
  NOT_UNROLLED for (int taps = TAKES_ONE_TAP ? 1 : entry[kTapCountVector * COLUMNS_AT_ONCE]; taps > 1; taps--)
      add_column_taps(sums, tap += step, offsets, weights += COLUMNS_AT_ONCE);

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

OUT_OF_LINE void blend_columns(const Wanted *wanted, const size_t spacing, LINES const Column *columns,
                               const size_t step, const Blocks *its_blocks) {
  const Blocks blocks = *its_blocks;
  const size_t components = wanted->count, sample_spacing = TRANSPOSES ? spacing : 1;
  size_t at = blocks.first_sample * sample_spacing;
  NOT_UNROLLED for (global const int *entry = blocks.first; entry < blocks.end; entry += blocks.words_in_entry) {
    NOT_UNROLLED for (size_t c = 0; c < components; c++)
        blend_block(wanted->filtered[c] + at, spacing, columns + wanted->places[c], step, entry);
    at += COLUMNS_AT_ONCE * sample_spacing;
  }
}
