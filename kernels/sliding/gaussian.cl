// SPDX-License-Identifier: LGPL-2.1-or-later
// Symmetric weights, for strips.cl. A table has the weight of each pair of taps, from the centre outwards. The centre
// counts as a pair too, with half its weight. In fixed point, lines and results have FRACTION_BITS.

// A GPU takes several taps in each pass of a loop, whose loads and addresses they then share.
#define FOR_EACH_TAP(done, next, radius)                                                                       \
  NOT_UNROLLED for (int done = 0; done < (radius); done += TAPS_AT_ONCE)                                       \
      UNROLLED for (int next = 1; next <= TAPS_AT_ONCE; next++) if (next > 1 && done + next > (radius)) break; \
  else

// It makes LINES_AT_ONCE rows, which slide their windows over the same loads, and keeps `count` of them.
INLINE void fill_lines(const Arguments args, const int x, const int y, const int count, const int index,
                       const bool unchecked) {
  enum { kLast = LINES_AT_ONCE - 1 };
  const int size = args.window.line_size;
  const Numbers one = (Numbers)(Number)(1 << FRACTION_BITS);
  Numbers sums[LINES_AT_ONCE], above[LINES_AT_ONCE], below[LINES_AT_ONCE];
  UNROLLED for (int i = 0; i <= kLast; i++) {
    prefetch_values(args, x, y + i + args.window.radius_down + LINES_AT_ONCE, unchecked);
    above[i] = below[i] = read_values(args, x, y + i, unchecked);
    sums[i] = ADD_PRODUCT((Numbers)0, (above[i] + below[i]) * one, EVERY_LANE(Numbers, args.weights_down[0]));
  }
  FOR_EACH_TAP(done, next, args.window.radius_down) {
    const int tap = done + next;
    UNROLLED for (int i = 0; i < kLast; i++) {
      above[kLast - i] = above[kLast - i - 1];
      below[i] = below[i + 1];
    }
    above[0] = read_values(args, x, y - tap, unchecked);
    below[kLast] = read_values(args, x, y + kLast + tap, unchecked);
    const Numbers weight = EVERY_LANE(Numbers, args.weights_down[tap]);
    UNROLLED for (int i = 0; i <= kLast; i++) sums[i] = ADD_PRODUCT(sums[i], (above[i] + below[i]) * one, weight);
  }
  UNROLLED for (int i = 0; i <= kLast; i++) {
    if (i < count) store_in_line(args.lines + i * size, size, index, sums[i]);
  }
}

INLINE local const Stored *prepare_line(const Arguments args, local Stored *line, const int length) { return line; }

INLINE Numbers along_line(const Arguments args, local const Stored *line, const int index) {
  const int size = args.window.line_size;
  const Numbers centre = load_from_line(line, size, index, 0);
  Numbers sum = ADD_PRODUCT((Numbers)0, centre + centre, EVERY_LANE(Numbers, args.weights_across[0]));
  FOR_EACH_TAP(done, next, args.window.radius_across) {
    const Numbers pair = load_from_line(line, size, index - done * DISTANCE, -next * DISTANCE) +
                         load_from_line(line, size, index + done * DISTANCE, next * DISTANCE);
    sum = ADD_PRODUCT(sum, pair, EVERY_LANE(Numbers, args.weights_across[done + next]));
  }
  return sum;
}
