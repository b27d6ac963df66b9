// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/composer.hpp"

#include <algorithm>
#include <numeric>

#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/compose/reader.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/separable/columns.hpp"
#include "kernels/embedded.hpp"

namespace clcore::separable {
namespace {

bool is_subsampled(const Format &format, int component) { return format.components[component].subsampling.x > 1; }

// Whether each plane is a plain array of samples on one grid, all stored alike. The planes of one grid share a table,
// so their pixels must be of one size, as NV24's are not.
bool has_uniform_planes(const Format &format) {
  const Component &first = format.components[0];
  const int unit_bits = round_up(first.depth, 8);
  const auto is_stored_alike = [&](const Component &component) {
    return component.depth == first.depth && component.offsets.size() == 1 &&
           component.offsets[0] % unit_bits == first.offsets[0] % unit_bits &&
           (component.subsampling.x > 1 ||
            format.planes[component.plane].group_bytes == format.planes[first.plane].group_bytes);
  };
  return first.depth >= 8 && format.word_bytes == 1 &&
         std::ranges::all_of(format.components, [&](const Component &component) {
           return component.depth == 0 || is_stored_alike(component);
         });
}

// In fixed point, the pixels are known to be opaque.
bool multiplies_by_alpha(const Source &source, const Recipe &recipe) {
  return recipe.weighs_by_alpha && !source.is_fixed_point();
}

// Whether a sample is read as its distance from mid-grey. See kernels/separable/lines.cl.
bool centres_samples(const Source &source, const Recipe &recipe) {
  return source.is_fixed_point() && recipe.usual_taps > 1;
}

// A code whose top bit is flipped is that distance, in two's complement.
std::string flipped(Body &body, const Recipe &recipe, const std::string &units, uint32_t top_bits) {
  if (!centres_samples(body.source, recipe)) return units;
  return body.let("Codes", call("opaque", cat(units, " ^ (Code)", top_bits)));
}

Sample read_sample(Body &body, const Recipe &recipe, int component, const std::string &flipped_codes) {
  if (!centres_samples(body.source, recipe)) return decode(body, *recipe.in, component, flipped_codes);
  return {body.let("Numbers", call("from_codes", cat(flipped_codes, " << ", 16 - recipe.in->depth())))};
}

uint32_t top_bit(const Format &format) { return 1U << (format.depth() - 1); }

void compose_plane_reader(Source &source, const Recipe &recipe) {
  const Format &in = *recipe.in;
  const bool in_pairs = reads_pairs(source, recipe);
  const int sample_bytes = ceil_div(in.depth(), 8), unit_bytes = in_pairs ? 2 : sample_bytes;
  const uint32_t shift = in.components[0].offsets[0] % (sample_bytes * 8);
  const std::string type = source.access_type(unit_bytes, source.lanes);
  const std::string address = cat("plane, y, (long)x * ", sample_bytes, ", unchecked");
  Body body(source);
  body.run(call("prefetch_next_row", address));
  const std::string units =
      flipped(body, recipe,
              converted(call("load_" + type, address, false), type,
                        vector_type(unsigned_type(source.lane_bytes), source.lanes), source.lanes),
              in_pairs ? 0x8080 : top_bit(in) << shift);
  const auto sample_at = [&](uint32_t bit) {
    return read_sample(body, recipe, 0, bit_field(body, units, {bit}, in.depth(), unit_bytes * 8));
  };
  Pixel pixel = empty_pixel();
  pixel[0] = sample_at(shift);
  if (in_pairs) pixel[1] = sample_at(8);
  body.run("return " + whole(pixel));
  body.finish("Pixel read_plane(const Plane plane, const int x, const int y, const bool unchecked)");
}

void compose_component_readers(Source &source, const Recipe &recipe) {
  const Format &in = *recipe.in;
  for (const bool chroma : {false, true}) {
    Body body(source);
    Reader reader(body, kIn, Origin{.step = source.step, .x_pixels = chroma ? in.chroma.x : 1, .y_in_pixels = false});
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++)
      if (in.has(c) && is_subsampled(in, c) == chroma)
        pixel[c] = read_sample(body, recipe, c, flipped(body, recipe, reader.codes(c, 0, 0, source.step), top_bit(in)));
    body.run("return " + whole(chroma ? pixel : apply_plan(body, recipe.before, pixel)));
    body.finish(cat("Pixel ", chroma ? "read_chroma" : "read_full", "(READ_PARAMETERS)"));
  }
}

// A sum in fixed point, as kernels/separable/lines.cl leaves it. A plan takes its input with one more fraction bit.
void add_fraction_bits(Body &body, const Recipe &recipe, Sample &sum) {
  sum.fraction_bits = 14 - recipe.in->components[0].depth;
  if (recipe.after.steps.empty()) return;
  sum.numbers = body.let("Numbers", cat("at_most(", sum.numbers, ", (Numbers)16383) << 1"));
  sum.fraction_bits++;
}

// The input, filtered to the places of one row of the output's full-size grid or its chroma grid.
Pixel filtered(Body &body, Columns &columns, const Recipe &recipe, bool to_chroma, int row) {
  const Format &in = *recipe.in;
  const bool is_weighted = multiplies_by_alpha(body.source, recipe);
  Pixel pixel = empty_pixel();
  for (int c = 0; c < kComponents; c++) {
    if (!in.has(c)) continue;
    const double most = low_bits(in.components[c].depth);
    if (c == kAlpha && recipe.weighs_by_alpha && !is_weighted) {
      pixel[c] = Sample::constant(most);
      continue;
    }
    const auto sum_of = [&](int component) {
      return columns.blended(body, grid_filter_number(is_subsampled(in, c), to_chroma), component, row);
    };
    pixel[c] = {sum_of(c)};
    if (is_weighted && c != kAlpha)
      pixel[c] = {body.let("Numbers", call("weighted_mean", pixel[c].numbers, sum_of(kAlpha)))};
    else if (is_weighted && recipe.out->is_float())
      pixel[c] = {body.let("Numbers", call("without_least_alpha", pixel[c].numbers))};
    if (body.source.is_fixed_point() && recipe.usual_taps == 1)
      pixel[c].codes = body.let("Codes", call("AS_CODES", pixel[c].numbers));
    else if (body.source.is_fixed_point())
      add_fraction_bits(body, recipe, pixel[c]);
    if (recipe.has_negative_weights || in.is_float() || !recipe.before.steps.empty()) continue;
    // A mean stays within the range of the codes, but for rounding in its sum.
    pixel[c].low = 0;
    pixel[c].high = recipe.usual_taps == 1 ? most : most * (1 + 0x1p-10);
  }
  return pixel;
}

Encoded output_codes(Body &body, Columns &columns, const Recipe &recipe, int component, int row) {
  Source &source = body.source;
  const Subsampling spacing = recipe.out->components[component].subsampling;
  Sample inside = apply_plan(body, recipe.after, filtered(body, columns, recipe, spacing.x > 1, row))[component];
  if (is_dithered(*recipe.in, *recipe.out, component, recipe.dithers)) inside = dithered(body, inside, spacing, row);
  const auto chosen = [&](const char *type, const std::string &picture, const std::string &border) {
    return body.let(type, cat(call("in_picture", "args", "x", cat("y + ", row * spacing.y), spacing.x, "unchecked"),
                              " ? ", picture, " : ", border));
  };
  if (source.is_fixed_point()) {
    const std::string border = cat(source.use(kBorderCodes), ".s", component);
    Encoded encoded = encode(body, *recipe.out, component, inside);
    encoded.codes = chosen("Codes", encoded.codes, "(Codes)(Code)" + border);
    if (!encoded.unlimited.empty()) encoded.unlimited = chosen("Ints", encoded.unlimited, "(Ints)(Int)" + border);
    return encoded;
  }

  Pixel border;
  for (int c = 0; c < kComponents; c++)
    border[c] = {cat("((Numbers)", source.use(kBorderColour), ".s", c, ")"), 0, 255};
  const Sample outside = apply_plan(body, recipe.border, border)[component];
  return encode(body, *recipe.out, component,
                {chosen("Numbers", inside.numbers, outside.numbers), std::min(inside.low, outside.low),
                 std::max(inside.high, outside.high)});
}

void begin(Source &source, const Recipe &recipe, Variant variant) {
  source.define("LINES", variant.lines_are_local ? "local" : "global");
  source.define("LINES_ARE_LOCAL", variant.lines_are_local);
  source.define("INPUT_IS_FLOAT", recipe.in->is_float());
  source.define("TAKES_ONE_TAP", recipe.usual_taps == 1);
  source.define("HAS_CHROMA_GRID", recipe.in->is_subsampled());
  source.define("CHROMA_ROW_PIXELS", recipe.in->chroma.y);
  source.define("TRANSPOSES", recipe.transposes);
  source.define("WEIGHS_BY_ALPHA", multiplies_by_alpha(source, recipe));
  source.define("READS_WHOLE_PLANES", reads_whole_planes(source, recipe));
  source.define("READS_PAIRS", reads_pairs(source, recipe));
  source.append_types(kernels::shared_filter_table);
  source.use(kWeights);
  source.use(kIndex);
  source.use(kLines, variant.lines_are_local);
  source.use(kPicture);
  source.use(kRowsInGroup);
  source.signature.variables.emplace_back("int strip");  // The number of the work-group's, from the left
  if (!source.is_fixed_point()) append_colour_functions(source);
  source.append(kernels::separable_lines);
  source.append(kernels::separable_rows);
}

}  // namespace

bool reads_whole_planes(const Source &source, const Recipe &recipe) {
  return source.schedule.simd && source.step == source.lanes && has_uniform_planes(*recipe.in) &&
         recipe.before.steps.empty() && !multiplies_by_alpha(source, recipe);
}

bool reads_pairs(const Source &source, const Recipe &recipe) {
  return reads_whole_planes(source, recipe) && source.is_fixed_point() && recipe.in->depth() == 8;
}

bool has_fixed_point_program(const Schedule &schedule, const Recipe &recipe) {
  const bool can_test_opacity = recipe.in->planes.size() == 1 && recipe.in->components[kAlpha].depth == 8;
  // A plan in fixed point has no room for overshoots.
  return schedule.clang_vectors && recipe.before.steps.empty() && recipe.border.is_affine() && !recipe.dithers &&
         (recipe.after.steps.empty() || !recipe.has_negative_weights) &&
         fixed_point::can_convert(*recipe.in, recipe.after, *recipe.out) &&
         (!recipe.weighs_by_alpha || can_test_opacity);
}

Composed compose(const Schedule &schedule, const Recipe &recipe, Variant variant) {
  Source source(schedule, recipe.transposes ? schedule.transposing : schedule.separable,
                variant.fixed_point ? Lanes::fixed_point_if_faster(schedule) : Lanes::floats(),
                {{kIn, recipe.in}, {kOut, recipe.out}});
  begin(source, recipe, variant);
  Composed composed{.lines = {source.lane_bytes}};
  const std::unique_ptr<Columns> columns = (schedule.simd ? tiled_columns : gathered_columns)(source, recipe, composed);
  source.define("UNROLLED_TAPS", composed.shape.unrolled_taps);
  source.define("STRIP_ROWS", composed.shape.strip_rows);
  source.append(kernels::separable_strips);
  composed.shape.chroma = recipe.filtered_chroma();
  composed.strip_unit = std::lcm(recipe.transposes ? source.rows : source.step,
                                 composed.shape.chroma.x * composed.shape.columns_in_chroma_block);

  if (reads_whole_planes(source, recipe))
    compose_plane_reader(source, recipe);
  else
    compose_component_readers(source, recipe);
  Body block(source);
  write_block(block, [&](int c, int row) { return output_codes(block, *columns, recipe, c, row); });
  columns->finish(block);
  block.finish();

  LineLayout &lines = composed.lines;
  source.define("LINE_COUNT", lines.line_count);
  if (variant.lines_are_local) {
    const int room = schedule.local_line_bytes / lines.sample_bytes / std::max(lines.line_count, 1);
    lines.fixed_line_size = std::min(schedule.longest_line, room / kLineUnit * kLineUnit);
    if (schedule.simd) lines.fixed_line_size = odd_line_size(lines.fixed_line_size - kLineUnit);
    source.define("LINE_SIZE", lines.fixed_line_size);
  }
  composed.program = std::move(source).finish("filter_strips");
  return composed;
}

}  // namespace clcore::separable
