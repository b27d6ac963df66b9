// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/table.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
// At least 1, since a kernel's loops always run once.
int longest(std::span<const Taps> all) { return std::max(length(*std::ranges::max_element(all, {}, length)), 1); }

// Part `number` of `all`, which is cut into parts of `size`. The last may be short.
template <class Item>
std::span<Item> part(std::span<Item> all, size_t number, size_t size) {
  return all.subspan(number * size, std::min(size, all.size() - number * size));
}

// Drops the groups of `size` samples that lie wholly in the borders, and returns which groups are left.
PictureSpan trim_borders(std::vector<Taps> &all, int size) {
  const auto in_picture = [](const Taps &taps) { return length(taps) > 0; };
  const int end = ceil_div(static_cast<int>(all.rend() - std::find_if(all.rbegin(), all.rend(), in_picture)), size);
  const int first = std::min(static_cast<int>(std::ranges::find_if(all, in_picture) - all.begin()) / size, end);
  all.resize(static_cast<size_t>(end) * size);
  all.erase(all.begin(), all.begin() + first * size);
  return {first, end - first};
}

}  // namespace

int FilterTable::add_zeros(size_t count) {
  words_.resize(words_.size() + count);
  return static_cast<int>(words_.size() - count);
}

template <class Entry>
int FilterTable::add_entry(const Entry &entry) {
  const int start = add_zeros(sizeof entry / sizeof(int));
  std::memcpy(&words_[start], &entry, sizeof entry);
  return start;
}

int FilterTable::align() {
  const int size = static_cast<int>(words_.size());
  add_zeros(round_up(size, std::max<int>(shape_.lanes, alignof(StripEntry) / sizeof(int))) - size);
  return static_cast<int>(words_.size());
}

void FilterTable::add_rows(GridFilter &filter, std::vector<Taps> rows) {
  filter.rows = trim_borders(rows, 1);
  rows.resize(rows.size() + 1 + shape_.rows);  // The borders' entry, and those that the kernel looks ahead to
  const int padded_taps = round_up(longest(rows), shape_.unrolled_taps);
  filter.rows_start = static_cast<int>(words_.size());
  filter.words_in_row_entry = static_cast<int>(sizeof(RowEntry) / sizeof(int)) + padded_taps;
  for (const Taps &taps : rows) {
    add_entry(RowEntry{.first_input_row = taps.first, .taps = length(taps)});
    const int weights = add_zeros(padded_taps);
    std::ranges::transform(taps.weights, words_.begin() + weights, std::bit_cast<int, float>);
  }
}

StripEntry FilterTable::strip_entry(std::span<const Taps> strip) const {
  int first = INT_MAX, end = 0, last_start = 0;
  for (const Taps &taps : strip) {
    if (length(taps) == 0) continue;
    first = std::min(first, taps.first);
    end = std::max(end, taps.first + length(taps));
    last_start = std::max(last_start, taps.first);
  }
  const int padded_taps = round_up(longest(strip), shape_.taps_per_vector * shape_.unrolled_taps);
  return {.first = std::min(first, end) / shape_.step * shape_.step,
          .end = end,
          .end_of_reads = round_up(last_start + padded_taps, shape_.step)};
}

int FilterTable::samples_in_line(std::span<const Taps> columns, int spacing) const {
  const size_t in_strip = index_.strip_width / spacing;
  int samples = 0;
  for (size_t strip = 0; strip * in_strip < columns.size(); strip++) {
    const StripEntry entry = strip_entry(part(columns, strip, in_strip));
    samples = std::max(samples, index_with_gaps(entry.end_of_reads - entry.first));
  }
  return samples;
}

// Also makes each column count its taps from the start of its strip's lines.
void FilterTable::add_strips(GridFilter &filter, std::span<Taps> columns, int spacing) {
  // A window that starts at the last sample must still lie inside the line.
  index_.line_size =
      std::max(index_.line_size, round_up(samples_in_line(columns, spacing) + kWindowSamples, kWindowSamples));
  filter.strips_start = align();
  const size_t in_strip = index_.strip_width / spacing;
  for (size_t strip = 0; strip * in_strip < columns.size(); strip++) {
    const StripEntry entry = strip_entry(part(columns, strip, in_strip));
    add_entry(entry);
    for (Taps &taps : part(columns, strip, in_strip)) taps.first = std::max(taps.first - entry.first, 0);
  }
}

// Returns whether the taps of each vector lie within its window.
bool FilterTable::fill_block(const ColumnTable &table, int block, std::span<const Taps> columns) {
  const int lanes = shape_.lanes, n = table.taps_per_vector, outputs_in_vector = lanes / n;
  // A `lane` beyond the vector's last runs on into the entry's next vectors.
  const auto word = [&](int vector, int lane) -> int & {
    return words_[table.start + vector_index(table, shape_.interleaved_blocks, block, vector + lane / lanes) * lanes +
                  lane % lanes];
  };
  word(kTapCountVector, 0) = longest(columns);
  bool fits = true;
  for (int output = 0; output < std::ssize(columns); output++) {
    const Taps &taps = columns[output];
    const int vector = output / outputs_in_vector;
    const int window = std::ranges::min_element(part(columns, vector, outputs_in_vector), {}, &Taps::first)->first;
    fits = fits && taps.first + length(taps) <= window + kWindowSamples;
    word(kFirstTapsVector, output) = taps.first;
    word(kTapCountVector, 1 + vector) = window;
    for (int tap = 0; tap < n; tap++) word(kPlacesVector, output * n + tap) = taps.first - window + tap;
    for (int tap = 0; tap < length(taps); tap++)
      word(weights_vector(n) + tap / n * n, output * n + tap % n) = std::bit_cast<int>(taps.weights[tap]);
  }
  // A block with a border in it is never read through windows.
  return fits || length(columns.front()) == 0 || length(columns.back()) == 0;
}

// If it returns a table with 0 taps per vector, it has added nothing.
ColumnTable FilterTable::add_columns(std::span<const Taps> columns, int spacing, int taps_per_vector,
                                     bool must_fit_windows) {
  const int padded_taps = round_up(longest(columns), taps_per_vector * shape_.unrolled_taps);
  const ColumnTable table{.start = align(),
                          .vectors_in_entry = weights_vector(taps_per_vector) + padded_taps,
                          .taps_per_vector = taps_per_vector};
  const int in_block = shape_.step / spacing, blocks = ceil_div(static_cast<int>(columns.size()), in_block);
  add_zeros(static_cast<size_t>(round_up(blocks, shape_.interleaved_blocks)) * table.vectors_in_entry * shape_.lanes);
  for (int block = 0; block < blocks; block++) {
    if (fill_block(table, block, part(columns, block, in_block)) || !must_fit_windows) continue;
    words_.resize(table.start);
    return {};
  }
  return table;
}

void FilterTable::add(int number, std::vector<Taps> rows, std::vector<Taps> columns, int spacing) {
  GridFilter &filter = index_.filters[number];
  add_rows(filter, std::move(rows));
  add_strips(filter, columns, spacing);
  filter.blocks = trim_borders(columns, shape_.step / spacing);
  columns.emplace_back();  // The borders' block
  filter.gathered = add_columns(columns, spacing, shape_.taps_per_vector, false);
  // Fewer taps per vector need fewer additions at the end, but spread each vector's taps over more of the line.
  for (const int taps_per_vector : {1, 2})
    if (shape_.has_windowed_table && filter.windowed.taps_per_vector == 0)
      filter.windowed = add_columns(columns, spacing, taps_per_vector, true);
}

}  // namespace clcore
