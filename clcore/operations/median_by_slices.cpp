// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median_plane.hpp"

namespace clcore {
namespace {

enum class Pass { kSlice, kSelect };

constexpr int kStripes = 32;  // One for each bit of a word
constexpr int kAlignedWords = 32;
// A larger frame is done in parts.
constexpr int kEnoughSliceBytes = 32 << 20;

// One bit for each word of a group, set where `pattern` has any.
uint32_t words_with_bits(const std::vector<uint32_t> &pattern) {
  uint32_t words = 0;
  for (size_t word = 0; word < pattern.size(); word++) words |= (pattern[word] != 0 ? 1U : 0U) << word;
  return words;
}

// A tree of full adders. Each takes the terms of its digit as soon as there are three, so few are held at once.
void compose_count_zeros(Source &source, int samples, int digits) {
  Body body(source);
  std::vector<std::vector<std::string>> terms(digits + 1);
  const auto add_up = [&](int digit) {
    terms[digit].resize(3, "(vs)0");
    const std::string three = join(terms[digit]);
    terms[digit] = {body.let("vs", cat("sum_of(", three, ")"))};
    terms[digit + 1].push_back(body.let("vs", cat("carry_of(", three, ")")));
  };
  for (int digit = 0; digit < digits; digit++) terms[digit] = {body.let("vs", cat("count[", digit, "]"))};
  for (int i = 0; i < samples; i++) {
    terms[0].push_back(body.let("vs", cat("tied[", i, "] & ~WINDOW(", i, ", x)")));
    for (int digit = 0; digit < digits && terms[digit].size() == 3; digit++) add_up(digit);
  }
  for (int digit = 0; digit < digits; digit++) {
    add_up(digit);
    body.run(cat("count[", digit, "] = ", terms[digit][0]));
  }
  body.finish("void count_zeros(COUNT_PARAMETERS)");
}

Source compose(const Schedule &schedule, const PlaneRecipe &recipe, Pass pass) {
  Source source = recipe.begin_source(schedule, {schedule.slice_lanes, 1}, 4);
  const int side = 2 * recipe.radius + 1, digits = std::bit_width(side * side / 2U) + 1;
  source.define("RADIUS", recipe.radius);
  // A CPU loses little by not knowing it, and planes can then share a program, which takes a second to compile.
  source.define("DISTANCE", schedule.simd ? "(int)extras.knobs.s3" : cat(recipe.distance()));
  source.define("COUNT_BITS", digits);
  source.define("LOWEST_BIT", std::countr_zero(recipe.sample_mask()));
  source.define("DEPTH", std::popcount(recipe.sample_mask()));
  source.define("COPIED_WORDS", words_with_bits(recipe.masks.copied));
  source.define("FILLED_WORDS", words_with_bits(recipe.masks.filled));
  source.define("WORD", unsigned_type(recipe.word_bits() / 8));
  source.define("WORDS", source.access_type(recipe.word_bits() / 8, source.lanes));
  source.access_type(recipe.word_bits() / 8, 1);
  source.input_alignment[0] = recipe.word_bits() / 8;
  source.define("SELECTS", pass == Pass::kSelect);
  if (pass == Pass::kSelect) source.has_sure_kernel = false;
  source.append(kernels::slices);
  compose_count_zeros(source, side * side, digits);
  return source;
}

class BySlices final : public PlaneMedian {
 public:
  BySlices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe)
      : context_(context),
        radius_(recipe.radius),
        distance_(recipe.distance()),
        depth_(std::popcount(recipe.sample_mask())),
        slice_(context, compose(schedule_of(*context), recipe, Pass::kSlice), 0),
        select_(context, compose(schedule_of(*context), recipe, Pass::kSelect), 0) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    const Schedule &schedule = schedule_of(*context_);
    const int pitch = round_up(round_up(in.width, schedule.slice_lanes) + 2 * radius_ * distance_, kAlignedWords);
    const int row_bytes = static_cast<int>(sizeof(uint32_t)) * pitch * depth_;
    const int most_stripe_rows = std::min(ceil_div(in.height, kStripes), ceil_div(kEnoughSliceBytes, row_bytes));
    if (const size_t bytes = static_cast<size_t>(row_bytes) * (most_stripe_rows + 2 * radius_); bytes > slices_bytes_) {
      slices_ = make_scratch(context_, bytes);
      slices_bytes_ = bytes;
    }
    const auto groups = [&](const Kernel &kernel, int columns) {
      return schedule.simd ? 1 : ceil_div(columns, kernel.group_size() * schedule.slice_lanes);
    };
    for (int begin = rows.begin; begin < rows.end; begin += most_stripe_rows * kStripes) {
      const Rows part{begin, std::min(begin + most_stripe_rows * kStripes, rows.end)};
      const int stripe_rows = ceil_div(part.end - part.begin, kStripes);
      const Extras extras{
          {static_cast<float>(stripe_rows), static_cast<float>(pitch), 0, static_cast<float>(distance_)},
          slices_.get()};
      slice_.launch_groups(batch, in, out, part, extras, groups(slice_, pitch), stripe_rows + 2 * radius_);
      select_.launch_groups(batch, in, out, part, extras, groups(select_, in.width), stripe_rows);
    }
  }

 private:
  std::shared_ptr<Context> context_;
  int radius_, distance_, depth_;
  Kernel slice_, select_;
  std::shared_ptr<Memory> slices_;
  size_t slices_bytes_ = 0;
};

}  // namespace

std::unique_ptr<PlaneMedian> median_by_slices(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe) {
  return std::make_unique<BySlices>(context, recipe);
}

}  // namespace clcore
