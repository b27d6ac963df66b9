// SPDX-License-Identifier: LGPL-2.1-or-later
// The sRGB curve, for the kernels and for the table that the host makes of it.
// Whoever includes this supplies INLINE, the type Floats and at_most_one().

// IEC 61966-2-1 as a minimax polynomial, within 2.5e-5 of its value. pow() would cost ten times a whole conversion.
// The polynomial is slightly above 1 at white and is then limited, which keeps white exact.
INLINE Floats srgb_to_linear(const Floats x) {
  // Two short chains of products end sooner than one long one.
  const Floats square = x * x;
  const Floats high = (((-0.207403445f * x + 0.870011581f) * x - 1.56053912f) * x + 1.61441277f) * x - 1.16692215f;
  const Floats low = ((0.938436f * x + 0.475226958f) * x + 0.0359379065f) * x + 0.000840437376f;
  const Floats curve = high * (square * square) + low;
  return x > 0.04045f ? at_most_one(curve) : x * (1 / 12.92f);
}
