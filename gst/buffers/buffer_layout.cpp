// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/buffers/buffer_layout.hpp"

#include <algorithm>

#include "clcore/error.hpp"
#include "clcore/text.hpp"
#include "gst/buffers/memory.hpp"

namespace gstcl {
namespace {

using clcore::cat;
using clcore::Error;

struct Extent {
  int64_t begin, end;
};

Extent extent_of(const clcore::Frame &frame, size_t p) {
  const clcore::PlaneView &view = frame.planes[p];
  const int64_t last_row = view.offset + int64_t{view.stride} * (view.rows - 1);
  return {std::min(view.offset, last_row),
          std::max(view.offset, last_row) + frame.format->planes[p].row_bytes(frame.width)};
}

[[noreturn]] void reject(const std::string &why) { throw Error(Error::Kind::kBadFrame, why); }

void check_extents(const clcore::Frame &frame, int64_t size, bool interlaced) {
  // GStreamer counts a buffer's bytes in 32 bits as it looks for a plane's memory.
  if (size > G_MAXUINT32)
    reject(cat("A frame's buffer is too large: it has ", size, " bytes, and must be under 4 GiB"));
  int64_t needed = 0;
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const clcore::PlaneView &view = frame.planes[p];
    const int row_bytes = frame.format->planes[p].row_bytes(frame.width);
    if (view.rows > 1 && std::abs(int64_t{view.stride}) < row_bytes)
      reject(
          cat("A frame's video meta gives plane ", p, " a stride of ", view.stride, " bytes for rows of ", row_bytes));
    // A field's stride is twice the frame's, and is an int too.
    if (interlaced && std::abs(int64_t{view.stride}) > G_MAXINT / 2)
      reject(cat("A frame's video meta gives plane ", p, " a stride of ", view.stride,
                 " bytes, and an interlaced one must be under 1 GiB"));
    const Extent extent = extent_of(frame, p);
    if (extent.begin < 0) reject(cat("A frame's video meta puts plane ", p, " before the start of its buffer"));
    needed = std::max(needed, extent.end);
  }
  if (needed > size)
    reject(cat("A frame is too short: it has ", size, " bytes, and ", frame.format->name, " at ", frame.width, "x",
               frame.height, " needs ", needed));
}

// In interlaced 4:2:0 each field has its own chroma, which can take a row more than the frame would. Not all writers
// leave room for it.
void add_second_field_chroma(clcore::Frame &frame, int64_t size) {
  for (size_t p = 0; p < frame.planes.size(); p++) {
    if (frame.format->planes[p].row_pixels == 1 || frame.height % 4 != 2) continue;
    clcore::PlaneView &view = frame.planes[p];
    view.rows++;
    const Extent extent = extent_of(frame, p);
    const int64_t row = view.offset + int64_t{view.stride} * (view.rows - 1);
    const bool taken = std::ranges::any_of(frame.planes, [&](const auto &other) { return other.offset == row; });
    if (taken || extent.begin < 0 || extent.end > size) view.rows--;
  }
}

clcore::Span clipped(guint start, guint size, int limit) {
  const guint first = std::min<guint>(start, limit);
  return {static_cast<int>(first), static_cast<int>(std::min(size, limit - first))};
}

}  // namespace

BufferLayout::BufferLayout(GstBuffer *buffer, const VideoCaps &video, bool can_crop)
    : frame{&video.format(), video.width, video.height},
      crop(video.whole()),
      shown(crop),
      interlaced(video.interlacing == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
                 (video.interlacing == GST_VIDEO_INTERLACE_MODE_MIXED &&
                  GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))) {
  const clcore::Format &format = video.format();
  const GstVideoMeta *const meta = gst_buffer_get_video_meta(buffer);
  const int stored_width = meta ? MIN(meta->width, kLargestSide) : video.width;
  const int stored_height = meta ? MIN(meta->height, kLargestSide) : video.height;
  if (meta && (stored_width < video.width || stored_height < video.height || meta->n_planes < format.planes.size()))
    reject(cat("A frame's video meta gives ", meta->width, "x", meta->height, " in ", meta->n_planes,
               " planes, and its caps need ", video.width, "x", video.height, " in ", format.planes.size()));

  int left = 0, top = 0;
  if (const GstVideoCropMeta *const cut = gst_buffer_get_video_crop_meta(buffer)) {
    const clcore::Rect wanted{clipped(cut->x, cut->width, stored_width), clipped(cut->y, cut->height, stored_height)};
    applies_crop_meta = can_crop || (wanted.x.size == video.width && wanted.y.size == video.height);
    if (applies_crop_meta) shown = wanted;
    const int grid_rows = interlaced && format.chroma.y > 1 ? 2 * format.chroma.y : format.chroma.y;
    const bool starts_on_grid = wanted.x.start % format.group_pixels() == 0 && wanted.y.start % grid_rows == 0;
    if (can_crop || (applies_crop_meta && !starts_on_grid)) {
      if (wanted.x.size == 0 || wanted.y.size == 0) reject("A frame's crop meta leaves nothing of its picture");
      crop = wanted;
      frame.width = stored_width;
      frame.height = stored_height;
    } else if (applies_crop_meta) {
      left = wanted.x.start;
      top = wanted.y.start;
    }
  }

  for (size_t p = 0; p < format.planes.size(); p++) {
    const clcore::Plane &plane = format.planes[p];
    constexpr gsize kBeyondAnyBuffer = gsize{1} << 60;
    const auto offset = static_cast<int64_t>(std::min(meta ? meta->offset[p] : video.offset[p], kBeyondAnyBuffer));
    const int stride = meta ? meta->stride[p] : video.stride[p];
    frame.planes.push_back({nullptr, offset + int64_t{stride} * plane.rows(top) + plane.row_bytes(left), stride,
                            plane.rows(frame.height)});
    is_default =
        is_default && frame.planes[p].offset == static_cast<int64_t>(video.offset[p]) && stride == video.stride[p];
  }
  const auto size = static_cast<int64_t>(gst_buffer_get_size(buffer));
  check_extents(frame, size, interlaced);
  if (interlaced) add_second_field_chroma(frame, size);
}

// A run of a buffer's memories, and the part of it that planes lie in.
struct BoundFrame::Mapping {
  Mapping(GstBuffer *buffer, guint first, guint count)
      : first(first), count(count), memory(gst_buffer_get_memory_range(buffer, first, count)) {
    if (!memory || !gst_memory_map(memory.get(), &info, GST_MAP_READ)) reject("A frame's memory cannot be mapped");
  }
  Mapping(const Mapping &) = delete;
  ~Mapping() { gst_memory_unmap(memory.get(), &info); }

  guint first, count;
  Owned<GstMemory> memory;
  GstMapInfo info{};
  Extent used{G_MAXINT64, 0};
  std::vector<size_t> planes;
};

BoundFrame::BoundFrame(GstBuffer *buffer, const BufferLayout &layout, const std::shared_ptr<clcore::Context> &context,
                       const Import &import)
    : frame(layout.frame) {
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const Extent extent = extent_of(frame, p);
    guint first = 0, count = 0;
    gsize skip = 0;
    gst_buffer_find_memory(buffer, extent.begin, extent.end - extent.begin, &first, &count, &skip);
    clcore::PlaneView &view = frame.planes[p];
    view.offset += static_cast<int64_t>(skip) - extent.begin;
    GstMemory *const memory = gst_buffer_peek_memory(buffer, first);
    if (count == 1) view.memory = core_of(memory, context);
    if (view.memory) {
      view.offset += static_cast<int64_t>(memory->offset);
      continue;
    }
    auto found = std::ranges::find_if(mappings_, [&](const auto &m) { return m->first == first && m->count == count; });
    Mapping &mapping =
        *(found != mappings_.end() ? *found : mappings_.emplace_back(std::make_shared<Mapping>(buffer, first, count)));
    const Extent within = extent_of(frame, p);
    mapping.used = {std::min(mapping.used.begin, within.begin), std::max(mapping.used.end, within.end)};
    mapping.planes.push_back(p);
  }
  for (const auto &mapping : mappings_) {
    const auto memory = import({mapping->info.data + mapping->used.begin, mapping->info.data + mapping->used.end});
    for (const size_t p : mapping->planes) {
      frame.planes[p].memory = memory;
      frame.planes[p].offset -= mapping->used.begin;
    }
  }
}

}  // namespace gstcl
