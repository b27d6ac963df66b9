// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace clcore::fixed_point {
namespace {

constexpr int kValueBits = 15, kProductShift = 16, kLeastFractionBits = 5, kMostInputDepth = 10, kMostOutputDepth = 8;

// The factor for high_product() that applies `gain` and leaves `fraction_bits`. An input fills all 15 bits: `depth` of
// them whole, and the rest a fraction.
double factor_for(double gain, int depth, int fraction_bits) {
  return std::ldexp(gain, kProductShift + fraction_bits - (kValueBits - depth));
}

bool fits(double value) { return std::abs(value) < INT16_MAX - 1; }

// The most fraction bits with which every output and every factor fits. All outputs have the same number, so that they
// can share terms.
int fraction_bits_for(const AffineStep &step, int depth) {
  const auto is_enough_room = [&](int bits) {
    for (int row = 0; row < kComponents; row++) {
      if (step.map.keeps(row)) continue;
      double low = step.map.offset[row], high = low;
      for (const double gain : step.map.matrix[row]) (gain < 0 ? low : high) += gain * low_bits(depth);
      // A missing alpha is the constant 1, so its gain of 255 never becomes a factor.
      if (row == kAlpha && step.terms(row)[0].gain > 2) continue;
      if (!fits(std::ldexp(std::max(high, 0.0) - std::min(low, 0.0) + 1, bits))) return false;
      for (const AffineStep::Term &term : step.terms(row)) {
        // Chroma less its centre has a bit to spare, so it can be doubled and its factor halved.
        const bool can_double = !term.is_brightness && !term.less_input;
        if (!fits(factor_for(term.gain, depth, bits) / (can_double ? 2 : 1))) return false;
      }
    }
    return true;
  };
  int bits = kValueBits - kMostOutputDepth;
  while (bits > 0 && !is_enough_room(bits)) bits--;
  return bits;
}

// A factor for the brightness with which every grey rounds to its nearest code, if there is one.
std::optional<int> brightness_factor(const AffineStep &step, int row, int depth, int fraction_bits) {
  const AffineStep::Term brightness = step.terms(row)[0];
  const double gain = brightness.gain, at_black = step.at_black(row);
  const auto nearest = static_cast<int>(std::lround(factor_for(gain, depth, fraction_bits)));
  for (const int factor : {nearest, nearest + 1, nearest - 1}) {
    bool exact = true;
    for (int code = 0; exact && code < 1 << depth; code++) {
      const double above_black = code - step.black[brightness.input];
      const double product = std::floor(std::ldexp(above_black * factor, kValueBits - depth - kProductShift));
      const double level = at_black + above_black * gain;
      exact = level < -1 || level > low_bits(kMostOutputDepth) + 1 ||
              std::abs(std::floor(std::ldexp(product, -fraction_bits) + 0.5) - above_black * gain) <= 0.5;
    }
    if (exact) return factor;
  }
  return std::nullopt;
}

std::string literal(double value) { return cat("(Numbers)(short)", std::lround(value)); }

int depth_of(const Sample &codes) { return std::bit_width(static_cast<unsigned>(codes.high)); }

// Gives codes all the fraction bits that there is room for. Any other sample has its fraction already.
Sample raised_to_15_bits(Body &body, const Sample &sample) {
  if (sample.fraction_bits > 0) return sample;
  const int bits = kValueBits - depth_of(sample);
  Sample raised = sample.holding(body.let("Numbers", cat(sample.numbers, " << ", bits)));
  raised.fraction_bits = bits;
  return raised;
}

class FixedSum final : public AffineSum {
 public:
  // The sum starts with the half that will round it, where all outputs can share it.
  FixedSum(Body &body, const AffineStep &step, int row, int depth)
      : body_(body),
        step_(step),
        row_(row),
        depth_(depth),
        bits_(fraction_bits_for(step, depth)),
        sum_(literal(std::ldexp(step.at_black(row) + 0.5, bits_))) {}

  std::string above_black(const Sample &input, double black) override {
    return body_.let("Numbers", cat(raised_to_15_bits(body_, input).numbers, " - ",
                                    literal(std::ldexp(black, kValueBits - depth_))));
  }

  void add(const std::string &value, const AffineStep::Term &term) override {
    // A product is rounded down. Subtracting every second one, with its factor negated, lets those errors cancel.
    const bool subtracts = !term.is_brightness && colour_terms_++ % 2 == 1;
    double factor = term.is_brightness ? brightness_factor(step_, row_, depth_, bits_).value_or(0)
                                       : factor_for(subtracts ? -term.gain : term.gain, depth_, bits_);
    std::string operand = value;
    if (!term.is_brightness && !fits(factor)) {
      operand = body_.let("Numbers", cat(value, " + ", value));
      factor /= 2;
    }
    sum_ = body_.let("Numbers", cat(sum_, subtracts ? " - " : " + ",
                                    body_.let("Numbers", call("high_product", operand, literal(factor)))));
    int exponent = 0;
    is_exact_ = terms_++ == 0 && std::frexp(term.gain, &exponent) == 0.5;  // One product, by a power of two
  }

  void finish(Sample &output) override {
    // The compiler cancels this half against the one that nearest() adds.
    output.numbers = body_.let("Numbers", cat(sum_, " - ", literal(std::ldexp(0.5, bits_))));
    output.fraction_bits = bits_;
    output.is_exact = is_exact_;
  }

 private:
  Body &body_;
  const AffineStep &step_;
  int row_, depth_, bits_, terms_ = 0, colour_terms_ = 0;
  bool is_exact_ = false;
  std::string sum_;
};

class FixedArithmetic final : public Arithmetic {
  std::unique_ptr<AffineSum> begin_sum(Body &body, const AffineStep &step, int output, const Pixel &in) const override {
    return std::make_unique<FixedSum>(body, step, output, depth_of(in[0]));
  }
  Sample with_fraction(Body &body, const Sample &sample) const override { return raised_to_15_bits(body, sample); }
  [[nodiscard]] std::string weight_literal(double weight) const override {
    return cat("(short)", std::lround(std::ldexp(-weight, kProductShift)));
  }
  std::string nearest(Body &body, const Sample &sample, Ties) const override {
    const Sample value = raised_to_15_bits(body, sample);
    if (value.is_exact) return call("nearest_even", value.numbers, value.fraction_bits);
    return cat("(", value.numbers, " + ", literal(std::ldexp(0.5, value.fraction_bits)), ") >> ", value.fraction_bits);
  }
};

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
  // XYZ's components are not centred, and so cannot be doubled.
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

const Arithmetic &arithmetic() {
  static const auto &instance = *new FixedArithmetic;  // Never destroyed: streams may still be running at exit.
  return instance;
}

}  // namespace clcore::fixed_point
