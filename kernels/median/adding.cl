// SPDX-License-Identifier: LGPL-2.1-or-later
// Min and max by way of the float adder, for a device on which that is the faster unit. Read as floats, small integers
// are denormals, which keep their order and add exactly. gap_between() is a - b, or 0 if that is negative; limiting a
// float to 0 and 1 is free. Then min(a, b) is lower_by(a, gap), and max(a, b) is raise_by(b, gap).
INLINE Floats gap_between(const Codes a, const Codes b) { return fmin(fmax(AS_FLOATS(a) - AS_FLOATS(b), 0.0f), 1.0f); }
INLINE Codes lower_by(const Codes a, const Floats gap) { return AS_CODES(AS_FLOATS(a) - gap); }
INLINE Codes raise_by(const Codes b, const Floats gap) { return AS_CODES(AS_FLOATS(b) + gap); }
