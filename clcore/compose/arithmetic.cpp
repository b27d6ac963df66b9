// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/arithmetic.hpp"

#include <cmath>

#include "clcore/compose/fixed_point.hpp"

namespace clcore {
namespace {

class FloatSum final : public AffineSum {
 public:
  FloatSum(Body &body, double at_black) : body_(body), sum_(at_black != 0 ? float_literal(at_black) : "") {}

  std::string above_black(const Sample &input, double black) override {
    return black == 0 ? input.numbers : body_.let("Numbers", cat(input.numbers, " - ", float_literal(black)));
  }
  void add(const std::string &value, const AffineStep::Term &term) override {
    const double gain = term.is_brightness ? float_gain(term.gain) : term.gain;
    sum_ = body_.let("Numbers", cat(value, " * ", float_literal(gain), sum_.empty() ? "" : " + ", sum_));
  }
  void finish(Sample &output) override { output.numbers = sum_; }

 private:
  Body &body_;
  std::string sum_;
};

class FloatArithmetic final : public Arithmetic {
  std::unique_ptr<AffineSum> begin_sum(Body &body, const AffineStep &step, int output, const Pixel &) const override {
    return std::make_unique<FloatSum>(body, step.at_black(output));
  }
  Sample with_fraction(Body &, const Sample &sample) const override { return sample; }
  [[nodiscard]] std::string weight_literal(double weight) const override { return float_literal(weight); }
  std::string nearest(Body &, const Sample &sample, Ties ties) const override {
    return call("nearest_ints", sample.low < -0x1p21 ? call("at_least", sample.numbers, "0.0f") : sample.numbers,
                ties == Ties::kInexact);
  }
};

}  // namespace

const Arithmetic &Arithmetic::of(const Source &source) {
  static const auto &floats = *new FloatArithmetic;  // Never destroyed: streams may still be running at exit.
  return source.is_fixed_point() ? fixed_point::arithmetic() : floats;
}

double float_gain(double gain) {
  const auto nearest = static_cast<float>(gain);
  return std::abs(nearest) < std::abs(gain) * (1 - 0x1p-25) ? std::nextafter(nearest, 2 * nearest) : nearest;
}

}  // namespace clcore
