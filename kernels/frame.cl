// SPDX-License-Identifier: LGPL-2.1-or-later
// The frames and other arguments that every kernel takes.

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

// `rows` is the first row to write and the end of them, then the same for those that a SIMD device can be sure of.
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

// A CPU's kernel may be launched with no rows, just to have it compiled.
#define DEFINE_KERNEL(name, work, all_sure) \
  kernel void name(KERNEL_PARAMETERS) {     \
    if (SIMD && rows.s1 == 0) return;       \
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
