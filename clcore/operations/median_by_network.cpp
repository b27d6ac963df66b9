// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/access.hpp"
#include "clcore/operations/median_plane.hpp"
#include "clcore/video/median_network.hpp"

namespace clcore {
namespace {

class Composer {
 public:
  Composer(Source &source, const PlaneRecipe &recipe) : source_(source), body_(source), recipe_(recipe) {}

  void compose() {
    source_.define("ADDS", adds());
    const int radius = recipe_.radius;
    const Network sorter = sorting_network(2 * radius + 1), selector = median_network(2 * radius + 1);
    const auto combine = [&](const Network::Node &node, const std::string &a, const std::string &b) {
      return compare(node, a, b);
    };
    write_block(body_, *recipe_.words, [&](int, int row) {
      std::vector<std::string> sorted;
      for (int line = row - radius; line <= row + radius; line++)
        std::ranges::copy(sorter.evaluate(window_row(line), combine), std::back_inserter(sorted));
      const WordMasks &masks = recipe_.masks;
      return body_.let("vs", cat("(from_key(", selector.evaluate(sorted, combine)[0], ") & ", mask(masks.filtered),
                                 ") | (", read(row, 0), " & ", mask(masks.copied), ") | ", mask(masks.filled)));
    });
    body_.finish();
  }

 private:
  [[nodiscard]] bool adds() const { return source_.schedule.added_comparators_percent > 0 && !recipe_.floats; }

  std::string compare(const Network::Node &node, const std::string &a, const std::string &b) {
    const std::string pair = cat(a, ", ", b);
    if (adds() && node.has_twin) {
      const int percent = source_.schedule.added_comparators_percent;
      if (is_added_.try_emplace(pair, is_added_.size() * percent % 100 < static_cast<size_t>(percent)).first->second)
        return body_.let("vs", cat(node.is_max ? "raise_by(" + b : "lower_by(" + a, ", ",
                                   body_.let("vf", cat("gap_between(", pair, ")")), ")"));
    }
    return body_.let("vs", cat(node.is_max ? "MAX(" : "MIN(", pair, ")"));
  }

  [[nodiscard]] std::string mask(const std::vector<uint32_t> &pattern) const {
    std::vector<std::string> lanes(source_.lanes);
    for (size_t lane = 0; lane < lanes.size(); lane++) lanes[lane] = cat(pattern[lane % pattern.size()], "u");
    return source_.literal("vs", lanes);
  }

  std::string read(int row, int first) { return Reader(body_, *recipe_.words).codes(0, row, first, source_.lanes); }

  std::vector<std::string> window_row(int row) {
    const auto key = [&](int first) {
      // Whatever a producer left in the spare bits must not affect the order.
      return body_.let("vs", cat("to_key(", read(row, first), " & (vs)(sample)", recipe_.sample_mask(), "u)"));
    };
    std::vector<std::string> samples;
    for (int shift = -recipe_.radius; shift <= recipe_.radius; shift++)
      samples.push_back(shifted(body_, "vs", shift, recipe_.distance(), key));
    return samples;
  }

  Source &source_;
  Body body_;
  const PlaneRecipe &recipe_;
  std::map<std::string, bool> is_added_;
};

Source compose(const Schedule &schedule, const PlaneRecipe &recipe) {
  const int bytes = schedule.simd ? recipe.word_bits() / 8 : 4;
  Tile tile = schedule.median[std::max(recipe.radius, 1) - 1].tile;
  if (schedule.simd) tile.lanes /= bytes;
  if (recipe.distance() == 4) tile.lanes = std::max(tile.lanes, 4);  // Each block must start on a pixel.
  Source source = recipe.begin_source(schedule, tile, bytes);
  Composer(source, recipe).compose();
  source.append(kernels::blocks);
  return source;
}

class ByNetwork final : public PlaneMedian {
 public:
  ByNetwork(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe)
      : kernel_(context, compose(schedule_of(*context), recipe), recipe.radius) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    kernel_.launch(batch, in, out, rows);
  }

 private:
  Kernel kernel_;
};

}  // namespace

std::unique_ptr<PlaneMedian> median_by_network(const std::shared_ptr<Context> &context, const PlaneRecipe &recipe) {
  return std::make_unique<ByNetwork>(context, recipe);
}

}  // namespace clcore
