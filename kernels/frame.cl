// SPDX-License-Identifier: LGPL-2.1-or-later
// Access to frames. Edges, tails and unaligned rows are all handled here.
//
// `sure` is a constant: true where the caller knows that a block is whole and aligned. On a SIMD device it is also well
// inside the plane. A GPU tests for the edges even then, which costs less than a few slow work-items would.

// As the host sends it.
typedef struct {
  long offset[4];
  int stride[4], rows[4], row_bytes[4];
  int width, height;
} Layout;

typedef struct {
  global uchar *first_row;
  int stride, rows, row_bytes;
  int rows_ahead;  // From a row in use to the one that will take its place
  bool in_words;   // A constant: its rows are known to be whole aligned words
} Plane;

typedef struct {
  Plane plane[4];
  int width, height;
} Frame;

// Scratch memory is the whole launch's, unless the host has given each work-group its own.
#ifndef SCRATCH
#define SCRATCH global
#endif

// What an operation needs beyond its frames.
typedef struct {
  float16 knobs;
  SCRATCH uint *scratch;
  global const int *table;
} Extras;

// `rows` is the first row to write and the end of them. Then comes what is known of the input: on a SIMD device the
// first row and the end of those whose blocks can be sure, and otherwise whether it is in words.
#define KERNEL_PARAMETERS                                                                                    \
  global const uchar *restrict in0, global const uchar *restrict in1, global const uchar *restrict in2,      \
      global const uchar *restrict in3, const Layout in_layout, global uchar *out0, global uchar *out1,      \
      global uchar *out2, global uchar *out3, const Layout out_layout, const int4 rows, const float16 knobs, \
      SCRATCH uint16 *scratch, global const int *restrict table
#define PLANE(name, p)                                                                                 \
  {                                                                                                    \
    (global uchar *)name##p + name##_layout.offset[p], name##_layout.stride[p], name##_layout.rows[p], \
        name##_layout.row_bytes[p], ROWS                                                               \
  }
#define FRAME(name) \
  { {PLANE(name, 0), PLANE(name, 1), PLANE(name, 2), PLANE(name, 3)}, name##_layout.width, name##_layout.height }
typedef struct {
  Frame in, out;
  Extras extras;
} Arguments;
#define ARGUMENTS                                                    \
  {                                                                  \
    FRAME(in), FRAME(out), { knobs, (SCRATCH uint *)scratch, table } \
  }

#define DEFINE_KERNEL(name, work, all_sure) \
  kernel void name(KERNEL_PARAMETERS) {     \
    Arguments arguments = ARGUMENTS;        \
    work(&arguments, rows, all_sure);       \
  }
// A GPU gives a kernel the registers that its worst path needs, so there a frame of sure blocks has one to itself.
#if SIMD
#define DEFINE_KERNELS(work) DEFINE_KERNEL(run, work, false)
#else
#define DEFINE_KERNELS(work) DEFINE_KERNEL(run, work, false) DEFINE_KERNEL(run_sure, work, true)
#endif

#define BLOCK_PARAMETERS const Frame in, const Frame out, const Extras extras, const int x, const int y, const bool sure

// Its loads then need no branches, and a GPU can have them all under way at once.
INLINE Frame known_to_be_in_words(Frame frame) {
  frame.plane[0].in_words = frame.plane[1].in_words = frame.plane[2].in_words = frame.plane[3].in_words = true;
  return frame;
}

INLINE global uchar *row_of(const Plane plane, const int y) { return plane.first_row + (long)y * plane.stride; }

INLINE bool is_aligned(global const uchar *address, const uint alignment) {
  return ((uintptr_t)address & (alignment - 1)) == 0;
}

// Whether `size` bytes from `at` in row `y` lie between the plane's first byte and its last.
INLINE bool is_readable(const Plane plane, const int y, const long at, const int size) {
  const long start = (long)y * plane.stride + at, last_row = (long)(plane.rows - 1) * plane.stride;
  return start >= MIN(last_row, 0L) && start + size <= MAX(last_row, 0L) + plane.row_bytes;
}

// A block walks several short rows at once, which a CPU's own prefetcher does not follow.
#if CLANG_VECTORS
INLINE void fetch_ahead(const Plane plane, const int y, const long at, const bool sure) {
  if (sure) __builtin_prefetch(row_of(plane, y) + plane.rows_ahead * (long)plane.stride + at);
}
#endif

#define AT_MOST(a, b) ((a) < (b) ? (a) : (b))
#define DEFINE_ALIGNED(T, name, alignment)                                         \
  typedef struct __attribute__((packed, aligned(AT_MOST(sizeof(T), alignment)))) { \
    T value;                                                                       \
  } T##name

// A private array is in registers on a GPU only while its indices are constants.
#if SIMD
#define FOR_EACH_BYTE(T) _Pragma("unroll 1") for (int i = 0; i < (int)sizeof(T); i++)
#else
#define FOR_EACH_BYTE(T) _Pragma("unroll") for (int i = 0; i < (int)sizeof(T); i++)
#endif

// load_T repeats the top and bottom rows. What it returns from beyond a row's ends has no meaning. The bytes are the
// block's `own`, or else lie beside it.
// store_T writes nothing beyond them. Its word stores are volatile because NVIDIA's compiler otherwise merges them with
// the aligned store, and then drops them.
#define DEFINE_ACCESS(T)                                                                                              \
  DEFINE_ALIGNED(T, _aligned, ALIGNMENT);                                                                             \
  DEFINE_ALIGNED(T, _in_words, AT_MOST(ALIGNMENT, 4));                                                                \
  typedef union {                                                                                                     \
    T value;                                                                                                          \
    uchar bytes[sizeof(T)];                                                                                           \
    uint words[(sizeof(T) + 3) / 4];                                                                                  \
  } T##_in_bytes;                                                                                                     \
                                                                                                                      \
  OUT_OF_LINE void read_inside_##T(T##_in_bytes *copy, global const uchar *address, const int at,                     \
                                   const int row_bytes) {                                                             \
    FOR_EACH_BYTE(T) copy->bytes[i] = (uint)(at + i) < (uint)row_bytes ? address[i] : 0;                              \
  }                                                                                                                   \
                                                                                                                      \
  INLINE T load_##T(const Plane plane, int y, const long at, const bool sure, const bool own) {                       \
    if (!SIMD || !sure) y = MIN(MAX(y, 0), plane.rows - 1);                                                           \
    global const uchar *const address = row_of(plane, y) + at;                                                        \
    if (sure || (plane.in_words && sizeof(T) <= 4))                                                                   \
      return SIMD || (sure && own) || (uint)at < (uint)plane.row_bytes ? ((global const T##_aligned *)address)->value \
                                                                       : (T)0;                                        \
    if (plane.in_words) {                                                                                             \
      T##_in_bytes copy;                                                                                              \
      _Pragma("unroll") for (int i = 0; i < (int)sizeof(T) / 4; i++) copy.words[i] =                                  \
          (uint)(at + 4 * i) < (uint)plane.row_bytes ? ((global const uint *)address)[i] : 0;                         \
      return copy.value;                                                                                              \
    }                                                                                                                 \
    if (is_readable(plane, y, at, sizeof(T)) && is_aligned(address, __alignof__(T##_in_words)))                       \
      return ((global const T##_in_words *)address)->value;                                                           \
    T##_in_bytes copy;                                                                                                \
    read_inside_##T(&copy, address, at, plane.row_bytes);                                                             \
    return copy.value;                                                                                                \
  }                                                                                                                   \
                                                                                                                      \
  INLINE void store_##T(const Plane plane, const int y, const long at, const bool sure, const T value) {              \
    global uchar *const address = row_of(plane, y) + at;                                                              \
    const int room = y < plane.rows ? plane.row_bytes - at : 0;                                                       \
    if (!SIMD && y >= plane.rows) return;                                                                             \
    if (sure || (room >= (int)sizeof(T) && is_aligned(address, __alignof__(T##_aligned)))) {                          \
      ((global T##_aligned *)address)->value = value;                                                                 \
    } else if (!SIMD && sizeof(T) > 4 && room >= (int)sizeof(T) && is_aligned(address, 4)) {                          \
      const T##_in_bytes copy = {value};                                                                              \
      _Pragma("unroll") for (int i = 0; i < (int)sizeof(T) / 4; i++)((volatile global uint *)address)[i] =            \
          copy.words[i];                                                                                              \
    } else {                                                                                                          \
      const T##_in_bytes copy = {value};                                                                              \
      FOR_EACH_BYTE(T) {                                                                                              \
        if (i >= room) break;                                                                                         \
        address[i] = copy.bytes[i];                                                                                   \
      }                                                                                                               \
    }                                                                                                                 \
  }
