// SPDX-License-Identifier: LGPL-2.1-or-later
// Looks each byte of the input's first plane up in its second, which is 256 pixels of four bytes.

typedef struct __attribute__((packed)) {
  uint word;
} PaletteEntry;

INLINE void block(const Arguments args, const int x, const int y, const bool unchecked) {
  global const PaletteEntry *const palette = (global const PaletteEntry *)args.in.plane[1].first_row;
  global const uchar *const indices = row_of(args.in.plane[0], y);
  global uint *const pixels = (global uint *)row_of(args.out.plane[0], y);
  const int end = unchecked ? x + STEP : MIN(x + STEP, args.out.width);
  for (int at = x; at < end; at++) pixels[at] = palette[indices[at]].word;
}
