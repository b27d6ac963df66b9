// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/in_range.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/compose/reader.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr Parameter<Float4> kLow{"low"}, kHigh{"high"};
constexpr Parameter<int> kHueWraps{"hue_wraps"};

// A variable of `Ints` that is true in the lanes of the pixels whose component `c` lies between its bounds.
std::string is_inside(Body &body, int c, int row) {
  Source &source = body.source;
  Reader reader(body, kIn);
  const Subsampling grid = reader.format.components[c].subsampling;
  const Sample sample = decode(body, reader.format, c, reader.codes(c, row / grid.y, 0, source.step / grid.x));
  const std::string inside = body.let(
      "Ints", call("is_between", sample.numbers, cat(source.use(kLow), ".s", c), cat(source.use(kHigh), ".s", c),
                   c == 0 && reader.format.has_hue() ? source.use(kHueWraps) : "0"));
  std::vector<int> lanes = run_of(0, source.lanes);
  for (int &lane : lanes) lane /= grid.x;
  return body.let("Ints", picked(inside, source.lanes, lanes));
}

Program compose(const Schedule &schedule, const Format &format) {
  constexpr int kMostDepthInShorts = 14;
  Source source(
      schedule, format.has(1) || format.is_float() ? schedule.convert : schedule.convert_by_functions,
      fixed_point::can_read(format, kMostDepthInShorts) ? Lanes::fixed_point_if_faster(schedule) : Lanes::floats(),
      {{kIn, &format}, {kOut, find_format("GRAY8")}});
  source.append(kernels::in_range);
  Body body(source);
  write_block(body, [&](int, int row) {
    std::vector<std::string> tests;
    for (int c = 0; c < kComponents; c++)
      if (format.has(c)) tests.push_back(is_inside(body, c, row));
    return body.let("Codes", cat("AS_CODES(", join(tests, " & "), ") & (Codes)255"));
  });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

InRange::InRange(const std::shared_ptr<Context> &context, const Settings &settings)
    : BlockOperation(*context, compose(schedule_of(*context), *settings.format)), format_(settings.format) {
  adopt(settings);
}

bool InRange::adopt(const Settings &settings) {
  if (settings.format != format_) return false;
  Float4 low{}, high{};
  for (int c = 0; c < kComponents; c++) {
    // An integer format's bounds become whole numbers that 16-bit lanes can hold.
    const double beyond = low_bits(format_->components[c].depth) + 1.0;
    const auto bound = [&](double given, double whole) {
      return static_cast<float>(format_->is_float() ? given : std::clamp(whole, -1.0, beyond));
    };
    low[c] = bound(settings.low[c], std::ceil(settings.low[c]));
    high[c] = bound(settings.high[c], std::floor(settings.high[c]));
  }
  arguments.set(kLow, low);
  arguments.set(kHigh, high);
  arguments.set(kHueWraps, settings.low[0] > settings.high[0] ? -1 : 0);
  return true;
}

}  // namespace clcore
