// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "clcore/video/resampling.hpp"
#include "kernels/shared/filter_table.h"

namespace clcore {

// Builds a separable filter's table of weights, whose layout is in kernels/shared/filter_table.h.
class FilterTable {
 public:
  // How a program reads the table.
  struct Shape {
    int lanes, step, rows;  // Of its blocks
    int interleaved_blocks;
    int taps_per_vector = 1;  // Of each output
    int unrolled_taps = 1;    // Such vectors, or input rows, in each pass through a loop
    bool has_windowed_table = false;
  };

  // `strip_width` counts the output's pixels, and is a multiple of the shape's step.
  FilterTable(Shape shape, int strip_width) : shape_(shape), index_{.strip_width = strip_width} {}

  // Adds the grid filter of this number. Its output's `columns` are `spacing` pixels apart.
  void add(int number, std::vector<Taps> rows, std::vector<Taps> columns, int spacing);
  // How many samples a line must hold for those columns, counting gaps.
  [[nodiscard]] int samples_in_line(std::span<const Taps> columns, int spacing) const;

  [[nodiscard]] const std::vector<int> &words() const { return words_; }
  [[nodiscard]] const FilterIndex &index() const { return index_; }

 private:
  void add_rows(GridFilter &filter, std::vector<Taps> rows);
  [[nodiscard]] StripEntry strip_entry(std::span<const Taps> strip) const;
  void add_strips(GridFilter &filter, std::span<Taps> columns, int spacing);
  [[nodiscard]] bool fill_block(const ColumnTable &table, int block, std::span<const Taps> columns);
  ColumnTable add_columns(std::span<const Taps> columns, int spacing, int taps_per_vector, bool must_fit_windows);

  // Each returns where the new words start.
  int add_zeros(size_t count);
  template <class Entry>
  int add_entry(const Entry &entry);
  int align();

  Shape shape_;
  FilterIndex index_;
  std::vector<int> words_;
};

}  // namespace clcore
