// SPDX-License-Identifier: LGPL-2.1-or-later
// Arithmetic in 16-bit integers, in place of floats.cl. A CPU's register holds twice as many of them as of floats.
// The host keeps count of each value's fraction bits.

INLINE Numbers at_least(const Numbers value, const Numbers low) { return MAX(value, low); }
INLINE Numbers at_most(const Numbers value, const Numbers high) { return MIN(value, high); }
INLINE Numbers absolute(const Numbers value) { return __builtin_elementwise_abs(value); }

// Marks a sum that several others use.
INLINE Numbers shared_sum(const Numbers sum) { return CONVERT(Numbers, opaque(AS_CODES(sum))); }

// For weighted sums, in vectors of any length. A table holds each weight in both halves of a 32-bit word, since a word
// is copied to every lane as it is loaded.
#define ADD_PRODUCT(sum, value, weight) ((sum) + rounded_product(value, weight))
#define EVERY_LANE(Vector, word) \
  __builtin_astype((int __attribute__((ext_vector_type(sizeof(Vector) / sizeof(int)))))(word), Vector)

// A weight is held as -65536 times its value, because +32768, for a half, does not fit in a short.
INLINE Numbers blend(const Numbers near, const Numbers far, const Numbers weight) {
  return near - high_product(far - near, weight);
}
INLINE short as_weight(const float share) { return (short)(share * -65536.0f); }

// value times numerator / 32768, rounded down.
INLINE Numbers fraction_of(const Numbers value, const short numerator) {
  return high_product(value, (Numbers)(short)(2 * numerator));
}

// value times any positive gain, with `fraction_bits`, at most 5. What would lie beyond -255 to 255 lies beyond it or
// at its end.
INLINE Numbers times_gain(const Numbers value, const float any_gain, const int fraction_bits,
                          const bool may_be_negative) {
  const float gain = MIN(any_gain, 255.0f);
  const int most = (int)MIN(256 / gain + 1, 32767.0f), raising = 1 << (__builtin_clz(most) - 17);
  const short factor = (short)(gain * (32768 << fraction_bits) / raising + 0.5f);
  const Numbers limited =
      at_most(may_be_negative ? at_least(value, (Numbers)(short)-most) : value, (Numbers)(short)most);
  return rounded_product(limited * (short)raising, (Numbers)factor);
}

// The integer threshold that compares as `level` does.
INLINE short as_threshold(const float level) { return (short)MIN(level, 32767.0f); }

// Negative in the lanes where one is negative and the other is not.
INLINE Ints signs_differ(const Numbers a, const Numbers b) { return a ^ b; }

INLINE Numbers from_codes(const Codes codes) { return CONVERT(Numbers, codes); }

// The nearest whole number. A tie goes to the even one.
INLINE Numbers nearest_even(const Numbers value, const short fraction_bits) {
  const Numbers raised = value + (Numbers)(short)((1 << (fraction_bits - 1)) - 1);
  return (raised + (raised >> (Numbers)fraction_bits & (Numbers)1)) >> (Numbers)fraction_bits;
}
