// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/filter.hpp"

#include <algorithm>
#include <bit>

namespace clcore {
namespace {

using namespace separable;

bool is_from_chroma(int filter) { return filter >= grid_filter_number(true, false); }
bool is_to_chroma(int filter) { return filter == grid_filter_number(is_from_chroma(filter), true); }

Grid grid_across(const Encoding &encoding, bool chroma, int width) {
  return Grid::of(width, chroma ? encoding.format->chroma.x : 1, encoding.cosited_x);
}

Grid grid_down(const Encoding &encoding, bool chroma, int height, std::optional<int> parity = {}) {
  return Grid::of(height, chroma ? encoding.format->chroma.y : 1, encoding.cosited_y, parity);
}

template <class Kind>
Recipe recipe_for(const Kind &kind) {
  const Format &in = *kind.in.format, &out = *kind.out.format;
  // Hue wraps around, so it cannot be averaged, and is filtered as RGB.
  const Encoding filtered = in.has_hue() ? Encoding{find_format("RGB_F32LE")} : kind.in;
  return {.in = &in,
          .out = &out,
          .before = in.has_hue() ? plan_conversion(kind.in, filtered) : Plan{},
          .after = plan_conversion(filtered, kind.out, kind.pixels, true),
          .border = plan_conversion({find_format("RGBA")}, kind.out, {.normalisation = kind.pixels.normalisation}),
          .usual_taps = kind.usual_taps,
          .has_negative_weights = kind.has_negative_weights,
          .weighs_by_alpha = kind.usual_taps > 1 && input_is_weighted_by_alpha(in, out, kind.pixels.alpha_mode)};
}

}  // namespace

SeparableFilter::SeparableFilter(std::shared_ptr<Context> context, const Kind &kind)
    : context_(std::move(context)), kind_(kind), recipe_(recipe_for(kind)) {
  adopt_kind(kind);
  set_border_colour(0);
}

bool SeparableFilter::adopt_kind(const Kind &kind) {
  const Recipe recipe = recipe_for(kind);
  if (kind.in != kind_.in || kind.out != kind_.out || recipe != recipe_) return false;
  for (const Plan *plan : {&recipe.before, &recipe.after, &recipe.border}) arguments_.set(*context_, *plan);
  return true;
}

void SeparableFilter::set_border_colour(uint32_t argb) {
  const auto byte = [&](int shift) { return static_cast<float>(argb >> shift & 0xff); };
  arguments_.set(kBorderColour, {byte(16), byte(8), byte(0), byte(24)});
}

SeparableFilter::Variant &SeparableFilter::variant(bool lines_are_local) {
  std::optional<Variant> &wanted = lines_are_local ? with_local_lines_ : with_global_lines_;
  return wanted ? *wanted : wanted.emplace(*context_, compose(schedule_of(*context_), recipe_, lines_are_local));
}

// A CPU's strip is the whole width. A GPU takes the widest whose lines fit its local memory. If even one block's do
// not, as in an extreme shrink, it keeps them in global memory.
void SeparableFilter::choose_strips() {
  const int step = variant_->composed.shape.step;
  if (variant_->composed.local_line_size == 0) {
    strip_width_ = round_up(out_size_.width, step);
    return;
  }
  for (int blocks = static_cast<int>(std::bit_floor<unsigned>(variant_->kernel.group_size())); blocks > 0;
       blocks /= 2) {
    strip_width_ = blocks * step;
    const FilterTable table(variant_->composed.shape, strip_width_);
    const auto fits = [&](const auto &entry) {
      return table.samples_in_line(entry.second, is_to_chroma(entry.first) ? 2 : 1) <=
             variant_->composed.local_line_size;
    };
    if (std::ranges::all_of(taps_across_, fits)) return;
  }
  variant_ = &variant(false);
  strip_width_ = variant_->kernel.group_size() * step;
}

void SeparableFilter::set_weights(Size in, Size out, Rect picture, TapRule rule) {
  out_size_ = out;
  picture_ = picture;
  rule_ = std::move(rule);
  tables_ = {};
  variant_ = &variant(schedule_of(*context_).local_line_floats > 0);
  rows_read_.assign(out.height + 1, 0);
  for (int filter = 0; filter < kGridFilters; filter++) {
    if (!variant_->composed.filters[filter]) continue;
    const bool from_chroma = is_from_chroma(filter), to_chroma = is_to_chroma(filter);
    taps_across_[filter] = rule_(Axis::kAcross, grid_across(kind_.in, from_chroma, in.width),
                                 grid_across(kind_.out, to_chroma, out.width));

    const Grid from = grid_down(kind_.in, from_chroma, in.height), to = grid_down(kind_.out, to_chroma, out.height);
    const std::vector<Taps> down = rule_(Axis::kDown, from, to);
    for (int row = 0, needed = 0; row < out.height; row++) {
      const Taps &taps = down[row / to.spacing];
      needed = std::max(needed, (taps.first + static_cast<int>(taps.weights.size())) * from.spacing);
      rows_read_[row + 1] = std::max(rows_read_[row + 1], needed);
    }
  }
  choose_strips();
}

std::optional<int> SeparableFilter::rows_read(const Frame &, int out_rows) const { return rows_read_[out_rows]; }

std::vector<Taps> SeparableFilter::taps_down(int filter, const Frames &frames) const {
  const Frame &in = frames.in(), &out = frames.out;
  Grid from = grid_down(kind_.in, is_from_chroma(filter), in.height, in.parity);
  // A frame may have no room for its second field's last row of chroma.
  if (is_from_chroma(filter)) from.count = std::min(from.count, in.planes[in.format->components[1].plane].rows);
  return rule_(Axis::kDown, from, grid_down(kind_.out, is_to_chroma(filter), out.height, out.parity));
}

SeparableFilter::DeviceTable SeparableFilter::make_device_table(const Frames &frames) const {
  FilterTable table(variant_->composed.shape, strip_width_);
  for (const auto &[filter, across] : taps_across_)
    table.add(filter, taps_down(filter, frames), across, is_to_chroma(filter) ? 2 : 1);
  return {make_table(*context_, table.words()), table.index()};
}

// Returns how many rows of work-groups have lines of their own.
int SeparableFilter::share_global_lines(Batch &batch, const DeviceTable &table, int strips, int height) {
  constexpr size_t kMostSamples = size_t{16} << 20;
  constexpr int kGroupsForEachUnit = 16;
  const size_t samples_in_row = static_cast<size_t>(table.index.line_size) * variant_->composed.line_count * strips;
  const size_t worthwhile = std::min(kGroupsForEachUnit * hardware_of(*context_).compute_units, height);
  const size_t groups_down = std::clamp<size_t>(kMostSamples / samples_in_row, 1, worthwhile);
  if (global_lines_.size < samples_in_row * groups_down)
    global_lines_ = make_scratch<float>(*context_, batch, samples_in_row * groups_down);
  arguments_.set(kLines, global_lines_);
  return static_cast<int>(groups_down);
}

void SeparableFilter::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  const Frame &out = frames.out;
  DeviceTable &table = tables_[out];
  if (!table.weights.buffer) table = make_device_table(frames);
  arguments_.set(kWeights, table.weights);
  arguments_.set(kIndex, table.index);
  const auto in_field = [&](int frame_row) { return out.parity ? rows_in_field(frame_row, *out.parity) : frame_row; };
  arguments_.set(kPicture, {.left = picture_.x.start,
                            .right = picture_.x.end(),
                            .top = in_field(picture_.y.start),
                            .bottom = in_field(picture_.y.end())});

  const Composed &composed = variant_->composed;
  const int strips = ceil_div(out.width, strip_width_), height = rows.end - rows.begin;
  int rows_in_group = composed.shape.rows;
  if (composed.local_line_size > 0)
    arguments_.set_local(kLines, static_cast<size_t>(composed.local_line_size) * composed.line_count);
  else
    rows_in_group =
        round_up(ceil_div(height, share_global_lines(batch, table, strips, out.height)), composed.shape.rows);
  arguments_.set(kRowsInGroup, rows_in_group);
  variant_->kernel.launch_groups(batch, frames, rows, arguments_, strips, ceil_div(height, rows_in_group));
}

}  // namespace clcore
