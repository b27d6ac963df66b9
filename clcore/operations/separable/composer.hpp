// SPDX-License-Identifier: LGPL-2.1-or-later
// Generates a separable filter's program. kernels/separable/lines.cl explains the method.
#pragma once

#include <bitset>

#include "clcore/compose/source.hpp"
#include "clcore/operations/separable/table.hpp"
#include "clcore/video/plan.hpp"

namespace clcore {

CLCORE_OPENCL_TYPE(FilterIndex, "FilterIndex");

namespace separable {

inline constexpr Table<int> kWeights{"weights"};
inline constexpr Parameter<FilterIndex> kIndex{"index"};
inline constexpr Scratch<float> kLines{"lines"};
inline constexpr Parameter<Box> kPicture{"picture"};
inline constexpr Parameter<Float4> kBorderColour{"border_colour"};  // R, G, B and alpha, from 0 to 255
inline constexpr Parameter<int> kRowsInGroup{"rows_in_group"};

// What the program's text follows from.
struct Recipe {
  const Format *in, *out;
  Plan before, after;  // The plans on either side of the filter
  Plan border;         // From kBorderColour to the output
  int usual_taps;      // 1 or 2 if no output has more, and otherwise 4
  bool has_negative_weights, weighs_by_alpha;

  bool operator==(const Recipe &) const = default;
};

struct Composed {
  Program program;
  FilterTable::Shape shape;           // Of the table that it reads
  std::bitset<kGridFilters> filters;  // Those that the table must have
  int line_count;                     // Of each work-group
  int local_line_size;                // In samples, if the lines are in local memory, and otherwise 0
};

Composed compose(const Schedule &schedule, const Recipe &recipe, bool lines_are_local);

}  // namespace separable
}  // namespace clcore
