// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gst/buffers/inputs.hpp"
#include "gst/element_kind.hpp"

namespace gstcl {

// An element's work from start to stop. Used under its stream lock. Whatever fails throws.
class Stream {
 public:
  Stream(GstElement *element, const ElementKind &kind, std::shared_ptr<clcore::Context> context);
  Stream(const Stream &) = delete;
  ~Stream();

  void set_caps(VideoCaps in, VideoCaps out);
  [[nodiscard]] bool has_caps() const { return job_.in != nullptr; }
  void set_properties(Properties properties);
  // In reverse playback, a frame's second field comes first.
  void set_backwards(bool backwards) { is_backwards_ = backwards; }
  // Whether frames go through untouched, unless one needs a crop or another layout.
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] Neighbours neighbours() const { return history_.neighbours; }
  // How long a frame waits for those after it.
  [[nodiscard]] GstClockTime latency() const;
  [[nodiscard]] bool holds_back_a_frame() const { return history_.has(0); }

  // The latest frame's crop and its rectangle in the output, for mapping pointer events.
  [[nodiscard]] clcore::Placement pointer_placement() const;

  // Reads what downstream answered to our allocation query.
  void note_downstream(GstQuery *query);
  [[nodiscard]] bool must_deliver_to_device() const { return application_wants_device_; }
  void propose_allocation(GstQuery *query) const;

  // After each of these two, call next_output() until it returns null.
  void add_input(Owned<GstBuffer> buffer);
  // Says that the frames so far will have no successors, so that any that wait for one come out. Then call flush().
  void end_input() { history_.end(); }
  // The input itself if it can go on as it is, or else a new frame. Null if more input is needed.
  Owned<GstBuffer> next_output();
  [[nodiscard]] bool passed_through() const { return passed_through_; }
  // An input that has given no output at all, if there has been one since the last call.
  Owned<GstBuffer> take_skipped_frame() { return std::move(skipped_); }
  // Lets go of the input frames that are held.
  void flush();

 private:
  BufferLayout read_layout(GstBuffer *buffer) const;
  [[nodiscard]] Job typical_job() const;
  [[nodiscard]] GstClockTime input_duration(int buffers) const;
  void make_outputs();
  Owned<GstBuffer> output_of(GstBuffer *in, int &count);
  int choose_region(GstBuffer *in);
  [[nodiscard]] bool can_pass_through(GstBuffer *in, const BufferLayout &layout) const;
  Owned<GstBuffer> new_output(GstBuffer *in, const BufferLayout &layout);
  void process(const BufferLayout &layout, GstBuffer *out);
  void set_field_flags(GstBuffer *out, const clcore::Placement &moved) const;
  clcore::Operation &operation(const BufferLayout &layout);

  [[nodiscard]] clcore::Placement placement(const Job &job) const;
  void warn_of_unused_property();
  void drop_pool();

  GstElement *element_;
  const ElementKind &kind_;
  std::shared_ptr<clcore::Context> context_;
  clcore::Runner runner_;
  Inputs inputs_;
  FrameHistory history_;
  Properties properties_;  // The latest. The job has those of its own frame.
  Job job_, operation_job_;
  clcore::OperationCache operations_;
  FrameOperation frame_operation_;
  CurrentFrame::Before before_ = CurrentFrame::Before::kNothing;
  std::deque<Owned<GstBuffer>> outputs_;  // Made, and not yet asked for
  Owned<GstBuffer> skipped_;
  std::vector<Region> regions_;             // Of the current frame
  clcore::Operation *operation_ = nullptr;  // For operation_job_
  Owned<GstBufferPool> pool_;
  clcore::Delivery delivery_ = clcore::Delivery::kHost;
  bool downstream_reads_video_meta_ = false, application_wants_device_ = false;
  bool has_warned_ = false, passed_through_ = false, is_backwards_ = false, same_curve_ = true, same_pixels_ = false;
};

}  // namespace gstcl
