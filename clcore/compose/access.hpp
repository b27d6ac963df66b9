// SPDX-License-Identifier: LGPL-2.1-or-later
// Glue that moves codes between a format's planes and vectors, for any row of the format table.
// It expects the variables `in` or `out`, `x`, `y` and `sure`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clcore/compose/source.hpp"

namespace clcore {

// The numbers from `first` on.
std::vector<int> run_of(int first, int count);

// `vector`, with lane i taken from its lane picks[i].
std::string swizzle(Body &body, const std::string &type, const std::string &vector, const std::vector<int> &picks);

// `inside` in the lanes i where sample offsets[i] of the block exists, and `outside` in the others.
// A sample stands for `spacing` pixels.
std::string where_in_row(Body &body, const std::string &type, const std::vector<int> &offsets, int spacing,
                         const std::string &inside, const std::string &outside);

// `inside` if the pixels' row `row` of the block exists, or else `outside`.
std::string where_in_frame(Body &body, int row, const std::string &inside, const std::string &outside);

// read(shift), with the samples at a row's ends repeated beyond them. Neighbours are `distance` samples apart.
std::string shifted(Body &body, const std::string &type, int shift, int distance,
                    const std::function<std::string(int first)> &read);

class Reader {
 public:
  // `x` counts `x_pixels` pixels and is a multiple of `step`. `y` counts pixels, or else rows of the plane.
  struct Origin {
    int step, x_pixels = 1;
    bool y_in_pixels = true;
  };

  Reader(Body &body, const Format &format) : Reader(body, format, {body.source.step}) {}
  Reader(Body &body, const Format &format, Origin origin) : body_(body), format_(format), origin_(origin) {}

  // A `vs` of `count` samples from `first`, in row `row`. Both count from the block's origin, on the component's grid.
  // With `every` at 2, it skips every other sample.
  std::string codes(int component, int row, int first, int count, int every = 1);

 private:
  Body &body_;
  const Format &format_;
  Origin origin_;
};

// Writes a block. codes(component, row) gives a `vs` of the samples in one of its rows, on the component's grid.
void write_block(Body &body, const Format &format, const std::function<std::string(int component, int row)> &codes);

}  // namespace clcore
