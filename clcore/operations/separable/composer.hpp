// SPDX-License-Identifier: LGPL-2.1-or-later
// Generates a separable filter's program. kernels/separable/lines.cl explains the method.
#pragma once

#include <bitset>

#include "clcore/compose/source.hpp"
#include "clcore/operations/separable/table.hpp"
#include "clcore/video/plan.hpp"

namespace clcore {

CLCORE_OPENCL_TYPE(FilterIndex, "FilterIndex");
// The host counts the lines in bytes, since their samples may be floats or fixed point.
enum class LineByte : uint8_t;
CLCORE_OPENCL_TYPE(LineByte, "Number");

namespace separable {

inline constexpr Table<int> kWeights{"weights"};
inline constexpr Parameter<FilterIndex> kIndex{"index"};
inline constexpr Scratch<LineByte> kLines{"lines"};
inline constexpr Parameter<Box> kPicture{"picture"};
inline constexpr Parameter<Float4> kBorderColour{"border_colour"};  // R, G, B and alpha, from 0 to 255
inline constexpr Parameter<Float4> kBorderCodes{"border_codes"};    // In fixed point: the output's own codes for it
inline constexpr Parameter<int> kRowsInGroup{"rows_in_group"};
// See kernels/separable/opacity.cl.
inline constexpr Scratch<unsigned> kMarks{"marks"};
inline constexpr Parameter<unsigned> kMark{"mark"};

// What the program's text follows from.
struct Recipe {
  const Format *in, *out;
  Plan before, after;  // The plans on either side of the filter
  Plan border;         // From kBorderColour to the output
  int usual_taps;      // 1 or 2 if no output has more, and otherwise 4
  bool has_negative_weights, weighs_by_alpha, dithers, transposes;

  // The output's, along the input's axes.
  [[nodiscard]] Subsampling filtered_chroma() const { return transposes ? out->chroma.transposed() : out->chroma; }
  bool operator==(const Recipe &) const = default;
};

// Whether there is a program in fixed point too. It is used where FilterTable::suits_fixed_point() holds.
bool has_fixed_point_program(const Schedule &schedule, const Recipe &recipe);
// Whether that program leaves rows with translucent pixels to the one in floats. See kernels/separable/opacity.cl.
inline bool has_two_passes(const Schedule &schedule, const Recipe &recipe) {
  return recipe.weighs_by_alpha && has_fixed_point_program(schedule, recipe);
}

// A line is a whole number of these samples. On a CPU that number is odd, which spreads the lines over a cache's sets.
inline constexpr int kLineUnit = 32;
constexpr int odd_line_size(int least) { return (ceil_div(least, kLineUnit) | 1) * kLineUnit; }

// How a program uses a work-group's memory.
struct LineLayout {
  int sample_bytes;
  int samples_in_pixel = 1;  // The most that one line has
  int samples_at_once = 1;   // A line is filled up to a multiple of this
  int line_count = 0;
  int fixed_line_size = 0;  // In samples, if the lines are in local memory
};

struct Composed {
  Program program;
  FilterTable::Shape shape;           // Of the table that it reads
  std::bitset<kGridFilters> filters;  // Those that the table must have
  LineLayout lines;
  int strip_unit;  // A strip's width is a multiple of this, which is whole blocks of the output and of the table
};

struct Variant {
  bool fixed_point, lines_are_local;
};

Composed compose(const Schedule &schedule, const Recipe &recipe, Variant variant);

}  // namespace separable
}  // namespace clcore
