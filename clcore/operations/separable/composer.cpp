// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/composer.hpp"

#include <algorithm>
#include <span>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/reader.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore::separable {
namespace {

bool is_subsampled(const Format &format, int component) { return format.components[component].subsampling.x > 1; }

FilterTable::Shape shape_of(const Source &source, const Recipe &recipe) {
  FilterTable::Shape shape{.lanes = source.lanes,
                           .step = source.step,
                           .rows = source.rows,
                           .interleaved_blocks = source.schedule.group_width};
  if (source.schedule.simd) {
    // A CPU loads adjacent taps as one vector.
    shape.taps_per_vector = recipe.usual_taps;
    shape.has_windowed_table = source.schedule.clang_vectors;
  } else if (!recipe.in->is_float()) {
    // A GPU has the loads of a few taps under way at once. Floats cannot: a padding tap would make NaN of an infinity.
    shape.unrolled_taps = std::min(recipe.usual_taps, recipe.in->planes[0].row_bytes(source.step) > 8 ? 2 : 4);
  }
  return shape;
}

// The lines that block() reads. One line is one component of one output row, under one grid filter.
class Lines {
 public:
  // A variable with `outputs` samples of the block, blended along that line.
  std::string blended(Body &block, int filter, const std::string &row, int component, int outputs) {
    std::vector<Line> &lines = lines_[filter];
    auto line =
        std::ranges::find_if(lines, [&](const Line &one) { return one.row == row && one.component == component; });
    if (line == lines.end()) line = lines.insert(line, {row, component});
    const size_t index = line - lines.begin();
    const std::string four =
        block.let("Pixel", call("blend_columns", "args", filter, macro_name(filter, index), "x", outputs, "unchecked"));
    return line->variable = block.let("Numbers", cat(four, ".", kPixelFields[index % kComponents]));
  }

  // Numbers the lines that `block` has turned out to need, and generates the fill_lines() that fills just those.
  void finish(const Body &block, const Format &in, Composed &composed) {
    Body body(block.source);
    for (const auto &[filter, lines] : lines_) {
      std::vector<int> numbers(round_up(static_cast<int>(lines.size()), kComponents), kUnused);
      std::map<std::string, std::vector<int>> numbers_by_row;
      for (size_t i = 0; i < lines.size(); i++) {
        if (!block.uses(lines[i].variable)) continue;
        numbers[i] = composed.line_count++;
        numbers_by_row.try_emplace(lines[i].row, kComponents, kUnused).first->second[lines[i].component] = numbers[i];
        composed.filters.set(filter);
      }
      for (size_t i = 0; i < numbers.size(); i += kComponents)
        block.source.define(macro_name(filter, i), call("(int4)", join(std::span(numbers).subspan(i, kComponents))));
      const bool chroma = filter >= grid_filter_number(true, false);
      for (const auto &[row, by_component] : numbers_by_row)
        body.run(call("blend_rows", "args", filter, row, chroma, chroma ? in.chroma.y : 1,
                      call("(int4)", join(by_component)), "unchecked"));
    }
    body.finish("void fill_lines(const Arguments args, const int y, const bool unchecked)");
  }

 private:
  static constexpr int kUnused = -1;

  struct Line {
    std::string row;  // An expression for its number in the output's grid
    int component;
    std::string variable = {};
  };

  // Four lines of a filter go through one call, and share its loads of the weights. Their numbers are not known until
  // the block is complete, so the call has a macro for them.
  static std::string macro_name(int filter, size_t index) { return cat("LINES_", filter, "_", index / kComponents); }

  std::map<int, std::vector<Line>> lines_;  // By grid filter
};

void compose_readers(Source &source, const Recipe &recipe) {
  const Format &in = *recipe.in;
  for (const bool chroma : {false, true}) {
    Body body(source);
    Reader reader(body, kIn, Origin{.step = source.step, .x_pixels = chroma ? 2 : 1, .y_in_pixels = false});
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++)
      if (in.has(c) && is_subsampled(in, c) == chroma)
        pixel[c] = decode(body, in, c, reader.codes(c, 0, 0, source.step));
    body.run("return " + whole(chroma ? pixel : apply_plan(body, recipe.before, pixel)));
    body.finish(cat("Pixel ", chroma ? "read_chroma" : "read_full", "(READ_PARAMETERS)"));
  }
}

// The input, filtered to the places of one row of an output grid that has this `spacing`.
Pixel filtered(Body &body, Lines &lines, const Recipe &recipe, Subsampling spacing, int row) {
  const Format &in = *recipe.in;
  Pixel pixel = empty_pixel();
  for (int c = 0; c < kComponents; c++) {
    if (!in.has(c)) continue;
    const auto sum_of = [&](int component) {
      return lines.blended(body, grid_filter_number(is_subsampled(in, c), spacing.x > 1),
                           cat("y / ", spacing.y, " + ", row), component, body.source.step / spacing.x);
    };
    pixel[c] = {sum_of(c)};
    if (recipe.weighs_by_alpha && c != kAlpha)
      pixel[c] = {body.let("Numbers", call("weighted_mean", pixel[c].numbers, sum_of(kAlpha)))};
    else if (recipe.weighs_by_alpha && recipe.out->is_float())
      pixel[c] = {body.let("Numbers", call("without_least_alpha", pixel[c].numbers))};
    if (recipe.has_negative_weights || in.is_float() || !recipe.before.steps.empty()) continue;
    // A mean stays within the range of the codes, but for rounding in its sum.
    pixel[c].low = 0;
    pixel[c].high = low_bits(in.components[c].depth) * (1 + 0x1p-10);
  }
  return pixel;
}

Sample output(Body &body, Lines &lines, const Recipe &recipe, int component, int row) {
  const Subsampling spacing = recipe.out->components[component].subsampling;
  Pixel border;
  for (int c = 0; c < kComponents; c++)
    border[c] = {cat("((Numbers)", body.source.use(kBorderColour), ".s", c, ")"), 0, 255};
  const Sample inside = apply_plan(body, recipe.after, filtered(body, lines, recipe, spacing, row))[component];
  const Sample outside = apply_plan(body, recipe.border, border)[component];
  const std::string chosen = call("picture_or_border", "args", inside.numbers, outside.numbers, "x",
                                  cat("y + ", row * spacing.y), spacing.x, "unchecked");
  return {body.let("Numbers", chosen), std::min(inside.low, outside.low), std::max(inside.high, outside.high)};
}

void define_constants(Source &source, const Recipe &recipe, const FilterTable::Shape &shape, bool lines_are_local) {
  std::vector<std::string> outputs(source.lanes / shape.taps_per_vector);
  for (size_t output = 0; output < outputs.size(); output++) outputs[output] = call("TAPS_OF", output);
  source.define("EACH_OUTPUTS_TAPS", join(outputs));
  source.define("TAPS_PER_VECTOR", shape.taps_per_vector);
  source.define("ADJACENT_TAPS", vector_type("float", shape.taps_per_vector));
  source.define("UNROLLED_TAPS", shape.unrolled_taps);
  source.define("INTERLEAVED_BLOCKS", shape.interleaved_blocks);
  source.define("VECTORS_AT_ONCE", source.schedule.vectors_at_once);
  source.define("LINES", lines_are_local ? "local" : "global");
  source.define("LINES_ARE_LOCAL", lines_are_local);
  source.define("LINES_HAVE_GAPS", source.schedule.local_line_floats > 0);
  source.define("INPUT_IS_FLOAT", recipe.in->is_float());
  source.define("HAS_CHROMA_GRID", recipe.in->is_subsampled());
  source.define("WEIGHS_BY_ALPHA", recipe.weighs_by_alpha);
}

}  // namespace

Composed compose(const Schedule &schedule, const Recipe &recipe, bool lines_are_local) {
  Source source(schedule, schedule.separable, Lanes::floats(), {{kIn, recipe.in}, {kOut, recipe.out}});
  Composed composed{.shape = shape_of(source, recipe)};
  define_constants(source, recipe, composed.shape, lines_are_local);
  source.append_types(kernels::shared_filter_table);
  source.use(kWeights);
  source.use(kIndex);
  source.use(kLines, lines_are_local);
  source.use(kPicture);
  source.use(kRowsInGroup);
  append_colour_functions(source);
  for (const std::string_view piece : {kernels::separable_lines, kernels::separable_rows, kernels::separable_columns,
                                       schedule.simd ? kernels::separable_cpu_strips : kernels::separable_gpu_strips})
    source.append(piece);

  compose_readers(source, recipe);
  Body block(source);
  Lines lines;
  write_block(block,
              [&](int c, int row) { return encode(block, *recipe.out, c, output(block, lines, recipe, c, row)); });
  lines.finish(block, *recipe.in, composed);
  block.finish();

  source.define("LINE_COUNT", composed.line_count);
  if (lines_are_local) {
    constexpr int kLongestLine = 1024;  // A longer one would leave room for fewer groups at a time, and gain nothing.
    composed.local_line_size =
        std::min(kLongestLine, schedule.local_line_floats / std::max(composed.line_count, 1) / 32 * 32);
    source.define("LINE_SIZE", composed.local_line_size);
  }
  composed.program = std::move(source).finish("filter_strip");
  return composed;
}

}  // namespace clcore::separable
