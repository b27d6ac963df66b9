// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference's colour arithmetic, one pixel at a time, in double precision.
#pragma once

#include "picture.hpp"

namespace support {

// A video's tags, with the defaults filled in.
struct Tags {
  explicit Tags(const Video &video);
  bool operator==(const Tags &) const = default;

  bool limited = false;
  bool linear = false;
  double kr = 0, kb = 0;  // Luma weights; 0 unless YUV
  bool cosited_x = false, cosited_y = false;
};

// Maps a format's codes to values that do not depend on depth or range: 0 to 1 for RGB, luma and alpha, chroma about
// zero, hue in degrees, Lab and Luv in CIE units.
class Coding {
 public:
  explicit Coding(const Video &video);

  double value(int component, double code) const { return (code - zero_[component]) / gain_[component]; }
  // Saturates, or wraps a hue, but does not round.
  double code(int component, double value) const;
  // Codes for each unit of value.
  double gain(int component) const { return gain_[component]; }

 private:
  const Format *format_;
  Pixel zero_{}, gain_{1, 1, 1, 1};
};

enum class AlphaMode { Keep, Premultiply, Unpremultiply };

// Takes the values of one video's pixels to those of another's.
class ColourMap {
 public:
  ColourMap(const Video &from, const Video &to, AlphaMode alpha_mode);

  Pixel operator()(Pixel pixel) const;

  // Whether some pixels are ill-conditioned: hue and saturation next to neutral, a division by a tiny alpha, and Luv
  // whose v' is next to zero.
  bool is_sensitive() const;
  // How far `result` moves when a component of `pixel` moves by a few single-precision roundings, times `gain`.
  Pixel doubt(const Pixel &pixel, const Pixel &result, double gain) const;

 private:
  Pixel with_alpha_mode(Pixel pixel) const;
  Pixel to_rgb(const Pixel &pixel) const;
  Pixel from_rgb(const Pixel &rgb) const;

  const Format &from_, &to_;
  Tags from_tags_, to_tags_;
  AlphaMode alpha_mode_;
};

}  // namespace support
