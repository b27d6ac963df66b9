// SPDX-License-Identifier: LGPL-2.1-or-later
// The medians and morphology compare stored samples as unsigned integers, which are called keys here.

#define SIGN_BIT ((Code)(1u << (SAMPLE_BITS - 1)))

// An integer is its own key. A float's bits are flipped so that they sort as its value does.
INLINE Codes to_key(const Codes bits) {
  if (!SAMPLES_ARE_FLOATS) return bits;
  return bits >= (Codes)SIGN_BIT ? bits ^ (Codes)ALL_BITS : bits | (Codes)SIGN_BIT;
}

INLINE Codes from_key(const Codes key) {
  if (!SAMPLES_ARE_FLOATS) return key;
  return key >= (Codes)SIGN_BIT ? key ^ (Codes)SIGN_BIT : key ^ (Codes)ALL_BITS;
}
