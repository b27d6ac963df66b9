// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <map>

#include "clcore/compose/plane_access.hpp"

namespace clcore {

// Generates the loads that take an input frame's samples into vectors, for any row of the format table.
// Lanes from beyond a row's ends have no meaning; Window gives them one.
class Reader {
 public:
  Reader(Body &body, FrameParameter frame, Edges edges = Edges::kRepeat)
      : Reader(body, frame, Origin{body.source.step}, edges) {}
  Reader(Body &body, FrameParameter frame, Origin origin, Edges edges = Edges::kRepeat)
      : format(body.source.format_of(frame)), body_(body), frame_(frame), origin_(std::move(origin)), edges_(edges) {}

  // A variable of `Codes` that holds `count` samples from `first`, in row `row`. Both count from the block's origin, on
  // the component's own grid. With `every` at 2, it skips every other sample.
  std::string codes(int component, int row, int first, int count, int every = 1);

  const Format &format;

 private:
  std::string new_codes(int component, int row, int first, int count, int every);
  std::string fields(const PlaneAccess &access, int row, const std::vector<int> &offsets, int spacing, int bits);

  Body &body_;
  FrameParameter frame_;
  Origin origin_;
  Edges edges_;
  // By the arguments of codes(). A filter asks for each vector many times, and its text is slow to write.
  std::map<std::array<int, 5>, std::string> known_codes_;
};

}  // namespace clcore
