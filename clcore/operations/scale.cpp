// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/scale.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <span>

#include "clcore/compose/access.hpp"
#include "clcore/compose/kernel.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/operations/scale_table.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

bool is_subsampled(const Format &format, int component) { return format.components[component].subsampling.x > 1; }

// The two methods whose count of taps does not depend on the sizes need no padding to four.
int taps_at_once(ScaleMethod method) {
  return method == ScaleMethod::kNearest ? 1 : method == ScaleMethod::kBilinearFast ? 2 : 4;
}

// A SIMD device loads adjacent taps as one vector. A GPU has the loads of a few taps under way at once.
ScaleTable::Shape shape_of(const Source &source, const Format &in, ScaleMethod method) {
  const Schedule &schedule = source.schedule;
  const int taps = taps_at_once(method);
  // A turn's spare taps have the weight 0, which would make NaN of an infinity.
  const int in_turn =
      schedule.simd || in.is_float() ? 1 : std::min(taps, in.planes[0].row_bytes(source.step) > 8 ? 2 : 4);
  return {.lanes = source.lanes,
          .step = source.step,
          .rows = source.rows,
          .taps_at_a_time = schedule.simd ? taps : 1,
          .taps_in_turn = in_turn,
          .bundle = schedule.group_width,
          .has_windows = schedule.wide_vectors};
}

class Composer {
 public:
  Composer(Source &source, const Encoding &in, const Encoding &out, const ScaleSettings &settings)
      : source_(source),
        in_(*in.format),
        out_(*out.format),
        overshoots_(settings.method == ScaleMethod::kBicubic || settings.method == ScaleMethod::kLanczos),
        weighs_by_alpha_(settings.method != ScaleMethod::kNearest &&
                         input_is_weighted_by_alpha(in_, out_, settings.convert.alpha_mode)) {
    // Hue wraps around, so it cannot be averaged.
    const Encoding resampled = in_.has_hue() ? Encoding{find_format("RGB_F32LE")} : in;
    if (in_.has_hue()) before_ = plan_conversion(in, resampled);
    after_ = plan_conversion(resampled, out, settings.convert.alpha_mode, true);
    border_ = plan_conversion({find_format("RGBA")}, out);
  }

  // Returns the number of lines that a work-group needs.
  int compose(const ScaleTable::Shape &shape) {
    std::vector<std::string> outputs(source_.lanes / shape.taps_at_a_time);
    for (size_t lane = 0; lane < outputs.size(); lane++) outputs[lane] = cat("TAPS_OF(", lane, ")");
    source_.define("TAPS", shape.taps_at_a_time);
    source_.define("TAP_TYPE", vector_type("float", shape.taps_at_a_time));
    source_.define("TAPS_IN_TURN", shape.taps_in_turn);
    source_.define("BUNDLE", shape.bundle);
    source_.define("EACH_OUTPUTS_TAPS", join(outputs));
    source_.define("WEIGHS_BY_ALPHA", weighs_by_alpha_);
    source_.define("HAS_CHROMA_GRID", in_.is_subsampled());
    source_.define("UNBOUNDED_INPUT", in_.is_float());
    for (const std::string_view piece : {kernels::colour, kernels::scale}) source_.append(piece);
    compose_read_input();
    Body body(source_);
    write_block(body, out_, [&](int c, int row) { return encode(body, out_, c, output(body, c, row)); });
    const int slots = compose_fill_lines(body);
    source_.define("SLOTS", slots);
    body.finish();
    return slots;
  }

  [[nodiscard]] std::string describe() const { return "resample, " + after_.describe(); }

 private:
  // One component of one row, blended down its columns and waiting to be blended along them.
  struct Line {
    int filter;
    std::string row;
    int component;
    std::string variable = {};  // What it is blended into
  };

  // Up to four lines of one filter share the loads of its weights.
  static std::string slots_name(int filter, size_t number) { return cat("SLOTS_", filter, "_", number / kComponents); }

  std::string resampled(Body &body, const Line &wanted, int count) {
    std::vector<Line> &lines = lines_[wanted.filter];
    auto line = std::ranges::find_if(
        lines, [&](const Line &one) { return one.row == wanted.row && one.component == wanted.component; });
    if (line == lines.end()) line = lines.insert(line, wanted);
    const size_t number = line - lines.begin();
    const std::string four = body.let("Pixel", cat("blend_columns(extras, ", wanted.filter, ", ",
                                                   slots_name(wanted.filter, number), ", x, ", count, ", sure)"));
    return line->variable = body.let("vf", cat(four, ".", kPixelFields[number % kComponents]));
  }

  void compose_read_input() {
    for (const bool chroma : {false, true}) {
      Body body(source_);
      Reader reader(body, in_, {source_.step, chroma ? 2 : 1, false});
      Pixel pixel = empty_pixel();
      for (int c = 0; c < kComponents; c++)
        if (in_.has(c) && is_subsampled(in_, c) == chroma)
          pixel[c] = decode(body, in_, c, reader.codes(c, 0, 0, source_.step));
      body.run("return " + whole(chroma ? pixel : apply_plan(body, before_, pixel)));
      body.finish(cat("Pixel ", chroma ? "read_chroma" : "read_full", "(READ_PARAMETERS)"));
    }
  }

  Sample output(Body &body, int component, int row) {
    const Subsampling spacing = out_.components[component].subsampling;
    const std::string row_number = cat("y / ", spacing.y, " + ", row);
    Pixel picture = empty_pixel(), border;
    for (int c = 0; c < kComponents; c++) {
      border[c] = {cat("((vf)BORDER_COLOUR.s", c, ")"), 0, 255};
      if (!in_.has(c)) continue;
      const auto sum_of = [&](int summed) {
        return resampled(body, {filter_number(is_subsampled(in_, c), spacing.x > 1), row_number, summed},
                         source_.step / spacing.x);
      };
      picture[c] = {sum_of(c)};
      if (weighs_by_alpha_ && c != kAlpha)
        picture[c] = {body.let("vf", cat("weighted_mean(", picture[c].real, ", ", sum_of(kAlpha), ")"))};
      else if (weighs_by_alpha_ && out_.is_float())
        picture[c] = {body.let("vf", cat("without_least_alpha(", picture[c].real, ")"))};
      if (overshoots_ || in_.is_float() || in_.has_hue()) continue;
      // A mean stays within the codes, but for the error of its sum.
      picture[c].low = 0;
      picture[c].high = low_bits(in_.components[c].depth) * (1 + 0x1p-10);
    }
    const Sample inside = apply_plan(body, after_, picture)[component],
                 outside = apply_plan(body, border_, border)[component];
    const std::string chosen = cat("picture_or(", inside.real, ", ", outside.real, ", extras, x, y + ", row * spacing.y,
                                   ", ", spacing.x, ", sure)");
    return normalise(body, out_, component,
                     {body.let("vf", chosen), std::min(inside.low, outside.low), std::max(inside.high, outside.high)});
  }

  // Only the lines that `block` turned out to use.
  int compose_fill_lines(const Body &block) {
    Body body(source_);
    int count = 0;
    for (auto &[filter, lines] : lines_) {
      std::vector<int> slots(round_up(static_cast<int>(lines.size()), kComponents), -1);
      std::map<std::string, std::vector<int>> slots_by_row;
      for (size_t i = 0; i < lines.size(); i++)
        if (block.uses(lines[i].variable))
          slots[i] = slots_by_row.try_emplace(lines[i].row, kComponents, -1).first->second[lines[i].component] =
              count++;
      for (size_t i = 0; i < slots.size(); i += kComponents)
        source_.define(slots_name(filter, i), cat("(int4)(", join(std::span(slots).subspan(i, kComponents)), ")"));
      const bool chroma = filter >= filter_number(true, false);
      for (const auto &[row, components] : slots_by_row)
        body.run(cat("blend_rows(in, extras, ", filter, ", ", row, ", ", chroma, ", ", chroma ? in_.chroma.y : 1,
                     ", (int4)(", join(components), "), sure_rows, all_sure)"));
    }
    body.finish("void fill_lines(FILL_PARAMETERS)");
    return count;
  }

  Source &source_;
  const Format &in_, &out_;
  bool overshoots_, weighs_by_alpha_;
  Plan before_, after_, border_;
  std::map<int, std::vector<Line>> lines_;  // By filter
};

Grid grid_of(int pixels, int subsampling, bool cosited, std::optional<int> parity = {}) {
  const int pixel_spacing = parity ? 2 : 1, first_pixel = parity.value_or(0);
  // A field's samples lie where the same rows of a progressive frame do.
  const double lean = subsampling > 1 && !cosited ? 0.5 : 0;
  return {ceil_div(pixels, subsampling), subsampling * pixel_spacing, pixel_spacing, first_pixel,
          first_pixel * subsampling + 0.5 + lean};
}

class Scale final : public Operation {
 public:
  Scale(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out, const ScaleSettings &settings)
      : context_(context),
        in_(in),
        out_(out),
        settings_(settings),
        source_(Source::for_numbers(schedule_of(*context), schedule_of(*context).scale, {in.format, out.format})),
        shape_(shape_of(source_, *in.format, settings.method)),
        composer_(source_, in, out, settings),
        slots_(composer_.compose(shape_)),
        local_lines_(place_lines()),
        kernel_(context, source_, 0) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    Prepared &prepared = prepared_[out.parity ? *out.parity + 1 : 0];
    if (!prepared.table) prepared = prepare(in, out);
    Extras extras{normalisation_knobs(settings_.convert.normalisation), prepared.lines.get(), prepared.table.get(),
                  local_lines_.bytes};
    const Span across = settings_.picture.x, down = settings_.picture.y;
    const auto row_of = [&](int frame_row) { return out.parity ? ceil_div(frame_row - *out.parity, 2) : frame_row; };
    const auto byte = [&](int shift) { return static_cast<int>(settings_.border_argb >> shift & 0xff); };
    const int height = rows.end - rows.begin, in_group = round_up(ceil_div(height, prepared.groups_down), source_.rows);
    std::ranges::copy(std::array{in_group, byte(16), byte(8), byte(0), byte(24), across.start, across.end(),
                                 row_of(down.start), row_of(down.end())},
                      extras.knobs.begin() + 7);
    kernel_.launch_groups(batch, in, out, rows, extras, prepared.strips, ceil_div(height, in_group));
  }

  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override {
    const Span crop = settings_.crop.y, picture = settings_.picture.y;
    const double step = static_cast<double>(crop.size) / picture.size;
    // Chroma's samples are up to twice as far apart, on either side.
    const double end =
        crop.start + (out_rows + 2 - picture.start) * step + 2 * resampling_reach(settings_.method, step) + 4;
    return static_cast<int>(std::clamp<double>(end, 0, in.height));
  }

  [[nodiscard]] std::string describe() const override { return composer_.describe(); }

 private:
  struct Prepared {
    std::shared_ptr<Memory> table, lines;
    int strips = 0, groups_down = 0;
  };

  struct LocalLines {
    size_t bytes = 0;
    int most_blocks = INT_MAX;  // In a strip
  };

  // A GPU keeps a strip's lines in local memory, unless even one block's would not fit.
  LocalLines place_lines() {
    constexpr int kLongestLine = 1024;
    constexpr int kLeastLocalFloats = 7 << 10;  // OpenCL promises 32 KiB, and a compiler may take some.
    const int line_size = std::min(kLongestLine, kLeastLocalFloats / std::max(slots_, 1) / 32 * 32);
    const double step = static_cast<double>(settings_.crop.x.size) / settings_.picture.x.size;
    // Chroma's taps reach twice as far. Both ends are rounded to whole blocks, and the last tap to a whole turn.
    const double margins = 4 * resampling_reach(settings_.method, step) + 2 * source_.step + 8;
    const double blocks = std::min<double>((line_size / kSpread - margins) / (step * source_.step), kLongestLine);
    if (source_.schedule.simd || blocks < 1) return {};
    source_.define("SCRATCH", "local");
    source_.define("LINE_SIZE", line_size);
    return {sizeof(float) * line_size * slots_, static_cast<int>(std::bit_floor(static_cast<unsigned>(blocks)))};
  }

  [[nodiscard]] Prepared prepare(const Frame &in, const Frame &out) const {
    ScaleTable::Shape shape = shape_;
    shape.strip_width = source_.schedule.simd ? round_up(out.width, shape.step)
                                              : std::min(kernel_.group_size(), local_lines_.most_blocks) * shape.step;
    ScaleTable table(shape);
    for (const Subsampling from : {Subsampling{}, in.format->chroma}) {
      for (const Subsampling to : {Subsampling{}, out.format->chroma}) {
        if (table.has(filter_number(from.x > 1, to.x > 1))) continue;
        const Grid across = grid_of(in.width, from.x, in_.cosited_x);
        Grid down = grid_of(in.height, from.y, in_.cosited_y, in.parity);
        down.count = std::min(down.count, in.planes[from.y > 1 ? 1 : 0].rows);
        table.add(filter_number(from.x > 1, to.x > 1),
                  resampling_taps(settings_.method, down, settings_.crop.y,
                                  grid_of(out.height, to.y, out_.cosited_y, out.parity), settings_.picture.y),
                  resampling_taps(settings_.method, across, settings_.crop.x, grid_of(out.width, to.x, out_.cosited_x),
                                  settings_.picture.x),
                  to.x);
      }
    }
    const int strips = ceil_div(out.width, shape.strip_width);
    if (local_lines_.bytes > 0) return {make_table(context_, table.bytes()), nullptr, strips, out.height};

    constexpr size_t kMostLineBytes = size_t{64} << 20;
    constexpr int kGroupsForEachUnit = 16;
    const size_t row_bytes = sizeof(float) * table.line_size() * slots_ * strips;
    const int down = static_cast<int>(std::clamp<size_t>(
        kMostLineBytes / row_bytes, 1, std::min(kGroupsForEachUnit * compute_units(*context_), out.height)));
    return {make_table(context_, table.bytes()), make_scratch(context_, row_bytes * down), strips, down};
  }

  std::shared_ptr<Context> context_;
  Encoding in_, out_;
  ScaleSettings settings_;
  Source source_;
  ScaleTable::Shape shape_;
  Composer composer_;
  int slots_;
  LocalLines local_lines_;
  Kernel kernel_;
  std::array<Prepared, 3> prepared_;  // For whole frames, and for each field
};

}  // namespace

std::unique_ptr<Operation> make_scale(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
                                      const ScaleSettings &settings) {
  return std::make_unique<Scale>(context, in, out, settings);
}

}  // namespace clcore
