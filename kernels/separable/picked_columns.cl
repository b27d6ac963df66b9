// SPDX-License-Identifier: LGPL-2.1-or-later
// Both steps at once, where each filtered sample is a copy of a stored one. A block of the table is then 16 bytes of a
// filtered line. It has a shuffle for each 16 bytes of the input's row that its samples lie in. See filtered_lines.cl.

enum { ROWS_AT_ONCE = 4 };

typedef struct {
  int rows[ROWS_AT_ONCE];
  global const uchar *later_rows[ROWS_AT_ONCE];  // To prefetch
} InputRows;

INLINE void add_picks(uchar16 *picked, const Plane plane, const InputRows *in, long at, const uchar16 shuffle,
                      const uint turn, const bool unchecked) {
  HIDE_ORIGIN(at);                                     // Or the compiler keeps an address for each row.
  PREFETCH(in->later_rows[turn % ROWS_AT_ONCE] + at);  // A row's turn comes round once in a cache line.
  UNROLLED for (int r = 0; r < ROWS_AT_ONCE; r++) picked[r] |=
      picked_bytes(load_uchar16(plane, in->rows[r], at, unchecked, false), shuffle);
}

// The table counts the input's bytes from `origin`.
INLINE void pick_from_rows(LINES Number *filtered, const size_t spacing, const Plane plane, const InputRows *in,
                           const long origin, const Blocks blocks, const bool unchecked) {
  uint turn = 0;
  filtered += blocks.first_sample;
  NOT_UNROLLED for (global const int *entry = blocks.first; entry < blocks.end; entry += blocks.words_in_entry) {
    global const uchar16 *const shuffles = (global const uchar16 *)entry + kWeightsVector;
    const long at = origin + entry[kFirstTapsVector * WORDS_IN_VECTOR];
    uchar16 picked[ROWS_AT_ONCE] = {0};
    add_picks(picked, plane, in, at, shuffles[0], turn++, unchecked);
    NOT_UNROLLED for (long i = 1; i < entry[kTapCountVector * WORDS_IN_VECTOR]; i++)
        add_picks(picked, plane, in, at + i * sizeof(uchar16), shuffles[i], turn++, unchecked);
    UNROLLED for (int r = 0; r < ROWS_AT_ONCE; r++) * (LINES uchar16 *)(filtered + r * spacing) = picked[r];
    filtered += COLUMNS_AT_ONCE;
  }
}

// Fills the tile whose first output row is `top`. The strip reads the plane from sample `first_input` on.
OUT_OF_LINE void pick_samples(const Wanted *wanted, const Arguments *arguments, const int plane_number,
                              const int filter_number, const int top, const int first_input, const Blocks *blocks) {
  const Arguments args = *arguments;
  const Plane plane = arguments->in.plane[plane_number];
  NOT_UNROLLED for (int line = 0; line < TILE_ROWS; line += ROWS_AT_ONCE) {
    InputRows in;
    bool is_interior = true;
    NOT_UNROLLED for (int r = 0; r < ROWS_AT_ONCE; r++) {
      const RowEntry entry = *row_entry(args, arguments->index.filters[filter_number], top + line + r);
      in.rows[r] = entry.first_input_row;
      in.later_rows[r] = row_of(plane, entry.first_input_row + entry.prefetch_rows);
      is_interior &= is_readable(plane, in.rows[r], 0, plane.row_bytes + sizeof(uchar16));
    }
    NOT_UNROLLED for (int c = 0; c < wanted->count; c++) {
      LINES Number *const filtered = wanted->filtered[c] + line * LINE_SIZE;
      const long origin = (long)(first_input + wanted->places[c]) * STORED_BYTES;
      if (is_interior)
        pick_from_rows(filtered, LINE_SIZE, plane, &in, origin, *blocks, true);
      else
        pick_from_rows(filtered, LINE_SIZE, plane, &in, origin, *blocks, false);
    }
  }
}
