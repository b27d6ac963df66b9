// SPDX-License-Identifier: LGPL-2.1-or-later
// Pixel formats as data. Caps, loads and stores all follow from the one table behind formats().
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clcore/arithmetic.hpp"

namespace clcore {

// What the first three components mean. Those from kAnalogYuv on are OpenCV's colour spaces.
enum class Model { kRgb, kYuv, kGrey, kAnalogYuv, kYcrcb, kXyz, kHsv, kHls, kLab, kLuv };

enum class Coding { kInteger, kBigEndian, kFloat };

inline constexpr int kAlpha = 3, kComponents = 4, kMostPlanes = 4;

// The factors by which chroma is subsampled.
struct Subsampling {
  int x = 1, y = 1;

  [[nodiscard]] Subsampling transposed() const { return {y, x}; }
  bool operator==(const Subsampling &) const = default;
};

struct Component {
  int depth = 0;  // 0 if the format lacks it
  int plane = 0;
  Subsampling subsampling;
  std::vector<int> offsets;  // Of its samples, in bits from the start of a group
};

// Bits of a group that hold nothing, and are written as ones.
struct Filler {
  int offset, bits;
};

// A row of a plane is a run of like groups, each the smallest whole number of bytes and of pixels.
struct Plane {
  int group_bytes = 0;
  int group_pixels = 1;  // Of the full-size picture
  int row_pixels = 1;    // How many of the picture's rows one of its own serves
  int group_parts = 1;   // 2 if a row may end in the middle of a group
  std::vector<Filler> fillers;

  [[nodiscard]] int row_bytes(int width) const {
    return ceil_div(width, group_pixels / group_parts) * (group_bytes / group_parts);
  }
  [[nodiscard]] int rows(int height) const { return ceil_div(height, row_pixels); }
};

// Where the red sample lies in each cell of 2 by 2 pixels. Blue is diagonally opposite, and the other two are green.
struct Mosaic {
  int red_x, red_y;

  // 0, 1 or 2 for R, G or B.
  [[nodiscard]] int colour_at(int x, int y) const { return floor_mod(x - red_x, 2) + floor_mod(y - red_y, 2); }
};

struct Format {
  // `layout` lists a group of each plane, lowest bit first, with | between planes: a letter and a count of bits for
  // each field. R, G, B or Y, U, V or a, b, c are the three components, A is alpha, x is zeros and X is ones.
  // A row may end at a / in the middle of its last group.
  Format(std::string name, Model model, std::string_view layout, Subsampling chroma = {},
         Coding coding = Coding::kInteger);

  [[nodiscard]] bool has(int component) const { return components[component].depth > 0; }
  [[nodiscard]] bool is_float() const { return coding == Coding::kFloat; }
  [[nodiscard]] bool is_float_rgb_or_grey() const { return is_float() && !is_colour_space(); }
  [[nodiscard]] bool is_colour_space() const { return model >= Model::kAnalogYuv; }
  [[nodiscard]] bool has_hue() const { return model == Model::kHsv || model == Model::kHls; }
  [[nodiscard]] bool has_own_curve() const { return model == Model::kLab || model == Model::kLuv; }
  [[nodiscard]] bool is_subsampled() const { return chroma.x > 1 || chroma.y > 1; }
  // Whether some samples lie across the words that a device loads, and must be put together from their two bytes.
  [[nodiscard]] bool has_split_samples() const;
  // Where the byte that the offsets count as number `byte` of a row is stored, and the reverse.
  [[nodiscard]] int stored_byte(int byte) const { return byte + word_bytes - 1 - 2 * floor_mod(byte, word_bytes); }
  [[nodiscard]] int depth() const;  // The most that a component has
  // The number of pixels that a run of whole groups of every plane is a multiple of.
  [[nodiscard]] int group_pixels() const;

  std::string name;
  Model model;
  Coding coding;
  Subsampling chroma;
  std::array<Component, kComponents> components;
  std::vector<Plane> planes;
  int word_bytes = 1;     // With kBigEndian: the size of the words whose bytes are stored in reverse
  bool is_array = false;  // Ours, not GStreamer's: rows are tightly packed, and it is chosen only when asked for
  int hue_period = 0;     // The code of a full turn
  // Set for a sensor's format, in which R, G and B all name the same sample, and each pixel has only one of them.
  std::optional<Mosaic> mosaic;
};

// In order of preference, array formats last.
const std::vector<Format> &formats();

// Null if there is none of that name.
const Format *find_format(std::string_view name);

// The formats of video/x-bayer. They count as arrays, though their rows are padded.
const std::vector<Format> &mosaic_formats();
// The least width and height at which a mosaic's edges can be mirrored.
inline constexpr int kLeastMosaicSide = 4;

// An input format in tiles or with a palette. Its frames are unpacked into plain rows before anything reads them.
struct IndirectFormat {
  std::string name;
  const Format *unpacked;
  const Format *as_output;  // One of formats() with the same samples
};

const std::vector<IndirectFormat> &indirect_formats();

}  // namespace clcore
