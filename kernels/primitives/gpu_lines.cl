// SPDX-License-Identifier: LGPL-2.1-or-later
// A GPU's lines of samples in local memory, as cpu_lines.cl describes them. The first lanes of all vectors come first,
// then the second lanes, and so on. Adjacent work-items then use adjacent banks, whatever the shift.

#define LINE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

typedef union {
  Values values;
  Value lane[LANES];
} EachValue;

INLINE int place_in_line(const int index, const int size) {
  return (index & (LANES - 1)) * (size / LANES) + (index >> popcount(LANES - 1));
}

INLINE Values load_from_line(local const Stored *line, const int size, const int index, const int shift) {
  EachValue each;
  UNROLLED for (int i = 0; i < LANES; i++) each.lane[i] = (line + (uint)index / LANES)[place_in_line(shift + i, size)];
  return each.values;
}

INLINE void store_in_line(local Stored *line, const int size, const int index, const Values values) {
  const EachValue each = {values};
  UNROLLED for (int i = 0; i < LANES; i++)(line + (uint)index / LANES)[place_in_line(i, size)] = each.lane[i];
}
