// SPDX-License-Identifier: LGPL-2.1-or-later
// Canny's edges in three passes: thin the gradient to weak and strong pixels, join the weak ones into sets, and keep
// the sets that touch a strong pixel.
//
// A tile is 8 rows of TILE_WIDTH pixels, and a set of its pixels is one ulong (see shared/canny_tile.h). A piece is a
// group of a tile's weak pixels that touch each other. Shifts find those, so only the pieces that continue in another
// tile need the union-find forest.

// The frame's tiles have a border of empty ones.
INLINE int tile_at(const Arguments args, const uint x, const uint y) {
  return (y / kTileRows + 1) * args.tiles_across + x / TILE_WIDTH + 1;
}

// In the forest, links only ever point to a lower node, and node 0 stands for every strong pixel. All work-items change
// it at once, so each access is atomic.
#define STRONG_NODE 0u
#define PARENT(node) ((global uint *)args.nodes + (node))

INLINE uint root_of(const Arguments args, uint node) {
  for (uint child = STRONG_NODE; node != STRONG_NODE;) {
    const uint parent = ATOMIC_READ(PARENT(node));
    if (parent == node) break;
    if (child != STRONG_NODE) ATOMIC_LOWER(PARENT(child), parent);  // Halves the path for the next search.
    child = node;
    node = parent;
  }
  return node;
}

INLINE void unite(const Arguments args, uint one, uint other) {
  for (;;) {
    one = root_of(args, one);
    other = root_of(args, other);
    const uint high = MAX(one, other), low = MIN(one, other);
    if (high == low || atomic_cmpxchg(PARENT(high), high, low) == high) return;
  }
}

// The node of the square that holds the piece's last pixel. Any two pixels of a square touch, so no other piece has it.
INLINE uint node_of(const int tile, const ulong piece) {
  const uint last = 63 - clz(piece);
  return tile * kNodesInTile + last / 16 * 4 + last % 8 / 2;
}

// Thinning

// A bit for each pixel of a block, with a lane for each row; and the same for the part of it that lies in one tile.
typedef PASTE(uint, ROWS) BlockBits;
typedef PASTE(uchar, ROWS) TileBytes;

// Stores what thinning found in a block, and makes each of its squares a set of its own.
INLINE void mark(const Arguments args, const int x, const int y, const BlockBits weak, const BlockBits strong) {
  const int first = tile_at(args, x, y), row = y & 7;
  UNROLLED for (int i = 0; i < STEP / TILE_WIDTH; i++) {
    global TileBytes *const bytes = (global TileBytes *)((global uchar *)(args.marks + first + i) + row);
#define IN_TILE(bits) CONVERT(PASTE(uchar, ROWS), bits >> i * TILE_WIDTH & ((1u << TILE_WIDTH) - 1))
    bytes[0] = IN_TILE(weak);
    bytes[8 / ROWS] = IN_TILE(strong);
  }
  if (!ANY_NONZERO(weak)) return;
  UNROLLED for (int i = 0; i < STEP / TILE_WIDTH * ROWS / 2; i++) {
    const uint node = (first + i / (ROWS / 2)) * kNodesInTile + (row / 2 + i % (ROWS / 2)) * 4;
    *(global uint4 *)PARENT(node) = node + (uint4)(0, 1, 2, 3);
  }
}

// Returns the bits of one row's weak pixels and of its strong ones, among those that are stronger than their two
// neighbours along the gradient. The gradient's direction is rounded, and ties are broken, as in OpenCV.
// The nine strengths are in reading order.
INLINE uint2 thin(const Arguments args, const int x, const int y, const bool unchecked, const Numbers gx,
                  const Numbers gy, const Numbers nw, const Numbers n, const Numbers ne, const Numbers w,
                  const Numbers centre, const Numbers e, const Numbers sw, const Numbers s, const Numbers se) {
  const Numbers across = absolute(gx), down = absolute(gy), bound = fraction_of(across, 13573);  // tan 22.5 degrees
  const Ints horizontal = down <= bound, vertical = down - across - across > bound, rising = signs_differ(gx, gy);
  // Along a diagonal a pixel must beat both neighbours. Otherwise it may tie with the one to its right, or below it.
  const Numbers to_beat = horizontal ? w : vertical ? n : rising ? at_least(ne, sw) : at_least(nw, se);
  const Numbers to_match = horizontal ? e : vertical ? s : (Numbers)0;
  const Ints peak =
      (centre >= to_match ? centre : (Numbers)0) > at_least(to_beat, (Numbers)as_threshold(args.low_threshold));
  const int count = !IS_INTERIOR(unchecked) && y >= args.out.height ? 0
                    : unchecked                                     ? STEP
                                                                    : MIN(args.out.width - x, STEP);
  const uint peaks = mask_bits(peak) & (uint)((1ul << count) - 1),
             high = mask_bits(is_above(centre, args.high_threshold));
  return (uint2)(peaks & ~high, peaks & high);
}

// Joining

#define LEFT_COLUMN 0x0101010101010101ul

// The pixels of a tile that touch `pixels` of the one that lies `dx` to its right and `dy` below.
INLINE ulong touching(const ulong pixels, const int dx, const int dy) {
  const ulong wide = dx < 0   ? pixels >> (TILE_WIDTH - 1) & LEFT_COLUMN
                     : dx > 0 ? (pixels & LEFT_COLUMN) << (TILE_WIDTH - 1)
                              : pixels | (pixels << 1 & ~LEFT_COLUMN) | (pixels & ~LEFT_COLUMN) >> 1;
  return dy < 0 ? wide >> 56 : dy > 0 ? wide << 56 : wide | wide << 8 | wide >> 8;
}

// The pieces that hold any of `seeds`.
INLINE ulong pieces_of(const ulong weak, const ulong seeds) {
  ulong pieces = seeds & weak;
  for (ulong before = 0; pieces != before; pieces = touching(pieces, 0, 0) & weak) before = pieces;
  return pieces;
}

// Runs its body for each piece that holds any of `seeds`, which must be weak pixels.
#define FOR_EACH_PIECE(piece, weak, seeds)                                                                 \
  for (ulong piece##_seeds = seeds, piece; (piece = pieces_of(weak, piece##_seeds & -piece##_seeds)) != 0; \
       piece##_seeds &= ~piece)

#define NEIGHBOUR(dx, dy) (tile + (dy) * args.tiles_across + (dx))

// Keeps the pieces that touch a strong pixel. Those of them that continue in another tile join the strong node.
INLINE void judge_pieces(const Arguments args, const int tile, const ulong weak) {
  ulong beside_strong = 0, beside_weak = 0;
  UNROLLED for (int i = 0; i < 9; i++) {
    const TileMarks theirs = args.marks[NEIGHBOUR(i % 3 - 1, i / 3 - 1)];
    beside_strong |= touching(theirs.strong, i % 3 - 1, i / 3 - 1);
    if (i != 4) beside_weak |= touching(theirs.weak, i % 3 - 1, i / 3 - 1);
  }
  const ulong kept = pieces_of(weak, beside_strong);
  const TileVerdict verdict = {kept, weak & beside_weak & ~kept};
  args.verdicts[tile] = verdict;
  FOR_EACH_PIECE (piece, weak, kept & beside_weak) unite(args, node_of(tile, piece), STRONG_NODE);
}

INLINE void join_pieces(const Arguments args, const int tile, const ulong weak, const int dx, const int dy) {
  const ulong theirs = args.marks[NEIGHBOUR(dx, dy)].weak;
  FOR_EACH_PIECE (piece, weak, weak & touching(theirs, dx, dy)) {
    FOR_EACH_PIECE (other, theirs, theirs & touching(piece, -dx, -dy)) {
      unite(args, node_of(tile, piece), node_of(NEIGHBOUR(dx, dy), other));
    }
  }
}

// A tile has four tasks. It joins only the tiles above it and to its left, as the others do the same for it.
// On a GPU the four go to four work-items, to shorten the slowest: a block is two rows, and takes one task.
INLINE void join_tile(const Arguments args, const int x, const int y) {
  const int tile = tile_at(args, x, y);
  const ulong weak = args.marks[tile].weak;
  if (weak == 0) return;
#define HAS_TASK(task) (ROWS == kTileRows || y / 2 % 4 == task)
  if (HAS_TASK(0)) judge_pieces(args, tile, weak);
  if (HAS_TASK(1)) join_pieces(args, tile, weak, 0, -1);
  if (HAS_TASK(2)) join_pieces(args, tile, weak, -1, 0);
  if (HAS_TASK(3)) join_pieces(args, tile, weak, -1, -1), join_pieces(args, tile, weak, 1, -1);
}

// Writing

INLINE ulong edges_of(const Arguments args, const int x, const int y) {
  const int tile = tile_at(args, x, y);
  const TileMarks marks = args.marks[tile];
  if (marks.weak == 0) return marks.strong;
  TileVerdict verdict = args.verdicts[tile];
  FOR_EACH_PIECE (piece, marks.weak, verdict.in_doubt) {
    if (root_of(args, node_of(tile, piece)) == STRONG_NODE) verdict.kept |= piece;
  }
  return marks.strong | verdict.kept;
}
