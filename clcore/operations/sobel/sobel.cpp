// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/sobel.hpp"

#include "clcore/operations/sobel/gradients.hpp"

namespace clcore {
namespace {

using namespace sobel;

Sample result(Body &body, Gradients &gradients, const Recipe &recipe, int channel, int row) {
  Source &source = body.source;
  if (recipe.mode == SobelMode::kEdges)
    return {body.let("Numbers", call("edge_level", gradients.strength(row), source.use(kLowThreshold),
                                     source.use(kHighThreshold))),
            0, 1};
  if (!is_signed(recipe)) {
    Sample gradient{body.let("Numbers", cat(gradients.strength(row), " * ", source.use(kGain)))};
    if (!recipe.in.format->is_float()) gradient.low = 0;  // A float input could make it NaN.
    return gradient;
  }
  const auto slope = [&](int c) { return recipe.mode == SobelMode::kX ? gradients.gx(c, row) : gradients.gy(c, row); };
  return {body.let("Numbers", cat(keeps_channels(recipe) ? slope(channel) : gradients.sum(slope), " * ",
                                  source.use(kGain), recipe.out.format->is_float() ? "" : " + 128 / 255.0f"))};
}

Program compose(const Schedule &schedule, const Recipe &recipe) {
  Source source = begin_source(schedule, channels(recipe) > 1 ? schedule.filter : schedule.filter_of_one_component,
                               Lanes::floats(), recipe);
  Body body(source);
  Gradients gradients(body, recipe);
  write_result(body, recipe, [&](int channel, int row) { return result(body, gradients, recipe, channel, row); });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

Sobel::Sobel(const std::shared_ptr<Context> &context, const Settings &settings)
    : BlockOperation(*context, compose(schedule_of(*context), settings.recipe)), recipe_(settings.recipe) {
  adopt(settings);
}

bool Sobel::adopt(const Settings &settings) {
  if (settings.recipe != recipe_) return false;
  set_levels(arguments, settings);
  return true;
}

}  // namespace clcore
