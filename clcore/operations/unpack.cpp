// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/unpack.hpp"

#include "kernels/embedded.hpp"

namespace clcore {
namespace {

Program palette_program(const Schedule &schedule, const Format &out) {
  Source source(schedule, {schedule.separable.lanes, 1}, Lanes::codes(4), {{kIn, &two_byte_planes()}, {kOut, &out}});
  source.append(kernels::unpack_palette);
  return std::move(source).finish_blocks();
}

Program tiles_program(const Schedule &schedule, const Tiling &tiling) {
  const Format *const bytes = find_format("GRAY8");
  Source source(schedule, {16, 1}, Lanes::codes(4), {{kIn, bytes}, {kOut, bytes}});
  source.define("TILE_BYTES", tiling.row_bytes);
  source.define("TILE_ROWS", tiling.rows);
  source.define("TILES_ZIGZAG", tiling.zigzags);
  source.append(kernels::unpack_tiles);
  return std::move(source).finish_blocks();
}

}  // namespace

const Format &two_byte_planes() {
  static const auto &format = *new Format("two byte planes", Model::kGrey, "Y8 | A8");  // Never destroyed, as formats()
  return format;
}

Unpack::Unpack(const std::shared_ptr<Context> &context, const Settings &settings) : settings_(settings) {
  const Schedule schedule = schedule_of(*context);
  if (settings.tilings.empty()) kernels_.emplace_back(*context, palette_program(schedule, *settings.out));
  for (const Tiling &tiling : settings.tilings) kernels_.emplace_back(*context, tiles_program(schedule, tiling));
}

void Unpack::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  if (settings_.tilings.empty()) return kernels_[0].launch(batch, frames, rows);
  const Format *const bytes = find_format("GRAY8");
  for (size_t p = 0; p < kernels_.size(); p++) {
    const PlaneView &tiles = frames.in().planes[p];
    const Frame in{bytes, tiles.stride, tiles.rows, {tiles}}, out = frames.out.plane_as(p, *bytes);
    kernels_[p].launch(batch, {in, out}, {0, std::min(in.height, out.height)});
  }
}

}  // namespace clcore
