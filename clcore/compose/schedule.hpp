// SPDX-License-Identifier: LGPL-2.1-or-later
// How work is cut up for a kind of device. A kernel's source is the same for all, but for these numbers.
#pragma once

namespace clcore {

// A work-item's block of pixels.
struct Tile {
  int lanes;  // Adjacent pixels in one vector
  int rows;
};

struct Schedule {
  const char *name;
  // True where a vector is one instruction, which reads from any address: a work-item then walks a whole row.
  // False where each lane is an instruction: a work-item takes one block, in aligned words.
  bool simd;
  // The compiler takes Clang's vectors of more than 16 lanes.
  bool wide_vectors;
  int group_width, group_height;
  Tile convert, sobel, canny, scale;
  Tile median[4];  // For radius 1, 2, 3 and above. Where `simd`, lanes count bytes.

  [[nodiscard]] constexpr int alignment() const { return simd ? 1 : 16; }
};

inline constexpr Schedule kCpuSchedule{.name = "CPU",
                                       .simd = true,
                                       .wide_vectors = false,
                                       .group_width = 1,
                                       .group_height = 1,
                                       .convert = {16, 1},
                                       .sobel = {16, 4},
                                       .canny = {16, 4},
                                       .scale = {16, 1},
                                       .median = {{16, 4}, {16, 4}, {16, 2}, {16, 1}}};

inline constexpr Schedule kPoclSchedule = [] {
  Schedule schedule = kCpuSchedule;
  schedule.name = "wide CPU";
  schedule.wide_vectors = true;
  for (Tile &tile : schedule.median) tile.lanes = 64;
  return schedule;
}();

inline constexpr Schedule kGpuSchedule{.name = "GPU",
                                       .simd = false,
                                       .wide_vectors = false,
                                       .group_width = 32,
                                       .group_height = 4,
                                       .convert = {4, 2},
                                       .sobel = {8, 4},
                                       .canny = {4, 4},
                                       .scale = {4, 1},
                                       .median = {{8, 4}, {4, 4}, {2, 4}, {4, 1}}};

}  // namespace clcore
