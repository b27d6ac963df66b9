// SPDX-License-Identifier: LGPL-2.1-or-later
// Paints frames in OpenCL buffers of its own, and has a pipeline convert them to HSV from where they lie.
//
//   cc -std=c23 own_frames.c $(pkg-config --cflags --libs gstreamer-clvideo-1.0)
#include <gst/clvideo/clvideo.h>
#include <stdlib.h>

constexpr int kWidth = 64;
constexpr int kHeight = 48;
constexpr int kFrameBytes = 4 * kWidth * kHeight;

constexpr cl_uchar kColours[][4] = {{255, 0, 0, 255}, {0, 128, 0, 255}, {100, 100, 200, 255}};

static void check(const GError *error) {
  if (!error) return;
  g_printerr("error: %s\n", error->message);
  exit(EXIT_FAILURE);
}

static void check_cl(cl_int status, const char *call) {
  if (status == CL_SUCCESS) return;
  g_printerr("error: %s returned %d\n", call, status);
  exit(EXIT_FAILURE);
}

// Does not wait: the pipeline reads the frame after the event.
static GstBuffer *paint(GstClContext *context, cl_command_queue queue, const cl_uchar rgba[4]) {
  cl_int status;
  cl_mem mem = clCreateBuffer(gst_cl_context_get_handle(context), CL_MEM_READ_WRITE, kFrameBytes, nullptr, &status);
  check_cl(status, "clCreateBuffer");
  cl_event painted;
  check_cl(clEnqueueFillBuffer(queue, mem, rgba, 4, 0, kFrameBytes, 0, nullptr, &painted), "clEnqueueFillBuffer");
  check_cl(clFlush(queue), "clFlush");

  GError *error = nullptr;
  GstBuffer *buffer = gst_cl_buffer_new_wrapped(context, mem, painted, nullptr, nullptr, &error);
  check(error);
  clReleaseEvent(painted);  // The buffer has retained both.
  clReleaseMemObject(mem);
  return buffer;
}

// Runs on the pipeline's thread, for each frame that reaches the sink.
static void print_last_pixel(GstElement *, GstBuffer *buffer, GstPad *, gpointer) {
  guint8 hsv[3];
  if (gst_buffer_extract(buffer, 3 * (kWidth * kHeight - 1), hsv, sizeof hsv) == sizeof hsv)
    g_print("hue %d, saturation %d, value %d\n", hsv[0], hsv[1], hsv[2]);
}

static void run() {
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstClContext) context = gst_cl_context_new(nullptr, &error);
  check(error);
  cl_int status;
  cl_command_queue queue =
      clCreateCommandQueue(gst_cl_context_get_handle(context), gst_cl_context_get_device(context), 0, &status);
  check_cl(status, "clCreateCommandQueue");

  g_autofree gchar *description = g_strdup_printf(
      "appsrc name=source format=time caps=video/x-raw,format=RGBA,width=%d,height=%d,framerate=0/1"
      " ! clcvtcolor ! video/x-raw,format=HSV ! fakesink name=sink signal-handoffs=true",
      kWidth, kHeight);
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
  check(error);
  gst_cl_element_set_context(pipeline, context);
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_signal_connect(sink, "handoff", G_CALLBACK(print_last_pixel), nullptr);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  GstFlowReturn flow = GST_FLOW_OK;
  for (gsize i = 0; i < G_N_ELEMENTS(kColours) && flow == GST_FLOW_OK; ++i) {
    g_autoptr(GstBuffer) buffer = paint(context, queue, kColours[i]);
    g_signal_emit_by_name(source, "push-buffer", buffer, &flow);
  }
  g_signal_emit_by_name(source, "end-of-stream", &flow);

  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  clReleaseCommandQueue(queue);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR) gst_message_parse_error(end, &error, nullptr);
  check(error);
}

int main() {
  gst_init(nullptr, nullptr);
  gst_cl_register_elements(nullptr);
  run();
  gst_deinit();
  return EXIT_SUCCESS;
}
