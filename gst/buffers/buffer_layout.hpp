// SPDX-License-Identifier: LGPL-2.1-or-later
// Where a buffer's pixels lie, checked, and the way to them for the device.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "clcore/run/frame.hpp"
#include "clcore/video/geometry.hpp"
#include "gst/caps/video_caps.hpp"

namespace gstcl {

struct BufferLayout {
  // Throws unless every row lies inside the buffer. With `can_crop`, `frame` is all that the video meta describes.
  // Without, only a crop to the caps' size applies, and any other is left for downstream. That crop is applied by
  // offsetting the planes, unless it starts between chroma samples.
  BufferLayout(GstBuffer *buffer, const VideoCaps &video, bool can_crop = false);

  // Whether the picture is all of `frame`.
  [[nodiscard]] bool is_uncropped() const { return crop == clcore::Rect{{0, frame.width}, {0, frame.height}}; }

  clcore::Frame frame;  // With no memories, and offsets from the buffer's start
  clcore::Rect crop;    // The picture within it
  clcore::Rect shown;   // The picture as the buffer's metas count places
  bool interlaced = false;
  bool applies_crop_meta = false;
  bool is_default = true;  // It can be read without a video meta
};

// A buffer as a frame that kernels can use, for as long as this lives.
class BoundFrame {
 public:
  using Import = std::function<std::shared_ptr<clcore::Memory>(std::span<const uint8_t>)>;

  // Memory that is not ours in `context` is mapped and given to `import`.
  BoundFrame(GstBuffer *buffer, const BufferLayout &layout, const std::shared_ptr<clcore::Context> &context,
             const Import &import);

 private:
  struct Mapping;
  std::vector<std::shared_ptr<Mapping>> mappings_;  // Before `frame`, so that they outlive it

 public:
  clcore::Frame frame;
};

}  // namespace gstcl
