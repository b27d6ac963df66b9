// SPDX-License-Identifier: LGPL-2.1-or-later
// What the text of clkernel can use. It follows the plugin's own functions, whose names have been given a prefix.

typedef struct {
  int width, height;
  // The rest is for read_pixel().
  clvideo_Frame stored;
  int own_x;
  bool is_interior, is_aligned;
} Frame;

// R, G, B and alpha from 0 to 1, with the edges repeated.
static inline __attribute__((always_inline)) float4 read_pixel(const Frame in, const int x, const int y) {
  // For a near neighbour the compiler knows the distance and drops the clamp.
  const bool is_inside = in.is_interior && (uint)x - in.own_x + clvideo_kNear <= 2 * clvideo_kNear;
  return clvideo_stored_pixel(in.stored, is_inside ? x : clvideo_limited_to(x, in.width),
                              clvideo_limited_to(y, in.height), in.is_aligned);
}

// An unrolled `for`. It has as many letters, so the columns in a compiler's log stay right.
#define _Uf _Pragma("unroll") for

// Neighbouring pixels share their reads only where the user's functions are inlined, which PoCL is slow to do.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#endif
