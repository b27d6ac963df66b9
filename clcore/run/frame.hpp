// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "clcore/video/format.hpp"

namespace clcore {

class Context;
class Memory;

struct PlaneView {
  std::shared_ptr<Memory> memory;
  int64_t offset = 0;  // Of the first row
  int stride = 0;      // Negative if the rows run backwards
  int rows = 0;
};

// How many of a frame's first `rows` rows are even (parity 0) or odd (1).
inline int rows_in_field(int rows, int parity) { return ceil_div(rows - parity, 2); }

// A picture in memory. The planes must lie inside their memories.
struct Frame {
  // In one new memory, with each row starting at a multiple of `row_alignment` bytes. If it is `interlaced`, each field
  // has all its rows of chroma.
  static Frame allocate(const std::shared_ptr<Context> &context, const Format &format, int width, int height,
                        bool interlaced = false, int row_alignment = 64);

  // The even (0) or the odd (1) rows of each plane.
  [[nodiscard]] Frame field(int parity) const;

  // One plane as a picture in the format `words`, which is grey.
  [[nodiscard]] Frame plane_as(size_t p, const Format &words) const {
    return {&words, format->planes[p].row_bytes(width) / words.planes[0].group_bytes, planes[p].rows, {planes[p]}};
  }

  const Format *format = nullptr;
  int width = 0, height = 0;
  std::vector<PlaneView> planes;
  std::optional<int> parity;  // Set if this is a field
};

// What an operation reads and writes for one frame of output.
struct Frames {
  Frames(Frame in, Frame out) : inputs{std::move(in)}, out(std::move(out)) {}
  Frames(std::vector<Frame> inputs, int current, Frame out)
      : inputs(std::move(inputs)), current(current), out(std::move(out)) {}

  // The current input, or with `time` an earlier (negative) or a later one. The nearest stands in for a missing one.
  [[nodiscard]] const Frame &in(int time = 0) const;
  [[nodiscard]] bool has(int time) const { return current + time >= 0 && current + time < std::ssize(inputs); }

  std::vector<Frame> inputs;  // In the stream's order
  int current = 0;
  Frame out;
};

struct Rows {
  int begin, end;
};

// One `Value` for whole frames and one for each field, since a stream may switch between them.
template <class Value>
class PerField {
 public:
  Value &operator[](const Frame &frame) { return values_[frame.parity.value_or(2)]; }

 private:
  std::array<Value, 3> values_;
};

// A frame that lies between two kernels. Its memory is kept for as long as the size stays.
class ScratchFrame {
 public:
  // One in `format`, which must not change, with the size and the parity of `in`.
  Frame like(const Frame &in, const std::shared_ptr<Context> &context, const Format &format);

 private:
  PerField<Frame> kept_;
};

}  // namespace clcore
