// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/separable/table.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>
#include <ranges>

#include "clcore/arithmetic.hpp"
#include "clcore/compose/interleaving.hpp"

namespace clcore {
namespace {

int length(const Taps &taps) { return static_cast<int>(taps.weights.size()); }
// At least 1, since a kernel's loops always run once.
int longest(std::span<const Taps> all) {
  return all.empty() ? 1 : std::max(length(*std::ranges::max_element(all, {}, length)), 1);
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

bool FilterTable::suits_fixed_point(std::span<const Taps> all, int output_depth) {
  // Each tap is rounded to 14 or 15 bits. With so few, a flat area keeps its code.
  const int most_taps = output_depth > 8 ? 10 : 20;
  // Sums have room for a gain of 3 about mid-grey, which both steps share.
  constexpr float kMostGain = 1.7F;
  return longest(all) <= most_taps && std::ranges::all_of(all, [](const Taps &taps) {
           float sum = 0, gain = 0;
           for (const float weight : taps.weights) sum += weight, gain += std::abs(weight);
           return taps.weights.empty() || (std::abs(sum - 1) < 1e-5F && gain <= kMostGain);
         });
}

void FilterTable::write_weights(const Taps &taps, size_t first, size_t stride, int alternating_taps) {
  constexpr int kOne = 1 << 14, kBothHalves = 0x10001;
  // Rounding the running total keeps the sum at exactly 1.
  float total = 0;
  int rounded_total = 0;
  for (size_t tap = 0; tap < taps.weights.size(); tap++) {
    int &word = words_[first + tap * stride] = std::bit_cast<int>(taps.weights[tap]);
    if (!shape_.fixed_point) continue;
    total += taps.weights[tap];
    const int weight = static_cast<int>(std::lrint(total * kOne)) - rounded_total;
    rounded_total += weight;
    const bool is_negated = alternating_taps > 0 && (alternating_taps - tap) % 2 == 0;
    word = static_cast<int>(static_cast<uint16_t>(is_negated ? -weight : weight) * unsigned{kBothHalves});
  }
}

void FilterTable::add_rows(GridFilter &filter, std::span<const Taps> rows) {
  filter.rows = groups_in_picture(rows, 1);
  rows = rows.subspan(filter.rows.first, filter.rows.count);
  const int padded_taps = round_up(longest(rows), shape_.unrolled_taps);
  filter.rows_start = static_cast<int>(words_.size());
  filter.words_in_row_entry = static_cast<int>(sizeof(RowEntry) / sizeof(int)) + padded_taps;
  constexpr size_t kRowsAhead = 4;
  for (size_t row = 0; row < rows.size(); row++) {
    const Taps &taps = rows[row], &later = rows[std::min(row + kRowsAhead, rows.size() - 1)];
    add_entry(RowEntry{.first_input_row = taps.first, .taps = length(taps), .prefetch_rows = later.first - taps.first});
    write_weights(taps, add_zeros(padded_taps), 1, 0);
  }
  add_zeros(filter.words_in_row_entry);  // The borders' entry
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
  for (const auto strip : std::views::chunk(columns, columns_in_strip(number))) {
    const StripEntry entry = strip_entry(strip);
    most = std::max(most, entry.end_of_reads - entry.first);
  }
  return most;
}

int FilterTable::shuffles_for(int number, std::span<const Taps> block) const {
  const StripEntry read = strip_entry(block);
  return std::max(read.end - 1 - read.first, 0) * shape_.first_tap_units[is_from_chroma(number)] / kPieceBytes + 1;
}

// See kernels/separable/picked_columns.cl.
void FilterTable::write_shuffles(int number, std::span<const Taps> block, int strip_start, size_t entry) {
  constexpr uint8_t kZero = 0x80;
  const int first = strip_entry(block).first, pixel_bytes = shape_.first_tap_units[is_from_chroma(number)];
  words_[entry + kFirstTapsVector * shape_.lanes] = std::max(first - strip_start, 0) * pixel_bytes;
  const int count = words_[entry + kTapCountVector * shape_.lanes] = shuffles_for(number, block);
  auto *const shuffles = reinterpret_cast<uint8_t *>(&words_[entry + kWeightsVector * shape_.lanes]);
  std::fill_n(shuffles, count * kPieceBytes, kZero);
  for (int lane = 0; lane < std::ssize(block); lane++) {
    const int at = (block[lane].first - first) * pixel_bytes, place = lane * kPieceBytes / shape_.columns_in_block;
    for (int byte = 0; byte < shape_.picked_bytes * length(block[lane]); byte++)
      shuffles[at / kPieceBytes * kPieceBytes + place + byte] = at % kPieceBytes + byte;
  }
}

void FilterTable::add_columns(GridFilter &filter, int number, std::span<const Taps> columns) {
  const size_t in_strip = columns_in_strip(number);
  std::vector<int> strip_starts;
  filter.strips_start = align();
  for (const auto strip : std::views::chunk(columns, in_strip)) {
    const StripEntry entry = strip_entry(strip);
    add_entry(entry);
    strip_starts.push_back(entry.first);
  }

  const int in_block = is_to_chroma(number) ? shape_.columns_in_chroma_block : shape_.columns_in_block;
  filter.blocks = groups_in_picture(columns, in_block);
  filter.blocks_start = align();
  int most_vectors = round_up(longest(columns), shape_.unrolled_taps);
  const auto blocks = std::views::chunk(columns, in_block);
  if (shape_.picked_bytes)
    for (const auto block : blocks) most_vectors = std::max(most_vectors, shuffles_for(number, block));
  filter.vectors_in_block_entry = kWeightsVector + most_vectors;
  add_zeros(static_cast<size_t>(round_up(filter.blocks.count + 1, shape_.interleaved_blocks)) *
            filter.vectors_in_block_entry * shape_.lanes);
  for (int block = 0; block <= filter.blocks.count; block++) {
    const auto start_of = [&](int vector) {
      return filter.blocks_start +
             size_t{vector_index(filter, shape_.interleaved_blocks, block, vector)} * shape_.lanes;
    };
    const size_t place = filter.blocks.first + block;
    // The borders' block comes last.
    std::span<const Taps> own;
    if (block < filter.blocks.count) own = blocks[place];
    const int strip_start = own.empty() ? 0 : strip_starts[place * in_block / in_strip];
    if (shape_.picked_bytes) {
      write_shuffles(number, own, strip_start, start_of(0));
      continue;
    }
    words_[start_of(kTapCountVector)] = longest(own);
    for (size_t lane = 0; lane < own.size(); lane++) {
      words_[start_of(kFirstTapsVector) + lane] =
          std::max(own[lane].first - strip_start, 0) * shape_.first_tap_units[is_from_chroma(number)];
      write_weights(own[lane], start_of(kWeightsVector) + lane, start_of(1) - start_of(0), longest(own));
    }
  }
}

GridFilter FilterTable::add(int number, std::span<const Taps> rows, std::span<const Taps> columns) {
  GridFilter filter{};
  add_rows(filter, rows);
  add_columns(filter, number, columns);
  return filter;
}

}  // namespace clcore
