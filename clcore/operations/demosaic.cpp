// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/demosaic.hpp"

#include "clcore/video/plan.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kGreen = 1, kFractionBits = 5;

}  // namespace

Demosaic::Demosaic(Body &body, bool applies_gains)
    : body_(body),
      format_(body.source.format_of(kIn)),
      mosaic_(format_.mosaic.value_or(Mosaic{})),
      window_(body, kIn, Edges::kMirror, 1, 2),
      applies_gains_(applies_gains) {
  body.source.append(kernels::demosaic);
}

std::string Demosaic::sample(int row, int shift) {
  std::string codes = window_.numbers(0, row, shift);
  if (!applies_gains_) return codes;
  return body_.let("Numbers", cat(codes, " * ", body_.source.use(Parameter<Float4>{kGainsName}), ".s",
                                  mosaic_.colour_at(shift, row)));
}

std::string Demosaic::green_excess(int row, int shift) {
  const auto line = [&](int right, int down) {
    std::vector<std::string> samples;
    for (int step = -2; step <= 2; step++) samples.push_back(sample(row + step * down, shift + step * right));
    return call("line_of", join(samples));
  };
  return body_.let("Numbers", call("green_excess", line(1, 0), line(0, 1)));
}

Sample Demosaic::colour(int component, int row, int shift) {
  const int own = mosaic_.colour_at(shift, row);
  const double most = low_bits(format_.depth());
  Sample result{sample(row, shift)};
  if (own != component) {
    // The nearest pixels that have the colour: two beside a green one, and otherwise four.
    std::vector<std::string> neighbours;
    for (int at = 0; component != kGreen && at < 9; at++)
      if (const int line = row + at / 3 - 1, column = shift + at % 3 - 1; mosaic_.colour_at(column, line) == component)
        neighbours.push_back(green_excess(line, column));
    std::string excess = own == kGreen ? "" : green_excess(row, shift) + " * (Number)4";
    if (!neighbours.empty()) excess += cat(" - (", join(neighbours, " + "), ") * (Number)", 4 / neighbours.size());
    std::string scaled = call("with_excess", result.numbers, excess);
    if (!applies_gains_)
      scaled = call("at_most", call("at_least", scaled, "(Numbers)0"), cat("(Numbers)", most * (1 << kFractionBits)));
    // In fixed point, a plan's inputs fill 15 bits.
    const bool is_fixed = body_.source.is_fixed_point();
    result.fraction_bits = is_fixed ? 15 - format_.depth() : 0;
    result.numbers = body_.let("Numbers", is_fixed ? cat(scaled, " << ", result.fraction_bits - kFractionBits)
                                                   : cat(scaled, " * ", float_literal(1.0 / (1 << kFractionBits))));
  }
  if (!applies_gains_) result.low = 0, result.high = most;
  return result;
}

}  // namespace clcore
