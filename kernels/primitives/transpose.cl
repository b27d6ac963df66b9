// SPDX-License-Identifier: LGPL-2.1-or-later
// Transposes squares of samples in registers. The host defines Column, a register of TILE_ROWS Numbers, and Piece,
// which is 16 bytes of one. Instruction sets shuffle fastest within such pieces.

enum { PIECE_LANES = sizeof(Piece) / sizeof(Number), PIECES = TILE_ROWS / PIECE_LANES };

typedef union {
  Column whole;
  Piece pieces[PIECES];
} ColumnInPieces;

// The first pieces of PIECE_LANES vectors make a square, as do their second pieces, and so on. This transposes each.
// LOW_HALVES and HIGH_HALVES list the lanes that interleave one half of each piece of two vectors.
INLINE void transpose_pieces(Column *vectors) {
  UNROLLED for (int round = 1; round < PIECE_LANES; round *= 2) {
    Column zipped[PIECE_LANES];
    UNROLLED for (int i = 0; i < PIECE_LANES / 2; i++) {
      zipped[2 * i] = SHUFFLE(vectors[i], vectors[i + PIECE_LANES / 2], TILE_ROWS, LOW_HALVES);
      zipped[2 * i + 1] = SHUFFLE(vectors[i], vectors[i + PIECE_LANES / 2], TILE_ROWS, HIGH_HALVES);
    }
    UNROLLED for (int i = 0; i < PIECE_LANES; i++) vectors[i] = zipped[i];
  }
}
