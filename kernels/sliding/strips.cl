// SPDX-License-Identifier: LGPL-2.1-or-later
// Slides a window over a plane of words, whose edges are repeated. A work-group makes a strip of the output, a few rows
// at a time, with no full-size frame between the two steps:
//
// 1. fill_lines() combines the input down its columns, into a line for each of the rows.
// 2. prepare_line() and along_line() combine each line along its length.
//
// Those come from gaussian.cl or extremes.cl. The host generates read_values(), prefetch_values() and block().

// A line has the columns from `origin` on. This gives those from `first` to `end` the samples of the pixel at `edge`.
INLINE void repeat_edge(local Stored *line, const int size, const int origin, const int first, const int end,
                        const int edge) {
  for (int x = first + PLACE_IN_GROUP; x < end; x += GROUP_SIZE) {
    const int word = (uint)(x + DISTANCE * size) % DISTANCE;  // `x` may be negative.
    line[place_in_line(x - origin, size)] = line[place_in_line(edge + word - origin, size)];
  }
}

// A GPU's host says whether every vector is whole and aligned. A CPU tests each.
#define IS_WHOLE(x) (unchecked || (IS_INTERIOR(true) && (x) + LANES <= width))
#define FOR_EACH_VECTOR(x, first, end) \
  for (int x = (first) + PLACE_IN_GROUP * LANES; x < (end); x += GROUP_SIZE * LANES)

OUT_OF_LINE void slide_strip(const Arguments *arguments, const int left, const int top, const bool unchecked) {
  const Arguments args = *arguments;
  const Sliding window = args.window;
  const int width = args.out.width, reach = window.radius_across * DISTANCE, size = window.line_size;
  const int right = MIN(left + window.strip_width, width), origin = left - window.margin;
  const int bottom = MIN(top + window.rows_in_group, args.rows.end);
  for (int y = top; y < bottom; y += window.lines_at_once) {
    const int count = MIN(window.lines_at_once, bottom - y);
    // An unchecked load on a CPU does not repeat the top and bottom rows.
    const bool is_inside =
        !IS_INTERIOR(true) || (y >= window.radius_down && y + count + window.radius_down <= args.in.plane[0].rows);
    FOR_EACH_VECTOR(x, MAX(origin, 0), MIN(right + reach, width)) {
      if (IS_WHOLE(x) && is_inside)
        fill_lines(args, x, y, count, x - origin, true);
      else
        fill_lines(args, x, y, count, x - origin, false);
    }
    LINE_BARRIER();
    for (int i = 0; i < count; i++) {
      repeat_edge(args.lines + i * size, size, origin, left - reach, 0, 0);
      repeat_edge(args.lines + i * size, size, origin, width, right + reach, width - DISTANCE);
    }
    LINE_BARRIER();
    for (int i = 0; i < count; i++) {
      local const Stored *const line = prepare_line(args, args.lines + i * size, right + reach - origin);
      FOR_EACH_VECTOR(x, left, right) {
        const Values values = along_line(args, line, x - origin);
        if (IS_WHOLE(x))
          block(args, x, y + i, true, values);
        else
          block(args, x, y + i, false, values);
      }
    }
    LINE_BARRIER();
  }
}

INLINE void slide_strips(const Arguments *args, const bool unchecked) {
  slide_strip(args, (int)get_group_id(0) * args->window.strip_width,
              args->rows.first + (int)get_group_id(1) * args->window.rows_in_group, unchecked);
}
