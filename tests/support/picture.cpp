// SPDX-License-Identifier: LGPL-2.1-or-later
#include "picture.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace support {

Video::Video(std::string_view format_name, int width, int height, std::string colorimetry, std::string chroma_site)
    : format(&format_named(format_name)),
      width(width),
      height(height),
      colorimetry(std::move(colorimetry)),
      chroma_site(std::move(chroma_site)) {}

Video Video::as(std::string_view format_name, std::string new_colorimetry, std::string new_chroma_site) const {
  Video other(format_name, width, height, std::move(new_colorimetry), std::move(new_chroma_site));
  other.interlaced = interlaced;
  return other;
}

std::string Video::caps() const {
  std::string text = (format->is_mosaic() ? "video/x-bayer,format=" : "video/x-raw,format=") + format->name +
                     ",width=" + std::to_string(width) + ",height=" + std::to_string(height) +
                     ",framerate=30/1,pixel-aspect-ratio=1/1";
  if (!colorimetry.empty()) text += ",colorimetry=(string)" + colorimetry;
  if (!chroma_site.empty()) text += ",chroma-site=(string)" + chroma_site;
  if (interlaced) text += ",interlace-mode=interleaved";
  return text;
}

double Plane::clamped_at(int x, int y) const { return at(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1)); }

Picture::Picture(const Video &video) : video(video) {
  for (int c = 0; c < 4; c++) {
    const int step_x = format().step_x_of(c), step_y = format().step_y_of(c);
    if (format().has(c)) planes[c] = Plane((video.width + step_x - 1) / step_x, (video.height + step_y - 1) / step_y);
  }
}

Picture noise(const Video &video, uint32_t seed) {
  Picture picture(video);
  const Format &format = picture.format();
  std::mt19937 random(seed);
  for (int c = 0; c < 4; c++) {
    const Interval interval = float_interval(format.model, c);
    const double codes = c == 0 && format.hue_codes > 0 ? format.hue_codes : format.max_code(c) + 1;
    for (double &sample : picture.planes[c].samples) {
      const double unit = std::ldexp(static_cast<double>(random() >> 10), -22);
      if (!format.is_float)
        sample = std::floor(unit * codes);
      else if (format.bits() == 16)
        sample = std::round(unit * 2048) / 2048;  // Exact in a half float
      else
        sample = static_cast<float>(interval.low + unit * interval.span());
    }
  }
  return picture;
}

Picture flat(const Video &video, const Pixel &codes) {
  Picture picture(video);
  for (int c = 0; c < 4; c++) picture.planes[c].samples.assign(picture.planes[c].samples.size(), codes[c]);
  return picture;
}

Picture cropped(const Picture &picture, const Rectangle &area) {
  Video video = picture.video;
  video.width = area.width;
  video.height = area.height;
  Picture part(video);
  for (int c = 0; c < 4; c++) {
    const int left = area.x / part.format().step_x_of(c), top = area.y / part.format().step_y_of(c);
    Plane &plane = part.planes[c];
    for (int y = 0; y < plane.height; y++)
      for (int x = 0; x < plane.width; x++) plane.at(x, y) = picture.planes[c].at(left + x, top + y);
  }
  return part;
}

Picture turned(const Picture &picture, int direction) {
  Picture result = picture;
  const auto apply = [&](bool quarter_turn) {
    if (quarter_turn) std::swap(result.video.width, result.video.height);
    for (Plane &plane : result.planes) {
      const Plane from = plane;
      if (quarter_turn) std::swap(plane.width, plane.height);
      for (int y = 0; y < plane.height; y++) {
        for (int x = 0; x < plane.width; x++) {
          const size_t source = quarter_turn ? from.index(y, from.height - 1 - x) : from.index(from.width - 1 - x, y);
          plane.at(x, y) = from.samples[source];
          if (!from.doubt.empty()) plane.doubt[plane.index(x, y)] = from.doubt[source];
        }
      }
    }
  };
  // Each direction is perhaps a mirror from left to right, and then some clockwise quarter turns.
  if (direction >= 4) apply(false);
  for (int turns = std::array{0, 1, 2, 3, 0, 2, 3, 1}.at(direction); turns > 0; turns--) apply(true);
  return result;
}

Picture field_of(const Picture &frame, int parity) {
  Picture field = frame;
  field.video.interlaced = false;
  field.video.height = (frame.video.height + 1 - parity) / 2;
  for (int c = 0; c < 4; c++) {
    const Plane &from = frame.planes[c];
    Plane &to = field.planes[c] = Plane(from.width, (from.height + 1 - parity) / 2);
    for (int y = 0; y < to.height; y++)
      for (int x = 0; x < to.width; x++) to.at(x, y) = from.at(x, 2 * y + parity);
  }
  return field;
}

void set_field(Picture &frame, int parity, const Picture &field) {
  for (int c = 0; c < 4; c++) {
    const Plane &from = field.planes[c];
    Plane &to = frame.planes[c];
    if (!from.doubt.empty()) to.doubt.resize(to.samples.size());
    for (int y = parity; y < to.height; y += 2) {
      for (int x = 0; x < to.width; x++) {
        to.at(x, y) = from.at(x, y / 2);
        if (!from.doubt.empty()) to.doubt[to.index(x, y)] = from.doubt[from.index(x, y / 2)];
      }
    }
  }
}

}  // namespace support
