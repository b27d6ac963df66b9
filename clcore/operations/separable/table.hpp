// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <span>
#include <vector>

#include "clcore/video/format.hpp"
#include "clcore/video/resampling.hpp"
#include "kernels/shared/filter_table.h"

namespace clcore {

inline bool is_from_chroma(int filter) { return filter >= grid_filter_number(true, false); }
inline bool is_to_chroma(int filter) { return filter == grid_filter_number(is_from_chroma(filter), true); }

// Builds a separable filter's table of weights, whose layout is in kernels/shared/filter_table.h.
class FilterTable {
 public:
  // How a program reads the table.
  struct Shape {
    int lanes;                                      // The words in a vector of a block's entry
    int columns_in_block, columns_in_chroma_block;  // Unless it picks, neither is more than `lanes`
    int interleaved_blocks = 1;
    int unrolled_taps = 1;  // In each pass through a loop
    int read_step = 1;      // A strip reads the input's columns from a multiple of this to another
    int strip_rows;
    // What one of the input's columns adds to the place of a first tap, on the full-size grid and on the chroma grid.
    // A GPU counts samples, and a CPU the bytes of its transposed lines.
    std::array<int, 2> first_tap_units{1, 1};
    bool fixed_point = false;
    int picked_bytes = 0;  // Of a stored sample, if a block's entry has shuffles. Its first tap then counts bytes too.
    Subsampling chroma = {};  // The output's, along the input's axes
  };

  // Whether fixed point is exact enough for these taps, and has room for their overshoots. Each set must add up to 1.
  static bool suits_fixed_point(std::span<const Taps> all, int output_depth);

  // `strip_width` counts the output's pixels, and is whole blocks.
  FilterTable(Shape shape, int strip_width) : shape_(shape), strip_width_(strip_width) {}

  // Adds the grid filter of this number.
  GridFilter add(int number, std::span<const Taps> rows, std::span<const Taps> columns);
  // The most input columns that any strip reads for those.
  [[nodiscard]] int columns_read(int number, std::span<const Taps> columns) const;

  [[nodiscard]] const std::vector<int> &words() const { return words_; }

 private:
  [[nodiscard]] size_t columns_in_strip(int number) const {
    return strip_width_ / (is_to_chroma(number) ? shape_.chroma.x : 1);
  }
  [[nodiscard]] StripEntry strip_entry(std::span<const Taps> strip) const;
  void add_rows(GridFilter &filter, std::span<const Taps> rows);
  void add_columns(GridFilter &filter, int number, std::span<const Taps> columns);
  [[nodiscard]] int shuffles_for(int number, std::span<const Taps> block) const;
  void write_shuffles(int number, std::span<const Taps> block, int strip_start, size_t entry);
  // Writes the weights to every `stride`th word from `first` on. In fixed point, a kernel that takes so many
  // `alternating_taps` negates its sum before each. The signs then alternate, and the last tap's is its own.
  void write_weights(const Taps &taps, size_t first, size_t stride, int alternating_taps);

  // Each returns where the new words start.
  int add_zeros(size_t count);
  template <class Entry>
  int add_entry(const Entry &entry);
  int align();

  Shape shape_;
  int strip_width_;
  std::vector<int> words_;
};

}  // namespace clcore
