// SPDX-License-Identifier: LGPL-2.1-or-later
// Pictures as plain numbers, apart from any layout in memory.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "formats.hpp"

namespace support {

// What caps say about a frame. An empty tag is left out of the caps.
struct Video {
  Video(std::string_view format_name, int width, int height, std::string colorimetry = "",
        std::string chroma_site = "");

  // The same size and interlacing in another format, with other tags.
  Video as(std::string_view format_name, std::string new_colorimetry = "", std::string new_chroma_site = "") const;
  std::string caps() const;

  const Format *format;
  int width, height;
  std::string colorimetry, chroma_site;
  bool interlaced = false;
};

// One component on its own grid, in the format's codes. A reference result is saturated but not rounded.
struct Plane {
  Plane() = default;
  Plane(int width, int height) : width(width), height(height), samples(static_cast<size_t>(width) * height) {}

  double &at(int x, int y) { return samples[index(x, y)]; }
  double at(int x, int y) const { return samples[index(x, y)]; }
  // Repeats the edges.
  double clamped_at(int x, int y) const;
  size_t index(int x, int y) const { return static_cast<size_t>(y) * width + x; }

  int width = 0, height = 0;
  std::vector<double> samples;
  // Only in some reference results: how far each sample moves if its inputs move by single-precision rounding.
  std::vector<double> doubt;
};

struct Picture {
  // All zero.
  explicit Picture(const Video &video);
  const Format &format() const { return *video.format; }

  Video video;
  std::array<Plane, 4> planes;  // As Format::components; empty where the format lacks one
};

using Pixel = std::array<double, 4>;

struct Rectangle {
  int x = 0, y = 0, width = 0, height = 0;
  bool operator==(const Rectangle &) const = default;
};

// Every code is equally likely; floats cover their nominal interval. The same on every platform.
Picture noise(const Video &video, uint32_t seed);
Picture flat(const Video &video, const Pixel &codes);
// The corner of `area` must lie on the chroma grid.
Picture cropped(const Picture &picture, const Rectangle &area);

// By a value of GstVideoOrientationMethod, with each sample moved whole. A quarter turn needs square subsampling.
Picture turned(const Picture &picture, int direction);

// Rows `parity`, `parity` + 2 and so on, as a progressive picture; and the reverse.
Picture field_of(const Picture &frame, int parity);
void set_field(Picture &frame, int parity, const Picture &field);

// Calls filter(input, output) on a progressive picture, or on each field of an interlaced one.
template <typename Filter>
Picture field_by_field(const Picture &input, const Video &to, Filter filter) {
  Picture output(to);
  if (!input.video.interlaced) {
    filter(input, output);
    return output;
  }
  for (const int parity : {0, 1}) {
    Picture field = field_of(output, parity);
    filter(field_of(input, parity), field);
    set_field(output, parity, field);
  }
  return output;
}

}  // namespace support
