// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps of a plan that are not affine. Each takes a Pixel, then the step's constants, then its parameters.
// RGB and hue run from 0 to 1. A step's inverse has its name with "un" in front.

#define EACH_COLOUR(function, p) pixel(function(p.a), function(p.b), function(p.c), p.alpha)

INLINE Pixel premultiply(const Pixel p) { return pixel(p.a * p.alpha, p.b * p.alpha, p.c * p.alpha, p.alpha); }

INLINE Pixel unpremultiply(const Pixel p) {
  const Ints clear = !(p.alpha > 0.0f);
  const Floats gain = clear ? 0.0f : 1.0f / p.alpha;
  return pixel(p.a * gain, p.b * gain, p.c * gain, p.alpha);
}

INLINE Pixel normalise(const Pixel p, const float4 mean, const float4 gain) {
  return pixel((p.a - mean.x) * gain.x, (p.b - mean.y) * gain.y, (p.c - mean.z) * gain.z, p.alpha);
}

// `range` has the code for black, and 1 over the distance to white.
INLINE Pixel stretch_grey(const Pixel p, const float4 range) {
  return pixel((p.a - range.s0) * range.s1, p.b, p.c, p.alpha);
}

// From a sensor's codes, which have been multiplied by `gains`. `levels` has the code for black, 1 over the distance to
// white, and 1 over the least gain. A gain below 1 would leave a clipped colour short of white, so a pixel whose three
// colours all come within a sixteenth of that level goes towards white.
INLINE Pixel balance(const Pixel p, const float4 gains, const float4 levels) {
  const float4 offsets = gains * (-levels.s0 * levels.s1);
  const Floats r = p.a * levels.s1 + offsets.x, g = p.b * levels.s1 + offsets.y, b = p.c * levels.s1 + offsets.z;
  const Floats white = at_least(at_most(at_most(r, g), b) * (16.0f * levels.s2) - 15.0f, 0.0f);
  return pixel(at_most_one(at_least(r, white)), at_most_one(at_least(g, white)), at_most_one(at_least(b, white)),
               p.alpha);
}

INLINE Floats mixture(const Pixel p, const float4 shares) { return p.a * shares.x + p.b * shares.y + p.c * shares.z; }
INLINE Pixel mix_colours(const Pixel p, const float4 to_red, const float4 to_green, const float4 to_blue) {
  return pixel(mixture(p, to_red), mixture(p, to_green), mixture(p, to_blue), p.alpha);
}

// Hue

INLINE Floats largest(const Pixel p) { return at_least(at_least(p.a, p.b), p.c); }
INLINE Floats smallest(const Pixel p) { return at_most(at_most(p.a, p.b), p.c); }

// From red to cyan, green rises, then red falls, and then blue rises, each by the whole spread. So the sum of those
// three distances measures the way round. If blue is above green, it is the way round the other side.
INLINE Floats hue_of(const Pixel p, const Floats top, const Floats bottom) {
  const Floats from_red = quotient((p.b - bottom) + (top - p.a) + (p.c - bottom), top - bottom) * (1 / 6.0f);
  return p.c > p.b ? 1.0f - from_red : from_red;
}

INLINE Pixel make_hsv(const Pixel p) {
  const Floats top = largest(p), bottom = smallest(p);
  return pixel(hue_of(p, top, bottom), quotient(top - bottom, top), top, p.alpha);
}

INLINE Pixel make_hls(const Pixel p) {
  const Floats top = largest(p), bottom = smallest(p), spread = top - bottom;
  const Floats room = at_most(top + bottom, (1.0f - top) + (1.0f - bottom));
  return pixel(hue_of(p, top, bottom), (top + bottom) * 0.5f, quotient(spread, room), p.alpha);
}

INLINE Pixel wrap_hue(const Pixel p) { return pixel(p.a - rounded_down(p.a), p.b, p.c, p.alpha); }

INLINE Pixel from_hue(const Pixel p, const Floats top, const Floats spread) {
  // Adding and subtracting 1.5 * 2^23 rounds sooner than floor(). A hue of 1 may remain, which gives the same as 0.
  const Floats turns = p.a - 0.5f + 0x1.8p23f - 0x1.8p23f, sixths = (p.a - turns) * 6.0f;
  return pixel(top - spread * saturated(2.0f - absolute(sixths - 3.0f)),
               top - spread * saturated(absolute(sixths - 2.0f) - 1.0f),
               top - spread * saturated(absolute(sixths - 4.0f) - 1.0f), p.alpha);
}

INLINE Pixel unmake_hsv(const Pixel p) { return from_hue(p, p.c, p.b * p.c); }

INLINE Pixel unmake_hls(const Pixel p) {
  const Floats reach = p.c * at_most(p.b, 1.0f - p.b);
  return from_hue(p, p.b + reach, reach + reach);
}

// Going through RGB loses the hue of a colour that is nearly grey, so the input's hue is kept. That is right unless the
// colour is grey, or has been `clipped` to the RGB gamut.
INLINE Pixel with_hue_of(const Pixel from, const Ints clipped, const Pixel made) {
  return pixel((from.b > 0.0f) & (from.c > 0.0f) & ~clipped ? wrap_hue(from).a : made.a, made.b, made.c, made.alpha);
}

INLINE Pixel hsv_to_hls(const Pixel p) {
  const Pixel rgb = unmake_hsv(p);
  return with_hue_of(p, (p.b > 1.0f) | (p.c > 1.0f), make_hls(EACH_COLOUR(saturated, rgb)));
}

INLINE Pixel hls_to_hsv(const Pixel p) {
  const Pixel rgb = unmake_hls(p);
  return with_hue_of(p, (p.b >= 1.0f) | (p.c > 1.0f), make_hsv(EACH_COLOUR(saturated, rgb)));
}

// Curves. pow() and cbrt() would cost ten times the rest of a conversion. Where a constant is slightly high, the result
// is then limited to 1, which keeps white exact.

// cube_root() and srgb_root() take normal numbers. Their callers multiply by CUBE_ROOT and SRGB_ROOT, within a gain of
// their own.
#if NATIVE_MATH
// 16 times x to the `exponent`, for powers of at least 1 / 16. The factor keeps the argument of exp2 positive, and
// fabs() tells the compiler so, which spares a test for denormal results.
INLINE Floats power_times_16(const Floats x, const float exponent) {
  return native_exp2(fabs(native_log2(never_tiny(x)) * exponent + 4.0f));
}
#define CUBE_ROOT (1 / 16.0f)
INLINE Floats cube_root(const Floats x) { return power_times_16(x, 1 / 3.0f); }
#define SRGB_ROOT (1 / 16.0f)
INLINE Floats srgb_root(const Floats x, const bool is_deep) { return power_times_16(x, 1 / 2.4f); }
#else
// Within 5.3e-6 of its value. The exponent's bits give a guess, and one step of Halley's method mends it, with
// constants that were fitted to the guess's error.
#define CUBE_ROOT 2.00208484f
INLINE Floats cube_root(const Floats x) {
  const Floats guess = AS_FLOATS(CONVERT_LANES(int, CONVERT_LANES(float, AS_INTS(x)) * (1 / 3.0f) + (float)0x2a510000));
  const Floats cube = guess * guess * guess;
  return guess * ((0.500815981f * cube + x) / (2.00476195f * cube + x));
}
// The power 1 / 2.4 is 1 / 3 + 1 / 12. For deep output, a step of Newton's method removes the root's error, which the
// saturation of a colour near white would magnify.
#define SRGB_ROOT 2.38151377f
INLINE Floats srgb_root(const Floats x, const bool is_deep) {
  const Floats root = cube_root(x), ratio = root * root * (root / x);  // 1 over CUBE_ROOT cubed, but for that error
  const Floats rough = root * square_root(square_root(root));
  return is_deep ? rough * (ratio * (CUBE_ROOT * CUBE_ROOT * CUBE_ROOT * -5 / 12) + 17 / 12.0f) : rough;
}
#endif

// The inverse of srgb_to_linear().
INLINE Floats linear_to_srgb(const Floats x, const bool is_deep) {
  const float knee = 0.0031308f;
  const Floats curve = srgb_root(at_least(x, knee), is_deep) * (SRGB_ROOT * 1.055f) - 0.055f;
  return x >= 1.0f ? 1.0f : x > knee ? curve : x * 12.92f;
}

// CIE 15: L* over 100.
#define LIGHTNESS_SLOPE (24389 / 2700.0f)
INLINE Floats to_lightness(const Floats x) {
  const Floats curve = cube_root(at_least(x, 216 / 24389.0f)) * (CUBE_ROOT * 1.160001f) - 0.16f;
  // The straight part is a tangent to the curve, so the lower of the two is always the right one.
  return at_most(at_most_one(curve), x * LIGHTNESS_SLOPE);
}

INLINE Floats from_lightness(const Floats x) {
  const Floats root = (x - 1.0f) * (1 / 1.16f) + 1.0f;
  return x > 0.08f ? root * root * root : x * (1 / LIGHTNESS_SLOPE);
}

INLINE Pixel linearise(const Pixel p) { return EACH_COLOUR(srgb_to_linear, p); }
INLINE Pixel unlinearise(const Pixel p, const float is_deep) {
  return pixel(linear_to_srgb(p.a, is_deep), linear_to_srgb(p.b, is_deep), linear_to_srgb(p.c, is_deep), p.alpha);
}
INLINE Pixel bend_to_lightness(const Pixel p) { return EACH_COLOUR(to_lightness, p); }
INLINE Pixel unbend_to_lightness(const Pixel p) { return EACH_COLOUR(from_lightness, p); }

// Takes Y, and the numerators of u' - u'(white) and v' - v'(white). Their common denominator, X + 15 Y + 3 Z, equals
// (9 Y - the second numerator) / v'(white).
INLINE Pixel make_luv(const Pixel p, const float white_v) {
  const Floats lightness = to_lightness(p.a) * 100.0f;
  const Floats gain = quotient(lightness * (13 * white_v), 9.0f * p.a - p.c);
  return pixel(lightness, p.b * gain, p.c * gain, p.alpha);
}

INLINE Pixel unmake_luv(const Pixel p, const float white_v) {
  const Floats luminance = from_lightness(p.a / 100.0f);
  const Floats gain = p.a > 0.0f ? 9.0f * luminance / (p.a * (13 * white_v) + p.c) : 0.0f;
  return pixel(luminance, p.b * gain, p.c * gain, p.alpha);
}
