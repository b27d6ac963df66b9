// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clcore/video/resampling.hpp"

namespace clcore {

// A filter takes the input's full grid or its chroma grid to the output's full grid or its chroma grid.
constexpr int filter_number(bool from_chroma, bool to_chroma) { return (from_chroma ? 2 : 0) + (to_chroma ? 1 : 0); }

// How much longer its gaps make a line on a GPU.
inline constexpr double kSpread = 33 / 32.0;

// The weights for one pair of frames, laid out as kernels/scale.cl reads them.
class ScaleTable {
 public:
  struct Shape {
    int lanes, step, rows;
    int taps_at_a_time;  // In one vector
    int taps_in_turn;    // Such vectors in one turn of a loop
    int bundle;          // Blocks whose entries alternate
    bool has_windows;
    int strip_width = 0;  // In pixels of the output, a multiple of `step`
  };

  explicit ScaleTable(Shape shape);

  // `columns` are `spacing` pixels apart.
  void add(int filter, std::vector<Taps> rows, std::vector<Taps> columns, int spacing);
  [[nodiscard]] bool has(int filter) const;

  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }
  [[nodiscard]] int line_size() const { return line_size_; }  // In floats

 private:
  // As in the kernel.
  struct Columns {
    int table = 0, size = 0, taps_at_a_time = 0;
  };

  // Makes the columns count their samples from the start of the strip's lines.
  void add_span(std::span<Taps> strip);
  // Returns whether each vector's taps fit its window.
  bool add_block(std::span<const Taps> columns, int number, const Columns &layout);
  // Adds nothing if they must fit their windows and do not.
  Columns add_columns(const std::vector<Taps> &columns, int spacing, int taps_at_a_time, bool windowed);
  [[nodiscard]] int size() const { return static_cast<int>(words_.size()); }
  int grow(int count);
  int align();

  Shape shape_;
  std::vector<int32_t> words_;
  int line_size_ = 0;
};

}  // namespace clcore
