// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/kernel.hpp"

#include <algorithm>

#include "clcore/device/batch.hpp"
#include "clcore/device/memory.hpp"

namespace clcore {
namespace {

// No load strays further than this from its block.
constexpr int kMostOverreadBytes = 256;

// As in kernels/frame.cl.
struct Layout {
  std::array<cl_long, kMostPlanes> offset;
  std::array<cl_int, kMostPlanes> stride, rows, row_bytes;
  cl_int width, height;
};

void set_memory(cl::Kernel &kernel, cl_uint index, Memory *memory) {
  kernel.setArg(index, memory ? memory->buffer() : cl::Buffer());
}

void set_frame(cl::Kernel &kernel, cl_uint first_index, const Frame &frame) {
  Layout layout{.width = frame.width, .height = frame.height};
  for (size_t p = 0; p < kMostPlanes; p++) {
    set_memory(kernel, first_index + p, p < frame.planes.size() ? frame.planes[p].memory.get() : nullptr);
    if (p >= frame.planes.size()) continue;
    layout.offset[p] = frame.planes[p].offset;
    layout.stride[p] = frame.planes[p].stride;
    layout.rows[p] = frame.planes[p].rows;
    layout.row_bytes[p] = frame.format->planes[p].row_bytes(frame.width);
  }
  kernel.setArg(first_index + kMostPlanes, layout);
}

bool is_aligned(const Frame &frame, const std::array<int, kMostPlanes> &alignment) {
  for (size_t p = 0; p < frame.planes.size(); p++)
    if ((frame.planes[p].offset | frame.planes[p].stride) % alignment[p] != 0) return false;
  return true;
}

}  // namespace

Kernel::Kernel(std::shared_ptr<Context> context, const Source &source, int reach)
    : context_(std::move(context)),
      kernel_(std::make_shared<cl::Kernel>(context_->program(source.text()), "run")),
      block_{source.step, source.rows},
      input_alignment_(source.input_alignment),
      output_alignment_(source.output_alignment),
      reach_(reach),
      group_size_(
          static_cast<int>(std::min<size_t>(source.schedule.group_width * source.schedule.group_height,
                                            kernel_->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context_->device)))) {}

Rows Kernel::sure_rows(const Frame &in, const Frame &out) const {
  if (!is_aligned(in, input_alignment_) || !is_aligned(out, output_alignment_)) return {0, 0};
  Rows sure{0, in.height};
  for (size_t p = 0; p < in.planes.size(); p++) {
    const int row_pixels = in.format->planes[p].row_pixels, bytes = in.format->planes[p].row_bytes(in.width);
    const int margin = reach_ + ceil_div(kMostOverreadBytes, bytes) * row_pixels;
    sure = {std::max(sure.begin, margin), std::min(sure.end, in.planes[p].rows * row_pixels - margin)};
  }
  return sure;
}

void Kernel::launch(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras) {
  const int width = std::min(context_->schedule.group_width, group_size_), height = group_size_ / width;
  const size_t across = context_->schedule.simd ? 1 : round_up(ceil_div(out.width, block_.lanes), width);
  const size_t down = round_up(ceil_div(rows.end - rows.begin, block_.rows), height);
  enqueue(batch, in, out, rows, extras, {across, down}, {static_cast<size_t>(width), static_cast<size_t>(height)});
}

void Kernel::launch_groups(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras,
                           int groups) {
  const size_t width = group_size_;
  enqueue(batch, in, out, rows, extras, {width, static_cast<size_t>(groups)}, {width, 1});
}

void Kernel::enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras, Size all,
                     Size group) {
  constexpr cl_uint kFrameArguments = kMostPlanes + 1, kRest = 2 * kFrameArguments;
  const Rows sure = sure_rows(in, out);
  set_frame(*kernel_, 0, in);
  set_frame(*kernel_, kFrameArguments, out);
  kernel_->setArg(kRest, cl_int4{{rows.begin, rows.end, sure.begin, sure.end}});
  kernel_->setArg(kRest + 1, extras.knobs);
  set_memory(*kernel_, kRest + 2, extras.scratch);
  set_memory(*kernel_, kRest + 3, extras.table);

  cl::Event done;
  context_->compute.enqueueNDRangeKernel(*kernel_, cl::NullRange, {all.x, all.y}, {group.x, group.y}, &batch.awaited,
                                         batch.has_events ? &done : nullptr);
  batch.awaited.clear();
  if (!batch.has_events) return;
  batch.commands.push_back(done);
  // An operation may be dropped while its kernels run. Its own memory then waits for them.
  for (Memory *memory : {in.planes[0].memory.get(), out.planes[0].memory.get(), extras.scratch, extras.table})
    if (memory) memory->used_until(done);
}

const Schedule &schedule_of(const Context &context) { return context.schedule; }

int compute_units(const Context &context) {
  return static_cast<int>(context.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
}

std::shared_ptr<Memory> make_scratch(const std::shared_ptr<Context> &context, size_t bytes) {
  return std::make_shared<Memory>(context, bytes);
}

std::shared_ptr<Memory> make_table(const std::shared_ptr<Context> &context, const std::vector<int32_t> &words) {
  const size_t bytes = words.size() * sizeof(int32_t);
  const cl::Buffer buffer(context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes,
                          const_cast<int32_t *>(words.data()));
  return std::make_shared<Memory>(context, buffer, Events(), nullptr);
}

}  // namespace clcore
