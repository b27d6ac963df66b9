// SPDX-License-Identifier: LGPL-2.1-or-later
// The few steps in which floats and fixed point differ. Everything built from them is written once, in pixels.cpp.
#pragma once

#include <memory>

#include "clcore/compose/body.hpp"
#include "clcore/compose/sample.hpp"
#include "clcore/video/plan.hpp"

namespace clcore {

// How to round a result that should lie exactly halfway between two codes. kInexact is always right: it allows for the
// floats' own error. kExact saves an instruction where the arithmetic has none.
enum class Ties { kExact, kInexact };

// One output of an affine step, as its terms are added up. It starts as the output's value at black.
class AffineSum {
 public:
  virtual ~AffineSum() = default;

  // An input less its code for black.
  virtual std::string above_black(const Sample &input, double black) = 0;
  virtual void add(const std::string &value, const AffineStep::Term &term) = 0;
  // Sets the numbers of `output`, whose bounds are known already.
  virtual void finish(Sample &output) = 0;
};

class Arithmetic {
 public:
  static const Arithmetic &of(const Source &source);
  virtual ~Arithmetic() = default;

  virtual std::unique_ptr<AffineSum> begin_sum(Body &body, const AffineStep &step, int output,
                                               const Pixel &in) const = 0;
  // The sample with room for the fractions that blend() makes.
  virtual Sample with_fraction(Body &body, const Sample &sample) const = 0;
  // A weight from 0 to 0.5, as blend() takes it.
  [[nodiscard]] virtual std::string weight_literal(double weight) const = 0;
  // An expression for the nearest `Ints`. Those far outside the range of any codes need only be on the right side of
  // it.
  virtual std::string nearest(Body &body, const Sample &sample, Ties ties) const = 0;
};

// A gain as a float, rounded so that white times it does not fall short of its exact value.
double float_gain(double gain);

}  // namespace clcore
