// SPDX-License-Identifier: LGPL-2.1-or-later
// Canny's edges in three passes: thin the gradient to weak and strong pixels, join the weak ones into sets, and keep
// the sets that touch a strong pixel.
//
// A tile of 8 rows of TILE_WIDTH pixels is one ulong, with a byte for each row. A piece is a tile's weak pixels that
// touch each other. Shifts find those, so only the pieces that go on into another tile need the forest.

typedef struct {
  ulong weak, strong;
} Marks;
typedef struct {
  ulong kept, in_doubt;  // Of the weak pixels, if there are any. A piece is in doubt if one of its pixels is.
} Verdict;

// The tiles have a border of empty ones.
#define TILES_ACROSS (int)extras.knobs.s3
#define TILE_COUNT (int)extras.knobs.s4
#define MARKS ((global Marks *)extras.scratch)
#define VERDICTS ((global Verdict *)(MARKS + TILE_COUNT))

INLINE int tile_at(const Extras extras, const uint x, const uint y) {
  return (y / 8 + 1) * TILES_ACROSS + x / TILE_WIDTH + 1;
}

// A union-find forest, with a node for each square of 2 by 2 pixels. Links only ever point to a lower node, and node 0
// stands for every strong pixel. Work-items change it all at once, so each access is atomic.
#define STRONG_NODE 0u
#define PARENT(node) ((global uint *)(VERDICTS + TILE_COUNT) + (node))

#if CLANG_VECTORS
#define READ(link) __atomic_load_n(link, __ATOMIC_RELAXED)
#define SHORTEN(link, ancestor) __atomic_store_n(link, ancestor, __ATOMIC_RELAXED)
#else
#define READ(link) atomic_or(link, 0u)
#define SHORTEN atomic_min
#endif

INLINE uint root_of(const Extras extras, uint node) {
  for (uint child = STRONG_NODE; node != STRONG_NODE;) {
    const uint parent = READ(PARENT(node));
    if (parent == node) break;
    if (child != STRONG_NODE) SHORTEN(PARENT(child), parent);  // Halves the path for the next search.
    child = node;
    node = parent;
  }
  return node;
}

INLINE void unite(const Extras extras, uint one, uint other) {
  for (;;) {
    one = root_of(extras, one);
    other = root_of(extras, other);
    const uint high = MAX(one, other), low = MIN(one, other);
    if (high == low || atomic_cmpxchg(PARENT(high), high, low) == high) return;
  }
}

// Two pieces never share a square.
INLINE uint node_of(const int tile, const ulong piece) {
  const uint last = 63 - clz(piece);
  return tile * 16 + last / 16 * 4 + last % 8 / 2;
}

// Thinning

// Bit i is set if lane i is.
INLINE uint bits_of(const vi lanes) {
#if FIXED_POINT && defined(__AVX512BW__)
  return __builtin_ia32_cvtw2mask512(lanes);
#else
  const wide_uint bits = WIDENED(lanes) ? (wide_uint)1 << WIDENED(LANE_NUMBERS) : (wide_uint)0;
#define FOLD(halves) ((halves).lo | (halves).hi)
#if LANES == 32
  return FOLD(FOLD(FOLD(FOLD(FOLD(bits)))));
#elif LANES == 16
  return FOLD(FOLD(FOLD(FOLD(bits))));
#else
  return FOLD(FOLD(FOLD(bits)));
#endif
#endif
}

// The bits of each row of a block, and the part of a tile that it has.
typedef PASTE(uint, ROWS) BlockBits;
typedef PASTE(uchar, ROWS) TileBytes;

INLINE void mark(const Extras extras, const int x, const int y, const BlockBits weak, const BlockBits strong) {
  const int first = tile_at(extras, x, y), row = y & 7;
#pragma unroll
  for (int i = 0; i < STEP / TILE_WIDTH; i++) {
    global TileBytes *const bytes = (global TileBytes *)((global uchar *)(MARKS + first + i) + row);
#define IN_TILE(bits) CONVERT_TO(PASTE(uchar, ROWS), bits >> i * TILE_WIDTH & ((1u << TILE_WIDTH) - 1))
    bytes[0] = IN_TILE(weak);
    bytes[8 / ROWS] = IN_TILE(strong);
  }
  if (!any(weak != 0)) return;
#pragma unroll
  for (int i = 0; i < STEP / TILE_WIDTH * ROWS / 2; i++) {
    const uint node = (first + i / (ROWS / 2)) * 16 + (row / 2 + i % (ROWS / 2)) * 4;
    *(global uint4 *)PARENT(node) = node + (uint4)(0, 1, 2, 3);
  }
}

// The bits of the weak and the strong pixels: those stronger than their two neighbours along the gradient.
// The sectors' bounds and the ties are OpenCV's. The nine strengths are in reading order.
INLINE uint2 thin(const Frame out, const Extras extras, const int x, const int y, const bool sure, const vf gx,
                  const vf gy, const vf nw, const vf n, const vf ne, const vf w, const vf centre, const vf e,
                  const vf sw, const vf s, const vf se) {
  const vf across = absolute(gx), down = absolute(gy), bound = fraction_of(across, 13573);
  const vi level = down <= bound, upright = down - across - across > bound, rising = AS_INT(gx) ^ AS_INT(gy);
  // Along a diagonal it must beat both. Otherwise a tie with the later one will do.
  const vf to_beat = level ? w : upright ? n : rising ? at_least(ne, sw) : at_least(nw, se);
  const vf to_match = level ? e : upright ? s : (vf)0;
  const vi peak = (centre >= to_match ? centre : (vf)0) > at_least(to_beat, (vf)LOW_THRESHOLD);
  const int count = !(SIMD && sure) && y >= out.height ? 0 : sure ? STEP : MIN(out.width - x, STEP);
  const uint peaks = bits_of(peak) & (uint)((1ul << count) - 1), high = bits_of(centre > HIGH_THRESHOLD);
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

// Runs with each piece that holds any of `seeds`, which must be weak.
#define FOR_EACH_PIECE(piece, weak, seeds)                                                                 \
  for (ulong piece##_seeds = seeds, piece; (piece = pieces_of(weak, piece##_seeds & -piece##_seeds)) != 0; \
       piece##_seeds &= ~piece)

#define NEIGHBOUR(dx, dy) (tile + (dy)*TILES_ACROSS + (dx))

// Decides what the tile and its neighbours can, and tells the forest which of the pieces that go on are kept.
INLINE void judge_pieces(const Extras extras, const int tile, const ulong weak) {
  ulong beside_strong = 0, beside_weak = 0;
#pragma unroll
  for (int i = 0; i < 9; i++) {
    const Marks theirs = MARKS[NEIGHBOUR(i % 3 - 1, i / 3 - 1)];
    beside_strong |= touching(theirs.strong, i % 3 - 1, i / 3 - 1);
    if (i != 4) beside_weak |= touching(theirs.weak, i % 3 - 1, i / 3 - 1);
  }
  const ulong kept = pieces_of(weak, beside_strong);
  const Verdict verdict = {kept, weak & beside_weak & ~kept};
  VERDICTS[tile] = verdict;
  FOR_EACH_PIECE(piece, weak, kept & beside_weak) unite(extras, node_of(tile, piece), STRONG_NODE);
}

INLINE void join_pieces(const Extras extras, const int tile, const ulong weak, const int dx, const int dy) {
  const ulong theirs = MARKS[NEIGHBOUR(dx, dy)].weak;
  FOR_EACH_PIECE(piece, weak, weak & touching(theirs, dx, dy)) {
    FOR_EACH_PIECE(other, theirs, theirs & touching(piece, -dx, -dy)) {
      unite(extras, node_of(tile, piece), node_of(NEIGHBOUR(dx, dy), other));
    }
  }
}

// A GPU would wait long for one work-item's unions, so there each pair of rows takes one of a tile's four tasks.
// Later tiles will look back at this one.
INLINE void join_tile(const Extras extras, const int x, const int y) {
  const int tile = tile_at(extras, x, y);
  const ulong weak = MARKS[tile].weak;
  if (weak == 0) return;
#define HAS_TASK(task) (SIMD || y / 2 % 4 == task)
  if (HAS_TASK(0)) judge_pieces(extras, tile, weak);
  if (HAS_TASK(1)) join_pieces(extras, tile, weak, 0, -1);
  if (HAS_TASK(2)) join_pieces(extras, tile, weak, -1, 0);
  if (HAS_TASK(3)) join_pieces(extras, tile, weak, -1, -1), join_pieces(extras, tile, weak, 1, -1);
}

// Writing

INLINE ulong edges_of(const Extras extras, const int x, const int y) {
  const int tile = tile_at(extras, x, y);
  const Marks marks = MARKS[tile];
  if (marks.weak == 0) return marks.strong;
  Verdict verdict = VERDICTS[tile];
  FOR_EACH_PIECE(piece, marks.weak, verdict.in_doubt) {
    if (root_of(extras, node_of(tile, piece)) == STRONG_NODE) verdict.kept |= piece;
  }
  return marks.strong | verdict.kept;
}

#if !FIXED_POINT
INLINE vf white_where(const uint bits) { return ((vu)bits & (vu)1 << AS_UINT(LANE_NUMBERS)) != 0 ? (vf)1.0f : 0.0f; }
#endif
