// SPDX-License-Identifier: LGPL-2.1-or-later
// Follows the user's text, so that a missing or misdeclared pixel() is a compiler's error.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang attribute pop
#endif

static inline __attribute__((always_inline)) float4 clvideo_users_pixel(const clvideo_Arguments *clvideo_args,
                                                                        const int clvideo_x, const int clvideo_y,
                                                                        const bool clvideo_is_interior,
                                                                        const bool clvideo_is_aligned) {
  const Frame clvideo_in = {clvideo_args->in.width, clvideo_args->in.height, clvideo_args->in, clvideo_x,
                            clvideo_is_interior,    clvideo_is_aligned};
  return pixel(clvideo_in, clvideo_x, clvideo_y, clvideo_args->seconds, clvideo_args->parameters);
}
