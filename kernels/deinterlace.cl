// SPDX-License-Identifier: LGPL-2.1-or-later
// A missing row of a field, by the method known as bwdif: the BBC's three-field filter (Weston), limited by how much
// the picture moves, as in yadif. Whole numbers are rounded down at the same points as in FFmpeg, so the results agree.

// Samples of one column around the missing row.
typedef struct {
  Numbers above, below;
} Pair;

INLINE Pair pair(const Numbers above, const Numbers below) {
  const Pair made = {above, below};
  return made;
}

INLINE Numbers distance_between(const Pair a, const Pair b) {
  return absolute(a.above - b.above) + absolute(a.below - b.below);
}

// `near` and `far` are this field's rows at 1 and at 3 rows from the missing one, and `earlier` and `later` are `near`
// two fields away. The fields just before and after have the missing row: `before` and `after`. They also have the rows
// at 2 and at 4, of which `sums_2` and `sums_4` have the sums over both fields.
//
// Where a neighbouring field is missing, `least_change` is so large that only this field counts.
INLINE Numbers missing_row(const Pair near, const Pair far, const Pair earlier, const Pair later, const Numbers before,
                           const Numbers after, const Pair sums_2, const Pair sums_4, const float least_change) {
  const Numbers sum = before + after, still = halved(sum);
  const Numbers change = at_least(absolute(before - after), (Numbers)(Number)least_change);
  const Numbers motion =
      halved(at_least(change, at_least(distance_between(earlier, near), distance_between(later, near))));

  // If weaving would make a comb, the result may stray further from the still picture.
  const Numbers up = still - near.above, down = still - near.below;
  const Numbers next_up = halved(sums_2.above) - near.above, next_down = halved(sums_2.below) - near.below;
  const Numbers peak = at_most(at_most(up, down), at_least(next_up, next_down));
  const Numbers trough = at_least(at_least(up, down), at_most(next_up, next_down));
  const Numbers leeway = motion > (Numbers)0 ? at_least(at_least(motion, peak), -trough) : (Numbers)0;

  // Where the field has more detail than the picture has change, the neighbouring fields add their fine detail.
  const Ints adds_detail = absolute(near.above - near.below) > change;
#define DETAIL(numbers) (adds_detail ? (numbers) : (Numbers)0)
  const Numbers nears = near.above + near.below, fars = far.above + far.below;
  const Numbers filtered = in_32768ths(
      products(nears, 20308, fars, -3924) + products(DETAIL(sum), 5570, DETAIL(sums_2.above + sums_2.below), -3801) +
      products(DETAIL(sums_4.above + sums_4.below), 1016, DETAIL(nears - fars), -3072));
  return at_most(at_least(filtered, still - leeway), still + leeway);
}
