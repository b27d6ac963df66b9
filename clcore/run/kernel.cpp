// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/kernel.hpp"

#include <algorithm>

#include "clcore/device/memory.hpp"
#include "clcore/log.hpp"

namespace clcore {
namespace {

const Frame &frame_for(const Signature::Frame &declared, const Frames &frames) {
  return declared.parameter == kOut ? frames.out : frames.in(declared.parameter.time);
}

FrameLayout layout_of(const Frame &frame) {
  FrameLayout layout{.width = frame.width, .height = frame.height};
  for (size_t p = 0; p < frame.planes.size(); p++) {
    layout.offset[p] = frame.planes[p].offset;
    layout.stride[p] = frame.planes[p].stride;
    layout.rows[p] = frame.planes[p].rows;
    layout.row_bytes[p] = frame.format->planes[p].row_bytes(frame.width);
  }
  return layout;
}

void set_argument(cl::Kernel &kernel, cl_uint index, const Arguments::Value &value) {
  if (const auto *const bytes = std::get_if<std::vector<std::byte>>(&value))
    kernel.setArg(index, bytes->size(), bytes->data());
  else if (const auto *const local = std::get_if<Arguments::LocalBytes>(&value))
    kernel.setArg(index, cl::Local(local->count));
  else
    kernel.setArg(index, *std::get<std::shared_ptr<cl::Buffer>>(value));
}

// Whether every row starts at a multiple of its plane's `alignment`, and may be read on to the next such multiple.
bool is_aligned(const Frame &frame, const std::array<int, kMostPlanes> &alignment) {
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const PlaneView &view = frame.planes[p];
    const int bytes = alignment[p];
    const int64_t last_row = view.offset + std::max<int64_t>(int64_t{view.stride} * (view.rows - 1), 0);
    const int64_t end = last_row + round_up(frame.format->planes[p].row_bytes(frame.width), bytes);
    if ((view.offset | view.stride) % bytes != 0 || end > static_cast<int64_t>(view.memory->size())) return false;
  }
  return true;
}

// Whether every plane is whole blocks high. A field's chroma can be a row short even when its luma is.
bool has_whole_rows(const Frame &frame, int block_rows) {
  for (size_t p = 0; p < frame.planes.size(); p++)
    if (frame.planes[p].rows < frame.format->planes[p].rows(round_up(frame.height, block_rows))) return false;
  return true;
}

}  // namespace

const Hardware &hardware_of(const Context &context) { return context.hardware; }

Kernel::Kernel(Context &context, Program program)
    : program_(std::move(program)),
      schedule_(context.hardware),
      compute_units_(context.hardware.compute_units),
      group_size_(schedule_.group_width * schedule_.group_height) {
  log_line(LogLevel::kSetup, cat("compose ", program_.text.size(), " bytes of kernel source"));
  const cl::Program built =
      context.program(program_.text, program_.signature.argument_sizes(), program_.may_crash_the_compiler);
  const auto entry = [&](const char *name) {
    auto kernel = std::make_shared<cl::Kernel>(built, name);
    group_size_ = static_cast<int>(
        std::min<size_t>(group_size_, kernel->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.device)));
    return kernel;
  };
  checked_ = entry("run");
  if (program_.has_unchecked_kernel) unchecked_ = entry("run_unchecked");
}

bool Kernel::can_run_unchecked(const Frames &frames) const {
  if (!unchecked_ || (program_.unchecked_needs_whole_rows && !has_whole_rows(frames.out, program_.block.rows)))
    return false;
  return std::ranges::all_of(program_.signature.frames, [&](const Signature::Frame &declared) {
    const Frame &frame = frame_for(declared, frames);
    return frame.width % program_.block.lanes == 0 && is_aligned(frame, declared.alignment);
  });
}

LaunchRows Kernel::launch_rows(const Frames &frames, Rows rows) const {
  // An unchecked load may run past a row's ends into the rows beside it, by at most this much.
  constexpr int kMostOverreadBytes = 256;
  LaunchRows launch{rows.begin, rows.end, 0, frames.in().height};
  for (const Frame &in : frames.inputs) {
    for (size_t p = 0; p < in.planes.size(); p++) {
      const Plane &plane = in.format->planes[p];
      const int margin = program_.reach + ceil_div(kMostOverreadBytes, plane.row_bytes(in.width)) * plane.row_pixels;
      launch.first_interior = std::max(launch.first_interior, margin);
      launch.end_interior = std::min(launch.end_interior, in.planes[p].rows * plane.row_pixels - margin);
    }
  }
  return launch;
}

void Kernel::launch(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments) {
  const int height = rows.end - rows.begin, blocks_down = ceil_div(height, program_.block.rows);
  if (schedule_.simd) {
    // A work-group for each row would cost a CPU 10 µs a frame. This many are enough to even out the threads' loads.
    constexpr int kGroupsForEachUnit = 32, kPixelsWorthAGroup = 16 << 10;
    const int worthwhile = ceil_div(height, ceil_div(kPixelsWorthAGroup, frames.out.width));
    return launch_groups(batch, frames, rows, arguments, 1,
                         std::min({blocks_down, worthwhile, kGroupsForEachUnit * compute_units_}));
  }
  const int group_width = std::min(schedule_.group_width, group_size_), group_height = group_size_ / group_width;
  const size_t across = round_up(ceil_div(frames.out.width, program_.block.lanes), group_width),
               down = round_up(blocks_down, group_height);
  enqueue(batch, frames, rows, arguments, {across, down},
          {static_cast<size_t>(group_width), static_cast<size_t>(group_height)});
}

void Kernel::launch_groups(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments, int across,
                           int down) {
  const size_t width = group_size_;
  enqueue(batch, frames, rows, arguments, {width * across, static_cast<size_t>(down)}, {width, 1});
}

void Kernel::enqueue(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments, Size all, Size group) {
  cl::Kernel &kernel = can_run_unchecked(frames) ? *unchecked_ : *checked_;
  cl_uint index = 0;
  for (const Signature::Frame &declared : program_.signature.frames) {
    const Frame &frame = frame_for(declared, frames);
    for (const PlaneView &view : frame.planes) kernel.setArg(index++, view.memory->buffer(batch));
    kernel.setArg(index++, layout_of(frame));
  }
  for (const Signature::Other &other : program_.signature.others) {
    if (other.name == kRows.name)
      kernel.setArg(index++, launch_rows(frames, rows));
    else
      set_argument(kernel, index++, arguments.get(other.name));
  }

  cl::Event done;
  batch.queues.compute.enqueueNDRangeKernel(kernel, cl::NullRange, {all.x, all.y}, {group.x, group.y}, &batch.awaited,
                                            &done);
  batch.awaited.clear();
  batch.commands.push_back(done);
  for (const Signature::Frame &declared : program_.signature.frames)
    for (const PlaneView &view : frame_for(declared, frames).planes) view.memory->used_by(batch, done);
}

}  // namespace clcore
