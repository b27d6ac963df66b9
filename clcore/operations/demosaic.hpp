// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/compose/sample.hpp"
#include "clcore/compose/window.hpp"

namespace clcore {

// Gives Convert the R, G and B of a mosaic. A lane stands for a pair of pixels. kernels/demosaic.cl has the method.
class Demosaic {
 public:
  // With `applies_gains`, the results are multiplied by the plan's kGainsName, and are not limited to the codes' range.
  Demosaic(Body &body, bool applies_gains);

  // For the pixels that lie `shift` to the right of each pair's first, in the block's row `row`.
  Sample colour(int component, int row, int shift);

 private:
  std::string sample(int row, int shift);
  std::string green_excess(int row, int shift);

  Body &body_;
  const Format &format_;
  Mosaic mosaic_;
  Window window_;
  bool applies_gains_;
};

}  // namespace clcore
