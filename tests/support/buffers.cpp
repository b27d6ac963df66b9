// SPDX-License-Identifier: LGPL-2.1-or-later
#include "buffers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace support {
namespace {

int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

int plane_count(const Video &video) { return static_cast<int>(video.format->planes.size()); }

int row_count(const Video &video, int plane) {
  return divide_up(video.height, video.format->step_y_of(video.format->planes[plane].component));
}

int row_bytes(const Video &video, int plane) {
  const Format &format = *video.format;
  const Cell &cell = format.planes[plane];
  if (format.name.ends_with("LE32")) return divide_up(video.width, 3) * 4;
  const int samples = static_cast<int>(format.components[cell.component].positions.size());
  return divide_up(video.width, samples * format.step_x_of(cell.component)) * cell.bytes;
}

gsize plane_end(const Video &video, const Layout &layout, int plane) {
  return layout.offsets[plane] + static_cast<gsize>(layout.strides[plane]) * (row_count(video, plane) - 1) +
         row_bytes(video, plane);
}

double from_half(uint32_t word) {
  const int exponent = static_cast<int>(word >> 10 & 31), fraction = static_cast<int>(word & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return word & 0x8000 ? -size : size;
}

uint32_t to_half(double value) {
  if (std::isnan(value)) return 0x7e00;
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | 0x7c00;
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  return sign | (((exponent + 14) << 10) + std::lrint(std::ldexp(std::abs(value), 10 - exponent)));
}

uint32_t to_word(const Format &format, double sample) {
  if (format.is_float)
    return format.bits() == 16 ? to_half(sample) : std::bit_cast<uint32_t>(static_cast<float>(sample));
  return static_cast<uint32_t>(std::lrint(sample));
}

double from_word(const Format &format, uint32_t word) {
  if (format.is_float) return format.bits() == 16 ? from_half(word) : std::bit_cast<float>(word);
  return word;
}

void write_bits(uint8_t *cell, int position, int bits, uint32_t word) {
  uint64_t mask = ((1ULL << bits) - 1) << position % 8, value = uint64_t{word} << position % 8;
  for (uint8_t *byte = cell + position / 8; mask != 0; byte++, mask >>= 8, value >>= 8)
    *byte = (*byte & ~mask) | (value & mask);
}

uint32_t read_bits(const uint8_t *cell, int position, int bits) {
  uint64_t value = 0;
  for (int byte = (position + bits - 1) / 8; byte >= position / 8; byte--) value = value << 8 | cell[byte];
  return value >> position % 8 & ((1ULL << bits) - 1);
}

// Calls visit(sample, offset of its cell, its lowest bit in the cell, its bits).
template <typename AnyPicture, typename Visit>
void for_each_sample(AnyPicture &picture, const Layout &layout, Visit visit) {
  for (int c = 0; c < 4; c++) {
    const Component &component = picture.format().components[c];
    const int cell_bytes = picture.format().planes[component.plane].bytes;
    auto &plane = picture.planes[c];
    for (int y = 0; y < plane.height; y++) {
      gsize cell = layout.offsets[component.plane] + static_cast<gsize>(y) * layout.strides[component.plane];
      size_t slot = 0;
      for (int x = 0; x < plane.width; x++) {
        if (x + 1 == plane.width && c == 2 && !picture.format().has_room_for(picture.video.width)) break;
        visit(plane.samples[plane.index(x, y)], cell, component.positions[slot], component.bits);
        if (++slot < component.positions.size()) continue;
        slot = 0;
        cell += cell_bytes;
      }
    }
  }
}

// Calls visit(offset of a cell, its description, its plane). A row's last may be cut short.
template <typename Visit>
void for_each_cell(const Video &video, const Layout &layout, Visit visit) {
  for (int plane = 0; plane < plane_count(video); plane++) {
    const Cell &cell = video.format->planes[plane];
    const int bytes = row_bytes(video, plane), rows = row_count(video, plane);
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < bytes; x += cell.bytes)
        visit(layout.offsets[plane] + static_cast<gsize>(y) * layout.strides[plane] + x,
              x + cell.bytes <= bytes ? cell : Cell{bytes - x}, plane);
  }
}

void reverse_words(std::vector<uint8_t> &bytes, const Video &video, const Layout &layout) {
  const int size = video.format->word_bytes;
  if (size == 1) return;
  for_each_cell(video, layout, [&](gsize offset, const Cell &cell, int) {
    for (uint8_t *word = &bytes[offset]; word < &bytes[offset] + cell.bytes; word += size)
      std::reverse(word, word + size);
  });
}

struct Contents {
  Layout layout;
  std::vector<uint8_t> bytes;
};

Contents contents_of(GstBuffer *buffer, const Video &video) {
  Contents contents{default_layout(video), std::vector<uint8_t>(gst_buffer_get_size(buffer))};
  if (const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer)) {
    std::copy_n(meta->offset, meta->n_planes, contents.layout.offsets.begin());
    std::copy_n(meta->stride, meta->n_planes, contents.layout.strides.begin());
  }
  const gsize size = gst_buffer_extract(buffer, 0, contents.bytes.data(), contents.bytes.size());
  for (int plane = 0; plane < plane_count(video); plane++)
    if (plane_end(video, contents.layout, plane) > size)
      throw std::runtime_error(std::to_string(size) + " readable bytes are too few for " + video.caps());
  reverse_words(contents.bytes, video, contents.layout);
  return contents;
}

}  // namespace

Layout default_layout(const Video &video) {
  Layout layout;
  if (video.format->is_array() || video.format->is_mosaic()) {
    layout = padded_layout(video, video.format->is_mosaic() ? -row_bytes(video, 0) & 3 : 0);
    if (video.format->is_mosaic()) layout.size = static_cast<gsize>(layout.strides[0]) * video.height;
    layout.video_meta = false;
    return layout;
  }
  GstVideoInfo info;
  gst_video_info_set_interlaced_format(
      &info, gst_video_format_from_string(video.format->name.c_str()),
      video.interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, video.width,
      video.height);
  std::copy_n(info.offset, GST_VIDEO_MAX_PLANES, layout.offsets.begin());
  std::copy_n(info.stride, GST_VIDEO_MAX_PLANES, layout.strides.begin());
  layout.size = info.size;
  return layout;
}

Layout strided_layout(const Video &video, const std::vector<int> &strides, int gap) {
  Layout layout{.video_meta = true};
  for (int plane = 0; plane < plane_count(video); plane++) {
    layout.offsets[plane] = layout.size + gap;
    layout.strides[plane] = strides.at(plane);
    layout.size = plane_end(video, layout, plane);
  }
  return layout;
}

Layout padded_layout(const Video &video, int extra, int gap) {
  std::vector<int> strides(plane_count(video));
  for (int plane = 0; plane < plane_count(video); plane++) strides[plane] = row_bytes(video, plane) + extra;
  return strided_layout(video, strides, gap);
}

std::vector<uint8_t> pack_bytes(const Picture &picture, const Layout &layout) {
  std::vector<uint8_t> bytes(layout.size, layout.padding);
  for_each_cell(picture.video, layout, [&](gsize offset, const Cell &cell, int) {
    std::fill_n(&bytes[offset], cell.bytes, 0);
    for (const auto &[position, bits] : cell.ones) write_bits(&bytes[offset], position, bits, UINT32_MAX);
  });
  for_each_sample(picture, layout, [&](double sample, gsize cell, int position, int bits) {
    write_bits(&bytes[cell], position, bits, to_word(picture.format(), sample));
  });
  reverse_words(bytes, picture.video, layout);
  return bytes;
}

Owned<GstBuffer> pack(const Picture &picture, const Layout &layout) {
  const std::vector<uint8_t> bytes = pack_bytes(picture, layout);
  const Video &video = picture.video;
  const int memories = layout.memory_per_plane ? plane_count(video) : 1;
  Owned<GstBuffer> buffer(gst_buffer_new());
  gsize start = 0;
  for (int i = 0; i < memories; i++) {
    const gsize end = i + 1 == memories ? layout.size : plane_end(video, layout, i);
    gst_buffer_append_memory(buffer.get(), gst_allocator_alloc(nullptr, end - start, nullptr));
    start = end;
  }
  gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
  if (layout.video_meta) {
    Layout copy = layout;
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                   gst_video_format_from_string(video.format->name.c_str()), video.width, video.height,
                                   plane_count(video), copy.offsets.data(), copy.strides.data());
  }
  return buffer;
}

bool has_whole_rows(const Video &video) {
  return video.format->name != "UYVP" || default_layout(video).strides[0] >= row_bytes(video, 0);
}

Owned<GstBuffer> pack(const Picture &picture) { return pack(picture, default_layout(picture.video)); }

std::string as_single_fields(Video video) {
  video.interlaced = false;
  return video.caps().insert(sizeof "video/x-raw" - 1, "(format:Interlaced)") + ",interlace-mode=alternate";
}

Owned<GstBuffer> pack_field(const Picture &frame, int parity) {
  Owned<GstBuffer> buffer = pack(field_of(frame, parity));
  GST_BUFFER_FLAG_SET(buffer.get(), parity == 0 ? GST_VIDEO_BUFFER_FLAG_TOP_FIELD : GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD);
  return buffer;
}

Picture unpack(GstBuffer *buffer, const Video &video) {
  const Contents contents = contents_of(buffer, video);
  Picture picture(video);
  for_each_sample(picture, contents.layout, [&](double &sample, gsize cell, int position, int bits) {
    sample = from_word(*video.format, read_bits(&contents.bytes[cell], position, bits));
  });
  return picture;
}

bool has_clean_padding(GstBuffer *buffer, const Video &video) {
  Contents contents = contents_of(buffer, video);
  bool clean = true;
  for_each_cell(video, contents.layout, [&](gsize offset, const Cell &cell, int plane) {
    uint8_t *bytes = &contents.bytes[offset];
    for (const Component &component : video.format->components)
      if (component.plane == plane)
        for (const int position : component.positions)
          if (position < 8 * cell.bytes) write_bits(bytes, position, component.bits, 0);
    for (const auto &[position, bits] : cell.ones) write_bits(bytes, position, bits, ~read_bits(bytes, position, bits));
    clean = clean && std::count(bytes, bytes + cell.bytes, 0) == cell.bytes;
  });
  return clean;
}

Video video_from_caps(const GstCaps *caps) {
  const GstStructure *structure = gst_caps_get_structure(caps, 0);
  const auto text = [&](const char *field) {
    const char *value = gst_structure_get_string(structure, field);
    return std::string(value ? value : "");
  };
  Video video(text("format"), 0, 0, text("colorimetry"), text("chroma-site"));
  gst_structure_get_int(structure, "width", &video.width);
  gst_structure_get_int(structure, "height", &video.height);
  video.interlaced = text("interlace-mode") == "interleaved";
  return video;
}

}  // namespace support
