// SPDX-License-Identifier: LGPL-2.1-or-later
// Logarithms and powers of normal, finite numbers, within about 1e-6 of their values. OpenCL's own cost ten times as
// much on a CPU.

#if NATIVE_MATH
INLINE Floats binary_logarithm(const Floats positive) { return native_log2(never_tiny(positive)); }
INLINE Floats two_to_the(const Floats x) { return native_exp2(x); }
#else
// The exponent's bits, plus a minimax polynomial of a mantissa that lies between the roots of 1/2 and of 2.
INLINE Floats binary_logarithm(const Floats positive) {
  const int root_of_half = 0x3f3504f3;
  const Ints bits = AS_INTS(positive) - root_of_half;
  const Floats m = AS_FLOATS((bits & 0x7fffff) + root_of_half) - 1.0f, square = m * m;
  const Floats high = (0.176168465f * square + (-0.270980089f * m + 0.295100206f)) * square;
  const Floats slope = (high + (-0.359184553f * m + 0.480648668f)) * square + (-0.721367698f * m + 1.44269631f);
  return slope * m + CONVERT_LANES(float, bits >> 23);
}

// Adding 1.5 * 2^23 leaves the nearest whole number in the low bits, from where it goes into the exponent.
INLINE Floats two_to_the(const Floats x) {
  const Floats shifted = x + 0x1.8p23f, f = x - (shifted - 0x1.8p23f), square = f * f;
  const Floats high = 0.00134004418f * square + (0.00966637809f * f + 0.0555033317f);
  const Floats fraction = (high * square + (0.240223489f * f + 0.693147196f)) * f + 1.0f;
  return AS_FLOATS(AS_CODES(fraction) + (AS_CODES(shifted) << 23));
}
#endif

// What is not above the least `x` gives 0. That keeps every result far from the denormals, which are slow.
INLINE Floats raised(const Floats x, const float exponent) {
  const float least = exponent > 3.0f ? 0x1p-15f : exponent > 1.0f ? 0x1p-33f : 0x1p-60f;
  return x > least ? two_to_the(binary_logarithm(x) * exponent) : 0.0f;
}
