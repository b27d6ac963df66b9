// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/pass.hpp"

#include <algorithm>
#include <bit>

namespace clcore::separable {

Pass::Pass(std::shared_ptr<Context> context, Recipe recipe, bool fixed_point)
    : context_(std::move(context)), recipe_(std::move(recipe)), fixed_point_(fixed_point) {
  // With shorter lines, a CPU would change programs at ordinary sizes.
  constexpr int kShortestLineOnCpu = 256;
  const Schedule schedule = schedule_of(*context_);
  Composed composed = compose(schedule, recipe_, {fixed_point, true});
  if (!schedule.simd || composed.lines.fixed_line_size >= kShortestLineOnCpu)
    local_.emplace(*context_, std::move(composed));
}

// A GPU's has a block for each work-item. A CPU's may be the whole width.
int Pass::widest_strip(int width) {
  if (schedule_of(*context_).simd) return round_up(width, narrowest_strip());
  return narrowest_strip() * static_cast<int>(std::bit_floor<unsigned>(built().kernel.group_size()));
}

int Pass::line_size_for(int strip_width) {
  const Composed &composed = built().composed;
  const FilterTable table(composed.shape, strip_width);
  int samples = 0;
  for (const auto &[filter, columns] : *across_)
    if (composed.filters[filter])
      samples = std::max(samples, table.columns_read(filter, columns.all()) * composed.lines.samples_in_pixel);
  if (!schedule_of(*context_).simd) return index_with_gaps(samples);
  // A filtered line is as long as the strip, and its last vector may be read from any sample.
  samples = std::max(round_up(samples, composed.lines.samples_at_once), strip_width + kLineUnit);
  return odd_line_size(samples);
}

// Takes the widest strips whose lines fit local memory.
void Pass::set_taps(const TapsByFilter &across, int width) {
  across_ = &across;
  tables_ = {};
  lines_are_local_ = true;
  const Schedule schedule = schedule_of(*context_);
  for (int strips = 1; local_; strips += schedule.simd ? strips / 8 + 1 : strips) {
    sizes_.strip_width = round_up(ceil_div(widest_strip(width), strips), narrowest_strip());
    sizes_.line_size = local_->composed.lines.fixed_line_size;
    if (line_size_for(sizes_.strip_width) <= sizes_.line_size) return;
    if (sizes_.strip_width == narrowest_strip()) break;
  }
  if (!global_) global_.emplace(*context_, compose(schedule, recipe_, {fixed_point_, false}));
  lines_are_local_ = false;
  sizes_.strip_width = widest_strip(width);
  sizes_.line_size = line_size_for(sizes_.strip_width);
}

size_t Pass::bytes_in_group() {
  const LineLayout &lines = built().composed.lines;
  return static_cast<size_t>(sizes_.line_size) * lines.line_count * lines.sample_bytes;
}

Pass::DeviceTable Pass::make_device_table(const TapsByFilter &down) {
  FilterTable table(built().composed.shape, sizes_.strip_width);
  FilterIndex index = sizes_;
  for (const auto &[filter, across] : *across_)
    if (built().composed.filters[filter])
      index.filters[filter] = table.add(filter, down.at(filter).all(), across.all());
  return {make_table(*context_, table.words()), index};
}

// Returns how many rows of work-groups have lines of their own.
int Pass::share_global_lines(Batch &batch, int strips, int height) {
  constexpr size_t kMostBytes = size_t{64} << 20;
  constexpr int kGroupsForEachUnit = 16;
  const Composed &composed = built().composed;
  const size_t bytes_in_row = bytes_in_group() * strips;
  const size_t worthwhile =
      std::min(kGroupsForEachUnit * hardware_of(*context_).compute_units, ceil_div(height, composed.shape.strip_rows));
  const size_t groups_down = std::clamp<size_t>(kMostBytes / bytes_in_row, 1, worthwhile);
  if (global_lines_.size < bytes_in_row * groups_down)
    global_lines_ = make_scratch<LineByte>(*context_, batch, bytes_in_row * groups_down);
  return static_cast<int>(groups_down);
}

void Pass::enqueue(Batch &batch, const Frames &frames, Rows rows, Arguments &arguments, const TapsDown &down) {
  const Frame &out = frames.out;
  DeviceTable &table = tables_[out];
  if (!table.weights.buffer) table = make_device_table(down());
  arguments.set(kWeights, table.weights);
  arguments.set(kIndex, table.index);

  const Composed &composed = built().composed;
  const Size size = recipe_.transposes ? Size{out.height, out.width} : Size{out.width, out.height};
  const int strips = ceil_div(size.width, sizes_.strip_width), height = rows.end - rows.begin;
  int rows_in_group = composed.shape.strip_rows;
  if (lines_are_local_) {
    arguments.set_local(kLines, bytes_in_group());
  } else {
    rows_in_group = round_up(ceil_div(height, share_global_lines(batch, strips, size.height)), rows_in_group);
    arguments.set(kLines, global_lines_);
  }
  arguments.set(kRowsInGroup, rows_in_group);
  built().kernel.launch_groups(batch, frames, rows, arguments, strips, ceil_div(height, rows_in_group));
}

}  // namespace clcore::separable
