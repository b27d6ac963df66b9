// SPDX-License-Identifier: LGPL-2.1-or-later
// Times any chain of elements from the outside, the same way for this plugin and its peers.
#include "bench/pipeline.hpp"

#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "tests/support/handles.hpp"

namespace bench {
namespace {

using support::Owned;

// GL and CUDA take most of a second to open, so their contexts are handed on to later pipelines.
class SharedContexts {
 public:
  static void give_to(GstElement *pipeline) {
    static auto *const shared = new SharedContexts;
    const std::lock_guard held(shared->mutex_);
    for (const auto &[type, context] : shared->contexts_) gst_element_set_context(pipeline, context);
    gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), keep, shared, nullptr);
  }

 private:
  static GstBusSyncReply keep(GstBus *, GstMessage *message, gpointer data) {
    if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_HAVE_CONTEXT) return GST_BUS_PASS;
    auto *shared = static_cast<SharedContexts *>(data);
    GstContext *context = nullptr;
    gst_message_parse_have_context(message, &context);
    const std::lock_guard held(shared->mutex_);
    if (!shared->contexts_.emplace(gst_context_get_context_type(context), context).second) gst_context_unref(context);
    return GST_BUS_PASS;
  }

  std::mutex mutex_;
  std::map<std::string, GstContext *> contexts_;
};

// Mapping every memory counts the work that an element puts off until then.
bool map_each_memory(GstBuffer *buffer, GstMapFlags flags) {
  for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory(buffer, i);
    GstMapInfo map;
    if (!gst_memory_map(memory, &map, flags)) return false;
    gst_memory_unmap(memory, &map);
  }
  return true;
}

class Stream {
 public:
  Stream(const Job &job, const std::string &elements)
      : job_(job), caps_(gst_caps_from_string(job.in().caps().c_str())) {
    const bool app = job.row.interface == Interface::kApp;
    const std::string line = (app ? "appsrc name=in format=time ! " : "") + elements +
                             (app ? " ! appsink" : " ! fakesink signal-handoffs=true") +
                             " name=out sync=false async=false enable-last-sample=false";
    GError *error = nullptr;
    pipeline_.reset(gst_parse_launch_full(line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
    if (!pipeline_) throw std::runtime_error(Owned<GError>(error)->message);
    sink_.reset(gst_bin_get_by_name(GST_BIN(pipeline_.get()), "out"));
    if (app) app_source_.reset(gst_bin_get_by_name(GST_BIN(pipeline_.get()), "in"));
  }
  Stream(const Stream &) = delete;
  ~Stream() {
    held_.clear();
    gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
    if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
  }

  void start() {
    SharedContexts::give_to(pipeline_.get());
    gst_cl_element_set_context(pipeline_.get(), job_.device.context);
    if (app_source_)
      g_object_set(app_source_.get(), "caps", caps_.get(), nullptr);
    else
      g_signal_connect(sink_.get(), "handoff", G_CALLBACK(on_frame), this);
    if (job_.row.stays_on_device())
      gst_cl_pad_keep_on_device(Owned<GstPad>(gst_element_get_static_pad(sink_.get(), "sink")).get());
    require(gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE, "it does not start");
    if (!app_source_) link_source();
    if (job_.row.interface == Interface::kPush && !job_.row.plain_memory) start_proposed_pool();
    for (int i = 0; i < job_.row.input_count(); i++) inputs_.push_back(new_input());
    if (pool_) inputs_.clear();
  }

  void run(int frames) {
    for (int i = 0; i < frames; i++) {
      Owned<GstBuffer> buffer = next_input();
      GST_BUFFER_PTS(buffer.get()) = gst_util_uint64_scale(sent_++, GST_SECOND, 30);
      for (const auto &[x, y] : regions_)
        gst_buffer_add_video_region_of_interest_meta(buffer.get(), "box", x.start, y.start, x.size, y.size);
      GstFlowReturn flow = GST_FLOW_ERROR;
      if (app_source_)
        g_signal_emit_by_name(app_source_.get(), "push-buffer", buffer.get(), &flow);
      else
        flow = gst_pad_push(source_.get(), buffer.release());
      require(flow == GST_FLOW_OK, gst_flow_get_name(flow));
      collect(app_source_ ? 1 : job_.row.output_count() - 1);
    }
    collect(0);
    // A deinterlacer gives two frames for each but the last.
    require(received_ == (job_.in().interlaced ? 2 * (sent_ - 1) : sent_ * std::max<size_t>(regions_.size(), 1)),
            "frames were lost or held back");
  }

 private:
  void require(bool condition, const char *otherwise) const {
    if (condition) return;
    const Owned<GstMessage> message(gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR));
    GError *error = nullptr;
    if (message) gst_message_parse_error(message.get(), &error, nullptr);
    throw std::runtime_error(error ? Owned<GError>(error)->message : otherwise);
  }

  void link_source() {
    source_.reset(GST_PAD(gst_object_ref_sink(gst_pad_new("src", GST_PAD_SRC))));
    gst_pad_link(source_.get(), Owned<GstPad>(gst_bin_find_unlinked_pad(GST_BIN(pipeline_.get()), GST_PAD_SINK)).get());
    gst_pad_set_active(source_.get(), TRUE);
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    for (GstEvent *event :
         {gst_event_new_stream_start("bench"), gst_event_new_caps(caps_.get()), gst_event_new_segment(&segment)})
      gst_pad_push_event(source_.get(), event);
  }

  void start_proposed_pool() {
    const Owned<GstQuery> query(gst_query_new_allocation(caps_.get(), TRUE));
    if (!gst_pad_peer_query(source_.get(), query.get()) || gst_query_get_n_allocation_pools(query.get()) == 0) return;
    GstBufferPool *pool = nullptr;
    guint size = 0;
    gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, &size, nullptr, nullptr);
    pool_.reset(pool);
    if (!pool) return;
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps_.get(), size, job_.row.input_count(), 0);
    if (!job_.in().format->is_array) gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    require(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE),
            "its pool does not start");
  }

  Owned<GstBuffer> acquire() {
    GstBuffer *buffer = nullptr;
    require(gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr) == GST_FLOW_OK, "its pool gives no buffer");
    return Owned<GstBuffer>(buffer);
  }

  Owned<GstBuffer> new_input() {
    if (job_.row.stays_on_device()) return new_input_on_device();
    Owned<GstBuffer> buffer =
        pool_ ? acquire() : Owned<GstBuffer>(gst_buffer_new_allocate(nullptr, job_.frame.size(), nullptr));
    if (!gst_buffer_get_video_meta(buffer.get()) || job_.in().format->is_array) {
      gst_buffer_fill(buffer.get(), 0, job_.frame.data(), job_.frame.size());
      return buffer;
    }
    GstVideoFrame from{}, to;
    gst_video_info_from_caps(&from.info, caps_.get());
    std::ranges::copy(planes_of(job_.in(), const_cast<uint8_t *>(job_.frame.data())), from.data);
    require(gst_video_frame_map(&to, &from.info, buffer.get(), GST_MAP_WRITE), "an input cannot be mapped");
    gst_video_frame_copy(&to, &from);
    gst_video_frame_unmap(&to);
    return buffer;
  }

  Owned<GstBuffer> new_input_on_device() {
    GstClContext *context = job_.device.context;
    const std::unique_ptr<_cl_mem, decltype(&clReleaseMemObject)> memory(
        clCreateBuffer(gst_cl_context_get_handle(context), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, job_.frame.size(),
                       const_cast<uint8_t *>(job_.frame.data()), nullptr),
        clReleaseMemObject);
    require(memory != nullptr, "the device has no room for an input");
    Owned<GstBuffer> buffer(gst_cl_buffer_new_wrapped(context, memory.get(), nullptr, nullptr, nullptr, nullptr));
    require(buffer != nullptr, "an input cannot be wrapped");
    return buffer;
  }

  // A pooled frame keeps its pixels and is only marked as written, as by a decoder that costs nothing.
  Owned<GstBuffer> next_input() {
    if (!pool_) return Owned<GstBuffer>(gst_buffer_copy(inputs_[sent_ % inputs_.size()].get()));
    Owned<GstBuffer> buffer = acquire();
    require(map_each_memory(buffer.get(), GST_MAP_WRITE), "an input cannot be mapped");
    return buffer;
  }

  static void on_frame(GstElement *, GstBuffer *buffer, GstPad *, Stream *stream) {
    if (stream->job_.row.stays_on_device())
      stream->held_.emplace_back(gst_buffer_ref(buffer));
    else
      stream->received_ += map_each_memory(buffer, GST_MAP_READ);
  }

  // Takes finished frames from the application's end, until only `in_flight` are left.
  void collect(size_t in_flight) {
    while (app_source_ && sent_ - received_ > in_flight) {
      GstSample *sample = nullptr;
      g_signal_emit_by_name(sink_.get(), "try-pull-sample", 10 * GST_SECOND, &sample);
      const Owned<GstSample> owned(sample);
      require(sample && map_each_memory(gst_sample_get_buffer(sample), GST_MAP_READ), "no frame came out");
      received_++;
    }
    for (; held_.size() > in_flight; held_.pop_front()) {
      GstClFrame frame;
      require(gst_cl_buffer_get_frame(held_.front().get(), out_caps_.get(), job_.device.context, &frame, nullptr) &&
                  clWaitForEvents(1, &frame.ready) == CL_SUCCESS,
              "a frame is not on the device");
      received_++;
    }
  }

  const Job &job_;
  Owned<GstCaps> caps_, out_caps_{gst_caps_from_string(job_.out().caps().c_str())};
  Owned<GstElement> pipeline_, app_source_, sink_;
  Owned<GstPad> source_;
  Owned<GstBufferPool> pool_;
  std::vector<Owned<GstBuffer>> inputs_;
  std::deque<Owned<GstBuffer>> held_;
  const std::vector<clcore::Rect> regions_ =
      job_.stages[0].task == Task::kRegions ? regions_in(job_.in().size) : std::vector<clcore::Rect>();
  size_t sent_ = 0, received_ = 0;
};

}  // namespace

Run through_pipeline(const Job &job, const std::string &elements) {
  std::vector<std::shared_ptr<Stream>> streams;
  for (int i = 0; i < job.row.streams; i++) streams.emplace_back(std::make_shared<Stream>(job, elements))->start();
  if (streams.size() == 1) return [stream = streams[0]](int frames) { stream->run(frames); };
  return [streams](int frames) {
    std::vector<std::exception_ptr> failures(streams.size());
    {
      std::vector<std::jthread> threads;
      threads.reserve(streams.size());
      for (size_t i = 0; i < streams.size(); i++)
        threads.emplace_back([&, i] {
          try {
            streams[i]->run(static_cast<int>((frames + i) / streams.size()));
          } catch (const std::exception &) {
            failures[i] = std::current_exception();
          }
        });
    }
    for (const std::exception_ptr &failure : failures)
      if (failure) std::rethrow_exception(failure);
  };
}

}  // namespace bench
