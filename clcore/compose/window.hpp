// SPDX-License-Identifier: LGPL-2.1-or-later
// The neighbours of a block's pixels, and what becomes of them at the frame's edges.
#pragma once

#include <functional>

#include "clcore/compose/reader.hpp"

namespace clcore {

// Reads around a block, in an input that has the output's size. Each call gives a vector with a lane for each of the
// block's samples in one row, in which samples from beyond the frame follow `edges`.
class Window {
 public:
  using Conversion = std::function<std::string(const std::string &codes)>;

  // Mirroring needs a plane that is larger than the window's radius. `distance` multiplies each horizontal shift, for a
  // plane that interleaves several components. With `every` at 2, the lanes' own samples are the even ones.
  Window(Body &body, FrameParameter frame, Edges edges = Edges::kRepeat, int distance = 1, int every = 1)
      : body_(body), reader_(body, frame, edges), edges_(edges), distance_(distance), every_(every) {}

  // A variable of `Numbers`: the values of the codes that lie in row `row` of the block, `shift` neighbours to the
  // right of each lane's own. Both count on the component's own grid, and may be negative.
  std::string numbers(int component, int row, int shift);
  // The same samples as a variable of `type`, which `convert` makes of a variable of `Codes`.
  std::string converted(int component, int row, int shift, const std::string &type, const Conversion &convert);

 private:
  Body &body_;
  Reader reader_;
  Edges edges_;
  int distance_, every_;
  std::map<std::array<int, 3>, std::string> known_numbers_;  // By the arguments of numbers()
};

// `inside` in each lane i for which the row has a sample offsets[i] after the block's origin, and otherwise `outside`.
// A sample stands for `spacing` pixels.
std::string where_in_row(Body &body, const std::string &type, const std::vector<int> &offsets, int spacing,
                         const std::string &inside, const std::string &outside);

// The `Numbers` `inside` if the frame has the block's row of pixels `row`, and otherwise `outside`.
std::string where_in_frame(Body &body, int row, const std::string &inside, const std::string &outside);

}  // namespace clcore
