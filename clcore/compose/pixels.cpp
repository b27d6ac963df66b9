// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/pixels.hpp"

#include <algorithm>
#include <cmath>

namespace clcore {
namespace {

Sample limit(Body &body, Sample sample, double low, double high) {
  // Bounds are compared as the device would hold them.
  if (static_cast<float>(sample.low) < low)
    sample = {body.let("vf", cat("at_least(", sample.real, ", ", real_literal(low), ")")), low, sample.high};
  if (static_cast<float>(sample.high) > high)
    sample = {body.let("vf", cat("at_most(", sample.real, ", ", real_literal(high), ")")), sample.low, high};
  return sample;
}

// So that white never falls short of 1. What overshoots is clamped.
double rounded_away_from_zero(double gain) {
  const auto nearest = static_cast<float>(gain);
  return std::abs(nearest) < std::abs(gain) ? std::nextafter(nearest, 2 * nearest) : nearest;
}

// One output of an affine map, as a term for the brightness and terms that are exactly 0 for a grey.
Sample apply_row(Body &body, const AffineStep &step, int row, const Pixel &in) {
  if (step.map.keeps(row)) return in[row];
  const Vector &gains = step.map.matrix[row];
  Sample out{"", step.map.offset[row], step.map.offset[row]};
  std::vector<int> inputs;
  for (int c = 0; c < kComponents; c++) {
    if (gains[c] == 0) continue;
    inputs.push_back(c);
    const double gain = rounded_away_from_zero(gains[c]);
    out.low += gain * (gain > 0 ? in[c].low : in[c].high);
    out.high += gain * (gain > 0 ? in[c].high : in[c].low);
  }
  if (out.low == out.high) return Sample::constant(snapped(static_cast<float>(out.low)));

  const bool by_differences = step.equal_is_grey && inputs.size() > 1;
  const int lead = by_differences ? 1 : step.equal_is_grey || row == kAlpha ? inputs[0] : 0;
  const double lead_gain =
      rounded_away_from_zero(by_differences ? snapped(gains[0] + gains[1] + gains[2]) : gains[lead]);
  const double constant = step.map(step.black)[row] - lead_gain * step.black[lead];
  const auto add = [&](const std::string &term, double gain) {
    const std::string product = cat(term, " * ", real_literal(gain));
    out.real = body.let("vf", !out.real.empty() ? cat(product, " + ", out.real)
                              : constant != 0   ? cat(product, " + ", real_literal(constant))
                                                : product);
  };
  if (lead_gain != 0) add(in[lead].real, lead_gain);
  for (const int c : inputs)
    if (c != lead)
      add(body.let("vf", cat(in[c].real, " - ", by_differences ? in[lead].real : real_literal(step.black[c]))),
          gains[c]);
  return out;
}

Pixel apply_step(Body &body, const AffineStep &step, const Pixel &in) {
  Pixel out;
  for (int c = 0; c < kComponents; c++) out[c] = apply_row(body, step, c, in);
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
  return {Sample{out + ".a"}, Sample{out + ".b"}, Sample{out + ".c"}, in[kAlpha]};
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

std::string encode(Body &body, const Format &format, int component, const Sample &sample) {
  const int depth = format.components[component].depth;
  if (format.is_float()) return body.let("vu", cat(depth == 16 ? "to_half(" : "AS_UINT(", sample.real, ")"));
  const uint32_t most = low_bits(depth);
  std::string codes = sample.codes;
  if (codes.empty() || sample.high > most) {
    // Within half a code of the range, rounding does the clamp's work.
    const Sample limited = limit(body, {sample.real, sample.low + 0.2, sample.high - 0.4}, 0, most);
    codes = body.let("vu", cat("to_codes(", limited.real, ", ", most, ")"));
  }
  return format.coding == Coding::kBigEndian ? body.let("vu", cat("swap_bytes(", codes, ")")) : codes;
}

Sample blend(Body &body, const Sample &near, const Sample &far, const std::string &weight) {
  if (near.real == far.real || near.low == near.high) return near;
  return {body.let("vf", cat("blend(", near.real, ", ", far.real, ", ", weight, ")")), near.low, near.high};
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
  if (!format.is_float_rgb() || component == kAlpha) return sample;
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
