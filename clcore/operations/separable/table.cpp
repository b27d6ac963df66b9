// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/table.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
// At least 1, since a kernel's loops always run once.
int longest(std::span<const Taps> all) {
  return all.empty() ? 1 : std::max(length(*std::ranges::max_element(all, {}, length)), 1);
}

// Part `number` of `all`, which is cut into parts of `size`. The last may be short.
template <class Item>
std::span<Item> part(std::span<Item> all, size_t number, size_t size) {
  return all.subspan(number * size, std::min(size, all.size() - number * size));
}

// The groups of `size` samples that do not lie wholly in the borders.
PictureSpan groups_in_picture(std::span<const Taps> all, int size) {
  const auto in_picture = [](const Taps &taps) { return length(taps) > 0; };
  const int end = ceil_div(static_cast<int>(all.rend() - std::find_if(all.rbegin(), all.rend(), in_picture)), size);
  const int first = std::min(static_cast<int>(std::ranges::find_if(all, in_picture) - all.begin()) / size, end);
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

bool FilterTable::suits_fixed_point(std::span<const Taps> all) {
  // Each tap is rounded to 1/64 of an 8-bit code.
  constexpr int kMostTaps = 20;
  // Sums have room for a gain of 3 about mid-grey, which both steps share.
  constexpr float kMostGain = 1.7F;
  return longest(all) <= kMostTaps && std::ranges::all_of(all, [](const Taps &taps) {
           float sum = 0, gain = 0;
           for (const float weight : taps.weights) sum += weight, gain += std::abs(weight);
           return taps.weights.empty() || (std::abs(sum - 1) < 1e-5F && gain <= kMostGain);
         });
}

void FilterTable::write_weights(const Taps &taps, size_t first, size_t stride, int unit) {
  constexpr int kOne = 1 << 14, kBothHalves = 0x10001;
  // Rounding the running total keeps the sum at exactly 1.
  float total = 0;
  int rounded_total = 0;
  for (size_t tap = 0; tap < taps.weights.size(); tap++) {
    int &word = words_[first + tap * stride] = std::bit_cast<int>(taps.weights[tap]);
    if (!shape_.fixed_point) continue;
    total += taps.weights[tap];
    const int weight = static_cast<int>(std::lrint(total * kOne / static_cast<float>(unit))) * unit - rounded_total;
    rounded_total += weight;
    word = static_cast<int>(static_cast<uint16_t>(weight) * unsigned{kBothHalves});
  }
}

void FilterTable::add_rows(GridFilter &filter, std::span<const Taps> rows, int row_spacing) {
  filter.rows = groups_in_picture(rows, 1);
  rows = rows.subspan(filter.rows.first, filter.rows.count);
  const int padded_taps = round_up(longest(rows), shape_.unrolled_taps);
  filter.rows_start = static_cast<int>(words_.size());
  filter.words_in_row_entry = static_cast<int>(sizeof(RowEntry) / sizeof(int)) + padded_taps;
  for (const Taps &taps : rows) {
    add_entry(RowEntry{.first_input_row = taps.first, .taps = length(taps)});
    write_weights(taps, add_zeros(padded_taps), 1, 2);  // Mid-grey times an even weight needs no rounding.
  }
  add_zeros(filter.words_in_row_entry);  // The borders' entry
  constexpr int kRowsAhead = 3;          // Of the output
  if (rows.empty()) return;
  const int travel = rows.back().first - rows.front().first;  // Negative if the picture is mirrored
  filter.prefetch_rows =
      (travel < 0 ? -1 : 1) * (1 + ceil_div(std::abs(travel) * kRowsAhead / row_spacing, filter.rows.count));
}

StripEntry FilterTable::strip_entry(std::span<const Taps> strip) const {
  int first = INT_MAX, end = 0, last_start = 0;
  for (const Taps &taps : strip) {
    if (length(taps) == 0) continue;
    first = std::min(first, taps.first);
    end = std::max(end, taps.first + length(taps));
    last_start = std::max(last_start, taps.first);
  }
  return {.first = std::min(first, end) / shape_.read_step * shape_.read_step,
          .end = end,
          .end_of_reads = round_up(last_start + round_up(longest(strip), shape_.unrolled_taps), shape_.read_step)};
}

int FilterTable::columns_read(int number, std::span<const Taps> columns) const {
  int most = 0;
  for (size_t strip = 0; strip * columns_in_strip(number) < columns.size(); strip++) {
    const StripEntry entry = strip_entry(part(columns, strip, columns_in_strip(number)));
    most = std::max(most, entry.end_of_reads - entry.first);
  }
  return most;
}

void FilterTable::add_columns(GridFilter &filter, int number, std::span<const Taps> columns) {
  const size_t in_strip = columns_in_strip(number);
  std::vector<int> strip_starts;
  filter.strips_start = align();
  for (size_t strip = 0; strip * in_strip < columns.size(); strip++) {
    const StripEntry entry = strip_entry(part(columns, strip, in_strip));
    add_entry(entry);
    strip_starts.push_back(entry.first);
  }

  const int in_block = is_to_chroma(number) ? shape_.columns_in_chroma_block : shape_.columns_in_block;
  filter.blocks = groups_in_picture(columns, in_block);
  filter.blocks_start = align();
  filter.vectors_in_block_entry = kWeightsVector + round_up(longest(columns), shape_.unrolled_taps);
  add_zeros(static_cast<size_t>(round_up(filter.blocks.count + 1, shape_.interleaved_blocks)) *
            filter.vectors_in_block_entry * shape_.lanes);
  for (int block = 0; block <= filter.blocks.count; block++) {
    const auto start_of = [&](int vector) {
      return filter.blocks_start +
             size_t{vector_index(filter, shape_.interleaved_blocks, block, vector)} * shape_.lanes;
    };
    const size_t place = filter.blocks.first + block;
    // The borders' block comes last.
    const std::span<const Taps> own = block < filter.blocks.count ? part(columns, place, in_block) : columns.first(0);
    words_[start_of(kTapCountVector)] = longest(own);
    for (size_t lane = 0; lane < own.size(); lane++) {
      words_[start_of(kFirstTapsVector) + lane] =
          std::max(own[lane].first - strip_starts[place * in_block / in_strip], 0) *
          shape_.first_tap_units[is_from_chroma(number)];
      write_weights(own[lane], start_of(kWeightsVector) + lane, start_of(1) - start_of(0), 1);
    }
  }
}

GridFilter FilterTable::add(int number, std::span<const Taps> rows, std::span<const Taps> columns) {
  GridFilter filter{};
  add_rows(filter, rows, is_to_chroma(number) ? shape_.chroma.y : 1);
  add_columns(filter, number, columns);
  return filter;
}

}  // namespace clcore
