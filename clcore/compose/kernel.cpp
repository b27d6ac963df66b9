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

void set_memory(Batch &batch, cl::Kernel &kernel, cl_uint index, Memory *memory) {
  kernel.setArg(index, memory ? memory->buffer(batch) : cl::Buffer());
}

void set_frame(Batch &batch, cl::Kernel &kernel, cl_uint first_index, const Frame &frame) {
  Layout layout{.width = frame.width, .height = frame.height};
  for (size_t p = 0; p < kMostPlanes; p++) {
    set_memory(batch, kernel, first_index + p, p < frame.planes.size() ? frame.planes[p].memory.get() : nullptr);
    if (p >= frame.planes.size()) continue;
    layout.offset[p] = frame.planes[p].offset;
    layout.stride[p] = frame.planes[p].stride;
    layout.rows[p] = frame.planes[p].rows;
    layout.row_bytes[p] = frame.format->planes[p].row_bytes(frame.width);
  }
  kernel.setArg(first_index + kMostPlanes, layout);
}

// Whether each row is aligned pieces. Its last piece may take in some padding.
bool is_in_pieces(const Frame &frame, const std::array<int, kMostPlanes> &piece_bytes) {
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const PlaneView &view = frame.planes[p];
    const int piece = piece_bytes[p];
    const int64_t last_row = view.offset + std::max<int64_t>(int64_t{view.stride} * (view.rows - 1), 0);
    const int64_t end = last_row + round_up(frame.format->planes[p].row_bytes(frame.width), piece);
    if ((view.offset | view.stride) % piece != 0 || end > static_cast<int64_t>(view.memory->size())) return false;
  }
  return true;
}

// A field's chroma may be a row short.
bool has_whole_rows(const Frame &frame, int block_rows) {
  for (size_t p = 0; p < frame.planes.size(); p++)
    if (frame.planes[p].rows < frame.format->planes[p].rows(round_up(frame.height, block_rows))) return false;
  return true;
}

}  // namespace

Kernel::Kernel(std::shared_ptr<Context> context, const Source &source, int reach)
    : context_(std::move(context)),
      block_{source.step, source.rows},
      input_alignment_(source.input_alignment),
      output_alignment_(source.output_alignment),
      is_sure_of_rows_(source.is_sure_of_rows()),
      reach_(reach),
      units_(compute_units(*context_)),
      group_size_(source.schedule.group_width * source.schedule.group_height) {
  constexpr size_t kBuffer = sizeof(cl_mem);
  const cl::Program program = context_->program(
      source.text(), std::array{kBuffer, kBuffer, kBuffer, kBuffer, sizeof(Layout), kBuffer, kBuffer, kBuffer, kBuffer,
                                sizeof(Layout), sizeof(cl_int4), sizeof(cl_float16), kBuffer, kBuffer});
  const auto entry = [&](const char *name) {
    auto kernel = std::make_shared<cl::Kernel>(program, name);
    group_size_ = static_cast<int>(
        std::min<size_t>(group_size_, kernel->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context_->device)));
    return kernel;
  };
  guarded_ = entry("run");
  if (source.has_sure_kernel) sure_ = entry("run_sure");
}

bool Kernel::is_all_sure(const Frame &in, const Frame &out) const {
  return sure_ && (!is_sure_of_rows_ || has_whole_rows(out, block_.rows)) && in.width % block_.lanes == 0 &&
         out.width % block_.lanes == 0 && is_in_pieces(in, input_alignment_) && is_in_pieces(out, output_alignment_);
}

Rows Kernel::sure_rows(const Frame &in) const {
  Rows sure{0, in.height};
  for (size_t p = 0; p < in.planes.size(); p++) {
    const int row_pixels = in.format->planes[p].row_pixels, bytes = in.format->planes[p].row_bytes(in.width);
    const int margin = reach_ + ceil_div(kMostOverreadBytes, bytes) * row_pixels;
    sure = {std::max(sure.begin, margin), std::min(sure.end, in.planes[p].rows * row_pixels - margin)};
  }
  return sure;
}

void Kernel::launch(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras) {
  const int block_rows = ceil_div(rows.end - rows.begin, block_.rows);
  if (context_->schedule.simd) {
    // A work-group for each row costs a CPU 10 µs a frame. These are enough to even out the threads' loads.
    constexpr int kGroupsForEachUnit = 32, kPixelsWorthAGroup = 16 << 10;
    const int worthwhile = ceil_div(rows.end - rows.begin, ceil_div(kPixelsWorthAGroup, out.width));
    return launch_groups(batch, in, out, rows, extras, 1,
                         std::min({block_rows, worthwhile, kGroupsForEachUnit * units_}));
  }
  const int width = std::min(context_->schedule.group_width, group_size_), height = group_size_ / width;
  const size_t across = round_up(ceil_div(out.width, block_.lanes), width), down = round_up(block_rows, height);
  enqueue(batch, in, out, rows, extras, {across, down}, {static_cast<size_t>(width), static_cast<size_t>(height)});
}

void Kernel::launch_groups(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras, int across,
                           int down) {
  const size_t width = group_size_;
  enqueue(batch, in, out, rows, extras, {width * across, static_cast<size_t>(down)}, {width, 1});
}

void Kernel::enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras, Size all,
                     Size group) {
  constexpr cl_uint kFrameArguments = kMostPlanes + 1, kRest = 2 * kFrameArguments;
  const Rows sure = sure_rows(in);
  cl::Kernel &kernel = is_all_sure(in, out) ? *sure_ : *guarded_;
  set_frame(batch, kernel, 0, in);
  set_frame(batch, kernel, kFrameArguments, out);
  kernel.setArg(kRest, cl_int4{{rows.begin, rows.end, sure.begin, sure.end}});
  kernel.setArg(kRest + 1, extras.knobs);
  if (extras.local_bytes > 0)
    kernel.setArg(kRest + 2, cl::Local(extras.local_bytes));
  else
    set_memory(batch, kernel, kRest + 2, extras.scratch);
  set_memory(batch, kernel, kRest + 3, extras.table);

  cl::Event done;
  batch.queues.compute.enqueueNDRangeKernel(kernel, cl::NullRange, {all.x, all.y}, {group.x, group.y}, &batch.awaited,
                                            batch.has_events ? &done : nullptr);
  batch.awaited.clear();
  if (!batch.has_events) return;
  batch.commands.push_back(done);
  // An operation may be dropped while its kernels run. Its own memory then waits for them.
  for (Memory *memory : {in.planes[0].memory.get(), out.planes[0].memory.get(), extras.scratch, extras.table})
    if (memory) memory->used_until(batch.queues.compute, done);
}

const Schedule &schedule_of(const Context &context) { return context.schedule; }

int compute_units(const Context &context) { return context.compute_units; }

std::shared_ptr<Memory> make_scratch(const std::shared_ptr<Context> &context, size_t bytes) {
  return std::make_shared<Memory>(context, bytes);
}

std::shared_ptr<Memory> make_table(const std::shared_ptr<Context> &context, std::span<const std::byte> bytes) {
  const cl::Buffer buffer(context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                          const_cast<std::byte *>(bytes.data()));
  return std::make_shared<Memory>(context, buffer, Events(), nullptr);
}

}  // namespace clcore
