// SPDX-License-Identifier: LGPL-2.1-or-later
// Corrects a lens's radial distortion. A pixel at distance r from the middle, where r is 1 in the corners, is read at
// r * (1 + k * r * r). k is parameters.s0: below 0, it straightens the lines that a wide lens bends outwards.
//
//   clkernel location=lens.cl parameters="<-0.15>"

// read_pixel takes whole positions, so this blends the four around `at`.
float4 read_between(Frame in, float2 at) {
  const float2 corner = floor(at), share = at - corner;
  const int x = (int)corner.x, y = (int)corner.y;
  return mix(mix(read_pixel(in, x, y), read_pixel(in, x + 1, y), share.x),
             mix(read_pixel(in, x, y + 1), read_pixel(in, x + 1, y + 1), share.x), share.y);
}

float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {
  const float2 half_size = 0.5f * (float2)(in.width, in.height), middle = half_size - 0.5f;
  const float2 offset = (float2)(x, y) - middle;
  const float r_squared = dot(offset, offset) / dot(half_size, half_size);
  return read_between(in, middle + offset * (1.0f + parameters.s0 * r_squared));
}
