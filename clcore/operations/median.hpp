// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/operation.hpp"

namespace clcore {

inline constexpr int kMostMedianRadius = 7;

struct MedianSettings {
  int radius = 1;
  bool luma_only = false;

  bool operator==(const MedianSettings &) const = default;
};

// The exact median of each component on its own grid. Alpha is copied.
std::unique_ptr<Operation> make_median(const std::shared_ptr<Context> &context, const Format &format,
                                       const MedianSettings &settings = {});

}  // namespace clcore
