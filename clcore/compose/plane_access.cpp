// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/plane_access.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clcore {

PlaneAccess::PlaneAccess(Body &body, FrameParameter frame, int p, const Origin &origin, Edges edges)
    : plane(body.source.format_of(frame).planes[p]),
      block_bytes(plane.row_bytes(origin.step * origin.x_pixels)),
      body_(body),
      name_(cat("args.", frame.name, ".plane[", p, "]")),
      origin_(origin),
      edges_(edges),
      has_split_samples_(body.source.format_of(frame).has_split_samples()),
      aligned_bytes_(std::gcd(block_bytes, body.source.schedule.alignment)) {
  int &alignment = body.source.signature.frame(frame).alignment[p];
  alignment = std::max(alignment, aligned_bytes_);
}

PlaneAccess::Pieces PlaneAccess::pieces(int bits_between_samples) const {
  const Source &source = body_.source;
  if (has_split_samples_) return {1, source.schedule.simd ? source.lanes : aligned_bytes_};
  if (source.schedule.simd) {
    // One instruction widens or narrows a whole vector of bytes or shorts. Any other spacing takes whole lanes.
    const bool is_whole_units = bits_between_samples == 8 || bits_between_samples == 16;
    return {is_whole_units ? bits_between_samples / 8 : source.lane_bytes, source.lanes};
  }
  const int unit_bytes = std::min(aligned_bytes_, 4);
  return {unit_bytes, aligned_bytes_ / unit_bytes};
}

bool PlaneAccess::shuffles_in_pieces(int bits_between_samples) const {
  const Source &source = body_.source;
  // Groups of more than two pixels space their samples unevenly.
  return source.schedule.clang_vectors && !has_split_samples_ && plane.group_pixels <= 2 && bits_between_samples > 16 &&
         bits_between_samples != source.lane_bytes * 8;
}

std::string PlaneAccess::address(int row, int byte) const {
  const int shift = origin_.y_in_pixels ? std::countr_zero(static_cast<unsigned>(plane.row_pixels)) : 0;
  std::string y = cat(shift > 0 ? cat("(y >> ", shift, ")") : "y", " + ", row, origin_.row_offset);
  if (edges_ == Edges::kMirror) y = call("mirrored_row", name_, y, "unchecked");
  // The casts tell the compiler that x is not negative, which makes the division a shift.
  return cat(name_, ", ", y, ", (long)((ulong)(uint)x / ", origin_.step, " * ", block_bytes, ") + ", byte,
             ", unchecked");
}

void PlaneAccess::prefetch(int row) const {
  constexpr int kCacheLine = 64;
  if (!body_.source.schedule.clang_vectors || !origin_.prefetches) return;
  for (int byte = 0; byte < block_bytes; byte += kCacheLine) body_.run(call("prefetch_next_row", address(row, byte)));
}

}  // namespace clcore
