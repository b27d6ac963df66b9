// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes interleaved samples apart and puts them together, on a CPU with Clang's vectors.
//
// Up to AVX2, a shuffle is cheap only within each 16-byte piece of a register, and LLVM turns a shuffle across pieces
// into many instructions. So each piece is loaded or stored at its own address, and all shuffles stay within pieces.
// AVX-512 moves words freely, so for those its piece is the whole register.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clcore/compose/body.hpp"

namespace clcore {

inline constexpr int kPieceBytes = 16;

// The picks that interleave the low (0) or the high (1) `half` of two pieces of `piece_lanes` lanes.
std::vector<int> zipped(int piece_lanes, int half);
// `picks` name lanes of one piece of a vector, or from picks.size() on of another's. This repeats them for all `lanes`.
std::vector<int> in_each_piece(const std::vector<int> &picks, int lanes);

// The samples of a run lie `spacing` bytes apart, which is more than 2. A vector has one in each lane.
// The samples of one piece take several pieces of the run. A part is a vector with the first of those, or the second.
class Interleaving {
 public:
  // Gives an expression for so many lanes from a byte of the run on.
  using Load = std::function<std::string(int byte, int lanes)>;
  using Store = std::function<void(int byte, int size, const std::string &bytes)>;

  Interleaving(Body &body, int spacing, int count);

  // A variable of `Codes`, in which each lane has the `size` bytes from `offset` on of its sample.
  std::string take_apart(const Load &load, int offset, int size);
  // Each of `words` is a variable of `Codes` with the next lane-sized word of every sample.
  void put_together(const std::vector<std::string> &words, const Store &store);

 private:
  struct Pick {
    int source, byte;
  };
  using Vectors = std::vector<std::string>;

  std::string collected(const Vectors &sources, const std::vector<Pick> &picks);
  Vectors zip_rounds(Vectors vectors, int rounds);
  [[nodiscard]] std::vector<Pick> lane_picks(const std::function<Pick(int lane)> &source_and_lane) const;
  std::string unzipped(Vectors vectors, int word);
  Vectors interleaved(const Vectors &words);

  Body &body_;
  const int spacing_, count_, lane_bytes_, piece_bytes_, piece_lanes_, pieces_, parts_;
};

// A variable of `Codes` whose lanes have a byte from each of `ints`, the first lowest, limited to 0 to 255.
std::string saturated_bytes(Body &body, std::vector<std::string> ints);

}  // namespace clcore
