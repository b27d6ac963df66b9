// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/scale_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

constexpr int kFilters = 4, kFilterWords = 15, kLineSizeWord = 3, kSpanWords = 4, kWindow = 32;

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
int longest(std::span<const Taps> all) { return length(std::ranges::max(all, {}, length)); }

// The last part may be short.
template <class Item>
std::span<Item> part(std::span<Item> all, size_t number, size_t size) {
  return all.subspan(number * size, std::min(size, all.size() - number * size));
}

// Drops the groups of `size` samples that lie wholly in the borders, and returns where the rest were, in groups.
Span trim_borders(std::vector<Taps> &all, int size) {
  const auto in_picture = [](const Taps &taps) { return length(taps) > 0; };
  const int end = ceil_div(static_cast<int>(all.rend() - std::find_if(all.rbegin(), all.rend(), in_picture)), size);
  const int first = std::min(static_cast<int>(std::ranges::find_if(all, in_picture) - all.begin()) / size, end);
  all.resize(static_cast<size_t>(end) * size);
  all.erase(all.begin(), all.begin() + first * size);
  return {first, end - first};
}

}  // namespace

ScaleTable::ScaleTable(Shape shape) : shape_(shape), words_(kFilters * kFilterWords) {}

bool ScaleTable::has(int filter) const { return words_[filter * kFilterWords] != 0; }

int ScaleTable::grow(int count) {
  words_.resize(words_.size() + count);
  return size() - count;
}

int ScaleTable::align() {
  grow(round_up(size(), std::max(shape_.lanes, kSpanWords)) - size());
  return size();
}

void ScaleTable::add_span(std::span<Taps> strip) {
  const int taps_read = round_up(std::max(longest(strip), 1), shape_.taps_at_a_time * shape_.taps_in_turn);
  int begin = INT_MAX, end = 0, last = 0;
  for (const Taps &taps : strip) {
    if (length(taps) == 0) continue;
    begin = std::min(begin, taps.first);
    end = std::max(end, taps.first + length(taps));
    last = std::max(last, taps.first);
  }
  begin = std::min(begin, end) / shape_.step * shape_.step;
  for (Taps &taps : strip) taps.first = std::max(taps.first - begin, 0);
  const int at = grow(kSpanWords), end_read = round_up(last + taps_read, shape_.step);
  std::ranges::copy(std::array{begin, end, end_read}, words_.begin() + at);
  line_size_ = std::max(line_size_, round_up(static_cast<int>((end_read - begin) * kSpread) + kWindow, kWindow));
}

bool ScaleTable::add_block(std::span<const Taps> columns, int number, const Columns &layout) {
  const int lanes = shape_.lanes, bundle = shape_.bundle, count = static_cast<int>(columns.size());
  const int at_a_time = layout.taps_at_a_time, in_vector = lanes / at_a_time;
  if (number % bundle == 0) grow(bundle * layout.size * lanes);
  const int start = size() - (bundle * layout.size - number % bundle) * lanes;
  const auto word = [&](int index) -> int32_t & {
    return words_[start + index / lanes * lanes * bundle + index % lanes];
  };
  const int most_taps = lanes, places = 2 * lanes, weights = places + at_a_time * lanes;
  bool fits = true;
  for (int lane = 0; lane < count; lane++) {
    const Taps &taps = columns[lane];
    word(lane) = taps.first;
    word(most_taps) = std::max(word(most_taps), length(taps));
    const int vector = lane / in_vector;
    const int window =
        std::ranges::min_element(columns.begin() + vector * in_vector,
                                 columns.begin() + std::min((vector + 1) * in_vector, count), {}, &Taps::first)
            ->first;
    if (1 + vector < lanes) word(most_taps + 1 + vector) = window;
    fits = fits && taps.first + length(taps) <= window + kWindow;
    for (int tap = 0; tap < at_a_time; tap++) word(places + lane * at_a_time + tap) = taps.first - window + tap;
    for (int tap = 0; tap < length(taps); tap++)
      word(weights + (tap / at_a_time * lanes + lane) * at_a_time + tap % at_a_time) =
          std::bit_cast<int32_t>(taps.weights[tap]);
  }
  // A block with a border in it is never read through a window.
  return fits || length(columns.front()) == 0 || length(columns.back()) == 0;
}

ScaleTable::Columns ScaleTable::add_columns(const std::vector<Taps> &columns, int spacing, int taps_at_a_time,
                                            bool windowed) {
  const Columns layout{
      align(), 2 + taps_at_a_time + round_up(std::max(longest(columns), 1), taps_at_a_time * shape_.taps_in_turn),
      taps_at_a_time};
  const int in_block = shape_.step / spacing;
  for (int number = 0; number * in_block < std::ssize(columns); number++) {
    if (add_block(part(std::span(columns), number, in_block), number, layout) || !windowed) continue;
    words_.resize(layout.table);
    return {};
  }
  return layout;
}

void ScaleTable::add(int filter, std::vector<Taps> rows, std::vector<Taps> columns, int spacing) {
  const Span picture_rows = trim_borders(rows, 1);
  rows.resize(rows.size() + 1 + shape_.rows);  // The borders' entry, and those that the kernel looks ahead to
  const int row_table = size(), row_size = 2 + round_up(longest(rows), shape_.taps_in_turn);
  for (const Taps &taps : rows) {
    const int at = grow(row_size);
    words_[at] = taps.first;
    words_[at + 1] = length(taps);
    std::ranges::transform(taps.weights, words_.begin() + at + 2, std::bit_cast<int32_t, float>);
  }

  const int span_table = align(), in_strip = shape_.strip_width / spacing;
  for (int strip = 0; strip * in_strip < std::ssize(columns); strip++)
    add_span(part(std::span(columns), strip, in_strip));

  const Span picture_blocks = trim_borders(columns, shape_.step / spacing);
  columns.emplace_back();  // The borders' block
  const Columns anywhere = add_columns(columns, spacing, shape_.taps_at_a_time, false);
  Columns windowed;
  for (const int taps_at_a_time : {1, 2})
    if (shape_.has_windows && windowed.taps_at_a_time == 0)
      windowed = add_columns(columns, spacing, taps_at_a_time, true);

  std::ranges::copy(std::array{row_table, row_size, span_table, 0, 0, anywhere.table, anywhere.size,
                               anywhere.taps_at_a_time, windowed.table, windowed.size, windowed.taps_at_a_time,
                               picture_rows.start, picture_rows.size, picture_blocks.start, picture_blocks.size},
                    words_.begin() + filter * kFilterWords);
  std::ranges::copy(std::array{line_size_, shape_.strip_width}, words_.begin() + kLineSizeWord);
}

}  // namespace clcore
