// SPDX-License-Identifier: LGPL-2.1-or-later
// Symmetric weights, for strips.cl. A table has the weight of each pair of taps, from the centre outwards. The centre
// counts as a pair too, with half its weight. In fixed point, lines and results have FRACTION_BITS.

INLINE void fill_lines(const Arguments args, const int x, const int first_row, const int count, const int index,
                       const bool unchecked) {
  for (int i = 0; i < count; i++) {
    const int y = first_row + i;
    prefetch_values(args, x, y + args.window.radius_down + count, unchecked);
    const Numbers centre = read_values(args, x, y, unchecked), one = (Numbers)(Number)(1 << FRACTION_BITS);
    Numbers sum = ADD_PRODUCT((Numbers)0, (centre + centre) * one, EVERY_LANE(Numbers, args.weights_down[0]));
    NOT_UNROLLED for (int tap = 1; tap <= args.window.radius_down; tap++) {
      const Numbers pair = read_values(args, x, y - tap, unchecked) + read_values(args, x, y + tap, unchecked);
      sum = ADD_PRODUCT(sum, pair * one, EVERY_LANE(Numbers, args.weights_down[tap]));
    }
    store_in_line(args.lines + i * args.window.line_size, args.window.line_size, index, sum);
  }
}

INLINE local const Stored *prepare_line(const Arguments args, local Stored *line, const int length) { return line; }

INLINE Numbers along_line(const Arguments args, local const Stored *line, const int index) {
  const int size = args.window.line_size;
  const Numbers centre = load_from_line(line, size, index, 0);
  Numbers sum = ADD_PRODUCT((Numbers)0, centre + centre, EVERY_LANE(Numbers, args.weights_across[0]));
  NOT_UNROLLED for (int tap = 1; tap <= args.window.radius_across; tap++) {
    const Numbers pair =
        load_from_line(line, size, index, -tap * DISTANCE) + load_from_line(line, size, index, tap * DISTANCE);
    sum = ADD_PRODUCT(sum, pair, EVERY_LANE(Numbers, args.weights_across[tap]));
  }
  return sum;
}
