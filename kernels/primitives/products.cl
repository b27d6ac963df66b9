// SPDX-License-Identifier: LGPL-2.1-or-later
// Sums of products that are too wide for Numbers. They are exact for WHOLE_NUMBERS, which have at most 15 bits.
//
//   products(a, j, b, k)  a j + b k, as Products, which can be added
//   in_32768ths(sum)      sum / 32768
//   halved(value)         value / 2
//
// With WHOLE_NUMBERS the last two round down.

#if FIXED_POINT
// Twice as long as Numbers. The lanes are in the order that narrowed() undoes, which the host lists.
typedef int Products __attribute__((ext_vector_type(LANES)));
typedef int HalfProducts __attribute__((ext_vector_type(LANES / 2)));

INLINE Products products(const Numbers a, const short j, const Numbers b, const short k) {
  const Numbers factors = EVERY_LANE(Numbers, (ushort)j | k * 65536);
  return (Products)(__builtin_astype(pair_products(SHUFFLE(a, b, LANES, LOW_PAIRS), factors), HalfProducts),
                    __builtin_astype(pair_products(SHUFFLE(a, b, LANES, HIGH_PAIRS), factors), HalfProducts));
}
INLINE Numbers in_32768ths(const Products sum) {
  return __builtin_astype(narrowed(sum.lo >> 15, sum.hi >> 15), Numbers);
}
INLINE Numbers halved(const Numbers value) { return value >> 1; }
#elif WHOLE_NUMBERS
INLINE Ints products(const Floats a, const short j, const Floats b, const short k) {
  return CONVERT_LANES(int, a) * (int)j + CONVERT_LANES(int, b) * (int)k;
}
INLINE Floats in_32768ths(const Ints sum) { return CONVERT_LANES(float, sum >> 15); }
INLINE Floats halved(const Floats value) { return CONVERT_LANES(float, CONVERT_LANES(int, value) >> 1); }
#else
INLINE Floats products(const Floats a, const short j, const Floats b, const short k) {
  return a * (float)j + b * (float)k;
}
INLINE Floats in_32768ths(const Floats sum) { return sum * (1 / 32768.0f); }
INLINE Floats halved(const Floats value) { return value * 0.5f; }
#endif
