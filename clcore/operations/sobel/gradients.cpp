// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/gradients.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/fixed_point.hpp"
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

Encoding encoding_of_results(const Recipe &recipe, bool fixed_point) {
  const bool rgb = keeps_channels(recipe);
  if (!fixed_point) return {find_format(rgb ? "RGB_F32LE" : "GRAY_F32LE")};
  return {.format = find_format(rgb ? "RGB" : "GRAY8"), .limited_range = recipe.out.limited_range};
}

}  // namespace

Lanes lanes_for(const Schedule &schedule, const Recipe &recipe, bool reads_input, bool writes_output) {
  const bool can_read =
      fixed_point::can_read(*recipe.in.format, 8) && (recipe.norm == SobelNorm::kL1 || is_signed(recipe));
  return (can_read || !reads_input) && (fixed_point::can_read(*recipe.out.format, 8) || !writes_output)
             ? Lanes::fixed_point_if_faster(schedule)
             : Lanes::floats();
}

void set_levels(Arguments &arguments, const SobelSettings &settings, const Lanes &lanes) {
  const Recipe &recipe = settings.recipe;
  const auto [low, high] = std::minmax(settings.low_threshold, settings.high_threshold);
  const Encoding results = encoding_of_results(recipe, lanes.numbers == Lanes::Numbers::kFixedPoint);
  const double gain = settings.scale * values_to_codes(results).matrix[0][0] / span(recipe);
  arguments.set(kGain, static_cast<float>(gain / (keeps_channels(recipe) ? 1 : channels(recipe))));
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
  return body_.let("Numbers", call("shared_sum", cat(a, " - ", b)));
}

std::string Gradients::smooth(const std::function<std::string(int)> &at) {
  return body_.let("Numbers", call("shared_sum", call("smooth", join(std::array{at(-1), at(0), at(1)}))));
}

Results::Results(Body &body, const Recipe &recipe)
    : body_(body),
      recipe_(recipe),
      encoding_(encoding_of_results(recipe, body.source.is_fixed_point())),
      fraction_bits_(body.source.is_fixed_point() ? 5 : 0) {}

std::string Results::level(double share) const {
  const double code = values_to_codes(encoding_)({share, 0, 0, 0})[0];
  return cat("(Numbers)(Number)",
             fraction_bits_ > 0 ? cat(std::lround(std::ldexp(code, fraction_bits_))) : float_literal(code));
}

Sample Results::amplified(const std::string &gradient, double share, bool may_be_negative) {
  std::string value = call("times_gain", gradient, body_.source.use(kGain), fraction_bits_, may_be_negative);
  if (share != 0 || encoding_.limited_range) value += " + " + level(share);
  // A plan limits floats, and packing limits bytes, but only to their full range.
  if (encoding_.limited_range) value = call("at_most", call("at_least", value, level(0)), level(1));
  Sample sample{.numbers = body_.let("Numbers", value), .fraction_bits = fraction_bits_};
  if (!may_be_negative && !recipe_.in.format->is_float()) sample.low = 0;  // A float input could make it NaN.
  return sample;
}

Sample Results::one_of_levels(const std::string &expression) {
  return {.numbers = body_.let("Numbers", expression),
          .low = 0,
          .high = fraction_bits_ > 0 ? 255.0 : 1.0,
          .fraction_bits = fraction_bits_,
          .is_exact = false};
}

void Results::write(const std::function<Sample(int channel, int row)> &result) {
  const Plan plan = plan_conversion(encoding_, recipe_.out);
  write_block(body_, [&](int component, int row) {
    Pixel pixel = empty_pixel();
    for (int channel = 0; channel < (keeps_channels(recipe_) ? 3 : 1); channel++) {
      Sample &sample = pixel[channel] = result(channel, row);
      if (recipe_.border == SobelBorder::kBlack)
        sample.numbers =
            body_.let("Numbers", cat("is_off_border(args.out, x, y + ", row, ") ? ", sample.numbers, " : ", level(0)));
    }
    return encode(body_, *recipe_.out.format, component, apply_plan(body_, plan, pixel)[component]);
  });
}

}  // namespace clcore::sobel
