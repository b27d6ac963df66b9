// SPDX-License-Identifier: LGPL-2.1-or-later
// The plugin's side of a user's pixel(), which works on one pixel at a time.

// How far to each side an unchecked block of a CPU is known to have neighbours.
enum { kNear = NEAR_PIXELS };

INLINE int limited_to(const int index, const int count) { return MIN(MAX(index, 0), count - 1); }

// A little-endian word of 1, 2 or 4 bytes.
INLINE uint word_at(const Plane plane, const int y, const long at, const int bytes, const bool is_aligned) {
  global const uchar *const address = row_of(plane, y) + at;
  if (bytes == 1) return address[0];
  if (is_aligned)
    return bytes == 2 ? ((global const ushort_aligned *)address)->value : ((global const uint_aligned *)address)->value;
  const uint low = address[0] | address[1] << 8;
  return bytes == 2 ? low : low | address[2] << 16 | (uint)address[3] << 24;
}

INLINE uint reversed_bytes(const uint word, const int bytes) {
  return as_uint(as_uchar4(word).wzyx) >> 8 * (4 - bytes);
}

INLINE float4 half_values(const uint4 words) {
  const ushort4 bits = CONVERT(ushort4, words);
  return vload_half4(0, (const half *)&bits);
}

INLINE float4 users_pixel(const Arguments *args, int x, int y, bool is_interior, bool is_aligned);

#if COMPONENTS_APART
// LLVM does not vectorise a loop over float4. But in a function that returns one component, it turns plain arithmetic
// into floats. Each of these is simplified so before it is inlined, and what they have in common is then merged.
#define INLINE_LATE static
INLINE_LATE float users_red(const Arguments *args, int x, int y) { return users_pixel(args, x, y, true, true).x; }
INLINE_LATE float users_green(const Arguments *args, int x, int y) { return users_pixel(args, x, y, true, true).y; }
INLINE_LATE float users_blue(const Arguments *args, int x, int y) { return users_pixel(args, x, y, true, true).z; }
INLINE_LATE float users_alpha(const Arguments *args, int x, int y) { return users_pixel(args, x, y, true, true).w; }

INLINE Pixel users_pixels_by_component(const Arguments args, const int x, const int y) {
  EachLane red = {0}, green = {0}, blue = {0}, alpha = {0};
  for (int i = 0; i < STEP; i++) {
    red.number[i] = users_red(&args, x + i, y);
    green.number[i] = users_green(&args, x + i, y);
    blue.number[i] = users_blue(&args, x + i, y);
    alpha.number[i] = users_alpha(&args, x + i, y);
  }
  return pixel(red.floats, green.floats, blue.floats, alpha.floats);
}
#endif

// A vector of them. No pixel beyond the frame is asked for.
INLINE Pixel users_pixels(const Arguments args, const int x, const int y, const bool unchecked) {
#if COMPONENTS_APART
  if (unchecked) return users_pixels_by_component(args, x, y);
#endif
  union {
    float4 pixels[LANES];
    float16 fours[LANES / 4];
  } made = {0};
  // Unrolled, neighbouring pixels share their reads.
  if (unchecked) {
    UNROLLED for (int i = 0; i < STEP; i++) made.pixels[i] = users_pixel(&args, x + i, y, IS_INTERIOR(true), true);
  } else {
    UNROLLED_FOR_REGISTERS for (int i = 0; i < STEP; i++) made.pixels[i] =
        users_pixel(&args, MIN(x + i, args.out.width - 1), MIN(y, args.out.height - 1), false, ALIGNMENT == 1);
  }
#if LANES == 4
#define COMPONENT(lanes) made.fours[0].lanes
#else
#define COMPONENT(lanes) (Floats)(made.fours[0].lanes, made.fours[1].lanes)
#endif
  return pixel(COMPONENT(s048c), COMPONENT(s159d), COMPONENT(s26ae), COMPONENT(s37bf));
}
