// SPDX-License-Identifier: LGPL-2.1-or-later
// SMPTE ST 2084, from light on which 1 is 10,000 nits to its signal, for the kernels and for the host.
// Whoever includes this supplies INLINE, the type Floats, raised() and quotient().

#define PQ_M1 (2610 / 16384.0f)
#define PQ_M2 (2523 / 32.0f)
#define PQ_C1 (3424 / 4096.0f)
#define PQ_C2 (2413 / 128.0f)
#define PQ_C3 (2392 / 128.0f)

INLINE Floats to_pq(const Floats light) {
  const Floats root = raised(light, PQ_M1);
  return raised(quotient(PQ_C1 + PQ_C2 * root, 1.0f + PQ_C3 * root), PQ_M2);
}
