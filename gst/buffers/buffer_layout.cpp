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

Extent extent_of(const clcore::PlaneView &view, int row_bytes) {
  const int64_t last_row = view.offset + int64_t{view.stride} * (view.rows - 1);
  return {std::min(view.offset, last_row), std::max(view.offset, last_row) + row_bytes};
}

[[noreturn]] void reject(const std::string &why) { throw Error(Error::Kind::kBadFrame, why); }

void check_extents(const BufferLayout &layout, const VideoCaps &video, int64_t size) {
  const clcore::Frame &frame = layout.frame;
  // GStreamer counts a buffer's bytes in 32 bits as it looks for a plane's memory.
  if (size > G_MAXUINT32)
    reject(cat("A frame's buffer is too large: it has ", size, " bytes, and must be under 4 GiB"));
  int64_t needed = 0;
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const clcore::PlaneView &view = frame.planes[p];
    const int row_bytes = layout.row_bytes[p];
    if (view.rows > 1 && std::abs(int64_t{view.stride}) < row_bytes)
      reject(
          cat("A frame's video meta gives plane ", p, " a stride of ", view.stride, " bytes for rows of ", row_bytes));
    // A field's stride is twice the frame's, and is an int too.
    if (layout.fields.interlaced && std::abs(int64_t{view.stride}) > G_MAXINT / 2)
      reject(cat("A frame's video meta gives plane ", p, " a stride of ", view.stride,
                 " bytes, and an interlaced one must be under 1 GiB"));
    const Extent extent = extent_of(view, row_bytes);
    if (extent.begin < 0) reject(cat("A frame's video meta puts plane ", p, " before the start of its buffer"));
    needed = std::max(needed, extent.end);
  }
  if (needed > size)
    reject(cat("A frame is too short: it has ", size, " bytes, and ",
               video.indirect ? video.indirect->name : frame.format->name, " at ", layout.stored.width, "x",
               layout.stored.height, " needs ", needed));
}

// In interlaced 4:2:0 each field has its own chroma, which can take a row more than the frame would. Not all writers
// leave room for it.
void add_second_field_chroma(clcore::Frame &frame, int64_t size) {
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const clcore::Plane &plane = frame.format->planes[p];
    clcore::PlaneView &view = frame.planes[p];
    if (frame.height % 2 != 0 || 2 * plane.rows(frame.height / 2) == view.rows) continue;
    view.rows++;
    const Extent extent = extent_of(view, plane.row_bytes(frame.width));
    const int64_t row = view.offset + int64_t{view.stride} * (view.rows - 1);
    const bool taken = std::ranges::any_of(frame.planes, [&](const auto &other) { return other.offset == row; });
    if (taken || extent.begin < 0 || extent.end > size) view.rows--;
  }
}

// Cameras pad a row to four bytes, and GStreamer's own Bayer elements to four pixels. The buffer's size tells which.
int mosaic_stride(GstBuffer *buffer, const VideoCaps &video) {
  const int padded = video.format().planes[0].row_bytes(clcore::round_up(video.width, 4));
  return gst_buffer_get_size(buffer) == static_cast<gsize>(padded) * video.height ? padded : video.stride[0];
}

clcore::Span clipped(guint start, guint size, int limit) {
  const guint first = std::min<guint>(start, limit);
  return {static_cast<int>(first), static_cast<int>(std::min(size, limit - first))};
}

}  // namespace

Fields::Fields(GstBuffer *buffer, const VideoCaps &video) {
  const bool is_mixed = video.interlacing == GST_VIDEO_INTERLACE_MODE_MIXED;
  interlaced = is_mixed ? GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED) : !video.is_progressive();
  if (!interlaced) return;
  top_is_first = GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
  if (video.is_single_fields()) return;
  top_is_first = top_is_first || video.field_order() == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  shows_only_one = GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD);
}

std::pair<int, int> BufferLayout::apply_crop_meta(const GstVideoCropMeta &meta, const VideoCaps &video,
                                                  clcore::Size whole, bool can_crop) {
  const clcore::Format &format = video.format();
  const clcore::Rect wanted{clipped(meta.x, meta.width, whole.width), clipped(meta.y, meta.height, whole.height)};
  applies_crop_meta = can_crop || wanted.size() == video.whole().size();
  if (!applies_crop_meta) return {};
  shown = wanted;
  const bool keeps_fields = video.is_single_fields() || (fields.interlaced && format.chroma.y > 1);
  const bool starts_on_grid =
      wanted.x.start % format.group_pixels() == 0 && wanted.y.start % ((keeps_fields ? 2 : 1) * format.chroma.y) == 0;
  if (!can_crop && starts_on_grid && !video.indirect) return {wanted.x.start, wanted.y.start};
  if (wanted.x.size == 0 || wanted.y.size == 0) reject("A frame's crop meta leaves nothing of its picture");
  crop = wanted;
  stored = whole;
  return {};
}

// GStreamer's stride for a tiled plane holds the numbers of its tiles.
void BufferLayout::describe_tiles(const VideoCaps &video) {
  const GstVideoFormatInfo *const info =
      gst_video_format_get_info(gst_video_format_from_string(video.indirect->name.c_str()));
  for (size_t p = 0; p < frame.planes.size(); p++) {
    const clcore::Tiling &tiling =
        tilings.emplace_back(clcore::Tiling{static_cast<int>(GST_VIDEO_FORMAT_INFO_TILE_STRIDE(info, p)),
                                            static_cast<int>(GST_VIDEO_FORMAT_INFO_TILE_HEIGHT(info, p)),
                                            info->tile_mode == GST_VIDEO_TILE_MODE_ZFLIPZ_2X2});
    clcore::PlaneView &view = frame.planes[p];
    const int across = GST_VIDEO_TILE_X_TILES(view.stride), down = GST_VIDEO_TILE_Y_TILES(view.stride);
    const bool is_enough =
        across * tiling.row_bytes * 8 >= frame.width * video.format().depth() && down * tiling.rows >= view.rows;
    if (!is_enough || (tiling.zigzags && across % 2 != 0))
      reject(cat("A frame's video meta gives plane ", p, " ", across, " by ", down, " tiles, which cannot hold it"));
    row_bytes[p] = view.stride = across * tiling.row_bytes;
    view.rows = down * tiling.rows;
  }
}

BufferLayout::BufferLayout(GstBuffer *buffer, const VideoCaps &video, bool can_crop)
    : stored(video.whole().size()), crop(video.whole()), shown(crop), fields(buffer, video) {
  const bool has_palette = video.indirect && video.format().planes.size() == 1;
  const clcore::Format &format = has_palette ? clcore::two_byte_planes() : video.format();
  const int fields_in_frame = video.is_single_fields() ? 2 : 1;
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  // GStreamer takes Bayer for an encoded format, so the meta from a pool such as v4l2src's may describe nothing.
  if (meta && format.mosaic && (meta->n_planes == 0 || meta->stride[0] == 0)) meta = nullptr;
  clcore::Size whole = stored;
  if (meta)
    whole = {static_cast<int>(MIN(meta->width, kLargestSide)), static_cast<int>(MIN(meta->height, kLargestSide))};
  // The meta of a single field may give its own height, or its frame's.
  if (whole.height < video.height) whole.height *= fields_in_frame;
  if (meta && (whole.width < video.width || whole.height < video.height || meta->n_planes < format.planes.size()))
    reject(cat("A frame's video meta gives ", meta->width, "x", meta->height, " in ", meta->n_planes,
               " planes, and its caps need ", video.width, "x", video.height, " in ", format.planes.size()));

  const GstVideoCropMeta *const cut = gst_buffer_get_video_crop_meta(buffer);
  const auto [left, top] = cut ? apply_crop_meta(*cut, video, whole, can_crop) : std::pair(0, 0);
  frame = {video.indirect ? &clcore::two_byte_planes() : &format, stored.width,
           clcore::ceil_div(stored.height, fields_in_frame)};
  if (video.is_single_fields()) frame.parity = fields.top_is_first ? 0 : 1;
  for (size_t p = 0; p < format.planes.size(); p++) {
    const clcore::Plane &plane = format.planes[p];
    constexpr gsize kBeyondAnyBuffer = gsize{1} << 60;
    const auto offset = static_cast<int64_t>(std::min(meta ? meta->offset[p] : video.offset[p], kBeyondAnyBuffer));
    const int stride = meta ? meta->stride[p] : format.mosaic ? mosaic_stride(buffer, video) : video.stride[p];
    frame.planes.push_back({nullptr,
                            offset + int64_t{stride} * plane.rows(top / fields_in_frame) + plane.row_bytes(left),
                            stride, plane.rows(frame.height)});
    row_bytes.push_back(plane.row_bytes(frame.width));
    is_default =
        is_default && frame.planes[p].offset == static_cast<int64_t>(video.offset[p]) && stride == video.stride[p];
  }
  if (has_palette) {
    row_bytes[1] = frame.planes[1].stride = sizeof(uint32_t);
    frame.planes[1].rows = 256;
  } else if (video.indirect) {
    describe_tiles(video);
  }
  const auto size = static_cast<int64_t>(gst_buffer_get_size(buffer));
  check_extents(*this, video, size);
  if (fields.interlaced && !frame.parity && !video.indirect) add_second_field_chroma(frame, size);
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
    const Extent extent = extent_of(frame.planes[p], layout.row_bytes[p]);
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
    const Extent within = extent_of(view, layout.row_bytes[p]);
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
