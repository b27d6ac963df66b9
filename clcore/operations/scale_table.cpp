// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/scale_table.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

constexpr int kFilters = 4, kFilterWords = 11, kLineSizeWord = 4, kWindow = 32;

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
int longest(const std::vector<Taps> &all) { return length(std::ranges::max(all, {}, length)); }

}  // namespace

ScaleTable::ScaleTable(Shape shape) : shape_(shape), words_(kFilters * kFilterWords) {}

bool ScaleTable::has(int filter) const { return words_[filter * kFilterWords] != 0; }

int ScaleTable::grow(int count) {
  words_.resize(words_.size() + count);
  return size() - count;
}

bool ScaleTable::add_block(const Taps *columns, int count, const Columns &layout) {
  const int lanes = shape_.lanes, at_a_time = layout.taps_at_a_time, in_vector = lanes / at_a_time;
  const int firsts = grow(layout.size), most_taps = firsts + lanes, places = most_taps + lanes,
            weights = places + at_a_time * lanes;
  bool fits = true;
  for (int lane = 0; lane < count; lane++) {
    const Taps &taps = columns[lane];
    words_[firsts + lane] = taps.first;
    words_[most_taps] = std::max(words_[most_taps], length(taps));
    const int vector = lane / in_vector;
    const int window = std::ranges::min_element(columns + vector * in_vector,
                                                columns + std::min((vector + 1) * in_vector, count), {}, &Taps::first)
                           ->first;
    if (1 + vector < lanes) words_[most_taps + 1 + vector] = window;
    fits = fits && taps.first + length(taps) <= window + kWindow;
    for (int tap = 0; tap < at_a_time; tap++) words_[places + lane * at_a_time + tap] = taps.first - window + tap;
    for (int tap = 0; tap < length(taps); tap++)
      words_[weights + (tap / at_a_time * lanes + lane) * at_a_time + tap % at_a_time] =
          std::bit_cast<int32_t>(taps.weights[tap]);
  }
  // A block with a border in it is never read through a window.
  return fits || length(columns[0]) == 0 || length(columns[count - 1]) == 0;
}

ScaleTable::Columns ScaleTable::add_columns(const std::vector<Taps> &columns, int spacing, int taps_at_a_time,
                                            bool windowed) {
  const Columns layout{size(), (2 + taps_at_a_time + round_up(longest(columns), taps_at_a_time)) * shape_.lanes,
                       taps_at_a_time};
  const int count = static_cast<int>(columns.size()), in_block = shape_.step / spacing;
  for (int column = 0; column < count; column += in_block) {
    if (add_block(&columns[column], std::min(in_block, count - column), layout) || !windowed) continue;
    words_.resize(layout.table);
    return {};
  }
  return layout;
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

  const Columns anywhere = add_columns(columns, spacing, shape_.taps_at_a_time, false);
  Columns windowed = add_columns(columns, spacing, 1, true);
  if (windowed.taps_at_a_time == 0) windowed = add_columns(columns, spacing, 2, true);

  line_size_ = std::max(line_size_, round_up(samples.end() + longest(columns) + kWindow, kWindow));
  std::ranges::copy(std::array{row_table, row_size, samples.start / shape_.step * shape_.step, samples.end(),
                               line_size_, anywhere.table, anywhere.size, anywhere.taps_at_a_time, windowed.table,
                               windowed.size, windowed.taps_at_a_time},
                    words_.begin() + filter * kFilterWords);
  for (int each = 0; each < kFilters; each++) words_[each * kFilterWords + kLineSizeWord] = line_size_;
}

}  // namespace clcore
