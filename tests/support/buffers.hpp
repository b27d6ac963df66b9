// SPDX-License-Identifier: LGPL-2.1-or-later
// Pictures to and from GstBuffers, in any layout.
#pragma once

#include <gst/video/video.h>

#include "handles.hpp"
#include "picture.hpp"

namespace support {

struct Layout {
  std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
  std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
  gsize size = 0;
  bool video_meta = false;
  bool memory_per_plane = false;
  uint8_t padding = 0xAA;  // Fills every byte between rows and planes
};

// What the caps alone imply: GStreamer's layout, or tight rows for an array format.
Layout default_layout(const Video &video);
// At some odd widths GStreamer gives UYVP a stride that is shorter than its row.
bool has_whole_rows(const Video &video);
// Has a video meta, `gap` bytes before each plane, and nothing after each plane's last row. Not for array formats.
Layout strided_layout(const Video &video, const std::vector<int> &strides, int gap = 0);
// The same, with strides `extra` bytes longer than the rows.
Layout padded_layout(const Video &video, int extra, int gap = 0);

// Samples are rounded to nearest.
std::vector<uint8_t> pack_bytes(const Picture &picture, const Layout &layout);
Owned<GstBuffer> pack(const Picture &picture, const Layout &layout);
Owned<GstBuffer> pack(const Picture &picture);

// The caps of `video` with interlace-mode=alternate, and one buffer of such a stream.
std::string as_single_fields(Video video);
Owned<GstBuffer> pack_field(const Picture &frame, int parity);

// Follows the buffer's video meta, if any. Throws std::runtime_error if the buffer is too short.
Picture unpack(GstBuffer *buffer, const Video &video);
// Whether the x of RGBx and its like is 255, and other unused bits are 0.
bool has_clean_padding(GstBuffer *buffer, const Video &video);

// `mixed` counts as progressive: set Video::interlaced from the buffer's flag.
Video video_from_caps(const GstCaps *caps);

}  // namespace support
