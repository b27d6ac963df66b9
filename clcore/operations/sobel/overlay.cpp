// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/overlay.hpp"

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/two_passes.hpp"

namespace clcore {
namespace {

constexpr Parameter<Float4> kColour{"colour"};  // In the output's codes, and opaque
constexpr Parameter<float> kOpacity{"opacity"};

// How much of the colour covers a row of samples on `grid`: the mean over the pixels of each, with the edges repeated.
std::string coverage(Body &body, Subsampling grid, int row) {
  Reader reader(body, kIn);
  const int count = body.source.step / grid.x;
  std::vector<std::string> strengths;
  for (int line = row * grid.y; line < (row + 1) * grid.y; line++) {
    for (int shift = 0; shift < grid.x; shift++) {
      std::string strength = decode(body, reader.format, 0, reader.codes(0, line, shift, count, grid.x)).numbers;
      if (reader.format.is_float()) strength = body.let("Numbers", call("saturated", call("absolute", strength)));
      if (shift > 0)
        strength = where_in_row(body, "Numbers", run_of(shift, count, grid.x), 1, strength, strengths.back());
      strengths.push_back(strength);
    }
  }
  const double white = reader.format.is_float() ? 1 : UINT8_MAX;
  return body.let("Numbers", cat("(", join(strengths, " + "), ") * (", body.source.use(kOpacity), " * ",
                                 float_literal(1 / (white * grid.x * grid.y)), ")"));
}

Program compose(const Schedule &schedule, const Overlay::Settings &settings) {
  const Format &in = *settings.picture.format, &out = *settings.out.format;
  Source source(schedule, schedule.convert, Lanes::floats(), {{kOriginal, &in}, {kIn, settings.edges}, {kOut, &out}});
  Plan plan = plan_conversion(settings.picture, settings.out);
  // Luma beyond black or white may not fit the grey.
  if (!plan.steps.empty() && !out.is_float())
    plan.steps.emplace_back(ClampStep{{}, {1.0 * low_bits(out.depth()), 1, 1, 1}});
  Body body(source);
  write_block(body, [&](int component, int row) {
    const Subsampling grid = out.components[component].subsampling;
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++)
      if (in.has(c) && in.components[c].subsampling == grid)
        pixel[c] = decode(body, in, c, Reader(body, kOriginal).codes(c, row, 0, source.step / grid.x));
    const Sample own = apply_plan(body, plan, pixel)[component];
    const std::string colour = cat("(Numbers)", source.use(kColour), ".s", component);
    return encode(body, out, component,
                  {body.let("Numbers", call("blend", own.numbers, colour, coverage(body, grid, row)))});
  });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

Overlay::Overlay(const std::shared_ptr<Context> &context, const Settings &settings)
    : BlockOperation(*context, compose(schedule_of(*context), settings)), settings_(settings) {
  adopt(settings);
}

bool Overlay::adopt(const Settings &settings) {
  if (settings.picture != settings_.picture || settings.out != settings_.out || settings.edges != settings_.edges)
    return false;
  constexpr uint32_t kOpaque = 0xff000000;
  arguments.set(kColour, as_float4(codes_of_colour(settings.argb | kOpaque, settings.out)));
  arguments.set(kOpacity, static_cast<float>(settings.argb >> 24) / UINT8_MAX);
  return true;
}

}  // namespace clcore
