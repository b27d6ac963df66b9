// SPDX-License-Identifier: LGPL-2.1-or-later
// Places in a frame, in pixels. Pixel i runs from i to i + 1.
#pragma once

namespace clcore {

// A run of whole pixels.
struct Span {
  int start = 0, size = 0;

  [[nodiscard]] int end() const { return start + size; }
  bool operator==(const Span &) const = default;
};

struct Size {
  int width = 0, height = 0;

  bool operator==(const Size &) const = default;
};

struct Rect {
  Span x, y;

  bool operator==(const Rect &) const = default;
};

// Where `place` lands when the pixels `from` are stretched over the pixels `to`.
inline double stretched(double place, Span from, Span to) {
  return to.start + (place - from.start) * to.size / from.size;
}

// The part of the input that is shown, and where it lands in the output. Pixels, metas and pointer events all follow
// it.
struct Placement {
  Rect crop, picture;

  bool operator==(const Placement &) const = default;
};

}  // namespace clcore
