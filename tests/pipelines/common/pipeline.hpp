// SPDX-License-Identifier: LGPL-2.1-or-later
// A running pipeline, as an application sees it.
#pragma once

#include <gst/app/app.h>
#include <gtest/gtest.h>

#include <functional>
#include <mutex>
#include <optional>

#include "tests/support/buffers.hpp"

namespace pipelines {

using namespace support;

inline constexpr GstClockTime kFrameTime = GST_SECOND / 30;
// A frame's place in a stream of 30 frames a second.
inline int index_of(const GstBuffer *buffer) {
  return static_cast<int>(gst_util_uint64_scale_round(GST_BUFFER_PTS(buffer), 30, GST_SECOND));
}

// Polls `condition`, and gives up after a wait that only a hang explains.
bool eventually(const std::function<bool()> &condition);

Owned<GstCaps> caps_from(const std::string &text);
Video video_on(GstPad *pad);
// Calls `callback` for all that passes `pad` and matches `type`, as long as the pad lives.
void on_pad(GstPad *pad, int type, std::function<void(GstPadProbeInfo *)> callback);
// Answers the allocation queries that reach `pad` with what `propose` adds to them.
void on_allocation_query(GstPad *pad, std::function<void(GstQuery *)> propose);

struct Frame {
  GstBuffer *buffer() const { return gst_sample_get_buffer(sample.get()); }
  GstCaps *caps() const { return gst_sample_get_caps(sample.get()); }
  Picture picture() const { return unpack(buffer(), video_from_caps(caps())); }

  Owned<GstSample> sample;
};

struct Failure {
  std::string factory;  // Of the element that posted it
  GQuark domain;
  int code;
  std::string message, debug;
};

// Launch-line pieces.
std::string app_sink(const std::string &name = "out");
std::string between_app_ends(const std::string &filters);

// Whatever goes wrong outside the two AssertionResults throws std::runtime_error.
class Pipeline {
 public:
  explicit Pipeline(const std::string &launch);
  Pipeline(const Pipeline &) = delete;
  ~Pipeline();

  // These three stay valid as long as the pipeline.
  GstElement *get() const { return pipeline_.get(); }
  GstElement *element(const std::string &name) const;
  GstPad *pad(const std::string &element_name, const char *pad_name) const;

  GstStateChangeReturn set_state(GstState state) { return gst_element_set_state(get(), state); }
  void play() { set_state(GST_STATE_PLAYING); }
  // Waits until the state has been reached.
  void reach(GstState state);
  // A flushing seek. It plays backwards from `index` if `rate` is negative.
  void seek(int index, double rate = 1);

  // Through the appsrc "in".
  void push(Owned<GstBuffer> buffer, const std::string &caps);
  void push(Owned<GstBuffer> buffer, const Video &video) { push(std::move(buffer), video.caps()); }
  void end_stream();

  // Empty at the end of the stream, or after an error.
  std::optional<Frame> try_pull(const std::string &sink = "out");
  Frame pull(const std::string &sink = "out");
  // Plays, pushes and pulls.
  Frame process(Owned<GstBuffer> buffer, const Video &video);

  // Both play, and wait for an error or the end of the stream.
  testing::AssertionResult finishes();
  // The first error is from one of our elements, it has all of `words`, and they post no other. Stops the pipeline.
  testing::AssertionResult fails_once(GQuark domain, int code, const std::vector<std::string> &words);

  std::vector<Failure> failures() const;
  std::string report() const;
  // Stopping a pipeline while its first events are under way now and then makes its source or a queue post a flow
  // error, with stock elements alone too.
  void forget_upstream_flow_errors();
  // Called on the thread that posts each message. Set it before the first change of state.
  std::function<void(GstMessage *)> on_message;

 private:
  void record(GstMessage *message);
  bool play_until_ended();

  Owned<GstElement> pipeline_;
  mutable std::mutex mutex_;
  std::vector<Failure> failures_;
  bool ended_ = false;
};

}  // namespace pipelines
