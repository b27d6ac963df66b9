// SPDX-License-Identifier: LGPL-2.1-or-later
// A CPU's lines of samples in local memory. gpu_lines.cl has the same names. Whoever includes either supplies the
// vector `Values`, its lane `Value`, and the scalar `Stored` that a line has for each lane. On a CPU they are the same.

// Waits until the whole work-group has come this far.
#define LINE_BARRIER()

typedef struct __attribute__((packed, aligned(1))) {
  Values lanes;
} UnalignedLanes;

// Where sample `index` lies in a line of `size` samples, which is a multiple of LANES.
INLINE int place_in_line(const int index, const int size) { return index; }

// The samples from `index` + `shift` on. On a GPU, `index` is a multiple of LANES.
INLINE Values load_from_line(local const Stored *line, const int size, const int index, const int shift) {
  return ((local const UnalignedLanes *)(line + index + shift))->lanes;
}

INLINE void store_in_line(local Stored *line, const int size, const int index, const Values values) {
  ((local UnalignedLanes *)(line + index))->lanes = values;
}
