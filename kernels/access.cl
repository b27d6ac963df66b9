// SPDX-License-Identifier: LGPL-2.1-or-later
// Access to frames. Edges, tails and unaligned rows are all handled here.
//
// `sure` is a constant: true where the caller knows that a block is whole and aligned. On a SIMD device it is also well
// inside the plane. A GPU tests for the edges even then, which costs less than a few slow work-items would.

INLINE global uchar *row_of(const Plane plane, const int y) { return plane.first_row + (long)y * plane.stride; }

INLINE int clamped_row(const Plane plane, const int y) { return MIN(MAX(y, 0), plane.rows - 1); }

// A block walks several short rows at once, which a CPU's own prefetcher does not follow.
#if CLANG_VECTORS
INLINE void fetch_ahead(const Plane plane, const int y, const long at, const bool sure) {
  if (sure) __builtin_prefetch(row_of(plane, y) + plane.rows_ahead * (long)plane.stride + at);
}
#endif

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

// load_T repeats the top and bottom rows. What it returns from beyond a row's ends has no meaning. The bytes are the
// block's `own`, or else lie beside it. store_T writes nothing beyond a row's ends.
#if SIMD
// Whether `size` bytes from `at` in row `y` lie between the plane's first byte and its last.
INLINE bool is_readable(const Plane plane, const int y, const long at, const int size) {
  const long start = (long)y * plane.stride + at, last_row = (long)(plane.rows - 1) * plane.stride;
  return start >= MIN(last_row, 0L) && start + size <= MAX(last_row, 0L) + plane.row_bytes;
}

typedef struct {
  uchar bytes[16];
} Sixteen;

OUT_OF_LINE void write_bytes(global uchar *to, const uchar *from, const int count) {
  if (count >= 16) {
// The last sixteen may overlap the others.
#pragma unroll 1
    for (int done = 0; done < count; done += 16) {
      const int at = MIN(done, count - 16);
      *(global Sixteen *)(to + at) = *(const Sixteen *)(from + at);
    }
    return;
  }
#pragma unroll 1
  for (int i = 0; i < count; i++) to[i] = from[i];
}

#define DEFINE_ACCESS(T)                                                                                   \
  DEFINE_TYPES(T)                                                                                          \
                                                                                                           \
  OUT_OF_LINE void read_inside_##T(T##_in_parts *copy, global const uchar *address, const int at,          \
                                   const int row_bytes) {                                                  \
    _Pragma("unroll 1") for (int i = 0; i < (int)sizeof(T); i++) copy->bytes[i] =                          \
        (uint)(at + i) < (uint)row_bytes ? address[i] : 0;                                                 \
  }                                                                                                        \
                                                                                                           \
  INLINE T load_##T(const Plane plane, int y, const long at, const bool sure, const bool own) {            \
    if (!sure) y = clamped_row(plane, y);                                                                  \
    global const uchar *const address = row_of(plane, y) + at;                                             \
    if (sure || is_readable(plane, y, at, sizeof(T))) return ((global const T##_aligned *)address)->value; \
    T##_in_parts copy;                                                                                     \
    read_inside_##T(&copy, address, at, plane.row_bytes);                                                  \
    return copy.value;                                                                                     \
  }                                                                                                        \
                                                                                                           \
  INLINE void store_##T(const Plane plane, const int y, const long at, const bool sure, const T value) {   \
    global uchar *const address = row_of(plane, y) + at;                                                   \
    const int room = y < plane.rows ? plane.row_bytes - at : 0;                                            \
    if (sure || room >= (int)sizeof(T)) {                                                                  \
      ((global T##_aligned *)address)->value = value;                                                      \
    } else {                                                                                               \
      const T##_in_parts copy = {value};                                                                   \
      write_bytes(address, copy.bytes, room);                                                              \
    }                                                                                                      \
  }
#else
INLINE int misalignment(global const uchar *address, const uint size) { return (uintptr_t)address & (size - 1); }

INLINE global const uchar *end_of(const Plane plane) {
  return row_of(plane, plane.stride < 0 ? 0 : plane.rows - 1) + plane.row_bytes;
}

// The aligned word in which the plane ends, as far as the plane goes.
INLINE uint last_word(const Plane plane) {
  global const uchar *const end = end_of(plane);
  const int count = misalignment(end, 4);
  return end[MIN(-count, -1)] | end[MIN(1 - count, -1)] << 8 | end[-1] << 16;
}

// Reads `count` words from any address, out of the aligned ones that they overlap. With no branches, a GPU can have
// all of a block's loads under way at once.
INLINE void read_words(uint *words, const int count, const Plane plane, const int y, const long at) {
  global const uchar *const row = row_of(plane, y);
  const int skipped = misalignment(row + at, 4),
            last_start = (int)MIN((long)(end_of(plane) - row) - 4, plane.row_bytes - 1L);
  const uint last = last_word(plane);
  uint earlier = 0;
#pragma unroll
  for (int i = 0; i <= 4; i++) {
    if (i > count) break;
    const int start = at - skipped + 4 * i;
    const uint word = start > -4 && start <= last_start ? ((global const uint *)(row + at - skipped))[i] : last;
    if (i > 0) words[i - 1] = upsample(word, earlier) >> 8 * skipped;
    earlier = word;
  }
}

// The word stores are volatile because NVIDIA's compiler otherwise merges them with the aligned store, and then drops
// them.
#define DEFINE_ACCESS(T)                                                                                              \
  DEFINE_TYPES(T)                                                                                                     \
                                                                                                                      \
  INLINE T load_##T(const Plane plane, int y, const long at, const bool sure, const bool own) {                       \
    y = clamped_row(plane, y);                                                                                        \
    if (sure || sizeof(T) == 1)                                                                                       \
      return (sure && own) || (uint)at < (uint)plane.row_bytes                                                        \
                 ? ((global const T##_aligned *)(row_of(plane, y) + at))->value                                       \
                 : (T)0;                                                                                              \
    T##_in_parts copy;                                                                                                \
    read_words(copy.words, (sizeof(T) + 3) / 4, plane, y, at);                                                        \
    return copy.value;                                                                                                \
  }                                                                                                                   \
                                                                                                                      \
  INLINE void store_##T(const Plane plane, const int y, const long at, const bool sure, const T value) {              \
    if (!(sure && SURE_OF_ROWS) && y >= plane.rows) return;                                                           \
    global uchar *const address = row_of(plane, y) + at;                                                              \
    const int room = MIN(plane.row_bytes - (int)at, (int)sizeof(T));                                                  \
    T##_in_parts copy = {.four_words = 0};                                                                            \
    copy.value = value;                                                                                               \
    if (sure || (room == (int)sizeof(T) && misalignment(address, sizeof(T)) == 0)) {                                  \
      ((global T##_aligned *)address)->value = value;                                                                 \
    } else if (sizeof(T) > 4 && room == (int)sizeof(T) && misalignment(address, 4) == 0) {                            \
      _Pragma("unroll") for (int i = 0; i < (int)sizeof(T) / 4; i++)((volatile global uint *)address)[i] =            \
          copy.words[i];                                                                                              \
    } else {                                                                                                          \
      uint4 rest = copy.four_words;                                                                                   \
      _Pragma("unroll 1") for (int i = 0; i < room; i++, rest = rest >> 8 | (uint4)(rest.s123, 0) << 24) address[i] = \
          rest.s0;                                                                                                    \
    }                                                                                                                 \
  }
#endif
