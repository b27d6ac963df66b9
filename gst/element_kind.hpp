// SPDX-License-Identifier: LGPL-2.1-or-later
// An element is its caps rules, its properties and the operation that it asks for. The rest is in the base class.
#pragma once

#include "clcore/run/operation.hpp"
#include "clcore/video/geometry.hpp"
#include "gst/buffers/buffer_layout.hpp"
#include "gst/buffers/frame_history.hpp"
#include "gst/buffers/metas.hpp"
#include "gst/caps/rules.hpp"
#include "gst/properties.hpp"

namespace gstcl {

// All that the operation for one output frame may depend on.
struct Job {
  std::shared_ptr<const VideoCaps> in, out;
  Properties properties;
  clcore::Size stored;  // Of the input, before the crop
  clcore::Rect crop;
  Fields fields;
  bool is_backwards = false;     // The stream is playing in reverse
  int output_index = 0;          // Among the outputs of one input
  std::optional<Region> region;  // The one that this output shows, as far as it lies inside the frame

  bool operator==(const Job &) const = default;
};

// The input that a job is for.
struct CurrentFrame {
  GstBuffer *buffer;
  const BufferLayout &layout;
  enum class Before { kNothing, kPassedThrough, kProcessed } before;  // What became of the frame before it
};

// As ElementKind::operation, but it is called for each frame, and may remember earlier ones.
using FrameOperation = std::function<clcore::Operation &(clcore::OperationCache &, const Job &, const CurrentFrame &)>;

struct ElementKind {
  const char *name, *type_name, *long_name, *classification, *description;
  RulesMaker rules = make_rules<CapsRules>;
  std::vector<GParamSpec *> (*properties)();
  // Returns operations.get<SomeOperation>(settings). It is called only when the job has changed.
  clcore::Operation &(*operation)(clcore::OperationCache &operations, const Job &job);

  // The rest is optional.

  // In place of `operation`. It is called as the element starts.
  FrameOperation (*new_frame_operation)(GstElement *element) = nullptr;
  // Whether frames can pass through untouched. It is asked only if the caps on both sides mean the same.
  bool (*is_idle)(const Job &job) = nullptr;
  // Whether the operation applies the job's crop. Otherwise it is given a cropped copy.
  bool follows_crop = false;
  // For a scaler: which part of the job's crop is shown, and where. It does not throw.
  clcore::Placement (*placement)(const Job &job) = nullptr;
  // A warning about a property that has been set and does not apply to these caps, or null.
  const char *(*unused_property)(const Job &job) = nullptr;
  // The frames around the current one that the operation reads, as kPrevious and kNext.
  Neighbours (*neighbours)(const Job &job) = nullptr;
  GType (*interface)() = nullptr;  // One that has only properties
  // How many frames come out for this input, if not always one. Several share its duration equally.
  int (*output_count)(const Job &job, GstBuffer *in) = nullptr;
  // Whether one frame comes out for each region of interest instead, with the input's timestamps.
  bool (*cuts_regions)(const Properties &properties) = nullptr;
};

bool register_element(GstPlugin *plugin, const ElementKind &kind);

// Of an input buffer. Where the segment does not count time, it is the buffer's timestamp.
GstClockTime stream_time(GstElement *element, GstBuffer *buffer);

}  // namespace gstcl
