// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/separable/tiles.cl, and of the files that it drives.
#include <algorithm>
#include <numeric>

#include "clcore/compose/interleaving.hpp"
#include "clcore/operations/separable/columns.hpp"
#include "kernels/embedded.hpp"

namespace clcore::separable {
namespace {

constexpr int kMostTileRows = 16;  // Taller strips would be too few to share evenly among threads.

std::string pair_literal(Subsampling subsampling) { return call("(int2)", subsampling.x, subsampling.y); }

// How a tile's filtered lines are made.
struct SecondStep {
  std::string_view functions;
  int columns_at_once;        // The output columns in one block of the table
  int words_in_vector;        // The length of each vector in that block's entry
  int bytes_between_samples;  // From one sample of a row to the next, in the memory that the step reads
  bool picks = false;         // That memory is the input itself, so the first step is left out
};

SecondStep second_step(const Source &source, const Recipe &recipe, int tile_rows) {
  const bool copies_stored_samples = reads_whole_planes(source, recipe) && recipe.usual_taps == 1 &&
                                     recipe.in->depth() == (source.is_fixed_point() ? 8 : 32);
  if (source.schedule.clang_vectors && copies_stored_samples && !recipe.transposes)
    return {kernels::separable_picked_columns, kPieceBytes / source.lane_bytes, kPieceBytes / int{sizeof(int)},
            recipe.in->depth() / 8, true};
  constexpr int kColumnsAtOnce = 8;
  return {kernels::separable_transposed_columns, kColumnsAtOnce, kColumnsAtOnce, tile_rows * source.lane_bytes};
}

class TiledColumns final : public Columns {
 public:
  TiledColumns(Source &source, const Recipe &recipe, Composed &composed)
      : recipe_(recipe),
        composed_(composed),
        whole_planes_(reads_whole_planes(source, recipe)),
        marks_rows_(recipe.weighs_by_alpha && source.is_fixed_point()),
        tile_rows_(std::min(source.schedule.register_bytes / source.lane_bytes, kMostTileRows)),
        step_(second_step(source, recipe, tile_rows_)) {
    const int stored_bytes = ceil_div(recipe.in->depth(), 8);
    composed.shape = {.lanes = step_.words_in_vector,
                      .columns_in_block = step_.columns_at_once,
                      .columns_in_chroma_block = step_.columns_at_once,
                      .read_step = whole_planes_ ? 1 : source.step,
                      .strip_rows = strip_rows(source),
                      .fixed_point = source.is_fixed_point(),
                      .picked_bytes = step_.picks ? stored_bytes : 0};
    const int input_tiles = whole_planes_ ? 1 : kComponents;
    if (!step_.picks) composed.lines.line_count = (input_tiles + 1) * tile_rows_;
    source.define("INPUT_TILES", input_tiles);
    source.define("FIRST_FILTERED_LINE", composed.lines.line_count);
    source.define("COLUMNS_AT_ONCE", step_.columns_at_once);
    source.define("WORDS_IN_VECTOR", step_.words_in_vector);
    const int samples_in_lane = reads_pairs(source, recipe) ? 2 : 1;
    const int vectors_at_once = ceil_div(source.schedule.vectors_at_once, input_tiles * samples_in_lane);
    composed.lines.samples_at_once = vectors_at_once * source.lanes * samples_in_lane;
    source.define("VECTORS_AT_ONCE", vectors_at_once);
    source.define("LINES_HAVE_GAPS", false);
    append_transposition(source);
    append_opacity(source);
    source.define("PICKS_SAMPLES", step_.picks);
    source.define("STORED_BYTES", stored_bytes);
    source.access_type(1, kPieceBytes);
    source.append(kernels::separable_filtered_lines);
    source.append(step_.functions);
    source.append(kernels::separable_tiles);
  }

  std::string blended(Body &block, int filter, int component, int row) override {
    std::string variable = block.let("Numbers", call("read_filtered", "args", macro_name(filter, component), "x", "y",
                                                     row, pair_literal(output_subsampling(recipe_, filter))));
    variables_[{filter, component}].push_back(variable);
    return variable;
  }

  void finish(const Body &block) override {
    std::map<std::pair<int, int>, Call> calls;  // By filter and plane
    int filtered_lines = 0;
    for (const auto &[key, variables] : variables_) {
      const auto [filter, c] = key;
      if (std::ranges::none_of(variables, [&](const std::string &name) { return block.uses(name); })) continue;
      const Component &component = recipe_.in->components[c];
      Call &grid = calls[{filter, whole_planes_ ? component.plane : 0}];
      grid.first_lines[c] = filtered_lines;
      block.source.define(macro_name(filter, c), grid.first_lines[c]);
      filtered_lines += composed_.shape.strip_rows / output_subsampling(recipe_, filter).y;
      composed_.filters.set(filter);
      if (whole_planes_) {
        grid.samples_in_pixel = samples_in_pixel(component);
        grid.places[c] = place_in_pixel(component);
      }
      composed_.shape.first_tap_units[is_from_chroma(filter)] = grid.samples_in_pixel * step_.bytes_between_samples;
      composed_.lines.samples_in_pixel = std::max(composed_.lines.samples_in_pixel, grid.samples_in_pixel);
    }

    composed_.lines.line_count += filtered_lines;
    if (step_.picks) composed_.lines.samples_in_pixel = 0;  // No line holds the input.

    std::vector<std::string> tests;
    for (const auto &[key, grid] : calls) {
      const auto [filter, plane] = key;
      tests.push_back(call("filter_grid", "arguments", filter, "y",
                           call("input_grid", is_from_chroma(filter), input_subsampling(recipe_, filter).y, plane,
                                grid.samples_in_pixel),
                           pair_literal(output_subsampling(recipe_, filter)), call("(int4)", join(grid.first_lines)),
                           call("(int4)", join(grid.places))));
    }
    Body body(block.source);
    body.run("return " + (tests.empty() ? "true" : join(tests, " && ")));
    body.finish("bool fill_lines(const Arguments *arguments, const int y)");
  }

 private:
  // The arguments of one filter_grid().
  struct Call {
    std::array<int, kComponents> first_lines{-1, -1, -1, -1}, places{};
    int samples_in_pixel = 1;
  };

  // The lines are not numbered until the block is complete.
  static std::string macro_name(int filter, int component) { return cat("FIRST_LINE_", filter, "_", component); }

  [[nodiscard]] int strip_rows(const Source &source) const {
    const int whole_tiles = tile_rows_ * recipe_.filtered_chroma().y;
    if (!recipe_.transposes) return whole_tiles;
    // They become the width of what the strip writes, which should fill cache lines.
    const int pixels = recipe_.out->planes[0].row_bytes(2) <= 2 ? 64 : 32;
    return round_up(pixels, std::lcm(whole_tiles, source.step));
  }
  [[nodiscard]] int samples_in_pixel(const Component &component) const {
    return recipe_.in->planes[component.plane].group_bytes / ceil_div(component.depth, 8);
  }
  static int place_in_pixel(const Component &component) { return component.offsets[0] / round_up(component.depth, 8); }

  void append_transposition(Source &source) const {
    const std::string scalar = source.is_fixed_point() ? "short" : "float";
    const int piece_lanes = kPieceBytes / source.lane_bytes;
    source.define("TILE_ROWS", tile_rows_);
    source.define("Column", vector_type(scalar, tile_rows_));
    source.define("Piece", vector_type(scalar, piece_lanes));
    source.define("LOW_HALVES", join(in_each_piece(zipped(piece_lanes, 0), tile_rows_)));
    source.define("HIGH_HALVES", join(in_each_piece(zipped(piece_lanes, 1), tile_rows_)));
    source.append(kernels::primitives_transpose);
  }

  void append_opacity(Source &source) const {
    const bool shares_rows = has_two_passes(source.schedule, recipe_);
    source.define("MARKS_TRANSLUCENT_ROWS", marks_rows_);
    source.define("TAKES_MARKED_ROWS", shares_rows && !marks_rows_);
    if (shares_rows) {
      source.use(kMarks);
      source.use(kMark);
    }
    if (marks_rows_) {
      source.define("ALPHA_PLACE", place_in_pixel(recipe_.in->components[kAlpha]));
      source.define("Bytes", source.access_type(1, 4 * source.lanes));
    }
    source.append(kernels::separable_opacity);
  }

  const Recipe &recipe_;
  Composed &composed_;
  bool whole_planes_, marks_rows_;
  int tile_rows_;
  SecondStep step_;
  std::map<std::pair<int, int>, std::vector<std::string>> variables_;  // By filter and component
};

}  // namespace

std::unique_ptr<Columns> tiled_columns(Source &source, const Recipe &recipe, Composed &composed) {
  return std::make_unique<TiledColumns>(source, recipe, composed);
}

}  // namespace clcore::separable
