// SPDX-License-Identifier: LGPL-2.1-or-later
// How work is cut up for a device. An algorithm's source is the same for all devices but for these numbers.
#pragma once

#include <array>

#include "clcore/hardware.hpp"

namespace clcore {

// The block of pixels that one call of a kernel's block() writes.
struct Tile {
  int lanes;  // Adjacent pixels in one vector
  int rows;
};

// A median by a sorting network, for one radius.
struct NetworkSchedule {
  Tile tile;                  // With `simd`, the lanes count bytes
  int most_sliced_depth = 0;  // For samples of up to so many bits, bit slices are faster than the network
};

struct Schedule {
  explicit Schedule(const Hardware &hardware);

  // True on a CPU: a vector is a register that loads from any address, and a work-item walks whole rows.
  // False on a GPU: each lane is an instruction, and a work-item takes one block, in aligned words.
  bool simd;
  bool clang_vectors, native_math;  // As in Hardware
  int alignment;                    // In bytes: the largest that a load or a store can need
  int group_width, group_height;    // Of a work-group

  Tile convert;
  Tile convert_to_deep_pixels;    // Of 6 bytes or more
  Tile convert_large_pixels;      // Of 12 bytes or more, on either side
  int fixed_point_vectors = 1;    // Side by side in a conversion, so that half-width chroma fills a register too
  Tile window, window_in_colour;  // For a 3x3 filter of one component, and of three
  Tile thinning;                  // Of Canny. It needs at least 8 lanes, and 2, 4 or 8 rows.

  Tile separable;
  int vectors_at_once;        // That a work-item blends as it fills a line
  int local_line_floats = 0;  // The local memory that a work-group's lines may take

  std::array<NetworkSchedule, 3> median;  // For radius 1, 2 and 3
  int added_comparators_percent = 0;      // The share of a network's comparators that is done by additions
  int slice_lanes;
};

}  // namespace clcore
