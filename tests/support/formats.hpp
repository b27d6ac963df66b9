// SPDX-License-Identifier: LGPL-2.1-or-later
// The tests' own description of every format. It shares nothing with the product's table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace support {

// What the first three components mean. Yuv is video's Y'CbCr; AnalogYuv is OpenCV's "YUV".
enum class Model { Rgb, Yuv, Gray, AnalogYuv, YCrCb, Xyz, Hsv, Hls, Lab, Luv };
enum class Group { Core, More8Bit, FiveAndSixBits, Deep, Array, Mosaic };

constexpr int kAlpha = 3;

// A row is a run of equal cells, each read as one little-endian number.
struct Cell {
  int bytes = 0;
  int component = 0;                           // A component that it holds, which gives the plane its grid
  std::vector<std::pair<int, int>> ones = {};  // The position and the bits of each field of padding that holds ones
};

struct Component {
  int plane = 0;
  int bits = 0;                     // 0 if the format lacks it
  std::vector<int> positions = {};  // The lowest bit of each of its samples in a cell
};

struct Format {
  std::string name;
  Group group;
  Model model;
  int step_x = 1, step_y = 1;  // Pixels for each chroma sample
  bool is_float = false;
  int word_bytes = 1;  // The bytes of each such word of a cell are stored in reverse
  int hue_codes = 0;   // A full turn of hue, or 0 if there is no hue
  std::vector<Cell> planes = {};
  std::vector<Component> components = {};  // Always four: R G B A, Y U V A, or a colour space's own order

  bool has(int component) const { return components[component].bits > 0; }
  int bits(int component = 0) const { return components[component].bits; }
  double max_code(int component) const { return is_float ? 1 : (1 << bits(component)) - 1; }
  // A Bayer format counts as grey here, and its name starts with its pattern.
  bool is_mosaic() const { return group == Group::Mosaic; }
  bool is_array() const { return group == Group::Array; }
  bool is_subsampled() const { return step_x > 1; }
  // GStreamer's rows of three samples to a word have no room for the last V at such widths.
  bool has_room_for(int width) const { return !name.starts_with("NV1") || !name.ends_with("LE32") || width % 6 != 3; }
  bool is_colour_space() const { return model != Model::Rgb && model != Model::Yuv && model != Model::Gray; }
  int step_x_of(int component) const { return component == 1 || component == 2 ? step_x : 1; }
  int step_y_of(int component) const { return component == 1 || component == 2 ? step_y : 1; }
};

// Those that the running GStreamer knows, and the arrays.
const std::vector<Format> &all_formats();

// Those of video/x-bayer.
const std::vector<Format> &all_mosaics();

// Throws std::invalid_argument for an unknown name.
const Format &format_named(std::string_view name);

// A component's nominal values in a float format.
struct Interval {
  double low, high;
  double span() const { return high - low; }
};
Interval float_interval(Model model, int component);

}  // namespace support
