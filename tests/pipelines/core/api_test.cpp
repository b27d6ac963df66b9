// SPDX-License-Identifier: LGPL-2.1-or-later
// The installed header, used and misused.
#include <gst/clvideo/clvideo.h>

#include <atomic>
#include <future>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

template <class Handle>
using ClOwned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// An application with its own OpenCL context, on the default device.
struct Application {
  Application() {
    handle.reset(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
    queue.reset(clCreateCommandQueue(handle.get(), device, 0, nullptr));
    context.reset(gst_cl_context_new_wrapped(handle.get(), device, nullptr));
  }

  ClOwned<cl_mem> allocate(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {clCreateBuffer(handle.get(), flags, size, nullptr, nullptr), clReleaseMemObject};
  }

  // Queues a write of `bytes`, which must outlive it, and wraps the result without waiting.
  Owned<GstBuffer> wrap(const std::vector<uint8_t> &bytes, std::atomic<int> &releases) const {
    const ClOwned<cl_mem> mem = allocate(bytes.size());
    cl_event event = nullptr;
    clEnqueueWriteBuffer(queue.get(), mem.get(), CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr, &event);
    const ClOwned<cl_event> written(event, clReleaseEvent);
    clFlush(queue.get());
    const auto count = [](gpointer data) { ++*static_cast<std::atomic<int> *>(data); };
    return Owned<GstBuffer>(gst_cl_buffer_new_wrapped(context.get(), mem.get(), event, &releases, count, nullptr));
  }

  Picture read(const GstClFrame &frame, const Video &video) const {
    size_t size = 0;
    clGetMemObjectInfo(frame.mem, CL_MEM_SIZE, sizeof size, &size, nullptr);
    std::vector<uint8_t> bytes(size);
    EXPECT_EQ(clEnqueueReadBuffer(queue.get(), frame.mem, CL_TRUE, 0, size, bytes.data(), 1, &frame.ready, nullptr), 0);
    const Owned<GstBuffer> buffer(gst_buffer_new_memdup(bytes.data(), size));
    GstClFrame layout = frame;
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                   gst_video_format_from_string(video.format->name.c_str()), frame.width, frame.height,
                                   frame.n_planes, layout.offset, layout.stride);
    return unpack(buffer.get(), video);
  }

  const Owned<GstClContext> shared{gst_cl_context_new(nullptr, nullptr)};
  cl_device_id device = gst_cl_context_get_device(shared.get());
  ClOwned<cl_context> handle{nullptr, clReleaseContext};
  ClOwned<cl_command_queue> queue{nullptr, clReleaseCommandQueue};
  Owned<GstClContext> context;
};

cl_context handle_of(GstElement *element) {
  const Owned<GstClContext> context(gst_cl_element_get_context(element));
  return context ? gst_cl_context_get_handle(context.get()) : nullptr;
}

class Embedding : public testing::TestWithParam<Subject> {
 protected:
  Embedding() { gst_cl_element_set_context(pipeline.get(), application.context.get()); }

  const Subject &subject = GetParam();
  const Picture input = noise(Video("NV12", 34, 18), 1);
  const Application application;
  Pipeline pipeline{between_app_ends(subject.launch())};
};
INSTANTIATE_TEST_SUITE_P(, Embedding, testing::ValuesIn(each_element_and_a_chain()), testing::PrintToStringParamName());

TEST_P(Embedding, TakesAndGivesFramesOnTheDeviceWithNoCopy) {
  gst_cl_pad_keep_on_device(pipeline.pad("out", "sink"));
  const DebugLog log;
  for (Layout layout : {default_layout(input.video), padded_layout(input.video, 7, 3)}) {
    const std::vector<uint8_t> bytes = pack_bytes(input, layout);
    std::atomic<int> releases = 0;
    Owned<GstBuffer> wrapped = application.wrap(bytes, releases);
    if (layout.video_meta) {
      gst_buffer_add_video_meta_full(wrapped.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 34, 18, 2,
                                     layout.offsets.data(), layout.strides.data());
    }
    const Frame frame = pipeline.process(std::move(wrapped), input.video);
    GstClFrame view{};
    ASSERT_TRUE(gst_cl_buffer_get_frame(frame.buffer(), frame.caps(), application.context.get(), &view, nullptr));
    EXPECT_TRUE(subject.turned(input, application.read(view, video_from_caps(frame.caps()))));
    EXPECT_TRUE(eventually([&] { return releases == 1; }));
  }
  EXPECT_EQ(log.count("copy"), 0);
  EXPECT_EQ(handle_of(pipeline.element("filter")), application.handle.get());
}

TEST_P(Embedding, PassesFramesBetweenPipelinesOfDifferentContexts) {
  const Subject before = median_filter();
  for (const bool on_device : {false, true}) {
    Pipeline other(between_app_ends(before.launch()));
    if (on_device) gst_cl_pad_keep_on_device(other.pad("out", "sink"));
    const Frame passed = other.process(pack(input), input.video);
    const Frame frame = pipeline.process(Owned<GstBuffer>(gst_buffer_ref(passed.buffer())), input.video);
    EXPECT_TRUE(subject.turned(median(input), frame));
    EXPECT_NE(handle_of(other.get()), handle_of(pipeline.get()));
  }
}

class Api : public testing::Test {
 protected:
  // Whether a call gave no result and set `error`.
  template <class Result>
  bool refused(Result result) {
    const Owned<GError> taken(std::exchange(error, nullptr));
    return !result && taken && *taken->message;
  }

  GError *error = nullptr;
  const Picture input = noise(small_video(), 2);
  const Owned<GstCaps> caps = caps_from(input.video.caps());
  Application application;
  GstClContext *context = application.context.get();
  GstClFrame view{};
  Pipeline pipeline{between_app_ends("clmedian name=filter ! queue ! clmedian name=second radius=0")};
};

TEST_F(Api, ListsDevicesAtTheIndicesThatThePropertyTakes) {
  g_auto(GStrv) names = gst_cl_list_devices(&error);
  ASSERT_TRUE(names && names[0] && !error);
  for (int index = 0; names[index]; ++index) {
    const Owned<GstClContext> chosen(gst_cl_context_new(std::to_string(index).c_str(), nullptr));
    char name[1024] = "";
    clGetDeviceInfo(gst_cl_context_get_device(chosen.get()), CL_DEVICE_NAME, sizeof name, name, nullptr);
    EXPECT_STREQ(name, names[index]);
  }
  EXPECT_TRUE(refused(gst_cl_context_new("no such device", &error)));
  EXPECT_EQ(gst_cl_context_new("no such device", nullptr), nullptr);
}

TEST_F(Api, RegistersTheElementsBesideThePlugin) {
  EXPECT_TRUE(gst_cl_register_elements(nullptr));
  EXPECT_TRUE(gst_cl_register_elements(nullptr));
  Pipeline fresh(between_app_ends("clmedian"));
  EXPECT_TRUE(median_filter().turned(input, fresh.process(pack(input), input.video)));
}

TEST_F(Api, GivesAPipelineTheSharedContextOnceItPauses) {
  EXPECT_EQ(handle_of(pipeline.get()), nullptr);
  EXPECT_EQ(handle_of(pipeline.element("filter")), nullptr);
  pipeline.set_state(GST_STATE_PAUSED);
  for (GstElement *element : {pipeline.get(), pipeline.element("filter"), pipeline.element("second")}) {
    EXPECT_EQ(handle_of(element), gst_cl_context_get_handle(application.shared.get()));
  }
}

TEST_F(Api, RetainsAWrappedContext) {
  cl_context handle = application.handle.get();
  EXPECT_EQ(gst_cl_context_get_handle(context), handle);
  EXPECT_EQ(gst_cl_context_get_device(context), application.device);
  gst_cl_element_set_context(pipeline.get(), context);
  application.queue.reset(), application.handle.reset(), application.context.reset();
  EXPECT_TRUE(median_filter().turned(input, pipeline.process(pack(input), input.video)));
  EXPECT_EQ(handle_of(pipeline.get()), handle);
}

TEST_F(Api, UsesAContextGivenWhilePlayingFromTheNextStart) {
  pipeline.process(pack(input), input.video);
  gst_cl_element_set_context(pipeline.get(), context);
  const auto is_in = [&](GstClContext *expected) {
    const Frame frame = pipeline.process(pack(input), input.video);
    EXPECT_TRUE(median_filter().turned(input, frame));
    return gst_cl_buffer_get_frame(frame.buffer(), frame.caps(), expected, &view, nullptr);
  };
  EXPECT_TRUE(is_in(application.shared.get()));
  pipeline.set_state(GST_STATE_READY);
  EXPECT_TRUE(is_in(context));
}

TEST_F(Api, AsksTheApplicationForAContext) {
  pipeline.on_message = [&](GstMessage *message) {
    const gchar *type = nullptr;
    if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_NEED_CONTEXT) return;
    gst_message_parse_context_type(message, &type);
    g_autoptr(GstContext) answer = gst_context_new(type, TRUE);
    gst_structure_set(gst_context_writable_structure(answer), "context", GST_TYPE_CL_CONTEXT, context, nullptr);
    EXPECT_STREQ(type, GST_CL_CONTEXT_TYPE);
    gst_element_set_context(GST_ELEMENT(message->src), answer);
  };
  pipeline.set_state(GST_STATE_PAUSED);
  EXPECT_EQ(handle_of(pipeline.element("filter")), application.handle.get());
}

TEST_F(Api, SharesOneElementsContextWithItsNeighbours) {
  gst_cl_element_set_context(pipeline.element("second"), context);
  pipeline.set_state(GST_STATE_PAUSED);
  EXPECT_EQ(handle_of(pipeline.element("filter")), application.handle.get());
}

TEST_F(Api, IgnoresAGstContextThatHoldsSomethingElse) {
  g_autoptr(GstContext) wrong = gst_context_new(GST_CL_CONTEXT_TYPE, TRUE);
  gst_structure_set(gst_context_writable_structure(wrong), "context", G_TYPE_INT, 7, nullptr);
  gst_element_set_context(pipeline.get(), wrong);
  EXPECT_TRUE(median_filter().turned(input, pipeline.process(pack(input), input.video)));
}

TEST_F(Api, GivesTheCurrentPixelsOfAFrameThatWasDownloadedOrWritten) {
  const Owned<GstBuffer> buffer = [&] {
    Pipeline gone(between_app_ends("clmedian"));
    gst_cl_element_set_context(gone.get(), context);
    return Owned<GstBuffer>(gst_buffer_ref(gone.process(pack(input), input.video).buffer()));
  }();
  ASSERT_TRUE(gst_cl_buffer_get_frame(buffer.get(), caps.get(), context, &view, nullptr));
  Picture expected = median(input);
  EXPECT_TRUE(is_close(application.read(view, input.video), expected));

  // A thread of GStreamer's may be the one that frees the pipeline, and with it the sink's reference.
  ASSERT_TRUE(eventually([&] { return gst_buffer_is_writable(buffer.get()); }));
  gst_buffer_memset(buffer.get(), 0, 9, 64);
  std::fill_n(expected.planes[0].samples.begin(), 64, 9);
  ASSERT_TRUE(gst_cl_buffer_get_frame(buffer.get(), caps.get(), context, &view, nullptr));
  EXPECT_TRUE(is_close(application.read(view, input.video), expected));
}

// A frame that only the host has touched, from the allocator that the first element proposes.
Owned<GstBuffer> host_frame(Pipeline &pipeline, const Picture &picture) {
  const Owned<GstQuery> query(gst_query_new_allocation(caps_from(picture.video.caps()).get(), FALSE));
  gst_pad_query(pipeline.pad("filter", "sink"), query.get());
  GstAllocator *allocator = nullptr;
  gst_query_parse_nth_allocation_param(query.get(), 0, &allocator, nullptr);
  const std::vector<uint8_t> bytes = pack_bytes(picture, default_layout(picture.video));
  Owned<GstBuffer> buffer(gst_buffer_new_allocate(Owned<GstAllocator>(allocator).get(), bytes.size(), nullptr));
  gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
  return buffer;
}

class GetFrame : public Api {
 protected:
  GetFrame() {
    gst_cl_element_set_context(pipeline.get(), context);
    pipeline.process(pack(input), input.video);
  }

  GstClFrame get(GstBuffer *buffer) {
    GstClFrame frame{};
    EXPECT_TRUE(gst_cl_buffer_get_frame(buffer, caps.get(), context, &frame, nullptr));
    return frame;
  }
};

TEST_F(GetFrame, KeepsEachEventAliveThoughTheBufferIsStillMappedForWriting) {
  const Owned<GstBuffer> buffer = host_frame(pipeline, input);
  GstMapInfo map;
  ASSERT_TRUE(gst_buffer_map(buffer.get(), &map, GST_MAP_WRITE));
  const GstClFrame first = get(buffer.get());
  clRetainEvent(first.ready);
  const ClOwned<cl_event> ours(first.ready, clReleaseEvent);
  for (int call = 0; call < 3; ++call) EXPECT_TRUE(is_close(application.read(get(buffer.get()), input.video), input));
  cl_uint references = 0;
  clGetEventInfo(first.ready, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, nullptr);
  EXPECT_GT(references, 1U) << "only this test still holds the first event";
  gst_buffer_unmap(buffer.get(), &map);
}

TEST_F(GetFrame, GivesTwoThreadsOneBufferObject) {
  for (int trial = 0; trial < unless_brief(300, 3); ++trial) {
    const Owned<GstBuffer> buffer = host_frame(pipeline, input);
    std::atomic<int> arrived = 0;
    const auto call = [&] {
      for (++arrived; arrived < 2;) continue;
      return get(buffer.get()).mem;
    };
    std::future<cl_mem> other = std::async(std::launch::async, call);
    cl_mem mine = call();
    ASSERT_EQ(mine, other.get());
  }
}

TEST_F(GetFrame, AndOtherStreamsDoNotWaitBehindAStalledOne) {
  const Owned<GstBuffer> buffer = host_frame(pipeline, input);
  const std::vector<uint8_t> bytes = pack_bytes(input, default_layout(input.video));
  const ClOwned<cl_mem> mem = application.allocate(bytes.size());
  clEnqueueWriteBuffer(application.queue.get(), mem.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
  const ClOwned<cl_event> late(clCreateUserEvent(application.handle.get(), nullptr), clReleaseEvent);
  Pipeline stalled(between_app_ends("clmedian"));
  gst_cl_element_set_context(stalled.get(), context);
  gst_cl_pad_keep_on_device(stalled.pad("out", "sink"));
  stalled.process(pack(input), input.video);
  const Owned<GstBuffer> wrapped(gst_cl_buffer_new_wrapped(context, mem.get(), late.get(), nullptr, nullptr, nullptr));
  const Frame pending = stalled.process(Owned<GstBuffer>(gst_buffer_ref(wrapped.get())), input.video);

  std::future<void> others = std::async(std::launch::async, [&] {
    EXPECT_TRUE(is_close(application.read(get(buffer.get()), input.video), input));
    EXPECT_TRUE(median_filter().turned(input, pipeline.process(pack(input), input.video)));
  });
  EXPECT_EQ(others.wait_for(std::chrono::seconds(20)), std::future_status::ready);
  clSetUserEventStatus(late.get(), CL_COMPLETE);
  others.get();
  EXPECT_TRUE(median_filter().turned(input, pending));
}

TEST_F(Api, KeepsFramesOnTheDeviceThoughTheElementHasNoWork) {
  for (const char *idle : {"clcvtcolor", "clconvertscale", "clmedian radius=0"}) {
    Pipeline lone(between_app_ends(idle));
    gst_cl_element_set_context(lone.get(), context);
    gst_cl_pad_keep_on_device(lone.pad("out", "sink"));
    const Frame frame = lone.process(pack(input), input.video);
    ASSERT_TRUE(gst_cl_buffer_get_frame(frame.buffer(), frame.caps(), context, &view, nullptr)) << idle;
    EXPECT_TRUE(is_close(application.read(view, input.video), input));
  }
}

TEST_F(Api, WrapsAFrameThatCanBeMappedButNotWritten) {
  const std::vector<uint8_t> bytes = pack_bytes(input, default_layout(input.video));
  std::atomic<int> releases = 0;
  Owned<GstBuffer> buffer = application.wrap(bytes, releases);
  EXPECT_TRUE(is_close(unpack(buffer.get(), input.video), input));
  ASSERT_TRUE(gst_cl_buffer_get_frame(buffer.get(), caps.get(), context, &view, nullptr));
  Owned<GstBuffer> copy(gst_buffer_copy(buffer.get()));
  gst_buffer_memset(copy.get(), 0, 0, bytes.size());
  EXPECT_TRUE(is_close(application.read(view, input.video), input));
  EXPECT_EQ(releases, 0);
  buffer.reset();
  EXPECT_EQ(releases, 1);
}

TEST_F(Api, RefusesFramesThatItCannotDescribe) {
  const auto get = [&](GstBuffer *buffer, const std::string &its_caps, GstClContext *in) {
    return gst_cl_buffer_get_frame(buffer, caps_from(its_caps).get(), in, &view, &error);
  };
  const Frame frame = pipeline.process(pack(input), input.video);
  GstClContext *shared = application.shared.get();
  EXPECT_TRUE(get(frame.buffer(), input.video.caps(), shared));
  EXPECT_TRUE(refused(get(frame.buffer(), input.video.caps(), context)));
  EXPECT_TRUE(refused(get(pack(input).get(), input.video.caps(), shared)));
  EXPECT_TRUE(refused(get(Owned<GstBuffer>(gst_buffer_new()).get(), input.video.caps(), shared)));
  for (const std::string &wrong :
       {Video("NV12", 640, 480).caps(), std::string("audio/x-raw"), std::string("ANY"), std::string("EMPTY"),
        std::string("video/x-raw"), std::string("video/x-raw,format=NV12,width=[1,64],height=48"),
        std::string("video/x-raw,format=NV12,width=-64,height=48")}) {
    EXPECT_TRUE(refused(get(frame.buffer(), wrong, shared))) << wrong;
  }
}

TEST_F(Api, RefusesToWrapWhatItCannotRead) {
  const auto wrap = [&](GstClContext *in, cl_mem mem, cl_event ready) {
    return gst_cl_buffer_new_wrapped(
        in, mem, ready, nullptr, [](gpointer) { ADD_FAILURE() << "notified after a failure"; }, &error);
  };
  const ClOwned<cl_mem> mem = application.allocate(64);
  const ClOwned<cl_event> foreign(clCreateUserEvent(gst_cl_context_get_handle(application.shared.get()), nullptr),
                                  clReleaseEvent);
  clSetUserEventStatus(foreign.get(), CL_COMPLETE);
  EXPECT_TRUE(refused(wrap(application.shared.get(), mem.get(), nullptr)));
  EXPECT_TRUE(refused(wrap(context, mem.get(), foreign.get())));
  EXPECT_TRUE(refused(wrap(context, application.allocate(64, CL_MEM_WRITE_ONLY).get(), nullptr)));
}

TEST_F(Api, ReportsAWrappedFrameWhoseEventFailed) {
  gst_cl_element_set_context(pipeline.get(), context);
  const ClOwned<cl_event> ready(clCreateUserEvent(application.handle.get(), nullptr), clReleaseEvent);
  const ClOwned<cl_mem> mem = application.allocate(default_layout(input.video).size);
  Owned<GstBuffer> buffer(gst_cl_buffer_new_wrapped(context, mem.get(), ready.get(), nullptr, nullptr, nullptr));
  clSetUserEventStatus(ready.get(), CL_OUT_OF_RESOURCES);
  pipeline.play();
  pipeline.push(std::move(buffer), input.video);
  EXPECT_FALSE(pipeline.try_pull());
  EXPECT_TRUE(pipeline.fails_once(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, {}));
}

// Whether `call` logs a critical and gives no result.
template <class Call>
bool is_criticised(const Call &call) {
  static int criticals;
  criticals = 0;
  const GLogLevelFlags fatal = g_log_set_always_fatal(G_LOG_LEVEL_ERROR);
  const GLogFunc handler = g_log_set_default_handler([](const gchar *, GLogLevelFlags level, const gchar *,
                                                        gpointer) { criticals += (level & G_LOG_LEVEL_CRITICAL) != 0; },
                                                     nullptr);
  bool has_result = false;
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
  } else {
    has_result = static_cast<bool>(call());
  }
  g_log_set_default_handler(handler, nullptr);
  g_log_set_always_fatal(fatal);
  return criticals > 0 && !has_result;
}
#define EXPECT_CRITICAL(call) EXPECT_TRUE(is_criticised([&] { return call; }))

TEST_F(Api, LogsACriticalForANullOrMistypedArgument) {
  const Owned<GstBuffer> buffer = pack(input);
  const ClOwned<cl_mem> mem = application.allocate(64);
  const Owned<GstBus> bus(gst_bus_new());
  for (void *wrong : {static_cast<void *>(nullptr), static_cast<void *>(bus.get())}) {
    auto *not_context = static_cast<GstClContext *>(wrong);
    EXPECT_CRITICAL(gst_cl_context_get_handle(not_context));
    EXPECT_CRITICAL(gst_cl_context_get_device(not_context));
    EXPECT_CRITICAL(gst_cl_element_set_context(pipeline.get(), not_context));
    EXPECT_CRITICAL(gst_cl_element_set_context(static_cast<GstElement *>(wrong), context));
    EXPECT_CRITICAL(gst_cl_element_get_context(static_cast<GstElement *>(wrong)));
    EXPECT_CRITICAL(gst_cl_pad_keep_on_device(static_cast<GstPad *>(wrong)));
    EXPECT_CRITICAL(gst_cl_buffer_get_frame(static_cast<GstBuffer *>(wrong), caps.get(), context, &view, nullptr));
    EXPECT_CRITICAL(gst_cl_buffer_get_frame(buffer.get(), static_cast<GstCaps *>(wrong), context, &view, nullptr));
    EXPECT_CRITICAL(gst_cl_buffer_get_frame(buffer.get(), caps.get(), not_context, &view, nullptr));
    EXPECT_CRITICAL(gst_cl_buffer_new_wrapped(not_context, mem.get(), nullptr, nullptr, nullptr, nullptr));
  }
  EXPECT_CRITICAL(gst_cl_register_elements(reinterpret_cast<GstPlugin *>(bus.get())));
  EXPECT_CRITICAL(gst_cl_pad_keep_on_device(pipeline.pad("in", "src")));
  EXPECT_CRITICAL(gst_cl_context_new_wrapped(nullptr, application.device, nullptr));
  EXPECT_CRITICAL(gst_cl_context_new_wrapped(application.handle.get(), nullptr, nullptr));
  EXPECT_CRITICAL(gst_cl_buffer_get_frame(buffer.get(), caps.get(), context, nullptr, nullptr));
  EXPECT_CRITICAL(gst_cl_buffer_new_wrapped(context, nullptr, nullptr, nullptr, nullptr, nullptr));
}

}  // namespace
}  // namespace pipelines
