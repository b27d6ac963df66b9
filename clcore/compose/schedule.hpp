// SPDX-License-Identifier: LGPL-2.1-or-later
// How work is cut up for a kind of device. A kernel's source is the same for all, but for these numbers.
#pragma once

namespace clcore {

// A work-item's block of pixels.
struct Tile {
  int lanes;  // Adjacent pixels in one vector
  int rows;
};

// A median of one radius. Those larger than there are networks for go by bit slices.
struct NetworkSchedule {
  Tile tile;                  // Where `simd`, lanes count bytes
  int most_sliced_depth = 0;  // Slices are faster for samples of up to so many bits
};

struct Schedule {
  // True where a vector is one instruction, which reads from any address: a work-item then walks a whole row.
  // False where each lane is an instruction: a work-item takes one block, in aligned words.
  bool simd;
  // The compiler takes Clang's vectors of more than 16 lanes.
  bool wide_vectors;
  int group_width, group_height;
  Tile convert, sobel, sobel_in_colour, scale;
  Tile thinning;                // Of Canny, with at least 8 lanes, and 2, 4 or 8 rows
  Tile convert_to_deep_pixels;  // Of 6 bytes or more
  Tile convert_large_pixels;    // Of 12 bytes or more, on either side
  NetworkSchedule median[3];    // For radius 1, 2 and 3
  int slice_lanes;
  // The share of a median's comparators that are done by additions, where min and max have half the adder's rate.
  // The device must keep denormals.
  int added_comparators_percent = 0;
  // OpenCL leaves the precision of its native_ functions open, so they are used only where the tests have measured it.
  bool native_math_is_precise = false;
  // A conversion in fixed point takes so many vectors side by side, which fills the registers with chroma too.
  int fixed_point_vectors = 1;

  [[nodiscard]] constexpr int alignment() const { return simd ? 1 : 16; }
};

inline constexpr Schedule kCpuSchedule{.simd = true,
                                       .wide_vectors = false,
                                       .group_width = 1,
                                       .group_height = 1,
                                       .convert = {16, 1},
                                       .sobel = {16, 6},
                                       .sobel_in_colour = {16, 6},
                                       .scale = {16, 1},
                                       .thinning = {16, 4},
                                       .convert_to_deep_pixels = {16, 1},
                                       .convert_large_pixels = {16, 1},
                                       .median = {{{16, 4}}, {{16, 4}}, {{16, 2}}},
                                       .slice_lanes = 16};

inline constexpr Schedule kPoclSchedule = [] {
  Schedule schedule = kCpuSchedule;
  schedule.wide_vectors = true;
  schedule.fixed_point_vectors = 2;
  for (NetworkSchedule &network : schedule.median) network.tile.lanes = 64;
  return schedule;
}();

inline constexpr Schedule kGpuSchedule{.simd = false,
                                       .wide_vectors = false,
                                       .group_width = 32,
                                       .group_height = 4,
                                       .convert = {4, 2},
                                       .sobel = {8, 8},
                                       .sobel_in_colour = {8, 4},
                                       .scale = {4, 1},
                                       .thinning = {8, 2},
                                       .convert_to_deep_pixels = {2, 2},
                                       .convert_large_pixels = {2, 1},
                                       .median = {{{8, 8}}, {{2, 8}, 12}, {{}, 32}},
                                       .slice_lanes = 1};

inline constexpr Schedule kNvidiaSchedule = [] {
  Schedule schedule = kGpuSchedule;
  schedule.added_comparators_percent = 60;
  schedule.native_math_is_precise = true;
  return schedule;
}();

}  // namespace clcore
