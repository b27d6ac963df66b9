// SPDX-License-Identifier: LGPL-2.1-or-later
// Counts each frame's edge pixels with a kernel of its own. The frames stay on the device; only the counts come back.
//
//   g++ -std=c++23 own_kernel.cpp $(pkg-config --cflags --libs gstreamer-clvideo-1.0)
#include <gst/clvideo/clvideo.h>

#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <memory>
#include <stdexcept>

namespace {

constexpr const char *kPipeline =
    "videotestsrc pattern=checkers-8 num-buffers=5 ! video/x-raw,format=NV12,width=70,height=50"
    " ! clsobel mode=edges ! video/x-raw,format=GRAY8 ! appsink name=sink sync=false max-buffers=2";

constexpr const char *kKernel = R"(
  kernel void count_edges(global const uchar *pixels, ulong offset, int stride, int width, global int *total) {
    global const uchar *row = pixels + offset + get_global_id(0) * stride;
    int count = 0;
    for (int x = 0; x < width; ++x) count += row[x] == 255;
    atomic_add(total, count);
  })";

class EdgeCounter {
 public:
  explicit EdgeCounter(GstClContext *shared)
      : context_(gst_cl_context_get_handle(shared), true),
        queue_(context_, cl::Device(gst_cl_context_get_device(shared), true)),
        kernel_(cl::Program(context_, kKernel, true), "count_edges"),
        total_(context_, CL_MEM_READ_WRITE, sizeof(cl_int)) {}

  int count(const GstClFrame &frame) {
    cl_int total = 0;
    queue_.enqueueWriteBuffer(total_, CL_TRUE, 0, sizeof total, &total);
    const cl::EnqueueArgs rows_once_ready(queue_, cl::Event(frame.ready, true), cl::NDRange(frame.height));
    kernel_(rows_once_ready, cl::Buffer(frame.mem, true), frame.offset[0], frame.stride[0], frame.width, total_);
    // Blocking here also means that the kernel is done with the frame before the caller releases it.
    queue_.enqueueReadBuffer(total_, CL_TRUE, 0, sizeof total, &total);
    return total;
  }

 private:
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::KernelFunctor<cl::Buffer, cl_ulong, cl_int, cl_int, cl::Buffer> kernel_;
  cl::Buffer total_;
};

void check(const GError *error) {
  if (error) throw std::runtime_error(error->message);
}

void stop(GstElement *pipeline) { gst_element_set_state(pipeline, GST_STATE_NULL); }

void run() {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstClContext) context = gst_cl_context_new(nullptr, &error);
  check(error);
  EdgeCounter counter(context);

  g_autoptr(GstElement) pipeline = gst_parse_launch(kPipeline, &error);
  check(error);
  gst_cl_element_set_context(pipeline, context);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstPad) pad = gst_element_get_static_pad(sink, "sink");
  gst_cl_pad_keep_on_device(pad);

  const std::unique_ptr<GstElement, decltype(&stop)> playing(pipeline, stop);
  const bool started = gst_element_set_state(pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
  for (int index = 0; started; ++index) {
    g_autoptr(GstSample) sample = nullptr;
    g_signal_emit_by_name(sink, "pull-sample", &sample);
    if (!sample) break;
    GstClFrame frame;
    gst_cl_buffer_get_frame(gst_sample_get_buffer(sample), gst_sample_get_caps(sample), context, &frame, &error);
    check(error);
    g_print("frame %d: %d edge pixels\n", index, counter.count(frame));
  }

  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GstMessage) failure = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
  if (failure) gst_message_parse_error(failure, &error, nullptr);
  check(error);
}

}  // namespace

int main() {
  gst_init(nullptr, nullptr);
  gst_cl_register_elements(nullptr);
  try {
    run();
  } catch (const std::exception &error) {
    g_printerr("error: %s\n", error.what());
    return 1;
  }
  gst_deinit();
}
