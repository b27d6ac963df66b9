// SPDX-License-Identifier: LGPL-2.1-or-later
// Places in a frame, in pixels. Pixel i runs from i to i + 1.
#pragma once

#include <algorithm>

namespace clcore {

// A run of whole pixels.
struct Span {
  int start = 0, size = 0;

  [[nodiscard]] int end() const { return start + size; }
  [[nodiscard]] Span within(Span other) const {
    const int first = std::max(start, other.start);
    return {first, std::max(std::min(end(), other.end()) - first, 0)};
  }
  bool operator==(const Span &) const = default;
};

struct Size {
  int width = 0, height = 0;

  bool operator==(const Size &) const = default;
};

struct Rect {
  Span x, y;

  [[nodiscard]] bool is_empty() const { return x.size == 0 || y.size == 0; }
  [[nodiscard]] Rect within(const Rect &other) const { return {x.within(other.x), y.within(other.y)}; }
  [[nodiscard]] Size size() const { return {x.size, y.size}; }
  bool operator==(const Rect &) const = default;
};

struct Point {
  double x, y;
};

// One of the eight ways to turn and mirror a picture. The input's axes are mirrored first.
struct Orientation {
  bool transposes = false, mirrors_x = false, mirrors_y = false;

  bool operator==(const Orientation &) const = default;
};

// One axis of the input, whose pixels `crop` are stretched over the output's pixels `picture`.
struct AxisMap {
  Span crop, picture;
  bool mirrors = false;

  [[nodiscard]] double to_output(double place) const {
    return picture.start + (mirrors ? crop.end() - place : place - crop.start) * picture.size / crop.size;
  }
  [[nodiscard]] double to_input(double place) const {
    const double distance = (place - picture.start) * crop.size / picture.size;
    return mirrors ? crop.end() - distance : crop.start + distance;
  }
};

// The part of the input that is shown, and where and how it lands in the output. Pixels, metas and pointer events all
// follow it.
struct Placement {
  Rect crop, picture;
  Orientation orientation = {};

  // Exchanges the two of a pair if the axes change places. That takes it from the input to the output, or back.
  template <class Pair>
  [[nodiscard]] Pair turned(const Pair &pair) const {
    const auto &[first, second] = pair;
    return orientation.transposes ? Pair{second, first} : pair;
  }
  // The input's two axes.
  [[nodiscard]] AxisMap across() const { return {crop.x, turned(picture).x, orientation.mirrors_x}; }
  [[nodiscard]] AxisMap down() const { return {crop.y, turned(picture).y, orientation.mirrors_y}; }

  [[nodiscard]] Point to_input(Point place) const {
    return {across().to_input(turned(place).x), down().to_input(turned(place).y)};
  }
  // The output is all border.
  [[nodiscard]] bool is_empty() const { return crop.is_empty(); }
  [[nodiscard]] bool moves() const { return crop != picture || orientation != Orientation{}; }
  [[nodiscard]] bool resizes() const { return crop.size() != turned(picture).size(); }
  // Whether the even rows of an interlaced frame become its odd ones. Fields that are resized stay what they are.
  [[nodiscard]] bool swaps_fields() const {
    const int first_row = orientation.mirrors_y ? crop.y.end() - 1 : crop.y.start;
    return !orientation.transposes && crop.y.size == picture.y.size && first_row % 2 != 0;
  }
  bool operator==(const Placement &) const = default;
};

}  // namespace clcore
