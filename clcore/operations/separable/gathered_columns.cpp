// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/separable/gathered_columns.cl.
#include <algorithm>
#include <span>

#include "clcore/compose/sample.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/operations/separable/columns.hpp"
#include "kernels/embedded.hpp"

namespace clcore::separable {
namespace {

// One line is one component of one output row, under one grid filter.
class GatheredColumns final : public Columns {
 public:
  GatheredColumns(Source &source, const Recipe &recipe, Composed &composed) : recipe_(recipe), composed_(composed) {
    const int columns = recipe.transposes ? source.rows : source.step;
    composed.shape = {.lanes = source.lanes,
                      .columns_in_block = columns,
                      .columns_in_chroma_block = columns / recipe.filtered_chroma().x,
                      .interleaved_blocks = source.schedule.group_width,
                      .read_step = source.step,
                      .strip_rows = recipe.transposes ? source.step : source.rows};
    // A GPU has the loads of a few taps under way at once. Floats cannot: a padding tap would make NaN of an infinity.
    if (!recipe.in->is_float())
      composed.shape.unrolled_taps =
          std::min(recipe.usual_taps, recipe.in->planes[0].row_bytes(source.step) > 8 ? 2 : 4);
    source.define("COLUMNS_IN_BLOCK", columns);
    source.define("INTERLEAVED_BLOCKS", composed.shape.interleaved_blocks);
    source.define("VECTORS_AT_ONCE", source.schedule.vectors_at_once);
    source.define("LINES_HAVE_GAPS", true);
    source.append(kernels::separable_gathered_columns);
  }

  std::string blended(Body &block, int filter, int component, int row) override {
    if (!recipe_.transposes) return along_line(block, filter, component, row);
    std::vector<std::string> lanes(block.source.step / output_subsampling(recipe_, filter).y);
    for (int lane = 0; lane < std::ssize(lanes); lane++)
      lanes[lane] = picked(along_line(block, filter, component, lane), block.source.lanes, {row});
    return block.let("Numbers", block.source.literal("Numbers", lanes));
  }

  void finish(const Body &block) override {
    Source &source = block.source;
    Body body(source);
    int &line_count = composed_.lines.line_count;
    for (const auto &[filter, lines] : lines_) {
      std::vector<int> numbers(round_up(static_cast<int>(lines.size()), kComponents), kUnused);
      std::map<int, std::vector<int>> numbers_by_row;
      for (size_t i = 0; i < lines.size(); i++) {
        if (!block.uses(lines[i].variable)) continue;
        numbers[i] = line_count++;
        numbers_by_row.try_emplace(lines[i].row, kComponents, kUnused).first->second[lines[i].component] = numbers[i];
        composed_.filters.set(filter);
      }
      for (size_t i = 0; i < numbers.size(); i += kComponents)
        source.define(macro_name(filter, i), call("(int4)", join(std::span(numbers).subspan(i, kComponents))));
      const std::string grid = call("input_grid", is_from_chroma(filter), input_subsampling(recipe_, filter).y, 0, 1);
      for (const auto &[row, by_component] : numbers_by_row)
        body.run(call("blend_rows", "*arguments", cat("arguments->index.filters[", filter, "]"),
                      cat("y / ", output_subsampling(recipe_, filter).y, " + ", row), grid,
                      call("(int4)", join(by_component)), "unchecked"));
    }
    body.finish("void fill_lines(const Arguments *arguments, const int y, const bool unchecked)");
  }

 private:
  static constexpr int kUnused = -1;

  struct Line {
    int row, component;
    std::string variable = {};
  };

  std::string along_line(Body &block, int filter, int component, int row) {
    std::vector<Line> &lines = lines_[filter];
    auto line =
        std::ranges::find_if(lines, [&](const Line &one) { return one.row == row && one.component == component; });
    if (line == lines.end()) line = lines.insert(line, {row, component});
    const size_t index = line - lines.begin();
    const std::string four = block.let("Pixel", call("blend_columns", "args", cat("args.index.filters[", filter, "]"),
                                                     macro_name(filter, index), recipe_.transposes ? "y" : "x"));
    return line->variable = block.let("Numbers", cat(four, ".", kPixelFields[index % kComponents]));
  }

  // Four lines of a filter go through one call, and share its loads of the weights. Their numbers are not known until
  // the block is complete, so the call has a macro for them.
  static std::string macro_name(int filter, size_t index) { return cat("LINES_", filter, "_", index / kComponents); }

  const Recipe &recipe_;
  Composed &composed_;
  std::map<int, std::vector<Line>> lines_;  // By grid filter
};

}  // namespace

std::unique_ptr<Columns> gathered_columns(Source &source, const Recipe &recipe, Composed &composed) {
  return std::make_unique<GatheredColumns>(source, recipe, composed);
}

}  // namespace clcore::separable
