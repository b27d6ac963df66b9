// SPDX-License-Identifier: LGPL-2.1-or-later
// A CPU's loads and stores, as frames.cl describes them. A vector may lie at any address.

// An unchecked load does not clamp its row, so a caller that may pass the top or the bottom takes its row from this.
INLINE int row_for_unchecked_load(const Plane plane, const int y) { return clamped_row(plane, y); }

// Whether `size` bytes from `at` in row `y` lie between the plane's first byte and its last.
INLINE bool is_readable(const Plane plane, const int y, const long at, const int size) {
  const long start = (long)y * plane.stride + at, last_row = (long)(plane.rows - 1) * plane.stride;
  return start >= MIN(last_row, 0L) && start + size <= MAX(last_row, 0L) + plane.row_bytes;
}

typedef struct {
  uchar bytes[16];
} SixteenBytes;

OUT_OF_LINE void write_bytes(global uchar *to, const uchar *from, const int count) {
  if (count >= 16) {
    // The last 16 bytes may overlap those before them.
    NOT_UNROLLED for (int done = 0; done < count; done += 16) {
      const int at = MIN(done, count - 16);
      *(global SixteenBytes *)(to + at) = *(const SixteenBytes *)(from + at);
    }
    return;
  }
  NOT_UNROLLED for (int i = 0; i < count; i++) to[i] = from[i];
}

#define DEFINE_ACCESS(T)                                                                                        \
  DEFINE_TYPES(T)                                                                                               \
                                                                                                                \
  OUT_OF_LINE void read_inside_##T(T##_in_parts *copy, global const uchar *address, const int at,               \
                                   const int row_bytes) {                                                       \
    NOT_UNROLLED for (int i = 0; i < (int)sizeof(T); i++) copy->bytes[i] =                                      \
        (uint)(at + i) < (uint)row_bytes ? address[i] : 0;                                                      \
  }                                                                                                             \
                                                                                                                \
  INLINE T load_##T(const Plane plane, int y, const long at, const bool unchecked, const bool own) {            \
    if (!unchecked) y = clamped_row(plane, y);                                                                  \
    global const uchar *const address = row_of(plane, y) + at;                                                  \
    if (unchecked || is_readable(plane, y, at, sizeof(T))) return ((global const T##_aligned *)address)->value; \
    T##_in_parts copy;                                                                                          \
    read_inside_##T(&copy, address, at, plane.row_bytes);                                                       \
    return copy.value;                                                                                          \
  }                                                                                                             \
                                                                                                                \
  INLINE void store_##T(const Plane plane, const int y, const long at, const bool unchecked, const T value) {   \
    global uchar *const address = row_of(plane, y) + at;                                                        \
    const int room = y < plane.rows ? plane.row_bytes - at : 0;                                                 \
    if (unchecked || room >= (int)sizeof(T)) {                                                                  \
      ((global T##_aligned *)address)->value = value;                                                           \
    } else {                                                                                                    \
      const T##_in_parts copy = {value};                                                                        \
      write_bytes(address, copy.bytes, room);                                                                   \
    }                                                                                                           \
  }
