// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/frame.hpp"

#include <algorithm>

#include "clcore/device/memory.hpp"

namespace clcore {

Frame Frame::allocate(const std::shared_ptr<Context> &context, const Format &format, int width, int height,
                      bool interlaced, int row_alignment) {
  Frame frame{&format, width, height};
  int64_t size = 0;
  for (const Plane &plane : format.planes) {
    const int rows =
        interlaced ? plane.rows(rows_in_field(height, 0)) + plane.rows(rows_in_field(height, 1)) : plane.rows(height);
    const PlaneView view{nullptr, size, round_up(plane.row_bytes(width), row_alignment), rows};
    frame.planes.push_back(view);
    size += int64_t{view.stride} * view.rows;
  }
  const auto memory = std::make_shared<Memory>(context, size);
  for (PlaneView &view : frame.planes) view.memory = memory;
  return frame;
}

Frame Frame::field(int its_parity) const {
  Frame half = *this;
  half.parity = its_parity;
  half.height = rows_in_field(height, its_parity);
  for (size_t p = 0; p < planes.size(); p++) {
    PlaneView &view = half.planes[p];
    if (view.rows == 1) continue;  // One row of chroma serves both fields.
    view.offset += its_parity * view.stride;
    view.rows = std::min(rows_in_field(view.rows, its_parity), format->planes[p].rows(half.height));
    if (view.rows > 1) view.stride *= 2;
  }
  return half;
}

const Frame &Frames::in(int time) const {
  return inputs[std::clamp<ptrdiff_t>(current + time, 0, std::ssize(inputs) - 1)];
}

Frame ScratchFrame::like(const Frame &in, const std::shared_ptr<Context> &context, const Format &format) {
  Frame &kept = kept_[in];
  if (kept.width != in.width || kept.height != in.height) kept = Frame::allocate(context, format, in.width, in.height);
  Frame frame = kept;
  frame.parity = in.parity;
  // A field may lack its last row of chroma.
  for (size_t p = 0; &format == in.format && p < in.planes.size(); p++) frame.planes[p].rows = in.planes[p].rows;
  return frame;
}

}  // namespace clcore
