// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include <array>
#include <memory>
#include <optional>

#include "clcore/video/encoding.hpp"
#include "clcore/video/geometry.hpp"

namespace gstcl {

inline constexpr int kLargestSide = 16384;
inline constexpr const char *kRaw = "video/x-raw", *kBayer = "video/x-bayer";

// Whether frames with these features lie in ordinary memory.
bool is_host_memory(const GstCapsFeatures *features);

// Fixed caps, read. GstVideoInfo will not do: it knows no array format, and drops a tag if another is missing.
struct VideoCaps {
  // None, with the `reason` and a line in the log, if they are not caps that we can honour.
  static std::optional<VideoCaps> parse(const GstStructure *structure, const GstCapsFeatures *features,
                                        const char **reason = nullptr);
  static std::optional<VideoCaps> parse(const GstCaps *caps, const char **reason = nullptr);

  [[nodiscard]] const clcore::Format &format() const { return *encoding.format; }
  [[nodiscard]] clcore::Rect whole() const { return {{0, width}, {0, height}}; }
  [[nodiscard]] const GstStructure *structure() const { return gst_caps_get_structure(caps.get(), 0); }
  [[nodiscard]] bool has_field(const char *name) const { return gst_structure_has_field(structure(), name); }
  [[nodiscard]] bool is_progressive() const { return interlacing == GST_VIDEO_INTERLACE_MODE_PROGRESSIVE; }
  [[nodiscard]] bool is_single_fields() const { return interlacing == GST_VIDEO_INTERLACE_MODE_ALTERNATE; }
  [[nodiscard]] GstVideoFieldOrder field_order() const;
  // Whether the same bytes are the same picture under both.
  [[nodiscard]] bool same_pixels(const VideoCaps &other) const;

  std::shared_ptr<GstCaps> caps;
  clcore::Encoding encoding;  // With `indirect`, that of the unpacked frames
  const clcore::IndirectFormat *indirect = nullptr;
  bool is_unreadable = false;  // The frames are in another API's memory, say, and can only pass through
  int width = 0, height = 0, par_n = 1, par_d = 1, fps_n = 0, fps_d = 1;
  GstVideoInterlaceMode interlacing = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  GstVideoColorimetry stated{}, colorimetry{};  // As the caps have it, and with defaults for what they lack
  GstVideoChromaSite chroma_site{};
  // The layout of a frame that has no video meta
  std::array<gsize, GST_VIDEO_MAX_PLANES> offset{};
  std::array<int, GST_VIDEO_MAX_PLANES> stride{};
  gsize size = 0;
};

}  // namespace gstcl
