// SPDX-License-Identifier: LGPL-2.1-or-later
// Fades in from black over the first parameters.s0 seconds of the stream.
//
//   clkernel location=fade.cl parameters="<2.0>"
float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {
  const float gain = seconds < parameters.s0 ? seconds / parameters.s0 : 1.0f;
  const float4 colour = read_pixel(in, x, y);
  return (float4)(gain * colour.xyz, colour.w);
}
