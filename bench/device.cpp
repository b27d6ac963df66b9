// SPDX-License-Identifier: LGPL-2.1-or-later
// Our kernels with no GStreamer around them, and a device's ceilings.
#include <gst/clvideo/clvideo.h>

#include <algorithm>

#include "bench/contender.hpp"
#include "clcore/device/batch.hpp"
#include "clcore/device/memory.hpp"
#include "clcore/device/pocl_stream.hpp"
#include "clcore/operations/in_range.hpp"
#include "clcore/operations/median/median.hpp"
#include "clcore/operations/scale.hpp"
#include "clcore/operations/sliding/blur.hpp"
#include "clcore/operations/sliding/extreme.hpp"
#include "clcore/operations/sobel/canny.hpp"
#include "clcore/operations/sobel/sobel.hpp"
#include "clcore/operations/two_passes.hpp"
#include "tests/support/handles.hpp"

namespace bench {
namespace {

using ContextPtr = std::shared_ptr<clcore::Context>;

// Over the elements' own cl_context, and like it never closed.
const ContextPtr &context_of(const Device &device) {
  static const auto *const context = new ContextPtr(std::make_shared<clcore::Context>(
      cl::Context(gst_cl_context_get_handle(device.context), true),
      cl::Device(gst_cl_context_get_device(device.context), true), clcore::Owner::kPlugin));
  return *context;
}

std::vector<cl::Buffer> buffers_on_device(const ContextPtr &context, int count, size_t bytes,
                                          const Bytes *content = nullptr) {
  std::vector<cl::Buffer> buffers;
  for (int i = 0; i < count; i++) {
    const cl::Buffer &buffer = buffers.emplace_back(context->handle, CL_MEM_READ_WRITE, bytes);
    if (!content)
      context->queues.compute.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
    else if (i == 0)
      context->queues.compute.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, content->data());
    else
      context->queues.compute.enqueueCopyBuffer(buffers[0], buffer, 0, 0, bytes);
  }
  context->queues.compute.finish();
  return buffers;
}

std::vector<clcore::Frame> frames_on_device(const ContextPtr &context, int count, const Picture &picture,
                                            const Bytes *content = nullptr) {
  std::vector<clcore::Frame> frames;
  for (const cl::Buffer &buffer : buffers_on_device(context, count, picture.bytes, content)) {
    const auto memory = std::make_shared<clcore::Memory>(context, buffer, clcore::Events(), nullptr);
    frames.push_back({picture.format, picture.size.width, picture.size.height});
    for (size_t p = 0; p < picture.format->planes.size(); p++)
      frames.back().planes.push_back({memory, static_cast<int64_t>(picture.offset[p]), picture.stride[p],
                                      picture.format->planes[p].rows(picture.size.height)});
  }
  return frames;
}

// As Picture::caps() says.
clcore::Encoding encoding_of(const Picture &picture) {
  if (picture.format->model != clcore::Model::kYuv) return {picture.format};
  return {picture.format, 0.2126, 0.0722, true, false, picture.format->is_subsampled()};
}

template <class Value>
Value chosen(const std::string &mode, Value value, std::initializer_list<std::pair<const char *, Value>> others) {
  for (const auto &[name, other] : others)
    if (mode == name) value = other;
  return value;
}

std::shared_ptr<clcore::Operation> operation_for(const ContextPtr &context, const Stage &stage) {
  using namespace clcore;
  const Encoding in = encoding_of(stage.in), out = encoding_of(stage.out);
  const std::string &mode = stage.mode;
  if (stage.task == Task::kMedian) return std::make_shared<Median>(context, Median::Settings{in.format, stage.radius});
  if (stage.task == Task::kBlur) return std::make_shared<Blur>(context, Blur::Settings{in.format, stage.sigma});
  if (stage.task == Task::kMorphology) {
    using Opening = TwoPasses<Extreme, Extreme>;
    const Extreme::Settings erode{in.format, false, stage.radius}, dilate{in.format, true, stage.radius};
    if (mode == "open") return std::make_shared<Opening>(context, Opening::Settings{erode, in.format, dilate});
    return std::make_shared<Extreme>(context, erode);
  }
  if (stage.task == Task::kInRange) {
    InRange::Settings settings{in.format};
    std::ranges::copy(kLowBounds, settings.low.begin());
    std::ranges::copy(kHighBounds, settings.high.begin());
    return std::make_shared<InRange>(context, settings);
  }
  if (stage.task > Task::kScale && stage.task != Task::kDebayer)
    throw std::runtime_error("it is timed only as an element");
  if (stage.task == Task::kConvert || stage.task == Task::kDebayer) {
    using enum AlphaMode;
    const PixelSettings pixels{chosen(mode, kKeep, {{"premultiply", kPremultiply}, {"unpremultiply", kUnpremultiply}})};
    return std::make_shared<Convert>(
        context,
        Convert::Settings{in, out, pixels, mode == "nearest" ? ChromaFilter::kNearest : ChromaFilter::kLinear});
  }
  if (stage.task == Task::kSobel) {
    using enum SobelMode;
    const SobelSettings settings{
        {in, out, chosen(mode, kGradient, {{"x", kX}, {"y", kY}, {"edges", kEdges}, {"canny", kCanny}})}};
    if (mode == "canny") return std::make_shared<Canny>(context, settings);
    return std::make_shared<Sobel>(context, settings);
  }
  using enum ScaleMethod;
  const ScaleMethod method = chosen(mode, kBilinear,
                                    {{"nearest", kNearest},
                                     {"bicubic", kBicubic},
                                     {"lanczos", kLanczos},
                                     {"area", kArea},
                                     {"bilinear-fast", kBilinearFast}});
  const clcore::Size from{stage.in.size.width, stage.in.size.height}, to{stage.out.size.width, stage.out.size.height};
  Scale::Settings settings{in, out, {from, to, {{{0, from.width}, {0, from.height}}, stage.placed()}, method}};
  if (stage.tensor) settings.pixels.normalisation = {kTensorMean, kTensorDeviation};
  return std::make_shared<Scale>(context, settings);
}

// The test keeps the loads alive where the input is the larger.
constexpr const char *kCopySource = R"(
kernel void copy(global const uint4 *in, uint reads, global uint4 *out, uint writes) {
  const uint i = get_global_id(0);
  const uint4 value = i < reads ? in[i] : 0;
  if (i < writes) out[i] = value;
  else if (all(value == 0x9e3779b9u)) out[0] = value;
})";

}  // namespace

Device open_device(const std::string &request) {
  GError *error = nullptr;
  GstClContext *context = gst_cl_context_new(request.empty() ? nullptr : request.c_str(), &error);
  if (!context) throw std::runtime_error(support::Owned<GError>(error)->message);
  const cl::Device device(gst_cl_context_get_device(context), true);
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {context, device.getInfo<CL_DEVICE_NAME>(),
          platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>(),
          (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0 ||
              g_strcmp0(g_getenv("GST_CL_SCHEDULE"), "gpu") == 0};
}

Run our_kernels(const Job &job) {
  const ContextPtr &context = context_of(job.device);
  const auto operations = calls_for(job, [&](const Stage &stage) { return operation_for(context, stage); });
  std::vector<std::vector<clcore::Frame>> frames{
      frames_on_device(context, job.row.input_count(), job.in(), &job.frame)};
  for (const Stage &stage : job.stages)
    frames.push_back(frames_on_device(context, &stage.out == &job.out() ? job.row.output_count() : 1, stage.out));
  const auto launch = [context, operations, frames,
                       stream = std::make_shared<clcore::PoclStream>(*context)](size_t frame) {
    clcore::Batch batch{context->queues};
    for (size_t s = 0; s < operations.size(); s++) {
      const clcore::Frame &out = frames[s + 1][frame % frames[s + 1].size()];
      operations[s]->enqueue(batch, {frames[s][frame % frames[s].size()], out}, {0, out.height});
    }
  };
  return queued(launch, [context] { context->queues.compute.finish(); });
}

Run device_copy(const Job &job) {
  constexpr int kGroup = 256;
  const ContextPtr &context = context_of(job.device);
  const auto inputs = buffers_on_device(context, job.row.input_count(), job.in().bytes, &job.frame);
  const auto outputs = buffers_on_device(context, job.row.output_count(), job.out().bytes);
  const cl_uint reads = job.in().bytes / sizeof(cl_uint4), writes = job.out().bytes / sizeof(cl_uint4);
  cl::Kernel kernel(context->program(kCopySource), "copy");
  kernel.setArg(1, reads);
  kernel.setArg(3, writes);
  const auto launch = [=](size_t frame) mutable {
    kernel.setArg(0, inputs[frame % inputs.size()]);
    kernel.setArg(2, outputs[frame % outputs.size()]);
    context->queues.compute.enqueueNDRangeKernel(kernel, cl::NullRange,
                                                 clcore::round_up(std::max(reads, writes), kGroup), kGroup);
  };
  return queued(launch, [context] { context->queues.compute.finish(); });
}

// Pinned memory, up and down at once.
Run link_copy(const Job &job) {
  const ContextPtr &context = context_of(job.device);
  const auto in = std::make_shared<clcore::Memory>(context, job.in().bytes);
  const auto out = std::make_shared<clcore::Memory>(context, job.out().bytes);
  clcore::Batch batch{context->queues};
  const cl::Buffer in_buffer = in->buffer(batch), out_buffer = out->buffer(batch);
  context->queues.compute.finish();
  const auto launch = [=, in_bytes = in->map(false), out_bytes = out->map(false)](size_t) {
    context->queues.uploads.enqueueWriteBuffer(in_buffer, CL_FALSE, 0, in->size(), in_bytes);
    context->queues.downloads.enqueueReadBuffer(out_buffer, CL_FALSE, 0, out->size(), out_bytes);
    context->queues.uploads.flush();
    context->queues.downloads.flush();
  };
  return queued(launch, [context] {
    context->queues.uploads.finish();
    context->queues.downloads.finish();
  });
}

}  // namespace bench
