// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/gradients.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore::sobel {
namespace {

// A norm that is only compared with thresholds needs no root.
bool stays_squared(const Recipe &recipe) {
  return recipe.norm == SobelNorm::kL2 && channels(recipe) == 1 && recipe.mode != SobelMode::kGradient;
}

// The codes from black to white. Every channel is brought to the span of the first.
double span(const Recipe &recipe, int channel = 0) { return values_to_codes(recipe.in).matrix[channel][channel]; }

float threshold(const Recipe &recipe, double level) {
  const double sum = level * span(recipe) / 255 * channels(recipe),
               strength = snapped(stays_squared(recipe) ? sum * sum : sum);
  // Rounded down, so that a whole-number strength compares with the float as it would with the double.
  const auto nearest = static_cast<float>(strength);
  return nearest > strength ? std::nextafter(nearest, 0.0F) : nearest;
}

}  // namespace

void set_levels(Arguments &arguments, const SobelSettings &settings) {
  const Recipe &recipe = settings.recipe;
  const auto [low, high] = std::minmax(settings.low_threshold, settings.high_threshold);
  arguments.set(kGain,
                static_cast<float>(settings.scale / span(recipe) / (keeps_channels(recipe) ? 1 : channels(recipe))));
  arguments.set(kLowThreshold, threshold(recipe, low));
  arguments.set(kHighThreshold, threshold(recipe, high));
}

int channels(const Recipe &recipe) { return recipe.in.format->model == Model::kRgb ? 3 : 1; }
bool is_signed(const Recipe &recipe) { return recipe.mode == SobelMode::kX || recipe.mode == SobelMode::kY; }
bool keeps_channels(const Recipe &recipe) { return is_signed(recipe) && recipe.out.format->model == Model::kRgb; }

Source begin_source(const Schedule &schedule, BlockShape shape, Lanes lanes, const Recipe &recipe) {
  Source source(schedule, shape, lanes, {{kIn, recipe.in.format}, {kOut, recipe.out.format}});
  const auto [outer, middle] = recipe.weights == SobelOperator::kSobel    ? std::pair(1, 2)
                               : recipe.weights == SobelOperator::kScharr ? std::pair(3, 10)
                                                                          : std::pair(1, 1);
  source.define("OUTER_WEIGHT", outer);
  source.define("MIDDLE_WEIGHT", middle);
  source.append(kernels::sobel);
  return source;
}

std::string Gradients::gx(int channel, int row, int shift) {
  return smooth(
      [&](int step) { return minus(sample(channel, row + step, shift + 1), sample(channel, row + step, shift - 1)); });
}

std::string Gradients::gy(int channel, int row, int shift) {
  const auto line = [&](int at) { return smooth([&](int step) { return sample(channel, at, shift + step); }); };
  return minus(line(row + 1), line(row - 1));
}

std::string Gradients::norm(int channel, int row, int shift) {
  const char *const name = recipe_.norm == SobelNorm::kL1 ? "l1_norm"
                           : stays_squared(recipe_)       ? "squared_norm"
                                                          : "l2_norm";
  return body_.let("Numbers", call(name, gx(channel, row, shift), gy(channel, row, shift)));
}

std::string Gradients::sum(const std::function<std::string(int channel)> &term) {
  std::vector<std::string> terms(channels(recipe_));
  for (int channel = 0; channel < channels(recipe_); channel++) terms[channel] = term(channel);
  return body_.let("Numbers", join(terms, " + "));
}

std::string Gradients::strength(int row, int shift) {
  return sum([&](int channel) { return norm(channel, row, shift); });
}

std::string Gradients::sample(int channel, int row, int shift) {
  const std::string numbers = window_.numbers(channel, row, shift);
  const double gain = span(recipe_) / span(recipe_, channel);
  return gain == 1 ? numbers : body_.let("Numbers", cat(numbers, " * ", float_literal(gain)));
}

std::string Gradients::minus(const std::string &a, const std::string &b) {
  return body_.let("Numbers", cat(a, " - ", b));
}

std::string Gradients::smooth(const std::function<std::string(int)> &at) {
  return body_.let("Numbers", call("smooth", join(std::array{at(-1), at(0), at(1)})));
}

void write_result(Body &body, const Recipe &recipe, const std::function<Sample(int channel, int row)> &value) {
  const Plan plan = plan_conversion({find_format(keeps_channels(recipe) ? "RGB_F32LE" : "GRAY_F32LE")}, recipe.out);
  write_block(body, [&](int component, int row) {
    Pixel pixel = empty_pixel();
    for (int channel = 0; channel < (keeps_channels(recipe) ? 3 : 1); channel++) {
      Sample &sample = pixel[channel] = value(channel, row);
      if (recipe.border == SobelBorder::kBlack)
        sample.numbers =
            body.let("Numbers", cat("with_black_border(", sample.numbers, ", args.out, x, y + ", row, ")"));
    }
    return encode(body, *recipe.out.format, component, apply_plan(body, plan, pixel)[component]);
  });
}

}  // namespace clcore::sobel
