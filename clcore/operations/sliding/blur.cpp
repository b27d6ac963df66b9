// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sliding/blur.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/vectors.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr Table<unsigned> kWeightsAcross{"weights_across"}, kWeightsDown{"weights_down"};
constexpr int kFractionBits = 6;  // In fixed point. The sum of two bytes then fills 15 bits.

Lanes lanes_for(const Schedule &schedule, const WordPlane &plane) {
  return plane.sample_mask() == UINT8_MAX && plane.word_bits() == 8 ? Lanes::fixed_point_if_faster(schedule)
                                                                    : Lanes::floats();
}

// As kernels/sliding/gaussian.cl takes them. They add up to a half.
std::vector<double> pair_weights(double sigma, const WordPlane &plane) {
  std::vector<double> weights{0.5};
  for (int tap = 1; tap <= std::lrint(8 * sigma + 1) / 2; tap++)
    weights.push_back(std::exp(-tap * tap / (2 * sigma * sigma)));
  const auto total = [&] { return std::ranges::fold_left(weights, 0.0, std::plus()); };
  // The outermost taps are left out for as long as they cannot move a result by more than this.
  constexpr double kMostCodesLost = 0.125;
  double spare = plane.floats ? 0 : total() * kMostCodesLost / low_bits(std::popcount(plane.sample_mask()));
  while ((spare -= weights.back()) > 0) weights.pop_back();
  const double whole = 2 * total();
  for (double &weight : weights) weight /= whole;
  return weights;
}

// A word for each weight: its float, or in fixed point its 16 bits twice over.
std::vector<unsigned> as_words(const std::vector<double> &weights, const Lanes &lanes) {
  constexpr unsigned kOne = 1 << 15, kBothHalves = 0x10001;
  std::vector<unsigned> words;
  // Rounding the running total keeps the sum exact.
  for (double total = 0; const double weight : weights) {
    const auto before = std::lrint(total * kOne), after = std::lrint((total += weight) * kOne);
    words.push_back(lanes.numbers == Lanes::Numbers::kFixedPoint ? static_cast<unsigned>(after - before) * kBothHalves
                                                                 : std::bit_cast<unsigned>(static_cast<float>(weight)));
  }
  return words;
}

SlidingWindow window_for(Context &context, const WordPlane &plane) {
  const int depth = std::popcount(plane.sample_mask()), shift = std::countr_zero(plane.sample_mask());
  const Format samples("samples", Model::kGrey, cat("Y", depth), {}, plane.floats ? Coding::kFloat : Coding::kInteger);
  const Schedule schedule = schedule_of(context);
  BlockShape shape = schedule.blur;
  if (plane.floats && depth == 16) shape.lanes = std::min(shape.lanes, 16);  // OpenCL converts no more halves at once.
  Source source = plane.begin_source(schedule, shape, lanes_for(schedule, plane));
  const int fraction_bits = source.is_fixed_point() ? kFractionBits : 0;
  source.define("FRACTION_BITS", fraction_bits);
  source.define("LINES_AT_ONCE", schedule.blurred_lines);
  source.define("TAPS_AT_ONCE", schedule.simd ? 1 : source.lanes);
  source.use(kWeightsAcross);
  source.use(kWeightsDown);
  const auto read = [&](Body &body, const std::string &words) {
    return decode(body, samples, 0, bit_field(body, words, {static_cast<uint32_t>(shift)}, depth, plane.word_bits()))
        .numbers;
  };
  const auto write = [&](Body &body, const std::string &sums) {
    // Rounding in the sums may add up to a quarter of a code to white.
    const Encoded codes = encode(
        body, samples, 0,
        {.numbers = sums, .low = 0, .high = low_bits(depth) + 0.25, .fraction_bits = fraction_bits, .is_exact = false},
        Ties::kExact);
    return shift == 0 ? codes : Encoded(body.let("Codes", cat(codes.codes, " << ", shift)));
  };
  return {context, plane, std::move(source), {kernels::sliding_gaussian, read, write}};
}

}  // namespace

Blur::Blur(const std::shared_ptr<Context> &context, const Settings &settings)
    : PlanewiseOperation(context, *settings.format, filtered_components(*settings.format, settings.luma_only)),
      context_(context),
      settings_(settings) {
  for (const WordPlane &plane : planes()) windows_.push_back(window_for(*context, plane));
  set_weights();
}

bool Blur::adopt(const Settings &settings) {
  if (settings.format != settings_.format || settings.luma_only != settings_.luma_only) return false;
  if (std::exchange(settings_.sigma, settings.sigma) != settings.sigma) set_weights();
  return true;
}

void Blur::set_weights() {
  const Schedule schedule = schedule_of(*context_);
  for (size_t index = 0; index < windows_.size(); index++) {
    const WordPlane &plane = planes()[index];
    const auto radius = [&](Table<unsigned> table, int subsampling) {
      const std::vector<double> weights = pair_weights(settings_.sigma / subsampling, plane);
      windows_[index].arguments.set(table, make_table(*context_, as_words(weights, lanes_for(schedule, plane))));
      return static_cast<int>(weights.size()) - 1;
    };
    windows_[index].set_radii(radius(kWeightsAcross, plane.grid.x), radius(kWeightsDown, plane.grid.y),
                              schedule.blurred_lines);
  }
}

}  // namespace clcore
