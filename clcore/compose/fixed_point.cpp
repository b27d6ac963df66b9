// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace clcore::fixed_point {
namespace {

constexpr int kValueBits = 15, kProductShift = 16, kLeastFractionBits = 5, kMostInputDepth = 10, kMostOutputDepth = 8;

// Inputs have `depth` whole bits and the rest as fraction.
double factor_for(double gain, int depth, int fraction_bits) {
  return std::ldexp(gain, kProductShift + fraction_bits - (kValueBits - depth));
}

bool fits(double value) { return std::abs(value) < INT16_MAX - 1; }

// The most that keeps every output, and every factor, in range. They share it so that they can share terms.
int fraction_bits_for(const AffineStep &step, int depth) {
  const auto is_enough_room = [&](int bits) {
    for (int row = 0; row < kComponents; row++) {
      if (step.map.keeps(row)) continue;
      double low = step.map.offset[row], high = low;
      for (const double gain : step.map.matrix[row]) (gain < 0 ? low : high) += gain * low_bits(depth);
      const AffineStep::Terms terms = step.terms(row);
      // A missing alpha is a constant, however large its gain.
      if (row == kAlpha && terms.brightness.gain > 2) continue;
      if (!fits(std::ldexp(std::max(high, 0.0) - std::min(low, 0.0) + 1, bits)) ||
          !fits(factor_for(terms.brightness.gain, depth, bits)))
        return false;
      // Chroma about its centre has a bit to spare, and so can be doubled.
      for (const AffineStep::Term &term : terms.colour)
        if (!fits(factor_for(term.gain, depth, bits) / (terms.by_differences ? 1 : 2))) return false;
    }
    return true;
  };
  int bits = kValueBits - kMostOutputDepth;
  while (bits > 0 && !is_enough_room(bits)) bits--;
  return bits;
}

// One with which each grey that does not saturate rounds to its nearest code.
std::optional<int> brightness_factor(const AffineStep &step, int row, int depth, int fraction_bits) {
  const AffineStep::Terms terms = step.terms(row);
  const auto [input, gain] = terms.brightness;
  const auto nearest = static_cast<int>(std::lround(factor_for(gain, depth, fraction_bits)));
  for (const int factor : {nearest, nearest + 1, nearest - 1}) {
    bool exact = true;
    for (int code = 0; exact && code < 1 << depth; code++) {
      const double above_black = code - step.black[input];
      const double product = std::floor(std::ldexp(above_black * factor, kValueBits - depth - kProductShift));
      const double level = terms.at_black + above_black * gain;
      exact = level < -1 || level > low_bits(kMostOutputDepth) + 1 ||
              std::abs(std::floor(std::ldexp(product, -fraction_bits) + 0.5) - above_black * gain) <= 0.5;
    }
    if (exact) return factor;
  }
  return std::nullopt;
}

std::string literal(double value) { return cat("(vf)(short)", std::lround(value)); }

int depth_of(const Sample &codes) { return std::bit_width(static_cast<unsigned>(codes.high)); }

}  // namespace

bool can_read(const Format &format, int depth) {
  return format.coding == Coding::kInteger && std::ranges::all_of(format.components, [&](const Component &component) {
           return component.depth == 0 ||
                  (component.depth == format.components[0].depth && component.depth >= 8 && component.depth <= depth &&
                   std::ranges::all_of(component.offsets,
                                       [&](int offset) { return offset % 16 + component.depth <= 16; }));
         });
}

bool can_convert(const Format &in, const Plan &plan, const Format &out) {
  // XYZ has no centred chroma, and so no bit to spare.
  if (!plan.is_affine() || in.model == Model::kXyz || in.has_own_curve() || !can_read(in, kMostInputDepth))
    return false;
  if (plan.steps.empty()) return can_read(out, kMostInputDepth);
  if (!can_read(out, kMostOutputDepth)) return false;
  const auto &step = std::get<AffineStep>(plan.steps[0]);
  const int depth = in.components[0].depth, bits = fraction_bits_for(step, depth);
  return bits >= kLeastFractionBits && std::ranges::all_of(std::array{0, 1, 2, kAlpha}, [&](int row) {
           return step.map.keeps(row) || !out.has(row) || (row == kAlpha && !in.has(kAlpha)) ||
                  brightness_factor(step, row, depth, bits);
         });
}

void sum_terms(Body &body, const AffineStep &step, int row, const Pixel &in, Sample &out) {
  const AffineStep::Terms terms = step.terms(row);
  const int lead = terms.brightness.input, depth = depth_of(in[0]), bits = fraction_bits_for(step, depth);
  const auto above_black = [&](int c) {
    return body.let(
        "vf", cat(with_fraction(body, in[c]).real, " - ", literal(std::ldexp(step.black[c], kValueBits - depth))));
  };
  std::string sum = literal(std::ldexp(terms.at_black + 0.5, bits));
  if (terms.brightness.gain != 0)
    sum = body.let("vf", cat(sum, " + high_product(", above_black(lead), ", ",
                             literal(brightness_factor(step, row, depth, bits).value_or(0)), ")"));
  // Products round down. Taking every second one away instead lets those errors cancel.
  bool subtracts = false;
  for (const auto &[c, gain] : terms.colour) {
    std::string value =
        terms.by_differences ? body.let("vf", cat(above_black(c), " - ", above_black(lead))) : above_black(c);
    double factor = factor_for(subtracts ? -gain : gain, depth, bits);
    if (!fits(factor)) {
      value = body.let("vf", cat(value, " + ", value));
      factor /= 2;
    }
    sum = body.let("vf", cat(sum, subtracts ? " - " : " + ",
                             body.let("vf", cat("high_product(", value, ", ", literal(factor), ")"))));
    subtracts = !subtracts;
  }
  // The half goes in first, where outputs can share it. The compiler cancels this against plus_half().
  out.real = body.let("vf", cat(sum, " - ", literal(std::ldexp(0.5, bits))));
  out.fraction_bits = bits;
  const double gain = terms.colour.empty() ? terms.brightness.gain : terms.colour[0].gain;
  int exponent = 0;
  out.is_exact = terms.colour.size() + (terms.brightness.gain != 0 ? 1 : 0) == 1 && std::frexp(gain, &exponent) == 0.5;
}

Sample with_fraction(Body &body, const Sample &sample) {
  if (sample.fraction_bits > 0) return sample;
  const int bits = kValueBits - depth_of(sample);
  Sample raised = sample.holding(body.let("vf", cat(sample.real, " << ", bits)));
  raised.fraction_bits = bits;
  return raised;
}

std::string weight_literal(double weight) { return cat("(short)", std::lround(std::ldexp(-weight, kProductShift))); }

std::string plus_half(Body &body, const Sample &sample) {
  const Sample value = with_fraction(body, sample);
  const std::string nudged =
      value.is_exact ? cat("ties_to_even(", value.real, ", ", value.fraction_bits, ")") : value.real;
  return cat(nudged, " + ", literal(std::ldexp(0.5, value.fraction_bits)), ", ", value.fraction_bits);
}

}  // namespace clcore::fixed_point
