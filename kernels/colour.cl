// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps of a plan that are not affine. RGB and hue run from 0 to 1. A step's inverse has "un" in front.

#define EACH_COLOUR(function, p) pixel(function(p.a), function(p.b), function(p.c), p.alpha)

INLINE Pixel premultiply(const Pixel p) { return pixel(p.a * p.alpha, p.b * p.alpha, p.c * p.alpha, p.alpha); }

INLINE Pixel unpremultiply(const Pixel p) {
  const vi clear = !(p.alpha > 0.0f);
  return pixel(clear ? 0.0f : p.a / p.alpha, clear ? 0.0f : p.b / p.alpha, clear ? 0.0f : p.c / p.alpha, p.alpha);
}

// Hue

INLINE vf largest(const Pixel p) { return at_least(at_least(p.a, p.b), p.c); }
INLINE vf smallest(const Pixel p) { return at_most(at_most(p.a, p.b), p.c); }

// Spares a GPU the tests for denormals, which cost three times what its log2 and reciprocal do.
INLINE vf never_tiny(const vf positive) { return (SIMD ? positive : fabs(positive)) + 1e-30f; }

// Both quotients are 0 for a grey, whose spread is.
INLINE vf quotient(const vf dividend, const vf divisor) {
  return NATIVE_MATH ? native_divide(dividend, never_tiny(divisor)) : dividend / never_tiny(divisor);
}

INLINE vf hue_of(const Pixel p, const vf top, const vf spread) {
  const vi red = top == p.a, green = top == p.b;
  const vf lean = (red ? p.b : green ? p.c : p.a) - (red ? p.c : green ? p.a : p.b);
  const vf sector = red ? (lean < 0.0f ? (vf)1.0f : 0.0f) : green ? (vf)(1 / 3.0f) : 2 / 3.0f;
  return quotient(lean, spread) * (1 / 6.0f) + sector;
}

INLINE Pixel make_hsv(const Pixel p) {
  const vf top = largest(p), spread = top - smallest(p);
  return pixel(hue_of(p, top, spread), quotient(spread, top), top, p.alpha);
}

INLINE Pixel make_hls(const Pixel p) {
  const vf top = largest(p), bottom = smallest(p), spread = top - bottom;
  const vf room = at_most(top + bottom, (1.0f - top) + (1.0f - bottom));
  return pixel(hue_of(p, top, spread), (top + bottom) * 0.5f, quotient(spread, room), p.alpha);
}

INLINE Pixel wrap_hue(const Pixel p) { return pixel(p.a - floor(p.a), p.b, p.c, p.alpha); }

INLINE Pixel from_hue(const Pixel p, const vf top, const vf spread) {
  // Quicker than floor(). It may leave a whole turn, which here is the same as none.
  const vf turns = p.a - 0.5f + 0x1.8p23f - 0x1.8p23f, sixths = (p.a - turns) * 6.0f;
  return pixel(top - spread * saturated(2.0f - absolute(sixths - 3.0f)),
               top - spread * saturated(absolute(sixths - 2.0f) - 1.0f),
               top - spread * saturated(absolute(sixths - 4.0f) - 1.0f), p.alpha);
}

INLINE Pixel unmake_hsv(const Pixel p) { return from_hue(p, p.c, p.b * p.c); }

INLINE Pixel unmake_hls(const Pixel p) {
  const vf reach = p.c * at_most(p.b, 1.0f - p.b);
  return from_hue(p, p.b + reach, reach + reach);
}

// The way through RGB would blur the hue of what is nearly grey. It can stay unless the colour is grey, or is
// `clipped`.
INLINE Pixel with_hue_of(const Pixel from, const vi clipped, const Pixel made) {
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

// Curves. pow() and cbrt() would cost ten times the rest, so these use minimax polynomials. A curve that is a little
// high at 1 and then limited keeps white exact.

// A GPU has instructions for this. It is 16 times the power, of at least 1 / 16, so that exp2 needs no test either.
INLINE vf sixteen_powers(const vf x, const float exponent) {
  return native_exp2(fabs(native_log2(never_tiny(x)) * exponent + 4.0f));
}

// Within 6e-7 of its value. The exponent's bits give a guess at x^(-1/3), and the polynomial is t^(-2/3) near 1.
INLINE vf cube_root(const vf x) {
  const vf guess = AS_REAL(CONVERT_LANES(int, CONVERT_LANES(float, AS_INT(x)) * (-1 / 3.0f) + (float)0x54a20000));
  const vf root = x * guess * guess, t = root * guess;
  return root * ((((0.457273864f * t - 2.32848355f) * t + 4.7973528f) * t - 5.10500251f) * t + 3.17885941f);
}

// IEC 61966-2-1, within 2.5e-5 of its value.
INLINE vf srgb_to_linear(const vf x) {
  const vf high = (((-0.207403445f * x + 0.870011581f) * x - 1.56053912f) * x + 1.61441277f) * x - 1.16692215f;
  const vf curve = (((high * x + 0.938436f) * x + 0.475226958f) * x + 0.0359379065f) * x + 0.000840437376f;
  return x > 0.04045f ? at_most_one(curve) : x * (1 / 12.92f);
}

// The way back. The power 1 / 2.4 is 1 / 3 + 1 / 12.
INLINE vf linear_to_srgb(const vf x) {
  const vf root = cube_root(x), curve = NATIVE_MATH ? sixteen_powers(x, 1 / 2.4f) * (1.055f / 16) - 0.055f
                                                    : root * sqrt(sqrt(root)) * 1.055f - 0.055f;
  return x >= 1.0f ? 1.0f : x > 0.0031308f ? curve : x * 12.92f;
}

// CIE 15: L* over 100.
#define LIGHTNESS_SLOPE (24389 / 2700.0f)
INLINE vf to_lightness(const vf x) {
  const vf root = NATIVE_MATH ? sixteen_powers(x, 1 / 3.0f) : cube_root(x);
  return x > 216 / 24389.0f ? at_most_one(root * (NATIVE_MATH ? 1.160001f / 16 : 1.160001f) - 0.16f)
                            : x * LIGHTNESS_SLOPE;
}

INLINE vf from_lightness(const vf x) {
  const vf root = (x - 1.0f) * (1 / 1.16f) + 1.0f;
  return x > 0.08f ? root * root * root : x * (1 / LIGHTNESS_SLOPE);
}

INLINE Pixel linearise(const Pixel p) { return EACH_COLOUR(srgb_to_linear, p); }
INLINE Pixel unlinearise(const Pixel p) { return EACH_COLOUR(linear_to_srgb, p); }
INLINE Pixel bend_to_lightness(const Pixel p) { return EACH_COLOUR(to_lightness, p); }
INLINE Pixel unbend_to_lightness(const Pixel p) { return EACH_COLOUR(from_lightness, p); }

// From Y and the numerators of u' and v' less white's, from which their denominator follows.
INLINE Pixel make_luv(const Pixel p, const float white_v) {
  const vf lightness = to_lightness(p.a) * 100.0f;
  const vf gain = quotient(lightness * (13 * white_v), 9.0f * p.a - p.c);
  return pixel(lightness, p.b * gain, p.c * gain, p.alpha);
}

INLINE Pixel unmake_luv(const Pixel p, const float white_v) {
  const vf luminance = from_lightness(p.a / 100.0f);
  const vf gain = p.a > 0.0f ? 9.0f * luminance / (p.a * (13 * white_v) + p.c) : 0.0f;
  return pixel(luminance, p.b * gain, p.c * gain, p.alpha);
}
