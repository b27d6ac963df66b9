// SPDX-License-Identifier: LGPL-2.1-or-later
// The second pass of a median on bit slices: from the slices to the output. See slices.cl.

// Sample i, in reading order, of the window that starts at `x` and `row`.
#define WINDOW(i, x) ((global const Slice *)(slice_at(args, bit, x, row + (i) / SIDE) + (i) % SIDE * DISTANCE))->bits

// A full adder.
INLINE Codes sum_of(const Codes a, const Codes b, const Codes c) { return a ^ b ^ c; }
INLINE Codes carry_of(const Codes a, const Codes b, const Codes c) { return ((a ^ b) & c) | (~(a ^ b) & a); }

// The host writes this one. It counts the samples that are still tied and whose `bit` is 0, and adds that to `count`,
// which has a word for each binary digit.
#define COUNT_PARAMETERS \
  Codes *count, const Codes *tied, const Arguments args, const int bit, const int x, const int row
INLINE void count_zeros(COUNT_PARAMETERS);

// All ones in the lanes whose place in a pixel has its bit set in `words`.
INLINE Codes lanes_of_words(const Arguments args, const int x, const uint words) {
  return words == 0 ? 0 : ALL_ONES_IF(((Codes)words >> ((Codes)x + TO_LANES(LANE_NUMBERS)) % (Codes)DISTANCE & 1) != 0);
}

// For each bit from the top, supposes that the median has a 1 there, and counts the samples that would be below it.
// If they are more than half the window, the bit is 0.
INLINE void select_vector(const Arguments args, const int x, const int row, const bool whole) {
  const Codes copied = lanes_of_words(args, x, COPIED_WORDS), filled = lanes_of_words(args, x, FILLED_WORDS);
  Codes words[SAMPLE_BITS] = {0};
  Codes tied[SIDE * SIDE];  // Whether a sample's higher bits equal the median's
  Codes below[COUNT_BITS];  // The count of samples known to be lower, biased so that over half sets its top digit
  UNROLLED for (int i = 0; i < SIDE * SIDE; i++) tied[i] = ~0u;
  UNROLLED for (int digit = 0; digit < COUNT_BITS; digit++) below[digit] =
      -(((1u << (COUNT_BITS - 1)) - SIDE * SIDE / 2 - 1) >> digit & 1);

  NOT_UNROLLED for (int bit = DEPTH - 1; bit >= 0; bit--) {
    Codes trial[COUNT_BITS];
    UNROLLED for (int digit = 0; digit < COUNT_BITS; digit++) trial[digit] = below[digit];
    count_zeros(trial, tied, args, bit, x, row);
    const Codes zero = trial[COUNT_BITS - 1];
    UNROLLED for (int digit = 0; digit < COUNT_BITS - 1; digit++) below[digit] =
        (below[digit] & zero) | (trial[digit] & ~zero);
    // Keeping a large window in registers would spill. A 0 that the compiler cannot see makes it load the window again.
    const int x_again = RELOADS_WINDOW ? x + args.opaque_zero : x;
    UNROLLED for (int i = 0; i < SIDE * SIDE; i++) tied[i] &= WINDOW(i, x_again) ^ zero;
    UNROLLED for (int k = LOWEST_BIT + DEPTH - 1; k > LOWEST_BIT; k--) words[k] = words[k - 1];
    words[LOWEST_BIT] = (~zero & ~copied) | (WINDOW(SIDE * SIDE / 2, x) & copied) | filled;
  }

  transpose(words);
  const int y = args.rows.first + row, stripes = (args.rows.end - 1 - y) / args.stripe_rows + 1;
  Plane across_stripes = args.out.plane[0];
  across_stripes.first_row = row_of(args.out.plane[0], y);
  across_stripes.stride *= args.stripe_rows;
  across_stripes.rows = STRIPES;
  FOR_EACH_STRIPE {
    const Codes key = words[stripe % SAMPLE_BITS] >> stripe / SAMPLE_BITS * SAMPLE_BITS & ALL_BITS;
    if (stripe < stripes)
      PASTE(store_, WORDS)(across_stripes, stripe, (long)x * sizeof(WORD), whole, TO_WORDS(from_key(key)));
  }
}

OUT_OF_LINE void select_row(const Arguments *arguments, const int row) {
  const Arguments args = *arguments;
  FOR_EACH_OWN_VECTOR (x, args.out.width) select_vector(args, x, row, LANES == 1 || x + LANES <= args.out.width);
}

INLINE void select_medians(const Arguments *args, const bool unchecked) { select_row(args, get_group_id(1)); }
