// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/scale_table.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

constexpr int kFilters = 4, kFilterWords = 8, kLineSizeWord = 6, kWindow = 32;

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
int longest(const std::vector<Taps> &all) { return length(std::ranges::max(all, {}, length)); }

}  // namespace

ScaleTable::ScaleTable(Shape shape) : shape_(shape), words_(kFilters * kFilterWords) {}

bool ScaleTable::has(int filter) const { return words_[filter * kFilterWords] != 0; }

int ScaleTable::grow(int count) {
  words_.resize(words_.size() + count);
  return size() - count;
}

bool ScaleTable::add_block(const Taps *columns, int count, int block_size) {
  const int lanes = shape_.lanes, at_a_time = shape_.taps_at_a_time;
  const int firsts = grow(block_size), turns = firsts + lanes, places = turns + lanes,
            weights = places + at_a_time * lanes;
  bool near = true;
  for (int lane = 0; lane < count; lane++) {
    const Taps &taps = columns[lane];
    words_[firsts + lane] = taps.first;
    words_[turns] = std::max(words_[turns], ceil_div(length(taps), at_a_time));
    const int vector = lane * at_a_time / lanes, begin = vector * lanes / at_a_time,
              end = std::min(begin + lanes / at_a_time, count);
    const int window = std::ranges::min_element(columns + begin, columns + end, {}, &Taps::first)->first,
              place = taps.first - window;
    if (1 + vector < lanes) words_[turns + 1 + vector] = window;
    // A block with a border in it is never read through a window.
    if (length(columns[0]) > 0 && length(columns[count - 1]) > 0) near = near && place + at_a_time <= kWindow;
    for (int tap = 0; tap < at_a_time; tap++) words_[places + lane * at_a_time + tap] = place + tap;
    for (int tap = 0; tap < length(taps); tap++)
      words_[weights + (tap / at_a_time * lanes + lane) * at_a_time + tap % at_a_time] =
          std::bit_cast<int32_t>(taps.weights[tap]);
  }
  return near;
}

void ScaleTable::add(int filter, std::vector<Taps> rows, const std::vector<Taps> &columns, int spacing, Span samples) {
  rows.resize(rows.size() + shape_.rows);  // A frame's last block may have rows to spare.
  const int row_table = size(), row_size = 2 + longest(rows);
  for (const Taps &taps : rows) {
    const int at = grow(row_size);
    words_[at] = taps.first;
    words_[at + 1] = length(taps);
    std::ranges::transform(taps.weights, words_.begin() + at + 2, std::bit_cast<int32_t, float>);
  }
  grow(round_up(size(), shape_.lanes) - size());

  const int column_table = size(), most_taps = round_up(longest(columns), shape_.taps_at_a_time);
  const int column_size = (2 + shape_.taps_at_a_time + most_taps) * shape_.lanes;
  const int count = static_cast<int>(columns.size()), in_block = shape_.step / spacing;
  bool near = true;
  for (int column = 0; column < count; column += in_block)
    near = add_block(&columns[column], std::min(in_block, count - column), column_size) && near;

  line_size_ = std::max(line_size_, round_up(samples.end() + most_taps + kWindow, kWindow));
  std::ranges::copy(std::array{row_table, row_size, column_table, column_size,
                               samples.start / shape_.step * shape_.step, samples.end(), line_size_, near ? 1 : 0},
                    words_.begin() + filter * kFilterWords);
  for (int each = 0; each < kFilters; each++) words_[each * kFilterWords + kLineSizeWord] = line_size_;
}

}  // namespace clcore
