// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/pixels.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/fixed_point.hpp"

namespace clcore {
namespace {

Sample limit(Body &body, Sample sample, double low, double high) {
  if (low == 0 && high == 1 && sample.high > 1)
    return {body.let("vf", cat(sample.low < 0 ? "saturated(" : "at_most_one(", sample.real, ")")),
            std::max(sample.low, 0.0), 1};
  if (sample.low < low)
    sample = {body.let("vf", cat("at_least(", sample.real, ", ", real_literal(low), ")")), low, sample.high};
  if (sample.high > high)
    sample = {body.let("vf", cat("at_most(", sample.real, ", ", real_literal(high), ")")), sample.low, high};
  return sample;
}

// The nearest float, unless with that white would fall short of 1. What overshoots is clamped.
double float_gain(double gain) {
  const auto nearest = static_cast<float>(gain);
  return std::abs(nearest) < std::abs(gain) * (1 - 0x1p-25) ? std::nextafter(nearest, 2 * nearest) : nearest;
}

std::string sum_of_terms(Body &body, const AffineStep &step, int row, const Pixel &in) {
  const AffineStep::Terms terms = step.terms(row);
  const std::string &lead = in[terms.brightness.input].real;
  const double lead_gain = float_gain(terms.brightness.gain);
  const double lead_black = step.black[terms.brightness.input];
  double constant = terms.at_black - lead_gain * lead_black;
  if (terms.by_differences)
    for (const auto &[c, gain] : terms.colour) constant -= gain * (step.black[c] - lead_black);
  std::string sum = constant != 0 ? real_literal(constant) : "";
  const auto add = [&](const std::string &value, double gain) {
    sum = body.let("vf", cat(value, " * ", real_literal(gain), sum.empty() ? "" : " + ", sum));
  };
  if (lead_gain != 0) add(lead, lead_gain);
  for (const auto &[c, gain] : terms.colour)
    add(body.let("vf", cat(in[c].real, " - ", terms.by_differences ? lead : real_literal(step.black[c]))), gain);
  return sum;
}

Pixel apply_step(Body &body, const AffineStep &step, const Pixel &in) {
  Pixel out = in;
  for (int row = 0; row < kComponents; row++) {
    if (const std::optional<int> copied = step.map.copied_into(row)) {
      out[row] = in[*copied];
      continue;
    }
    Sample &sample = out[row] = {"", step.map.offset[row], step.map.offset[row]};
    for (int c = 0; c < kComponents; c++) {
      const double gain = float_gain(step.map.matrix[row][c]);
      if (gain == 0) continue;
      sample.low += gain * (gain > 0 ? in[c].low : in[c].high);
      sample.high += gain * (gain > 0 ? in[c].high : in[c].low);
    }
    if (sample.is_constant()) {
      sample = Sample::constant(snapped(static_cast<float>(sample.low)));
      continue;
    }
    sample.high += std::abs(sample.high) * 0x1p-22;  // What rounding may add
    if (body.source.is_fixed_point())
      fixed_point::sum_terms(body, step, row, in, sample);
    else
      sample.real = sum_of_terms(body, step, row, in);
  }
  return out;
}

Pixel apply_step(Body &body, const ClampStep &step, Pixel pixel) {
  for (int c = 0; c < kComponents; c++) pixel[c] = limit(body, pixel[c], step.low[c], step.high[c]);
  return pixel;
}

Pixel apply_step(Body &body, const CallStep &step, const Pixel &in) {
  std::vector<std::string> arguments{whole(in)};
  std::ranges::transform(step.constants, std::back_inserter(arguments), real_literal);
  const std::string out = body.let("Pixel", cat(step.function, "(", join(arguments), ")"));
  constexpr double kSlack = 1e-6;  // For rounding
  const auto is_unit = [](const Sample &sample) { return sample.low >= 0 && sample.high <= 1 + kSlack; };
  // The first may be a hue. Otherwise it has the same bounds.
  const bool bounded = step.keeps_unit_range && is_unit(in[1]) && is_unit(in[2]);
  const auto part = [&](int c) {
    const std::string field = cat(out, ".", kPixelFields[c]);
    return bounded ? Sample{field, -kSlack, 1 + kSlack} : Sample{field};
  };
  return {part(0), part(1), part(2), in[kAlpha]};
}

// The entries are the kernel's table.
Pixel apply_step(Body &body, const TableStep &, Pixel pixel) {
  for (int c = 0; c < kAlpha; c++) pixel[c] = {body.let("vf", cat("looked_up(extras, ", pixel[c].codes, ")")), 0, 1};
  return pixel;
}

}  // namespace

Sample Sample::constant(double value) { return {cat("((vf)(", real_literal(value), "))"), value, value}; }

Pixel empty_pixel() { return {Sample::constant(0), Sample::constant(0), Sample::constant(0), Sample::constant(1)}; }

Sample decode(Body &body, const Format &format, int component, const std::string &codes) {
  const int depth = format.components[component].depth;
  if (format.is_float()) return {body.let("vf", cat(depth == 16 ? "from_half(" : "AS_REAL(", codes, ")"))};
  const std::string native =
      format.coding == Coding::kBigEndian ? body.let("vu", cat("swap_bytes(", codes, ")")) : codes;
  return {body.let("vf", cat("from_codes(", native, ")")), 0, static_cast<double>(low_bits(depth)), native};
}

std::string encode(Body &body, const Format &format, int component, Sample sample, Ties ties) {
  const int depth = format.components[component].depth;
  // What would round to a full turn of hue is 0.
  if (component == 0 && format.has_hue() && sample.codes.empty()) {
    const double turn = format.hue_period - (format.is_float() ? 0 : 0.501);
    sample = {body.let("vf", cat("below_or_zero(", sample.real, ", ", real_literal(turn), ")")), sample.low,
              std::floor(turn)};
  }
  if (format.is_float()) return body.let("vu", cat(depth == 16 ? "to_half(" : "AS_UINT(", sample.real, ")"));
  const uint32_t most = low_bits(depth);
  std::string codes = sample.codes;
  // Within half a code of the range, rounding does the clamp's work.
  const std::string limits = cat(most, ", ", sample.low<-0.4, ", ", sample.high> most + 0.4);
  if (sample.is_constant())
    codes = body.let("vu", cat("(vu)", std::clamp<int64_t>(std::llround(sample.low), 0, most)));
  else if (codes.empty() || sample.high > most)
    codes =
        body.let("vu", cat("rounded(",
                           body.source.is_fixed_point() ? cat(fixed_point::plus_half(body, sample), ", ", limits)
                                                        : cat(sample.real, ", ", limits, ", ", ties == Ties::kInexact),
                           ")"));
  return format.coding == Coding::kBigEndian ? body.let("vu", cat("swap_bytes(", codes, ")")) : codes;
}

std::string weight_literal(const Source &source, double weight) {
  return source.is_fixed_point() ? fixed_point::weight_literal(weight) : real_literal(weight);
}

Sample blend(Body &body, Sample near, Sample far, const std::string &weight) {
  if (near.real == far.real || near.is_constant()) return near;
  if (body.source.is_fixed_point())
    for (Sample *sample : {&near, &far}) *sample = fixed_point::with_fraction(body, *sample);
  return near.holding(body.let("vf", cat("blend(", near.real, ", ", far.real, ", (vf)", weight, ")")));
}

Pixel apply_plan(Body &body, const Plan &plan, Pixel pixel) {
  for (const Step &step : plan.steps)
    pixel = std::visit([&](const auto &which) { return apply_step(body, which, pixel); }, step);
  return pixel;
}

std::string whole(const Pixel &pixel) {
  return cat("pixel(", pixel[0].real, ", ", pixel[1].real, ", ", pixel[2].real, ", ", pixel[kAlpha].real, ")");
}

Sample normalise(Body &body, const Format &format, int component, const Sample &sample) {
  if (!format.is_float_rgb_or_grey() || component == kAlpha) return sample;
  return {body.let("vf", cat("(", sample.real, " - extras.knobs.s", component, ") * extras.knobs.s", component + 3))};
}

std::array<float, 16> normalisation_knobs(const Normalisation &normalisation) {
  std::array<float, 16> knobs{};
  for (int c = 0; c < 3; c++) {
    knobs[c] = static_cast<float>(normalisation.mean[c]);
    knobs[c + 3] = static_cast<float>(1 / normalisation.deviation[c]);
  }
  return knobs;
}

}  // namespace clcore
