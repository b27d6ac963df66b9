// SPDX-License-Identifier: LGPL-2.1-or-later
// Canny's edges in three passes: thin the gradient to a map of weak and strong pixels, join the weak ones into sets,
// and keep the sets that touch a strong pixel.

#define WEAK 1
#define STRONG 2

// A union-find forest over the weak pixels. Links only ever point to a lower node, and node 0 stands for every strong
// pixel. Work-items change it all at once, so each access is atomic.
#define STRONG_NODE 0u
#define PARENT(node) (extras.scratch + ((node)-1))

#if CLANG_VECTORS
#define READ(link) __atomic_load_n(link, __ATOMIC_RELAXED)
#define SHORTEN(link, ancestor) __atomic_store_n(link, ancestor, __ATOMIC_RELAXED)
#else
#define READ(link) atomic_or(link, 0u)
#define SHORTEN atomic_min
#endif

INLINE uint node_at(const Frame frame, const int x, const int y) { return (uint)y * frame.width + x + 1; }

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

// Bit i is set if lane i holds a weak pixel of the frame.
INLINE uint weak_lanes(const vu classes, const Frame frame, const int x, const int y) {
  const wide_uint bits = WIDENED(classes & (vu)WEAK) << WIDENED(LANE_NUMBERS);
#define FOLD(halves) ((halves).lo | (halves).hi)
#if LANES == 32
  const uint4 folded = FOLD(FOLD(FOLD(bits)));
#elif LANES == 16
  const uint4 folded = FOLD(FOLD(bits));
#elif LANES == 8
  const uint4 folded = FOLD(bits);
#else
  const uint4 folded = bits;
#endif
  const int count = y < frame.height ? MIN(frame.width - x, STEP) : 0;
  return FOLD(FOLD(folded)) & (uint)((1ul << count) - 1);
}

#define FOR_EACH_LANE(i, lanes) for (uint rest = lanes, i; i = 31 - clz(rest), rest != 0; rest ^= 1u << i)

// Keeps the pixels that are stronger than their two neighbours along the gradient. The sectors' bounds and the ties are
// OpenCV's. The nine strengths are in reading order.
INLINE vu thin(const Extras extras, const vf gx, const vf gy, const vf nw, const vf n, const vf ne, const vf w,
               const vf centre, const vf e, const vf sw, const vf s, const vf se) {
  const vf across = absolute(gx), down = absolute(gy), bound = fraction_of(across, 13573);
  const vi level = down <= bound, upright = down - across - across > bound, rising = AS_INT(gx) ^ AS_INT(gy);
  const vf before = level ? w : upright ? n : rising ? ne : nw;
  const vf after = level ? e : upright ? s : rising ? sw : se;
  const vi peak = (centre > at_least(before, (vf)LOW_THRESHOLD)) & (level | upright ? centre >= after : centre > after);
  return peak ? (centre > HIGH_THRESHOLD ? (vu)STRONG : (vu)WEAK) : (vu)0;
}

INLINE void plant_weak(const vu classes, const Frame map, const Extras extras, const int x, const int y) {
  FOR_EACH_LANE(i, weak_lanes(classes, map, x, y)) {
    const uint node = node_at(map, x + i, y);
    *PARENT(node) = node;
  }
}

INLINE void join_weak(const vu classes, const Frame map, const Extras extras, const int x, const int y) {
  FOR_EACH_LANE(i, weak_lanes(classes, map, x, y)) {
    // At the frame's edge these repeat a neighbour or the pixel itself, which does no harm.
    const int middle = x + i, left = MAX(middle - 1, 0), right = MIN(middle + 1, map.width - 1), up = MAX(y - 1, 0);
    global const uchar *const above = row_of(map.plane[0], up), *const here = row_of(map.plane[0], y);
    global const uchar *const below = row_of(map.plane[0], MIN(y + 1, map.height - 1));
    const uint node = node_at(map, middle, y);
    if ((above[left] | above[middle] | above[right] | here[left] | here[right] | below[left] | below[middle] |
         below[right]) &
        STRONG)
      unite(extras, node, STRONG_NODE);
    // The pixel above touches the other three that came earlier, so they are in its set already.
    if (up != y && above[middle] == WEAK) {
      unite(extras, node, node_at(map, middle, up));
      continue;
    }
    if (here[left] == WEAK) unite(extras, node, node_at(map, left, y));
    if (above[left] == WEAK) unite(extras, node, node_at(map, left, up));
    if (above[right] == WEAK) unite(extras, node, node_at(map, right, up));
  }
}

#if !FIXED_POINT
INLINE vf joined_edges(const vu classes, const Frame map, const Extras extras, const int x, const int y) {
  uint kept = 0;
  FOR_EACH_LANE(i, weak_lanes(classes, map, x, y)) {
    if (root_of(extras, node_at(map, x + i, y)) == STRONG_NODE) kept |= 1u << i;
  }
  return (classes == STRONG) | (((vu)kept >> AS_UINT(LANE_NUMBERS) & 1) != 0) ? (vf)1.0f : 0.0f;
}
#endif
