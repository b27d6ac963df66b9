// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/median/network.hpp"
#include "clcore/operations/median/plane.hpp"

namespace clcore {
namespace {

bool compares_by_adding(const Schedule &schedule, const PlaneRecipe &recipe) {
  return schedule.added_comparators_percent > 0 && !recipe.floats;
}

class Composer {
 public:
  Composer(Source &source, const PlaneRecipe &recipe)
      : source_(source), body_(source), window_(body_, kIn, Edges::kRepeat, recipe.distance()), recipe_(recipe) {}

  void compose() {
    const int radius = recipe_.radius;
    const Network sorter = sorting_network(2 * radius + 1), selector = median_network(2 * radius + 1);
    const auto combine = [&](const Network::Node &node, const std::string &a, const std::string &b) {
      return compare(node, a, b);
    };
    write_block(body_, [&](int, int row) {
      // The block's other rows ask for the same sorted rows, and Body gives them the same variables.
      std::vector<std::string> sorted;
      for (int line = row - radius; line <= row + radius; line++)
        std::ranges::copy(sorter.evaluate(keys_in_row(line), combine), std::back_inserter(sorted));
      const WordMasks &masks = recipe_.masks;
      const std::string own = Reader(body_, kIn).codes(0, row, 0, source_.lanes);
      return body_.let("Codes", cat("(from_key(", selector.evaluate(sorted, combine)[0], ") & ", mask(masks.filtered),
                                    ") | (", own, " & ", mask(masks.copied), ") | ", mask(masks.filled)));
    });
    body_.finish();
  }

 private:
  // A min and its twin max can share one subtraction. The schedule says what share of such pairs do.
  std::string compare(const Network::Node &node, const std::string &a, const std::string &b) {
    const std::string pair = cat(a, ", ", b);
    if (compares_by_adding(source_.schedule, recipe_) && node.has_twin) {
      const int percent = source_.schedule.added_comparators_percent;
      if (is_added_.try_emplace(pair, is_added_.size() * percent % 100 < static_cast<size_t>(percent)).first->second)
        return body_.let("Codes", cat(node.is_max ? "raise_by(" + b : "lower_by(" + a, ", ",
                                      body_.let("Floats", cat("gap_between(", pair, ")")), ")"));
    }
    return body_.let("Codes", cat(node.is_max ? "MAX(" : "MIN(", pair, ")"));
  }

  [[nodiscard]] std::string mask(const std::vector<uint32_t> &pattern) const {
    std::vector<std::string> lanes(source_.lanes);
    for (size_t lane = 0; lane < lanes.size(); lane++) lanes[lane] = cat(pattern[lane % pattern.size()], "u");
    return source_.literal("Codes", lanes);
  }

  std::vector<std::string> keys_in_row(int row) {
    const auto to_key = [&](const std::string &codes) {
      // Whatever a producer left in a word's spare bits must not affect the order.
      return body_.let("Codes", cat("to_key(", codes, " & (Codes)(Code)", recipe_.sample_mask(), "u)"));
    };
    std::vector<std::string> keys;
    for (int shift = -recipe_.radius; shift <= recipe_.radius; shift++)
      keys.push_back(window_.converted(0, row, shift, "Codes", to_key));
    return keys;
  }

  Source &source_;
  Body body_;
  Window window_;
  const PlaneRecipe &recipe_;
  std::map<std::string, bool> is_added_;
};

Program compose(const Schedule &schedule, const PlaneRecipe &recipe) {
  BlockShape shape = schedule.median[std::max(recipe.radius, 1) - 1].shape;
  // A CPU fills a register with words, and a GPU gives each word a register.
  const int lane_bytes = schedule.simd ? recipe.word_bits() / 8 : 4;
  if (schedule.simd) shape.lanes /= lane_bytes;
  if (recipe.distance() == 4) shape.lanes = std::max(shape.lanes, 4);  // Each block must start on a pixel.
  Source source = recipe.begin_source(schedule, shape, lane_bytes, compares_by_adding(schedule, recipe));
  Composer(source, recipe).compose();
  return std::move(source).finish_blocks();
}

class ByNetwork final : public PlaneMedian {
 public:
  ByNetwork(Context &context, const PlaneRecipe &recipe) : kernel_(context, compose(schedule_of(context), recipe)) {}

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override { kernel_.launch(batch, frames, rows); }

 private:
  Kernel kernel_;
};

}  // namespace

std::unique_ptr<PlaneMedian> median_by_network(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe) {
  return std::make_unique<ByNetwork>(*context, recipe);
}

}  // namespace clcore
