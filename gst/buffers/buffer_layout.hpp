// SPDX-License-Identifier: LGPL-2.1-or-later
// Where a buffer's pixels lie, checked, and the way to them for the device.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "clcore/operations/unpack.hpp"
#include "clcore/video/geometry.hpp"
#include "gst/caps/video_caps.hpp"

namespace gstcl {

// What the caps and a buffer's flags say of its fields.
struct Fields {
  Fields() = default;
  Fields(GstBuffer *buffer, const VideoCaps &video);

  bool interlaced = false;
  bool top_is_first = true;     // For a buffer of single fields: whether it is a top one
  bool shows_only_one = false;  // Of the two that it has

  bool operator==(const Fields &) const = default;
};

struct BufferLayout {
  // Throws unless every row lies inside the buffer. With `can_crop`, `frame` is all that the video meta describes.
  // Without, only a crop to the caps' size applies, and any other is left for downstream. That crop is applied by
  // offsetting the planes, unless it starts between chroma samples or the format is indirect.
  BufferLayout(GstBuffer *buffer, const VideoCaps &video, bool can_crop = false);

  // Whether the picture is all of `frame`.
  [[nodiscard]] bool is_uncropped() const { return crop == clcore::Rect{{0, stored.width}, {0, stored.height}}; }

  // With no memories, and offsets from the buffer's start. It may be a single field, or the input of an Unpack.
  clcore::Frame frame;
  std::vector<int> row_bytes;  // Of each plane
  std::vector<clcore::Tiling> tilings;
  clcore::Size stored;  // The size of `frame`, or of the frame whose field it is
  clcore::Rect crop;    // The picture within that
  clcore::Rect shown;   // The picture as the buffer's metas count places
  Fields fields;
  bool applies_crop_meta = false;
  bool is_default = true;  // It can be read without a video meta

 private:
  // Returns the corner by which the planes are to be offset.
  std::pair<int, int> apply_crop_meta(const GstVideoCropMeta &meta, const VideoCaps &video, clcore::Size whole,
                                      bool can_crop);
  void describe_tiles(const VideoCaps &video);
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
