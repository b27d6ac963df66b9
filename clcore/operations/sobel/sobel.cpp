// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/sobel.hpp"

#include "clcore/operations/sobel/gradients.hpp"

namespace clcore {
namespace {

using namespace sobel;

Sample result(Source &source, Gradients &gradients, Results &results, const Recipe &recipe, int channel, int row) {
  if (recipe.mode == SobelMode::kEdges) {
    const auto above = [&](Parameter<float> threshold) {
      return call("is_above", gradients.strength(row), source.use(threshold));
    };
    return results.one_of_levels(cat(above(kHighThreshold), " ? ", results.level(1), " : ", above(kLowThreshold), " ? ",
                                     results.level(125 / 255.0), " : ", results.level(0)));
  }
  if (!is_signed(recipe)) return results.amplified(gradients.strength(row), 0, false);
  const auto slope = [&](int c) { return recipe.mode == SobelMode::kX ? gradients.gx(c, row) : gradients.gy(c, row); };
  return results.amplified(keeps_channels(recipe) ? slope(channel) : gradients.sum(slope),
                           recipe.out.format->is_float() ? 0 : 128 / 255.0, true);
}

Program compose(const Schedule &schedule, const Recipe &recipe) {
  Source source = begin_source(schedule, channels(recipe) > 1 ? schedule.filter : schedule.filter_of_one_component,
                               lanes_for(schedule, recipe, true, true), recipe);
  Body body(source);
  Gradients gradients(body, recipe);
  Results results(body, recipe);
  results.write([&](int channel, int row) { return result(source, gradients, results, recipe, channel, row); });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

Sobel::Sobel(const std::shared_ptr<Context> &context, const Settings &settings)
    : BlockOperation(*context, compose(schedule_of(*context), settings.recipe)),
      recipe_(settings.recipe),
      lanes_(lanes_for(schedule_of(*context), recipe_, true, true)) {
  adopt(settings);
}

bool Sobel::adopt(const Settings &settings) {
  if (settings.recipe != recipe_) return false;
  set_levels(arguments, settings, lanes_);
  return true;
}

}  // namespace clcore
