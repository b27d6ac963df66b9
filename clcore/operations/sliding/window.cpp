// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sliding/window.hpp"

#include <algorithm>

#include "clcore/compose/reader.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore {

// The host counts the lines in bytes, since the type of their samples varies.
enum class StoredByte : uint8_t;
CLCORE_OPENCL_TYPE(StoredByte, "Stored");
CLCORE_OPENCL_TYPE(Sliding, "Sliding");

namespace {

constexpr Parameter<Sliding> kWindow{"window"};
constexpr Scratch<StoredByte> kLines{"lines"};

int stored_bytes(const Source &source, const WordPlane &plane) {
  return source.has_numbers() ? source.lane_bytes : plane.word_bits() / 8;
}

Program compose(const WordPlane &plane, Source source, const SlidingWindow::Method &method) {
  const char *const value = source.has_numbers() ? "Number" : "Code";
  const std::string stored = source.has_numbers() ? value : unsigned_type(stored_bytes(source, plane));
  source.append_types(cat("typedef ", value, "s Values;\ntypedef ", value, " Value;\ntypedef ", stored, " Stored;\n"));
  source.append_types(kernels::shared_sliding);
  source.define("DISTANCE", plane.distance());
  source.use(kWindow);
  source.use(kLines, true);
  source.append(source.schedule.simd ? kernels::primitives_cpu_lines : kernels::primitives_gpu_lines);

  Body reading(source);
  Reader reader(reading, kIn, {.step = source.step, .prefetches = false});
  reading.run("return " + method.read(reading, reader.codes(0, 0, 0, source.lanes)));
  reading.finish("Values read_values(const Arguments args, const int x, const int y, const bool unchecked)");
  Body prefetching(source);
  PlaneAccess(prefetching, kIn, 0, {source.step}).prefetch(-source.rows - source.reach);  // Row y itself
  prefetching.finish("void prefetch_values(const Arguments args, const int x, const int y, const bool unchecked)");
  Body writing(source);
  write_block(writing, [&](int, int) { return plane.merged(writing, 0, method.write(writing, "values")); });
  writing.finish(
      "void block(const Arguments args, const int x, const int y, const bool unchecked, const Values values)");

  source.append(method.functions);
  source.append(kernels::sliding_strips);
  return std::move(source).finish("slide_strips");
}

}  // namespace

SlidingWindow::SlidingWindow(Context &context, const WordPlane &plane, Source source, const Method &method)
    : schedule_(source.schedule),
      compute_units_(hardware_of(context).compute_units),
      distance_(plane.distance()),
      lanes_(source.lanes),
      stored_bytes_(stored_bytes(source, plane)),
      kernel_(context, compose(plane, std::move(source), method)) {}

void SlidingWindow::set_radii(int across, int down, int most_lines) {
  window_ = {.radius_across = across, .radius_down = down, .margin = round_up(across * distance_, lanes_)};
  most_lines_ = most_lines;
}

void SlidingWindow::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  const int width = frames.out.width, height = rows.end - rows.begin, margins = 2 * window_.margin;
  // A GPU's work-items all fill as many vectors of a line. A CPU's lines are as long as suits its first cache.
  const int longest = round_up(std::max(2 * margins, schedule_.simd ? schedule_.sliding_line_bytes / stored_bytes_ : 1),
                               lanes_ * kernel_.group_size());
  const int strips = ceil_div(width, longest - margins);
  window_.strip_width = round_up(ceil_div(width, strips), lanes_);
  window_.line_size = window_.strip_width + margins + lanes_;  // The last vector may be read from any sample.

  const int line_bytes = window_.line_size * stored_bytes_;
  window_.lines_at_once = std::clamp(schedule_.local_line_bytes / line_bytes - 1, 1, most_lines_);
  // These are enough to even out a CPU's threads, and to hide a GPU's barriers.
  constexpr int kGroupsForEachUnit = 8, kLeastRows = 4;
  const int least_rows = schedule_.simd ? ceil_div(height * strips, kGroupsForEachUnit * compute_units_) : 0;
  window_.rows_in_group = round_up(std::max(least_rows, kLeastRows), window_.lines_at_once);

  arguments.set(kWindow, window_);
  arguments.set_local(kLines, static_cast<size_t>(line_bytes) * (window_.lines_at_once + 1));
  kernel_.launch_groups(batch, frames, rows, arguments, ceil_div(width, window_.strip_width),
                        ceil_div(height, window_.rows_in_group));
}

}  // namespace clcore
