// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/buffers/inputs.hpp"

#include "clcore/operations/scale.hpp"

namespace gstcl {

using clcore::Frame;

clcore::Scan scan_of(const Fields &fields, const VideoCaps &out, const clcore::Placement &placement) {
  using enum clcore::Scan;
  if (!fields.interlaced || out.is_progressive() || out.is_single_fields() || placement.orientation.transposes)
    return kProgressive;
  return placement.swaps_fields() ? kSwappedFields : kFields;
}

BoundFrame Inputs::bind(GstBuffer *buffer, const BufferLayout &layout) const {
  return {buffer, layout, context_, [this](std::span<const uint8_t> bytes) { return runner_.import(bytes); }};
}

// A copy is free once no Input holds it.
Frame Inputs::spare_frame(const VideoCaps &video, clcore::Size size, bool interlaced, std::optional<int> parity) {
  constexpr size_t kMostKept = 12;  // An unpacked and a cropped one for each of five fields, and spares
  const int height = parity ? clcore::rows_in_field(size.height, 0) : size.height;
  // Its memory is allocated only when it is first used.
  Frame frame = Frame::allocate(context_, video.format(), size.width, height, interlaced && !parity);
  const auto serves = [&](const Frame &copy) {
    return copy.planes[0].memory.use_count() == std::ssize(copy.planes) && copy.format == frame.format &&
           copy.width == frame.width && copy.height == frame.height &&
           copy.planes.back().offset == frame.planes.back().offset &&
           copy.planes.back().rows == frame.planes.back().rows;
  };
  if (const auto found = std::ranges::find_if(copies_, serves); found != copies_.end()) {
    frame = *found;
  } else {
    if (copies_.size() == kMostKept) copies_.erase(copies_.begin());
    copies_.push_back(frame);
  }
  frame.parity = parity;
  return frame;
}

std::shared_ptr<const Input> Inputs::prepare(GstBuffer *buffer, const BufferLayout &layout, const VideoCaps &video,
                                             bool must_crop) {
  const auto input = std::make_shared<Input>(Input{bind(buffer, layout)});
  Frame &frame = input->frame = input->bound.frame;
  const auto replace = [&](clcore::Operation &operation, const Frame &copy, clcore::Scan scan) {
    runner_.run(operation, {frame, copy}, scan, clcore::Delivery::kDevice);
    frame = copy;
  };
  if (video.indirect)
    replace(operations_.get<clcore::Unpack>({&video.format(), layout.tilings}),
            spare_frame(video, layout.stored, false, frame.parity), clcore::Scan::kProgressive);
  if (must_crop && !layout.is_uncropped()) {
    const clcore::Placement placement{layout.crop, video.whole()};
    const std::optional<int> parity = frame.parity && placement.swaps_fields() ? 1 - *frame.parity : frame.parity;
    replace(operations_.get<clcore::Scale>(
                {video.encoding, video.encoding, {layout.stored, video.whole().size(), placement}}),
            spare_frame(video, video.whole().size(), layout.fields.interlaced, parity),
            scan_of(layout.fields, video, placement));
  }
  return input;
}

}  // namespace gstcl
