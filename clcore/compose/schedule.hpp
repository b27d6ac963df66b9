// SPDX-License-Identifier: LGPL-2.1-or-later
// How work is cut up for a device: the sizes of blocks and work-groups, and the choices between equivalent methods.
#pragma once

#include <array>

#include "clcore/hardware.hpp"

namespace clcore {

// The block of pixels that one call of a kernel's block() writes.
struct BlockShape {
  int lanes;  // Adjacent pixels in one vector
  int rows;
  int pixels_in_lane = 1;  // 2 if the even and the odd pixels have vectors of their own
};

// A median by a sorting network, for one radius.
struct NetworkSchedule {
  BlockShape shape;           // With `simd`, the lanes count bytes
  int most_sliced_depth = 0;  // For samples of up to so many bits, bit slices are faster than the network
};

struct Schedule {
  explicit Schedule(const Hardware &hardware);

  // True on a CPU: a vector is a register that loads from any address, and a work-item walks whole rows.
  // False on a GPU: each lane is an instruction, and a work-item takes one block, in aligned words.
  bool simd;
  bool clang_vectors, native_math;  // As in Hardware
  int word_shuffle_bytes = 16;      // Within so many, a shuffle of whole lanes is cheap
  bool loads_come_first = false;    // In a block, so that they overlap
  int register_bytes;               // With `simd`
  int alignment;                    // In bytes: the largest that a load or a store can need
  int group_width, group_height;    // Of a work-group

  BlockShape convert;
  BlockShape convert_in_pairs;        // Where the even and the odd pixels are worked out apart
  BlockShape convert_by_functions;    // Where the plan has long chains of arithmetic, whose latencies must overlap
  BlockShape convert_to_deep_pixels;  // Of 6 bytes or more
  BlockShape convert_large_pixels;    // Of 12 bytes or more, on either side
  BlockShape demosaic;                // In pairs, and an even number of rows
  int light_lanes = 0;                // With `simd`, for a change of light, whose chains are the longest of all
  bool curves_by_table = false;       // On a CPU, computing a transfer curve is faster than a table look-up

  BlockShape filter;                               // For any filter that reads a Window
  BlockShape filter_of_one_component;              // Taller, for one that is known to read a single component
  BlockShape deinterlace, deinterlace_components;  // For a plane of words, and for any other format
  BlockShape thinning;                             // Canny's first pass. It has 2, 4 or 8 rows.
  BlockShape joining;  // Canny's second: 8 lanes, and 8 rows for a whole tile or 2 for a quarter of its work

  BlockShape user_kernel;  // Of 4 or 8 lanes

  BlockShape separable;
  BlockShape transposing;  // For a separable filter that makes columns of rows
  int vectors_at_once;     // Sums that a work-item keeps as it fills lines
  int local_line_bytes;    // The local memory that a work-group's lines may take
  int longest_line;        // In samples. A longer one would crowd a cache, or leave room for fewer groups at a time.

  BlockShape blur;                   // Of one row
  BlockShape extreme;                // Of one row. With `simd`, the lanes count bytes.
  int blurred_lines, extreme_lines;  // How many a work-group of those two fills at a time, at most
  int sliding_line_bytes = 0;        // With `simd`: the longest of their lines, unless the window is very wide

  std::array<NetworkSchedule, 3> median;  // For radius 1, 2 and 3
  int added_comparators_percent = 0;      // The share of a network's comparators that is done by additions
  int slice_lanes;
  int most_radius_in_registers;  // A larger window of bit slices is loaded again for each bit
};

}  // namespace clcore
