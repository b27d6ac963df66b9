// SPDX-License-Identifier: LGPL-2.1-or-later
// The pixels that go in.
#include <gst/video/video.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "bench/contender.hpp"
#include "tests/support/handles.hpp"

namespace bench {
namespace {

using clcore::Model;
using support::Owned;

struct Image {
  Picture picture;
  Bytes bytes = Bytes(picture.bytes);

  uint8_t *row(int y) { return &bytes[static_cast<size_t>(y) * picture.stride[0]]; }
};

struct Random {
  uint32_t operator()() { return (state = state * 6364136223846793005U + 1442695040888963407U) >> 32; }
  double unit() { return ((*this)() + 0.5) / 0x1p32; }
  uint64_t state = 1;
};

Image noise(const Picture &picture) {
  Image image{picture};
  Random random;
  for (size_t at = 0; at + 4 <= image.bytes.size(); at += 4) {
    const uint32_t word = random();
    std::memcpy(&image.bytes[at], &word, sizeof word);
  }
  return image;
}

// The "dead leaves" model of a photograph: shaded discs of all sizes hide each other, under a little grain.
Image dead_leaves() {
  constexpr Size kSize{1920, 1080};
  Image image{{"RGB", kSize}};
  Random random;
  for (int disc = 0; disc < 6000; disc++) {
    const int radius = static_cast<int>(std::min(disc < 40 ? 500. : 12 / std::sqrt(random.unit()), 500.));
    const int centre_x = random() % kSize.width, centre_y = random() % kSize.height, grey = 40 + random() % 140;
    std::array<int, 3> colour{};
    for (int &component : colour) component = grey + random() % 40;
    for (int y = std::max(centre_y - radius, 0); y < std::min(centre_y + radius, kSize.height); y++) {
      const int reach = static_cast<int>(std::sqrt(radius * radius - (y - centre_y) * (y - centre_y)));
      const int shade = 24 * (y - centre_y) / radius;
      for (int x = std::max(centre_x - reach, 0); x < std::min(centre_x + reach, kSize.width); x++)
        for (int c = 0; c < 3; c++) image.row(y)[3 * x + c] = colour[c] + shade;
    }
  }
  for (uint8_t &byte : image.bytes) byte += random() % 7;
  return image;
}

Image decoded(const std::string &file) {
  const Owned<GstElement> pipeline(gst_parse_launch(
      "filesrc name=file ! decodebin ! videoconvert ! video/x-raw,format=RGB ! appsink name=sink", nullptr));
  const Owned<GstElement> source(gst_bin_get_by_name(GST_BIN(pipeline.get()), "file"));
  const Owned<GstElement> sink(gst_bin_get_by_name(GST_BIN(pipeline.get()), "sink"));
  GstSample *pulled = nullptr;
  if (source && sink) {
    g_object_set(source.get(), "location", file.c_str(), nullptr);
    if (gst_element_set_state(pipeline.get(), GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE)
      g_signal_emit_by_name(sink.get(), "try-pull-preroll", 10 * GST_SECOND, &pulled);
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  }
  const Owned<GstSample> sample(pulled);
  GstVideoInfo info;
  if (!sample || !gst_video_info_from_caps(&info, gst_sample_get_caps(pulled)))
    throw std::runtime_error("cannot decode " + file + "; a binary PPM needs no decoder");
  Image image{{"RGB", {info.width, info.height}}};
  gst_buffer_extract(gst_sample_get_buffer(pulled), 0, image.bytes.data(), image.bytes.size());
  return image;
}

Image load(const std::string &file) {
  std::ifstream stream(file, std::ios::binary);
  std::string magic;
  Size size;
  int white = 0;
  stream >> magic >> size.width >> size.height >> white;
  if (magic != "P6" || white != 255 || size.width < 1 || size.height < 1) return decoded(file);
  stream.ignore();
  Image image{{"RGB", size}};
  for (int y = 0; y < size.height; y++) stream.read(reinterpret_cast<char *>(image.row(y)), 3L * size.width);
  if (!stream) throw std::runtime_error(file + " ends early");
  return image;
}

// GStreamer's own converter, so that the input does not depend on the code being timed.
Image converted(Image &from, const Picture &picture) {
  Image to{picture};
  const auto as_frame = [](Image &image) {
    GstVideoFrame frame{};
    gst_video_info_from_caps(&frame.info, Owned<GstCaps>(gst_caps_from_string(image.picture.caps().c_str())).get());
    std::ranges::copy(planes_of(image.picture, image.bytes.data()), frame.data);
    return frame;
  };
  GstVideoFrame in = as_frame(from), out = as_frame(to);
  GstStructure *options =
      gst_structure_new("options", GST_VIDEO_CONVERTER_OPT_THREADS, G_TYPE_UINT, core_count(), nullptr);
  const std::unique_ptr<GstVideoConverter, decltype(&gst_video_converter_free)> converter(
      gst_video_converter_new(&in.info, &out.info, options), gst_video_converter_free);
  gst_video_converter_frame(converter.get(), &in, &out);
  return to;
}

// The code of a value from 0 to 1, stretched over the usual span of a component.
uint32_t array_code(const clcore::Format &format, int component, float value) {
  const int depth = format.components[component].depth;
  if (!format.is_float()) return std::lround(value * clcore::low_bits(depth));
  if (format.has_hue() && component == 0) value *= 359;
  if (format.model == Model::kLab || format.model == Model::kLuv) value = value * 100 - (component == 0 ? 0 : 50);
  const auto single = std::bit_cast<uint32_t>(value);
  constexpr uint32_t kHalfExponentShift = (127 - 15) << 10;
  return depth == 32 || single == 0 ? single : (single >> 13) - kHalfExponentShift;
}

template <class Word>
Bytes as_array(const Bytes &rgba, const Picture &picture) {
  Bytes bytes(picture.bytes);
  for (int c = 0; c < clcore::kComponents; c++) {
    if (!picture.format->has(c)) continue;
    std::array<Word, 256> codes{};
    for (size_t code = 0; code < codes.size(); code++) codes[code] = array_code(*picture.format, c, code / 255.F);
    const clcore::Component &component = picture.format->components[c];
    const size_t step = picture.format->planes[component.plane].group_bytes;
    uint8_t *first = &bytes[picture.offset[component.plane] + component.offsets[0] / 8];
    for (size_t pixel = 0; pixel < rgba.size() / 4; pixel++)
      std::memcpy(first + pixel * step, &codes[rgba[4 * pixel + c]], sizeof(Word));
  }
  return bytes;
}

// For formats whose alpha is a byte.
Bytes opaque(Bytes frame, const Picture &picture) {
  const clcore::Component &alpha = picture.format->components[clcore::kAlpha];
  if (alpha.depth != 8) return frame;
  const size_t step = picture.format->planes[alpha.plane].group_bytes;
  for (size_t at = picture.offset[alpha.plane] + alpha.offsets[0] / 8; at < frame.size(); at += step) frame[at] = 255;
  return frame;
}

}  // namespace

Bytes make_frame(const Row &row, const std::string &picture_file) {
  const Picture picture(row.input, row.size), rgba("RGBA", row.size);
  const int depth = picture.format->components[0].depth;
  const bool any_bits_are_valid = !picture.format->is_float() && depth % 8 == 0;
  if (!row.natural && any_bits_are_valid)
    return (row.steps[0].task == Task::kScale || row.steps[0].task == Task::kTurn) && !row.translucent
               ? opaque(noise(picture).bytes, picture)
               : noise(picture).bytes;
  Image source = [&] {
    if (!row.natural) return noise(rgba);
    static Image natural = picture_file.empty() ? dead_leaves() : load(picture_file);
    return converted(natural, rgba);
  }();
  if (!picture.format->is_array) return converted(source, picture).bytes;
  return (depth == 8    ? as_array<uint8_t>
          : depth == 16 ? as_array<uint16_t>
                        : as_array<uint32_t>)(source.bytes, picture);
}

}  // namespace bench
