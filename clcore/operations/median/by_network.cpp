// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/median/network.hpp"
#include "clcore/operations/median/plane.hpp"
#include "kernels/embedded.hpp"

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
        sorted.append_range(sorter.evaluate(keys_in_row(line), combine));
      return recipe_.merged(body_, row, body_.let("Codes", call("from_key", selector.evaluate(sorted, combine)[0])));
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

  std::vector<std::string> keys_in_row(int row) {
    const auto to_key = [&](const std::string &codes) { return recipe_.keys(body_, codes); };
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
  Source source = recipe.begin_comparing(schedule, schedule.median[recipe.radius - 1].shape);
  if (compares_by_adding(schedule, recipe)) source.append(kernels::median_adding);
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
