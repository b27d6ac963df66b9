// SPDX-License-Identifier: LGPL-2.1-or-later
// Puts the bytes of a tiled plane into rows. A tile is TILE_ROWS rows of TILE_BYTES. The input is given as if its rows
// were plain, so its stride and its rows tell how many tiles it has.

INLINE int tile_number(const int column, const int row, const int across, const int down) {
  // In pairs of rows, the tiles run in a Z and then in a Z upside down. A last row that has no partner is plain.
  if (!TILES_ZIGZAG || (row % 2 == 0 && row == down - 1)) return row * across + column;
  return row / 2 * 2 * across + column + (row % 2 ? 2 + column / 4 * 4 : (column + 2) / 4 * 4);
}

typedef struct {
  uchar bytes[TILE_BYTES];
} TileRow;

INLINE void block(const Arguments args, const int x, const int y, const bool unchecked) {
  const Plane in = args.in.plane[0];
  const int across = (uint)in.stride / TILE_BYTES, down = (uint)in.rows / TILE_ROWS;
  // Each tile's row goes with the block in which it starts. The output has room for the whole of the last.
  const int end = MIN(x + STEP, MIN(args.out.width, in.stride));
  for (uint column = (uint)(x + TILE_BYTES - 1) / TILE_BYTES; (int)column * TILE_BYTES < end; column++) {
    const long tile = tile_number(column, (uint)y / TILE_ROWS, across, down);
    ((global TileRow *)row_of(args.out.plane[0], y))[column] =
        ((global const TileRow *)in.first_row)[tile * TILE_ROWS + (uint)y % TILE_ROWS];
  }
}
