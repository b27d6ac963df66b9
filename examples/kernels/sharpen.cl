// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves each pixel away from the mean of the 3x3 around it. parameters.s0 is the amount: 0 changes nothing.
//
//   clkernel location=sharpen.cl parameters="<0.8>"
float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {
  float3 sum = 0.0f;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += read_pixel(in, x + dx, y + dy).xyz;
  const float4 centre = read_pixel(in, x, y);
  return (float4)(centre.xyz + parameters.s0 * (centre.xyz - sum / 9.0f), centre.w);
}
