// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps of a plan that change its curve or its dynamic range. They are called as those of colour.cl are.
// Light runs from 0 to 1, which is 10,000 nits for PQ and 1000 for HLG.

INLINE Pixel times(const Pixel p, const Floats gain) { return pixel(p.a * gain, p.b * gain, p.c * gain, p.alpha); }

INLINE Pixel raise(const Pixel p, const float exponent) {
  return pixel(raised(p.a, exponent), raised(p.b, exponent), raised(p.c, exponent), p.alpha);
}

// ITU-T H.273's logarithmic curves, which span so many `stops`. Anything darker is black.
INLINE Floats from_logarithmic(const Floats x, const float stops) {
  return x > 0.0f ? two_to_the((x - 1.0f) * stops) : 0.0f;
}
INLINE Floats to_logarithmic(const Floats x, const float stops) {
  return at_least(binary_logarithm(at_least(x, 0x1p-16f)) * (1 / stops) + 1.0f, 0.0f);
}
INLINE Pixel logarithmic_to_light(const Pixel p, const float stops) {
  return pixel(from_logarithmic(p.a, stops), from_logarithmic(p.b, stops), from_logarithmic(p.c, stops), p.alpha);
}
INLINE Pixel light_to_logarithmic(const Pixel p, const float stops) {
  return pixel(to_logarithmic(p.a, stops), to_logarithmic(p.b, stops), to_logarithmic(p.c, stops), p.alpha);
}

// Tone mapping takes a dozen powers for each pixel. Where the device has no quick logarithm, these take half the time
// of raised(), and are within 4e-5 of their values.
#if NATIVE_MATH
INLINE Floats fifth_root(const Floats x) { return raised(x, 0.2f); }
INLINE Floats to_bt1886(const Floats x) { return raised(x, 1 / 2.4f); }
#else
// As cube_root() in colour.cl.
INLINE Floats fifth_root(const Floats any) {
  const Floats x = never_tiny(any);
  const Floats guess = AS_FLOATS(CONVERT_LANES(int, CONVERT_LANES(float, AS_INTS(x)) * 0.2f + (float)0x32c84000));
  const Floats square = guess * guess, fifth = square * square * guess;
  return guess * 1.50044273f * ((0.664914055f * fifth + x) / (1.49810658f * fifth + x));
}
INLINE Floats to_bt1886(const Floats x) { return srgb_root(never_tiny(x), false) * SRGB_ROOT; }
#endif

INLINE Floats from_bt1886(const Floats x) {
  const Floats root = x * fifth_root(x);
  return root * root;
}

// A camera's curve, with the constants of ITU-T H.273, at which its two parts meet.
INLINE Floats to_bt709(const Floats x) {
  const float knee = 0.018053969f;
  return x < knee ? x * 4.5f : at_most_one(raised(at_least(x, knee), 0.45f) * 1.0992968f - 0.0992968f);
}
INLINE Pixel light_to_bt709(const Pixel p) { return EACH_COLOUR(to_bt709, p); }
INLINE Pixel bt1886_to_light(const Pixel p) { return EACH_COLOUR(from_bt1886, p); }
INLINE Pixel light_to_bt1886(const Pixel p) { return EACH_COLOUR(to_bt1886, p); }

// PQ

// The inverse of to_pq(), within 2e-5 of the signal. A minimax polynomial gives the root of the light over the signal.
INLINE Floats from_pq(const Floats signal) {
  const Floats root = square_root(signal), x = root - 0.5f, square = x * x, fourth = square * square;
  const Floats high = (136.366261f * x + 78.1181616f) * square + (-24.3952342f * x - 6.49429394f);
  const Floats middle = (13.9527449f * x + 7.7725484f) * square + (3.23702844f * x + 2.08736209f);
  const Floats low = (1.25241287f * x + 0.607165215f) * square + (0.228662797f * x + 0.045399454f);
  const Floats ratio = (high * fourth + middle) * fourth + low;
  return ratio * ratio * signal;
}

INLINE Pixel pq_to_light(const Pixel p) { return EACH_COLOUR(from_pq, p); }
INLINE Pixel light_to_pq(const Pixel p) { return EACH_COLOUR(to_pq, p); }

// BT.2390's EETF on max(R, G, B), whose PQ signal is `signal`. `knee` has the signals at which it starts to bend, of
// the source's peak and of the target's, and then a gain. With the slopes that BT.2390 sets, its spline is a plain
// cube.
INLINE Pixel rolled_off(const Pixel light, const Floats signal, const float4 knee, const float full_scale) {
  const Floats below_peak = at_least(knee.s1 - signal, 0.0f);
  const Floats top =
      from_pq(at_least(knee.s2 - below_peak * below_peak * (below_peak * knee.s3), 0.0f)) * (1 / full_scale);
  return times(light, signal > knee.s0 ? quotient(top, largest(light)) : 1.0f);
}

// For light on which 1 is `full_scale` of PQ's.
INLINE Pixel roll_off(const Pixel light, const float full_scale, const float4 knee) {
  return rolled_off(light, to_pq(largest(light) * full_scale), knee, full_scale);
}

INLINE Pixel pq_to_rolled_off_light(const Pixel p, const float4 knee) {
  return rolled_off(pq_to_light(p), largest(p), knee, 1.0f);
}

// HLG: BT.2100 on a display of 1000 nits, whose gamma of 1.2 acts on the luminance. That has the weights `kr` and `kb`.

#define HLG_A 0.17883277f
#define HLG_B 0.28466892f
#define HLG_C 0.55991073f

INLINE Floats from_hlg(const Floats x) {
  return x > 0.5f ? two_to_the((x - HLG_C) * (M_LOG2E_F / HLG_A)) * (1 / 12.0f) + HLG_B / 12 : x * x * (1 / 3.0f);
}
INLINE Floats to_hlg(const Floats x) {
  const Floats curve = binary_logarithm(at_least(12.0f * x - HLG_B, 0.5f)) * (HLG_A * M_LN2_F) + HLG_C;
  return x > 1 / 12.0f ? at_most(curve, 1.0f) : square_root(3.0f * x);
}

INLINE Floats weighted_sum(const Pixel p, const float kr, const float kb) {
  return p.b + kr * (p.a - p.b) + kb * (p.c - p.b);
}

INLINE Pixel hlg_to_light(const Pixel p, const float kr, const float kb) {
  const Pixel scene = EACH_COLOUR(from_hlg, p);
  return times(scene, fifth_root(absolute(weighted_sum(scene, kr, kb))));
}

INLINE Pixel light_to_hlg(const Pixel p, const float kr, const float kb) {
  const Pixel scene = times(p, raised(weighted_sum(p, kr, kb), -0.2f / 1.2f));
  return EACH_COLOUR(to_hlg, scene);
}

// BT.2446 method A, from light in BT.2020's primaries on which 1 is 1000 nits, to an SDR signal in the same primaries.
INLINE Pixel bt2446a(const Pixel light) {
  // The report's rho is 1 + 32 (nits / 10,000) ^ (1 / 2.4), here for 1000 nits and for 100.
  const float hdr_rho = 13.2597979f, hdr_stops = 3.72898688f, sdr_rho = 5.69695766f, sdr_stops = 2.51019168f;
  const float kr = 0.2627f, kb = 0.0593f;
  const Pixel p = light_to_bt1886(light);
  const Floats luma = weighted_sum(p, kr, kb), seen = binary_logarithm((hdr_rho - 1) * luma + 1.0f) * (1 / hdr_stops);
  const Floats upper = seen < 0.9909f ? (-1.151f * seen + 2.7811f) * seen - 0.6302f : 0.5f * seen + 0.5f;
  const Floats bent = seen > 0.7399f ? upper : 1.077f * seen;
  const Floats sdr_luma = (two_to_the(bent * sdr_stops) - 1.0f) * (1 / (sdr_rho - 1));

  const Floats gain = quotient(sdr_luma, 1.1f * luma), red = (p.a - luma) * gain;
  const Floats grey = sdr_luma - at_least(red * (0.1f / (2 * (1 - kr))), 0.0f);
  return pixel(grey + red, grey + (p.b - luma) * gain, grey + (p.c - luma) * gain, p.alpha);
}
