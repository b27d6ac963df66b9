// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/pixels.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/embedded.hpp"

namespace clcore {
namespace {

Sample limit(Body &body, Sample sample, double low, double high) {
  if (low == 0 && high == 1 && sample.high > 1)
    return {body.let("Numbers", cat(sample.low < 0 ? "saturated(" : "at_most_one(", sample.numbers, ")")),
            std::max(sample.low, 0.0), 1};
  if (sample.low < low)
    sample = {body.let("Numbers", cat("at_least(", sample.numbers, ", ", float_literal(low), ")")), low, sample.high};
  if (sample.high > high)
    sample = {body.let("Numbers", cat("at_most(", sample.numbers, ", ", float_literal(high), ")")), sample.low, high};
  return sample;
}

void add_up(Body &body, const AffineStep &step, int row, const Pixel &in, Sample &out) {
  const std::unique_ptr<AffineSum> sum = Arithmetic::of(body.source).begin_sum(body, step, row, in);
  const auto above_black = [&](int c) { return sum->above_black(in[c], step.black[c]); };
  for (const AffineStep::Term &term : step.terms(row)) {
    if (term.gain == 0) continue;
    const std::string value = above_black(term.input);
    sum->add(term.less_input ? body.let("Numbers", cat(value, " - ", above_black(*term.less_input))) : value, term);
  }
  sum->finish(out);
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
    add_up(body, step, row, in, sample);
  }
  return out;
}

Pixel apply_step(Body &body, const ClampStep &step, Pixel pixel) {
  for (int c = 0; c < kComponents; c++) pixel[c] = limit(body, pixel[c], step.low[c], step.high[c]);
  return pixel;
}

Pixel apply_step(Body &body, const CallStep &step, const Pixel &in) {
  std::vector<std::string> arguments{whole(in)};
  std::ranges::transform(step.constants, std::back_inserter(arguments), float_literal);
  for (const CallStep::Parameter &parameter : step.parameters)
    arguments.push_back(body.source.use(Parameter<Float4>{parameter.name}));
  const std::string out = body.let("Pixel", cat(step.function, "(", join(arguments), ")"));
  constexpr double kSlack = 1e-6;  // For rounding
  // The first input is not tested: it is either a hue, or a colour with the same bounds as the other two.
  const double most = std::max(in[1].high, in[2].high);
  const bool bounded =
      step.keeps_unit_range && std::min(in[1].low, in[2].low) >= 0 && (step.proportional || most <= 1 + kSlack);
  const auto part = [&](int c) {
    const std::string field = cat(out, ".", kPixelFields[c]);
    const double white = step.proportional && (*step.proportional)[c] ? most : 1;
    return bounded ? Sample{field, -kSlack, white * (1 + kSlack)} : Sample{field};
  };
  return {part(0), part(1), part(2), in[kAlpha]};
}

Pixel apply_step(Body &body, const TableStep &step, Pixel pixel) {
  const std::string table = body.source.use(Table<float>{step.name});
  for (int c = 0; c < kAlpha; c++) pixel[c] = {body.let("Numbers", call("looked_up", table, pixel[c].codes)), 0, 1};
  return pixel;
}

}  // namespace

Sample Sample::constant(double value) { return {cat("((Numbers)(", float_literal(value), "))"), value, value}; }

Pixel empty_pixel() { return {Sample::constant(0), Sample::constant(0), Sample::constant(0), Sample::constant(1)}; }

Sample decode(Body &body, const Format &format, int component, const std::string &codes) {
  const int depth = format.components[component].depth;
  if (format.is_float()) return {body.let("Numbers", cat(depth == 16 ? "from_half(" : "AS_FLOATS(", codes, ")"))};
  return {body.let("Numbers", cat("from_codes(", codes, ")")), 0, static_cast<double>(low_bits(depth)), codes};
}

Encoded encode(Body &body, const Format &format, int component, Sample sample, Ties ties) {
  const int depth = format.components[component].depth;
  // What would round to a full turn of hue is 0.
  if (component == 0 && format.has_hue() && sample.codes.empty()) {
    const double turn = format.hue_period - (format.is_float() ? 0 : 0.501);
    sample = {body.let("Numbers", cat("below_or_zero(", sample.numbers, ", ", float_literal(turn), ")")), sample.low,
              std::floor(turn)};
  }
  if (format.is_float()) return body.let("Codes", cat(depth == 16 ? "to_half(" : "AS_CODES(", sample.numbers, ")"));
  const uint32_t most = low_bits(depth);
  std::string codes = sample.codes;
  // Within half a code of the range, rounding does the clamp's work.
  const bool may_be_low = sample.low<-0.4, may_be_high = sample.high> most + 0.4;
  const Arithmetic &arithmetic = Arithmetic::of(body.source);
  if (sample.is_constant()) {
    codes = body.let("Codes", cat("(Codes)", std::clamp<int64_t>(std::llround(sample.low), 0, most)));
  } else if (codes.empty() || sample.high > most) {
    if (body.source.schedule.clang_vectors &&
        ((depth == 8 && (may_be_low || may_be_high)) || body.source.is_fixed_point())) {
      const std::string nearest = body.let("Ints", arithmetic.nearest(body, sample, ties));
      Encoded encoded = body.let("Codes", call("limited", nearest, most, may_be_low, may_be_high));
      if (depth == 8) encoded.unlimited = nearest;
      return encoded;
    }
    codes = body.let("Codes", call("rounded", sample.numbers, most, may_be_low, may_be_high, ties == Ties::kInexact));
  }
  return codes;
}

Sample dithered(Body &body, const Sample &sample, Subsampling grid, int row, int first, int every) {
  if (sample.is_constant()) return sample;
  const std::string offsets =
      call("dither_offsets", cat("LANE_NUMBERS * ", every, " + (x / ", grid.x, " + ", first, ")"),
           cat("y / ", grid.y, " + ", row));
  return {body.let("Numbers", cat(sample.numbers, " + ", body.let("Numbers", offsets))), sample.low - 0.5,
          sample.high + 0.5};
}

Sample blend(Body &body, const Sample &near, const Sample &far, const std::string &weight) {
  if (near.numbers == far.numbers || near.is_constant()) return near;
  const Arithmetic &arithmetic = Arithmetic::of(body.source);
  const Sample from = arithmetic.with_fraction(body, near), to = arithmetic.with_fraction(body, far);
  return from.holding(body.let("Numbers", call("blend", from.numbers, to.numbers, "(Numbers)" + weight)));
}

void append_colour_functions(Source &source) {
  source.append(kernels::shared_srgb);
  source.append(kernels::colour);
  source.append(kernels::primitives_powers);
  source.append(kernels::shared_pq);
  source.append(kernels::light);
}

Pixel apply_plan(Body &body, const Plan &plan, Pixel pixel) {
  for (const Step &step : plan.steps)
    pixel = std::visit([&](const auto &which) { return apply_step(body, which, pixel); }, step);
  return pixel;
}

std::string whole(const Pixel &pixel) {
  return cat("pixel(", pixel[0].numbers, ", ", pixel[1].numbers, ", ", pixel[2].numbers, ", ", pixel[kAlpha].numbers,
             ")");
}

}  // namespace clcore
