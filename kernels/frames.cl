// SPDX-License-Identifier: LGPL-2.1-or-later
// Frames as a kernel sees them, and the tests for their edges.
//
// Most functions take a constant, `unchecked`. It is true where the caller knows that a block of pixels is whole and
// aligned, so the compiler makes one fast version of the block and one that checks each access.

typedef struct {
  global uchar *first_row;
  int stride, rows, row_bytes;
  int prefetch_rows;  // How far below a row in use lies the one that will be needed next
} Plane;

typedef struct {
  Plane plane[4];
  int width, height;
} Frame;

// The initialiser of a Frame, from a FrameLayout and a buffer for each plane. It prefetches the rows that
// the block below will be the first to read.
#define PLANE(layout, p, buffer) \
  {(global uchar *)(buffer) + layout.offset[p], layout.stride[p], layout.rows[p], layout.row_bytes[p], ROWS + REACH}
#define FRAME(layout, b0, b1, b2, b3)                                                        \
  {{PLANE(layout, 0, b0), PLANE(layout, 1, b1), PLANE(layout, 2, b2), PLANE(layout, 3, b3)}, \
   layout.width,                                                                             \
   layout.height}

INLINE Frame prefetching(Frame frame, const int rows) {
  UNROLLED for (int p = 0; p < 4; p++) frame.plane[p].prefetch_rows = rows;
  return frame;
}

INLINE global uchar *row_of(const Plane plane, const int y) { return plane.first_row + (long)y * plane.stride; }

INLINE int clamped_row(const Plane plane, const int y) { return MIN(MAX(y, 0), plane.rows - 1); }

// Reflects about the first and the last row, neither of which is repeated.
INLINE int mirrored_row(const Plane plane, const int y, const bool unchecked) {
  return IS_INTERIOR(unchecked) ? y : y < 0 ? -y : MIN(y, 2 * (plane.rows - 1) - y);
}

// A block walks several short runs of memory at once, which a CPU's own prefetcher does not follow.
INLINE void prefetch_next_row(const Plane plane, const int y, const long at, const bool unchecked) {
  if (unchecked) PREFETCH(row_of(plane, y) + plane.prefetch_rows * (long)plane.stride + at);
}

// These two tell which lanes hold a sample of the row, where lane i holds sample number origin + offsets[i].
// `offsets` is a constant, and the limit of 127 lets lanes of 8 bits hold the comparison.
INLINE Ints after_start(const Ints offsets, const int origin) {
  return (offsets >= (Ints)0) | (offsets >= (Ints)(Int)MAX(-origin, -127));
}

// The row has `count` samples, and the first `known_inside` from the origin are among them.
INLINE Ints before_end(const Ints offsets, const int origin, const int count, const int known_inside) {
  return (offsets < (Ints)(Int)MIN(count - origin, 127)) | known_below(offsets, known_inside);
}

// For each vector type T that a program loads or stores, DEFINE_ACCESS(T) in cpu_access.cl or gpu_access.cl gives:
//
//   T load_T(Plane plane, int y, long at, bool unchecked, bool own)
//     Repeats the top and bottom rows. Bytes from beyond a row's ends have no meaning. `own` says that the bytes lie
//     within the block's own columns.
//   void store_T(Plane plane, int y, long at, bool unchecked, T value)
//     Writes nothing beyond a row's ends.
#define AT_MOST(a, b) ((a) < (b) ? (a) : (b))
#define DEFINE_TYPES(T)                                                            \
  typedef struct __attribute__((packed, aligned(AT_MOST(sizeof(T), ALIGNMENT)))) { \
    T value;                                                                       \
  } T##_aligned;                                                                   \
  typedef union {                                                                  \
    T value;                                                                       \
    uchar bytes[sizeof(T)];                                                        \
    uint words[(sizeof(T) + 3) / 4];                                               \
    uint4 four_words;                                                              \
  } T##_in_parts;
