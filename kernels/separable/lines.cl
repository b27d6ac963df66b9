// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable filter, such as a change of size. It takes two steps, with no full-size frame between them:
//
// 1. rows.cl blends input rows into lines. A line is one component of one output row, still at the input's width.
// 2. columns.cl blends along each line to give the output's columns.
//
// A work-group does both for ROWS rows of one strip of the output's width; cpu_strips.cl or gpu_strips.cl drives them.
// The weights come from a table, whose layout is in shared/filter_table.h. This file has the lines themselves.

typedef float LineSample;

// LINES is the address space of the lines. In local memory their size is a constant.
#ifndef LINE_SIZE
#define LINE_SIZE args.index.line_size
#endif

INLINE LINES LineSample *line_at(const Arguments args, const int line) { return args.lines + line * LINE_SIZE; }
INLINE int index_in_line(const int sample) { return LINES_HAVE_GAPS ? index_with_gaps(sample) : sample; }

// Stores STEP samples from `at` on, which is a multiple of STEP. A negative `line` is one that nobody reads.
INLINE void store_in_line(const Arguments args, const int line, const int at, const Floats samples) {
  if (line < 0) return;
  LINES LineSample *const start = line_at(args, line);
#if !LINES_HAVE_GAPS && STEP == LANES
  *(LINES Floats *)(start + at) = samples;
#else
  const union {
    Floats vector;
    float lanes[LANES];
  } split = {samples};
  // No gap falls inside an aligned vector, but one can inside v210's six samples.
  UNROLLED for (int i = 0; i < STEP; i++) *
      (STEP == LANES ? start + index_in_line(at) + i : start + index_in_line(at + i)) = split.lanes[i];
#endif
}

// `lines` has the number of a line for each component.
INLINE void store_in_lines(const Arguments args, const int4 lines, const int at, const Pixel p) {
  store_in_line(args, lines.s0, at, p.a);
  store_in_line(args, lines.s1, at, p.b);
  store_in_line(args, lines.s2, at, p.c);
  store_in_line(args, lines.s3, at, p.alpha);
}
