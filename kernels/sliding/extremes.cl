// SPDX-License-Identifier: LGPL-2.1-or-later
// The least or the greatest key in a square, for strips.cl. The host defines EXTREME as MIN or MAX.

INLINE Codes with_row(const Codes so_far, const Arguments args, const int x, const int y, const bool unchecked) {
  const Codes keys = read_values(args, x, y, unchecked);
  return EXTREME(so_far, keys);
}

// The method of van Herk, and of Gil and Werman. The windows of all `count` rows share their middle, so `count` must
// not exceed a window's height. One run goes up from there and one down, and each row takes a value from both.
INLINE void fill_lines(const Arguments args, const int x, const int y, const int count, const int index,
                       const bool unchecked) {
  const int radius = args.window.radius_down, size = args.window.line_size;
  const int last = clamped_row(args.in.plane[0], y + radius);
  prefetch_values(args, x, last + count, unchecked);
  Codes upwards = read_values(args, x, last, unchecked), downwards = upwards;
  NOT_UNROLLED for (int row = MAX(y + count - radius, 0); row < last; row++) upwards =
      with_row(upwards, args, x, row, unchecked);
  NOT_UNROLLED for (int i = count - 1; i >= 0; i--) {
    upwards = with_row(upwards, args, x, y + i - radius, unchecked);
    store_in_line(args.lines + i * size, size, index, upwards);
  }
  NOT_UNROLLED for (int i = 1; i < count; i++) {
    prefetch_values(args, x, y + i + radius + count, unchecked);
    downwards = with_row(downwards, args, x, y + i + radius, unchecked);
    const Codes upper = load_from_line(args.lines + i * size, size, index, 0);
    store_in_line(args.lines + i * size, size, index, EXTREME(upper, downwards));
  }
}

// Of the samples that lie `first` words from `index`, and then at three steps of `step`, but no further than `last`.
INLINE Codes extreme_of_four(local const Stored *line, const int size, const int index, const int first, const int step,
                             const int last) {
  Codes extreme = load_from_line(line, size, index, first);
  UNROLLED for (int i = 1; i < 4; i++) {
    const Codes next = load_from_line(line, size, index, MIN(first + i * step, last));
    extreme = EXTREME(extreme, next);
  }
  return extreme;
}

// A window's width is covered by four runs of this many samples, which may overlap.
INLINE int run_length(const Sliding window) { return window.radius_across < 2 ? 1 : window.radius_across < 8 ? 4 : 16; }

// Gives a line in which each sample stands for the run that starts at it. Each pass makes the runs four times as long,
// from the line into a spare one or back.
INLINE local const Stored *prepare_line(const Arguments args, local Stored *line, const int length) {
  const int size = args.window.line_size;
  local Stored *other = args.lines + args.window.lines_at_once * size;
  for (int step = DISTANCE; step < run_length(args.window) * DISTANCE; step *= 4) {
    LINE_BARRIER();
    for (int index = PLACE_IN_GROUP * LANES; index < length - 3 * step; index += GROUP_SIZE * LANES)
      store_in_line(other, size, index, extreme_of_four(line, size, index, 0, step, 3 * step));
    LINE_BARRIER();
    local Stored *const made = other;
    other = line;
    line = made;
  }
  return line;
}

INLINE Codes along_line(const Arguments args, local const Stored *line, const int index) {
  const int reach = args.window.radius_across * DISTANCE, run = run_length(args.window) * DISTANCE;
  return extreme_of_four(line, args.window.line_size, index, -reach, run, reach + DISTANCE - run);
}
