// SPDX-License-Identifier: LGPL-2.1-or-later
// Kernel arguments that are structures. Like all of this folder, it is compiled as both C++ and OpenCL C.
#ifndef CLVIDEO_SHARED_ARGUMENTS_H
#define CLVIDEO_SHARED_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef long Int64;
typedef ulong Uint64;
#else
#include <cstdint>
using Int64 = int64_t;
using Uint64 = uint64_t;
#endif

// Where the planes of a frame lie in their buffers.
typedef struct {
  Int64 offset[4];
  int stride[4], rows[4], row_bytes[4];
  int width, height;
} FrameLayout;

// The output rows that one launch writes. Blocks within the interior rows read nothing beyond any input plane.
typedef struct {
  int first, end;
  int first_interior, end_interior;
} LaunchRows;

// A rectangle of pixels. `right` and `bottom` lie just outside it.
typedef struct {
  int left, right, top, bottom;
} Box;

#endif
