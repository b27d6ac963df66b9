// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/median/slices.cl, which explains the method.
#include "clcore/compose/body.hpp"
#include "clcore/operations/median/plane.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kStripes = 32;  // One for each bit of a word
constexpr int kAlignedWords = 32;
constexpr int kEnoughSliceBytes = 32 << 20;  // A frame that would need more is done in parts.

constexpr Scratch<unsigned> kSlices{"slices"};
constexpr Parameter<int> kStripeRows{"stripe_rows"}, kPitch{"pitch"}, kDistance{"distance"}, kOpaqueZero{"opaque_zero"};

// One bit for each word of a group, set where `pattern` has any.
uint32_t words_with_bits(const std::vector<uint32_t> &pattern) {
  uint32_t words = 0;
  for (size_t word = 0; word < pattern.size(); word++) words |= (pattern[word] != 0 ? 1U : 0U) << word;
  return words;
}

// Counts with a tree of full adders. Each adds three terms of one binary digit as soon as they exist, so few registers
// are needed.
void compose_count_zeros(Source &source, int samples, int digits) {
  Body body(source);
  std::vector<std::vector<std::string>> terms(digits + 1);
  const auto add_up = [&](int digit) {
    terms[digit].resize(3, "(Codes)0");
    const std::string three = join(terms[digit]);
    terms[digit] = {body.let("Codes", cat("sum_of(", three, ")"))};
    terms[digit + 1].push_back(body.let("Codes", cat("carry_of(", three, ")")));
  };
  for (int digit = 0; digit < digits; digit++) terms[digit] = {body.let("Codes", cat("count[", digit, "]"))};
  for (int i = 0; i < samples; i++) {
    terms[0].push_back(body.let("Codes", cat("tied[", i, "] & ~WINDOW(", i, ", x)")));
    for (int digit = 0; digit < digits && terms[digit].size() == 3; digit++) add_up(digit);
  }
  for (int digit = 0; digit < digits; digit++) {
    add_up(digit);
    body.run(cat("count[", digit, "] = ", terms[digit][0]));
  }
  body.finish("void count_zeros(COUNT_PARAMETERS)");
}

Source begin_pass(const Schedule &schedule, const PlaneRecipe &recipe) {
  Source source(schedule, {schedule.slice_lanes, 1}, Lanes::codes(sizeof(uint32_t)),
                {{kIn, recipe.words}, {kOut, recipe.words}});
  recipe.append_keys(source);
  source.use(kSlices);
  source.use(kStripeRows);
  source.use(kPitch);
  source.define("RADIUS", recipe.radius);
  // A CPU loses little if this is not a constant, and planes can then share a program, which takes a second to compile.
  source.define("DISTANCE", schedule.simd ? source.use(kDistance) : cat(recipe.distance()));
  source.define("LOWEST_BIT", std::countr_zero(recipe.sample_mask()));
  source.define("DEPTH", std::popcount(recipe.sample_mask()));
  source.define("WORD", source.access_type(recipe.word_bits() / 8, 1));
  source.define("WORDS", source.access_type(recipe.word_bits() / 8, source.lanes));
  source.append(kernels::median_slices);
  return source;
}

Program compose_slicing(const Schedule &schedule, const PlaneRecipe &recipe) {
  Source source = begin_pass(schedule, recipe);
  source.signature.frame(kIn).alignment[0] = recipe.word_bits() / 8;
  source.append(kernels::median_slice);
  return std::move(source).finish("slice");
}

Program compose_selection(const Schedule &schedule, const PlaneRecipe &recipe) {
  Source source = begin_pass(schedule, recipe);
  const int side = 2 * recipe.radius + 1, digits = std::bit_width(side * side / 2U) + 1;
  source.use(kOpaqueZero);
  source.define("RELOADS_WINDOW", recipe.radius > schedule.most_radius_in_registers);
  source.define("COUNT_BITS", digits);
  source.define("COPIED_WORDS", words_with_bits(recipe.masks.copied));
  source.define("FILLED_WORDS", words_with_bits(recipe.masks.filled));
  source.append(kernels::median_select);
  compose_count_zeros(source, side * side, digits);
  // It reads only slices, and an output's words are always aligned, so it has nothing to check.
  return std::move(source).finish("select_medians", false);
}

class BySlices final : public PlaneMedian {
 public:
  BySlices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe)
      : context_(context),
        schedule_(schedule_of(*context)),
        radius_(recipe.radius),
        distance_(recipe.distance()),
        depth_(std::popcount(recipe.sample_mask())),
        slice_(*context, compose_slicing(schedule_, recipe)),
        select_(*context, compose_selection(schedule_, recipe)) {
    arguments_.set(kDistance, distance_);
    arguments_.set(kOpaqueZero, 0);
  }

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override {
    const Frame &in = frames.in();
    const int pitch = round_up(round_up(in.width, schedule_.slice_lanes) + 2 * radius_ * distance_, kAlignedWords);
    const int row_words = pitch * depth_;
    const int most_stripe_rows =
        std::min(ceil_div(in.height, kStripes), ceil_div(kEnoughSliceBytes / sizeof(uint32_t), row_words));
    if (const size_t words = static_cast<size_t>(row_words) * (most_stripe_rows + 2 * radius_); words > slices_.size)
      slices_ = make_scratch<unsigned>(*context_, batch, words);
    arguments_.set(kSlices, slices_);
    arguments_.set(kPitch, pitch);
    const auto groups = [&](const Kernel &kernel, int columns) {
      return schedule_.simd ? 1 : ceil_div(columns, kernel.group_size() * schedule_.slice_lanes);
    };
    for (int begin = rows.begin; begin < rows.end; begin += most_stripe_rows * kStripes) {
      const Rows part{begin, std::min(begin + most_stripe_rows * kStripes, rows.end)};
      const int stripe_rows = ceil_div(part.end - part.begin, kStripes);
      arguments_.set(kStripeRows, stripe_rows);
      slice_.launch_groups(batch, frames, part, arguments_, groups(slice_, pitch), stripe_rows + 2 * radius_);
      select_.launch_groups(batch, frames, part, arguments_, groups(select_, in.width), stripe_rows);
    }
  }

 private:
  std::shared_ptr<Context> context_;
  Schedule schedule_;
  int radius_, distance_, depth_;
  Kernel slice_, select_;
  DeviceArray<unsigned> slices_;
  Arguments arguments_;
};

}  // namespace

std::unique_ptr<PlaneMedian> median_by_slices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe) {
  return std::make_unique<BySlices>(context, recipe);
}

}  // namespace clcore
