// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/runner.hpp"
#include "gst/buffers/buffer_layout.hpp"

namespace gstcl {

// An input buffer as an operation reads it. Drop it before the buffer.
struct Input {
  BoundFrame bound;
  clcore::Frame frame;  // That one's, or an unpacked or cropped copy
};

// How the rows of an input with these `fields` make up the pictures of an output.
clcore::Scan scan_of(const Fields &fields, const VideoCaps &out, const clcore::Placement &placement);

// Brings a stream's input buffers to the device in a form that its operation can read.
class Inputs {
 public:
  Inputs(const std::shared_ptr<clcore::Context> &context, clcore::Runner &runner)
      : context_(context), runner_(runner), operations_(context) {}

  [[nodiscard]] BoundFrame bind(GstBuffer *buffer, const BufferLayout &layout) const;
  // With `must_crop`, the frame is only the layout's crop.
  std::shared_ptr<const Input> prepare(GstBuffer *buffer, const BufferLayout &layout, const VideoCaps &video,
                                       bool must_crop);

 private:
  clcore::Frame spare_frame(const VideoCaps &video, clcore::Size size, bool interlaced, std::optional<int> parity);

  std::shared_ptr<clcore::Context> context_;
  clcore::Runner &runner_;
  clcore::OperationCache operations_;
  std::vector<clcore::Frame> copies_;
};

}  // namespace gstcl
