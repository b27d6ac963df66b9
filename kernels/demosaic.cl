// SPDX-License-Identifier: LGPL-2.1-or-later
// Hamilton and Adams's demosaicing. Green is interpolated along an edge and not across it. Red and blue then follow
// green, by their differences from it. Results are multiplied and never divided, which keeps whole numbers exact.

// Five samples in a line around a red or blue pixel: the nearer two are green.
typedef struct {
  Numbers change;      // How much the picture varies along the line
  Numbers correction;  // 4 times: green by this line, less the pixel's own sample
} Line;

INLINE Line line_of(const Numbers far_before, const Numbers before, const Numbers own, const Numbers after,
                    const Numbers far_after) {
  const Numbers twice = own + own, fars = far_before + far_after, nears = before + after;
  const Line line = {absolute(before - after) + absolute(twice - fars), nears + nears - (twice + fars)};
  return line;
}

// 8 times: a red or blue pixel's green, less its own sample. One line counts alone only if the other changes over twice
// as much. Choosing on any difference, as the original does, costs 0.9 dB on photographs.
INLINE Numbers green_excess(const Line across, const Line down) {
  return (down.change + down.change < across.change ? down.correction : across.correction) +
         (across.change + across.change < down.change ? across.correction : down.correction);
}

// 32 times a colour, from a pixel's own sample and 32 times the colour's excess over that.
INLINE Numbers with_excess(const Numbers own, const Numbers excess) { return own * (Number)32 + excess; }
