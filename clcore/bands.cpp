// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/bands.hpp"

#include <algorithm>

namespace clcore {
namespace {

constexpr int kRowMultiple = 16;

// Hands out a frame's memories from the top row down. A plane's share runs on to the next plane's start.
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

  std::vector<Transfer> advance(int rows) {
    std::vector<Transfer> transfers;
    for (size_t p = 0; p < shares_.size(); p++) {
      const PlaneView &view = frame_.planes[p];
      ByteRange &share = shares_[p];
      const size_t row_end = view.offset + int64_t{view.stride} * frame_.format->planes[p].rows(rows);
      const size_t end = rows >= frame_.height ? share.end : std::clamp(row_end, share.begin, share.end);
      if (end == share.begin) continue;
      if (!transfers.empty() && transfers.back().memory == view.memory.get() &&
          transfers.back().range.end == share.begin)
        transfers.back().range.end = end;
      else
        transfers.push_back({view.memory.get(), {share.begin, end}});
      share.begin = end;
    }
    return transfers;
  }

 private:
  const Frame &frame_;
  std::vector<ByteRange> shares_;
  bool in_row_order_ = true;
};

}  // namespace

std::vector<Band> cut_into_bands(const Operation &operation, const Frame &in, const Frame &out, int most) {
  Cursor uploads(in), downloads(out);
  const bool divisible = uploads.in_row_order() && downloads.in_row_order() && operation.rows_read(in, 0);
  const int height = round_up(ceil_div(out.height, divisible ? most : 1), kRowMultiple);
  std::vector<Band> bands;
  for (int begin = 0; begin < out.height; begin += height) {
    const int end = std::min(begin + height, out.height);
    // Two rows more, because a vector load may run on into the next row of each plane.
    const int needed = end == out.height ? in.height : operation.rows_read(in, end).value_or(in.height) + 2;
    bands.push_back({uploads.advance(needed), {begin, end}, downloads.advance(end)});
  }
  return bands;
}

}  // namespace clcore
