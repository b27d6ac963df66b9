// SPDX-License-Identifier: LGPL-2.1-or-later
// A GPU's loads and stores, as frames.cl describes them. Memory is read and written in aligned words.

// Even an unchecked load repeats the top and bottom rows.
INLINE int row_for_unchecked_load(const Plane plane, const int y) { return y; }

INLINE int misalignment(global const uchar *address, const uint size) { return (uintptr_t)address & (size - 1); }

INLINE global const uchar *end_of(const Plane plane) {
  return row_of(plane, plane.stride < 0 ? 0 : plane.rows - 1) + plane.row_bytes;
}

// The plane's last bytes, where they fill only part of an aligned word. Reading the whole word would overrun the
// buffer.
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
  UNROLLED for (int i = 0; i <= 4; i++) {
    if (i > count) break;
    const int start = at - skipped + 4 * i;
    const uint word = start > -4 && start <= last_start ? ((global const uint *)(row + at - skipped))[i] : last;
    if (i > 0) words[i - 1] = upsample(word, earlier) >> 8 * skipped;
    earlier = word;
  }
}

// The word stores are volatile because NVIDIA's compiler otherwise merges them with the aligned store, and then drops
// them. AMD's would keep two bytes in memory to read them as four words.
#define DEFINE_ACCESS(T)                                                                                         \
  DEFINE_TYPES(T)                                                                                                \
                                                                                                                 \
  INLINE T load_##T(const Plane plane, int y, const long at, const bool unchecked, const bool own) {             \
    y = clamped_row(plane, y);                                                                                   \
    if (unchecked || sizeof(T) == 1)                                                                             \
      return (unchecked && own) || (uint)at < (uint)plane.row_bytes                                              \
                 ? ((global const T##_aligned *)(row_of(plane, y) + at))->value                                  \
                 : (T)0;                                                                                         \
    T##_in_parts copy;                                                                                           \
    read_words(copy.words, (sizeof(T) + 3) / 4, plane, y, at);                                                   \
    return copy.value;                                                                                           \
  }                                                                                                              \
                                                                                                                 \
  INLINE void store_##T(const Plane plane, const int y, const long at, const bool unchecked, const T value) {    \
    if (!(unchecked && UNCHECKED_ROWS) && y >= plane.rows) return;                                               \
    global uchar *const address = row_of(plane, y) + at;                                                         \
    const int room = MIN(plane.row_bytes - (int)at, (int)sizeof(T));                                             \
    T##_in_parts copy = {.four_words = 0};                                                                       \
    copy.value = value;                                                                                          \
    if (unchecked || (room == (int)sizeof(T) && misalignment(address, sizeof(T)) == 0)) {                        \
      ((global T##_aligned *)address)->value = value;                                                            \
    } else if (sizeof(T) > 4 && room == (int)sizeof(T) && misalignment(address, 4) == 0) {                       \
      UNROLLED for (int i = 0; i < (int)sizeof(T) / 4; i++)((volatile global uint *)address)[i] = copy.words[i]; \
    } else if (sizeof(T) == 2) {                                                                                 \
      UNROLLED for (int i = 0; i < 2; i++) if (i < room) address[i] = copy.bytes[i];                             \
    } else {                                                                                                     \
      uint4 rest = copy.four_words;                                                                              \
      NOT_UNROLLED for (int i = 0; i < room; i++, rest = rest >> 8 | (uint4)(rest.s123, 0) << 24) address[i] =   \
          rest.s0;                                                                                               \
    }                                                                                                            \
  }
