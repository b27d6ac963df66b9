// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/runner.hpp"
#include "gst/buffer_layout.hpp"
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
  void set_properties(Properties properties) { job_.properties = std::move(properties); }
  // Whether frames go through untouched, unless one needs a crop or another layout.
  [[nodiscard]] bool is_idle() const;

  // Takes places under the input's caps to places in the output, as for the latest frame.
  [[nodiscard]] clcore::Placement pointer_placement() const;

  // Reads what downstream answered to our allocation query.
  void note_downstream(GstQuery *query);
  [[nodiscard]] bool must_deliver_to_device() const { return application_wants_device_; }
  void propose_allocation(GstQuery *query) const;

  // Returns `in` itself if it can go on as it is, and otherwise an unwritten buffer for process().
  GstBuffer *output_for(GstBuffer *in);
  void process(GstBuffer *in, GstBuffer *out);

 private:
  clcore::Operation &operation();
  [[nodiscard]] clcore::Rect picture() const;
  [[nodiscard]] bool swaps_fields(clcore::Rect crop) const;
  [[nodiscard]] clcore::Scan scan_of(clcore::Rect crop) const;
  const clcore::Frame &cropped(const clcore::Frame &frame);
  void warn_of_unused_property();
  void drop_pool();

  GstElement *element_;
  const ElementKind &kind_;
  std::shared_ptr<clcore::Context> context_;
  clcore::Runner runner_;
  Job job_, operation_job_;
  BufferLayout input_layout_;  // From output_for() to process()
  std::unique_ptr<clcore::Operation> operation_;
  struct Cropper {
    Job job;
    std::unique_ptr<clcore::Operation> operation;
    clcore::Frame result;
  } cropper_;
  Owned<GstBufferPool> pool_;
  bool has_warned_ = false;
  bool downstream_reads_video_meta_ = false, downstream_is_on_device_ = false, application_wants_device_ = false;
};

}  // namespace gstcl
