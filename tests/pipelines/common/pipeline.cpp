// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline.hpp"

#include <algorithm>
#include <stdexcept>

namespace pipelines {

bool eventually(const std::function<bool()> &condition) {
  const gint64 deadline = g_get_monotonic_time() + 120 * G_TIME_SPAN_SECOND;
  while (!condition()) {
    if (g_get_monotonic_time() > deadline) return false;
    g_usleep(500);
  }
  return true;
}

Owned<GstCaps> caps_from(const std::string &text) { return Owned<GstCaps>(gst_caps_from_string(text.c_str())); }

Video video_on(GstPad *pad) { return video_from_caps(Owned<GstCaps>(gst_pad_get_current_caps(pad)).get()); }

namespace {

using Probe = std::function<GstPadProbeReturn(GstPadProbeInfo *)>;

void add_probe(GstPad *pad, int type, Probe probe) {
  gst_pad_add_probe(
      pad, static_cast<GstPadProbeType>(type),
      [](GstPad *, GstPadProbeInfo *info, gpointer data) { return (*static_cast<Probe *>(data))(info); },
      new Probe(std::move(probe)), [](gpointer data) { delete static_cast<Probe *>(data); });
}

// For an object that something else keeps alive.
template <class Object>
Object *borrowed(Object *object, const std::string &name) {
  if (!object) throw std::runtime_error("the pipeline has no " + name);
  gst_object_unref(object);
  return object;
}

bool is_ours(const Failure &failure) { return failure.factory.starts_with("cl"); }

}  // namespace

void on_pad(GstPad *pad, int type, std::function<void(GstPadProbeInfo *)> callback) {
  add_probe(pad, type, [callback = std::move(callback)](GstPadProbeInfo *info) {
    callback(info);
    return GST_PAD_PROBE_OK;
  });
}

void on_allocation_query(GstPad *pad, std::function<void(GstQuery *)> propose) {
  const auto type = GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH;
  add_probe(pad, type, [propose = std::move(propose)](GstPadProbeInfo *info) {
    GstQuery *query = gst_pad_probe_info_get_query(info);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
    propose(query);
    return GST_PAD_PROBE_HANDLED;
  });
}

std::string app_sink(const std::string &name) {
  return "appsink name=" + name + " sync=false max-buffers=2 enable-last-sample=false wait-on-eos=false";
}

std::string between_app_ends(const std::string &filters) {
  return "appsrc name=in format=time ! " + filters + " ! " + app_sink();
}

Pipeline::Pipeline(const std::string &launch) {
  g_autoptr(GError) error = nullptr;
  GstElement *parsed = gst_parse_launch_full(launch.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!parsed) throw std::runtime_error(launch + ": " + error->message);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
  const auto handler = [](GstBus *, GstMessage *message, gpointer self) {
    static_cast<Pipeline *>(self)->record(Owned<GstMessage>(message).get());
    return GST_BUS_DROP;
  };
  gst_bus_set_sync_handler(Owned<GstBus>(gst_element_get_bus(get())).get(), handler, this, nullptr);
}

Pipeline::~Pipeline() {
  set_state(GST_STATE_NULL);
  gst_bus_set_sync_handler(Owned<GstBus>(gst_element_get_bus(get())).get(), nullptr, nullptr, nullptr);
}

void Pipeline::record(GstMessage *message) {
  if (on_message) on_message(message);
  const std::lock_guard lock(mutex_);
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS) ended_ = true;
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR) return;
  g_autoptr(GError) error = nullptr;
  g_autofree gchar *debug = nullptr;
  gst_message_parse_error(message, &error, &debug);
  GstElementFactory *factory = gst_element_get_factory(GST_ELEMENT(message->src));
  failures_.push_back(
      {factory ? GST_OBJECT_NAME(factory) : "", error->domain, error->code, error->message, debug ? debug : ""});
}

void Pipeline::forget_upstream_flow_errors() {
  const std::lock_guard lock(mutex_);
  std::erase_if(failures_, [](const Failure &failure) {
    return !failure.factory.starts_with("cl") && failure.debug.contains("streaming stopped, reason");
  });
}

GstElement *Pipeline::element(const std::string &name) const {
  return borrowed(gst_bin_get_by_name(GST_BIN(get()), name.c_str()), name);
}

GstPad *Pipeline::pad(const std::string &element_name, const char *pad_name) const {
  return borrowed(gst_element_get_static_pad(element(element_name), pad_name), pad_name);
}

void Pipeline::reach(GstState state) {
  set_state(state);
  const bool settled = eventually([&] {
    return !failures().empty() || gst_element_get_state(get(), nullptr, nullptr, 0) != GST_STATE_CHANGE_ASYNC;
  });
  if (!settled || !failures().empty()) throw std::runtime_error("the state was not reached" + report());
}

void Pipeline::seek(int index, double rate) {
  const auto time = static_cast<gint64>(gst_util_uint64_scale_ceil(index, GST_SECOND, 30));
  const auto flags = static_cast<GstSeekFlags>(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE);
  if (!gst_element_seek(get(), rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET, rate > 0 ? time : 0, GST_SEEK_TYPE_SET,
                        rate > 0 ? -1 : time)) {
    throw std::runtime_error("the seek failed" + report());
  }
  const std::lock_guard lock(mutex_);
  ended_ = false;
}

void Pipeline::push(Owned<GstBuffer> buffer, const std::string &caps) {
  GstAppSrc *source = GST_APP_SRC(element("in"));
  gst_app_src_set_caps(source, caps_from(caps).get());
  gst_app_src_push_buffer(source, buffer.release());
}

void Pipeline::end_stream() { gst_app_src_end_of_stream(GST_APP_SRC(element("in"))); }

std::optional<Frame> Pipeline::try_pull(const std::string &sink) {
  GstAppSink *app = GST_APP_SINK(element(sink));
  Owned<GstSample> sample;
  const bool answered = eventually([&] {
    const bool is_over = !failures().empty() || gst_app_sink_is_eos(app);
    sample.reset(gst_app_sink_try_pull_sample(app, is_over ? 0 : 20 * GST_MSECOND));
    return sample || is_over;
  });
  if (!answered) throw std::runtime_error("the stream hangs");
  if (!sample) return {};
  // GStreamer 1.22.0's appsink logs a critical after a flush if its own sample is still held.
  return Frame{Owned<GstSample>(gst_sample_copy(sample.get()))};
}

Frame Pipeline::pull(const std::string &sink) {
  std::optional<Frame> frame = try_pull(sink);
  if (!frame) throw std::runtime_error("no frame came out" + report());
  return std::move(*frame);
}

Frame Pipeline::process(Owned<GstBuffer> buffer, const Video &video) {
  play();
  push(std::move(buffer), video);
  return pull();
}

bool Pipeline::play_until_ended() {
  if (failures().empty()) play();
  return eventually([&] {
    const std::lock_guard lock(mutex_);
    return ended_ || !failures_.empty();
  });
}

testing::AssertionResult Pipeline::finishes() {
  if (!play_until_ended()) return testing::AssertionFailure() << "the stream hangs";
  return testing::AssertionResult(failures().empty()) << report();
}

testing::AssertionResult Pipeline::fails_once(GQuark domain, int code, const std::vector<std::string> &words) {
  if (!play_until_ended()) return testing::AssertionFailure() << "the stream hangs";
  set_state(GST_STATE_NULL);
  const std::vector<Failure> all = failures();
  if (std::ranges::count_if(all, is_ours) != 1 || !is_ours(all[0])) {
    return testing::AssertionFailure() << "expected one error of ours, before any other" << report();
  }
  if (all[0].domain != domain || all[0].code != code) {
    return testing::AssertionFailure() << "expected " << g_quark_to_string(domain) << ' ' << code << report();
  }
  for (const std::string &word : words) {
    if (!all[0].message.contains(word)) return testing::AssertionFailure() << "expected \"" << word << '"' << report();
  }
  return testing::AssertionSuccess();
}

std::vector<Failure> Pipeline::failures() const {
  const std::lock_guard lock(mutex_);
  return failures_;
}

std::string Pipeline::report() const {
  std::string text;
  for (const Failure &failure : failures()) {
    text += "\n" + failure.factory + ": " + g_quark_to_string(failure.domain) + " " + std::to_string(failure.code) +
            ": " + failure.message + "\n  " + failure.debug;
  }
  return text;
}

}  // namespace pipelines
