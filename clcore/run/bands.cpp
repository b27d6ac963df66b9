// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/bands.hpp"

#include <algorithm>

namespace clcore {
namespace {

// Hands out the bytes of a frame's memories from the top row down. A plane's share of a memory ends where the next
// plane starts, so padding is handed out too.
class Cursor {
 public:
  explicit Cursor(const Frame &frame) : frame_(frame) {
    for (size_t p = 0; p < frame.planes.size(); p++) {
      const PlaneView &view = frame.planes[p];
      ByteRange share{0, view.memory->size()};
      for (size_t q = 0; q < frame.planes.size(); q++) {
        const PlaneView &other = frame.planes[q];
        if (other.memory != view.memory || q == p) continue;
        if (std::pair(other.offset, q) < std::pair(view.offset, p))
          share.begin = view.offset;
        else
          share.end = std::min<size_t>(share.end, other.offset);
      }
      const int64_t end =
          view.offset + int64_t{view.stride} * (view.rows - 1) + frame.format->planes[p].row_bytes(frame.width);
      in_row_order_ = in_row_order_ && view.stride > 0 && end <= static_cast<int64_t>(share.end);
      shares_.push_back(share);
    }
  }

  [[nodiscard]] bool in_row_order() const { return in_row_order_; }

  // The bytes of the first `rows` rows that have not been handed out yet.
  std::vector<MemoryPart> advance(int rows) {
    std::vector<MemoryPart> parts;
    for (size_t p = 0; p < shares_.size(); p++) {
      const PlaneView &view = frame_.planes[p];
      ByteRange &share = shares_[p];
      const size_t row_end =
          view.offset + int64_t{view.stride} * frame_.format->planes[p].rows(std::min(rows, frame_.height));
      const size_t end = rows >= frame_.height ? share.end : std::clamp(row_end, share.begin, share.end);
      if (end == share.begin) continue;
      if (!parts.empty() && parts.back().memory == view.memory.get() && parts.back().range.end == share.begin)
        parts.back().range.end = end;
      else
        parts.push_back({view.memory.get(), {share.begin, end}});
      share.begin = end;
    }
    return parts;
  }

 private:
  const Frame &frame_;
  std::vector<ByteRange> shares_;
  bool in_row_order_ = true;
};

int rows_needed(const Operation &operation, const Frames &frames, int out_rows) {
  if (out_rows >= frames.out.height) return INT_MAX;
  const std::optional<int> read = operation.rows_read(frames.in(), out_rows);
  // A vector load may run on into the next row of each plane.
  return read ? *read + std::max(frames.in().format->chroma.y, 2) : INT_MAX;
}

}  // namespace

std::vector<Band> cut_into_bands(const Operation &operation, const Frames &frames, int band_rows, int most) {
  std::vector<Cursor> inputs(frames.inputs.begin(), frames.inputs.end());
  Cursor output(frames.out);
  if (!std::ranges::all_of(inputs, &Cursor::in_row_order) || !output.in_row_order() ||
      !operation.rows_read(frames.in(), 0))
    most = 1;
  const int height = frames.out.height;
  std::vector<Band> bands;
  for (int begin = 0, end = 0; begin < height; begin = end) {
    end = std::ssize(bands) == most - 1 ? height : std::min(begin + round_up(band_rows, kBandRowMultiple), height);
    const int needed = rows_needed(operation, frames, end);
    Band &band = bands.emplace_back(Band{{}, {begin, end}, output.advance(end)});
    for (Cursor &input : inputs) band.inputs.append_range(input.advance(needed));
  }
  return bands;
}

int band_rows_within(const Operation &operation, const Frames &frames, int input_rows) {
  int rows = 0;
  while (rows_needed(operation, frames, rows + kBandRowMultiple) <= input_rows) rows += kBandRowMultiple;
  return rows;
}

}  // namespace clcore
