// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clcore {
namespace {

using namespace separable;

Grid grid_across(const Encoding &encoding, bool chroma, int width) {
  return Grid::of(width, chroma ? encoding.format->chroma.x : 1, encoding.cosited_x);
}

Grid grid_down(const Encoding &encoding, bool chroma, int height, std::optional<int> parity = {}) {
  return Grid::of(height, chroma ? encoding.format->chroma.y : 1, encoding.cosited_y, parity);
}

// One of the output's grids along the input's rows, or down its columns.
Grid grid_along(const Encoding &encoding, bool chroma, Size size, bool is_vertical) {
  return is_vertical ? grid_down(encoding, chroma, size.height) : grid_across(encoding, chroma, size.width);
}

Plan border_plan(const Encoding &out, const PixelSettings &pixels) {
  return plan_conversion({find_format("RGBA")}, out, {.normalisation = pixels.normalisation});
}

template <class Kind>
Recipe recipe_for(const Kind &kind, bool moves_words) {
  // With one tap nothing is computed, so the bits of a float pass through as they are.
  const Format *const word = find_format("GRAY_F32LE");
  if (moves_words) return {.in = word, .out = word, .usual_taps = 1, .transposes = kind.transposes};
  const Format &in = *kind.in.format, &out = *kind.out.format;
  // Hue wraps around, so it cannot be averaged, and is filtered as RGB.
  const Encoding filtered = in.has_hue() ? Encoding{find_format("RGB_F32LE")} : kind.in;
  return {.in = &in,
          .out = &out,
          .before = in.has_hue() ? plan_conversion(kind.in, filtered) : Plan{},
          .after = plan_conversion(filtered, kind.out, kind.pixels, true),
          .border = border_plan(kind.out, kind.pixels),
          .usual_taps = kind.usual_taps,
          .has_negative_weights = kind.has_negative_weights,
          .weighs_by_alpha = kind.usual_taps > 1 && input_is_weighted_by_alpha(in, out, kind.pixels.alpha_mode),
          .dithers = is_dithered(in, out, out.has_hue() ? 1 : 0, kind.pixels.dithers),
          .transposes = kind.transposes};
}

// Whether each output pixel is a copy of an input pixel of four bytes. It is then moved whole.
template <class Kind>
bool moves_words(const Kind &kind, const Schedule &schedule) {
  const Format &format = *kind.in.format;
  return schedule.simd && kind.usual_taps == 1 && kind.in == kind.out && kind.pixels.alpha_mode == AlphaMode::kKeep &&
         !kind.pixels.light && format.planes.size() == 1 && format.components[kAlpha].depth == 8;
}

}  // namespace

SeparableFilter::SeparableFilter(std::shared_ptr<Context> context, const Kind &kind)
    : context_(std::move(context)),
      kind_(kind),
      moves_words_(moves_words(kind, schedule_of(*context_))),
      recipe_(recipe_for(kind, moves_words_)),
      has_fixed_point_(has_fixed_point_program(schedule_of(*context_), recipe_)),
      has_two_passes_(has_two_passes(schedule_of(*context_), recipe_)),
      filters_(compose(schedule_of(*context_), recipe_, {.fixed_point = false, .lines_are_local = true}).filters) {
  adopt_kind(kind);
  set_border_colour(0);
}

bool SeparableFilter::adopt_kind(const Kind &kind) {
  const Recipe recipe = recipe_for(kind, moves_words(kind, schedule_of(*context_)));
  if (kind.in != kind_.in || kind.out != kind_.out || recipe != recipe_) return false;
  for (const Plan *plan : {&recipe.before, &recipe.after, &recipe.border}) arguments_.set(*context_, *plan);
  return true;
}

void SeparableFilter::set_border_colour(uint32_t argb) {
  arguments_.set(kBorderColour, as_float4(codes_of_colour(argb, {find_format("RGBA")})));
  if (!has_fixed_point_ && !moves_words_) return;
  Vector values = codes_of_colour(argb, kind_.out);
  for (double &code : values) code = std::clamp<double>(std::rint(code), 0, low_bits(kind_.out.format->depth()));
  arguments_.set(kBorderCodes, as_float4(values));
  if (!moves_words_) return;
  uint32_t word = 0;
  for (int c = 0; c < kComponents; c++)
    word |= static_cast<uint32_t>(values[c]) << kind_.out.format->components[c].offsets[0];
  arguments_.set(kBorderColour, {std::bit_cast<float>(word)});
}

Pass &SeparableFilter::pass(bool fixed_point) {
  std::optional<Pass> &wanted = fixed_point ? in_fixed_point_ : in_floats_;
  return wanted ? *wanted : wanted.emplace(context_, recipe_, fixed_point);
}

void SeparableFilter::set_weights(Size in, Size out, Rect picture, TapRule rule) {
  filtered_size_ = kind_.transposes ? Size{out.height, out.width} : out;
  const auto [width, height] = filtered_size_;
  picture_ = picture;
  rule_ = std::move(rule);
  rows_read_.assign(height + 1, 0);
  takes_fixed_point_ = has_fixed_point_;
  for (int filter = 0; filter < kGridFilters; filter++) {
    if (!filters_[filter]) continue;
    const bool from_chroma = is_from_chroma(filter), to_chroma = is_to_chroma(filter);
    taps_across_[filter] = rule_(Axis::kAcross, grid_across(kind_.in, from_chroma, in.width),
                                 grid_along(kind_.out, to_chroma, out, kind_.transposes));

    const Grid from = grid_down(kind_.in, from_chroma, in.height),
               to = grid_along(kind_.out, to_chroma, out, !kind_.transposes);
    taps_down_[filter] = rule_(Axis::kDown, from, to);
    const std::span<const Taps> across = taps_across_[filter].all(), down = taps_down_[filter].all();
    for (int row = 0, needed = 0; row < height; row++) {
      const Taps &taps = down[row / to.spacing];
      needed = std::max(needed, (taps.first + static_cast<int>(taps.weights.size())) * from.spacing);
      rows_read_[row + 1] = std::max(rows_read_[row + 1], needed);
    }
    for (const std::span<const Taps> all : {across, down})
      takes_fixed_point_ = takes_fixed_point_ && FilterTable::suits_fixed_point(all, kind_.out.format->depth());
  }
  passes_ = {&pass(takes_fixed_point_)};
  if (takes_fixed_point_ && has_two_passes_) passes_.push_back(&pass(false));
  for (Pass *each : passes_) each->set_taps(taps_across_, width);
}

std::optional<int> SeparableFilter::rows_read(const Frame &in, int out_rows) const {
  if (kind_.transposes || in.parity) return std::nullopt;
  return rows_read_[out_rows];
}

SeparableFilter::TapsByFilter SeparableFilter::taps_of_field(const Frames &frames) const {
  const Frame &in = frames.in(), &out = frames.out;
  TapsByFilter taps;
  for (const auto &[filter, across] : taps_across_) {
    Grid from = grid_down(kind_.in, is_from_chroma(filter), in.height, in.parity);
    // A frame may have no room for its second field's last row of chroma.
    if (is_from_chroma(filter)) from.count = std::min(from.count, in.planes[in.format->components[1].plane].rows);
    taps[filter] = rule_(Axis::kDown, from, grid_down(kind_.out, is_to_chroma(filter), out.height, out.parity));
  }
  return taps;
}

// See kernels/separable/opacity.cl. An old mark that comes round again only has its rows done twice.
void SeparableFilter::next_mark(Batch &batch) {
  if (marks_.size < static_cast<size_t>(filtered_size_.height))
    marks_ = make_scratch<unsigned>(*context_, batch, filtered_size_.height);
  mark_ = std::max(mark_ + 1, 1U);
  arguments_.set(kMarks, marks_);
  arguments_.set(kMark, takes_fixed_point_ ? mark_ : 0);
}

void SeparableFilter::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  const std::optional<int> parity = frames.out.parity;
  const auto in_field = [&](int frame_row) { return parity ? rows_in_field(frame_row, *parity) : frame_row; };
  arguments_.set(kPicture, {.left = picture_.x.start,
                            .right = picture_.x.end(),
                            .top = in_field(picture_.y.start),
                            .bottom = in_field(picture_.y.end())});
  if (has_two_passes_) next_mark(batch);
  if (kind_.transposes) rows = {0, filtered_size_.height};
  TapsByFilter of_field;
  for (Pass *each : passes_)
    each->enqueue(batch, frames, rows, arguments_,
                  [&]() -> const TapsByFilter & { return parity ? of_field = taps_of_field(frames) : taps_down_; });
}

}  // namespace clcore
