// SPDX-License-Identifier: LGPL-2.1-or-later
// The median of one plane.
#pragma once

#include "clcore/operations/planewise.hpp"

namespace clcore {

struct PlaneRecipe : WordPlane {
  int radius;
};

class PlaneMedian {
 public:
  virtual ~PlaneMedian() = default;

  // As PlanewiseOperation::enqueue_plane().
  virtual void enqueue(Batch &batch, const Frames &frames, Rows rows) = 0;
};

// For a radius from 1 to 3.
std::unique_ptr<PlaneMedian> median_by_network(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

std::unique_ptr<PlaneMedian> median_by_slices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe);

}  // namespace clcore
