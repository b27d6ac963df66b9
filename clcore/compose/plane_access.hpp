// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/compose/body.hpp"

namespace clcore {

// What a function's `x` and `y` mean.
struct Origin {
  int step;                     // `x` is a multiple of this
  int x_pixels = 1;             // `x` counts so many pixels: more than 1 on a chroma grid
  bool y_in_pixels = true;      // Otherwise `y` counts rows of the plane
  std::string row_offset = {};  // Text such as " + args.shift" that moves each row, within the source's reach
  bool prefetches = true;       // Loads also prefetch the rows of the block below
};

// What lies beyond a frame's edge: the edge's own samples, or their neighbours in reverse order.
enum class Edges { kRepeat, kMirror };

// How a block loads or stores its part of one plane. This is where a CPU and a GPU differ for readers and writers.
class PlaneAccess {
 public:
  // A row is accessed in pieces, each a vector of up to `most_units` unsigned integers.
  struct Pieces {
    int unit_bytes, most_units;
  };

  PlaneAccess(Body &body, FrameParameter frame, int plane, const Origin &origin, Edges edges = Edges::kRepeat);

  [[nodiscard]] Pieces pieces(int bits_between_samples) const;
  // Whether Interleaving serves samples that are so far apart. Otherwise the compiler is left to find the shuffles.
  [[nodiscard]] bool shuffles_in_pieces(int bits_between_samples) const;
  // The first four arguments of a load_T or a store_T, for a row and a byte that count from the block's origin.
  [[nodiscard]] std::string address(int row, int byte) const;
  void prefetch(int row) const;

  const Plane &plane;
  const int block_bytes;

 private:
  Body &body_;
  std::string name_;
  Origin origin_;
  Edges edges_;
  bool has_split_samples_;
  int aligned_bytes_;
};

}  // namespace clcore
