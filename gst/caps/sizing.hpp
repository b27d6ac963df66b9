// SPDX-License-Identifier: LGPL-2.1-or-later
// The size of a scaler's output, and the picture's place in it.
#pragma once

#include "clcore/video/geometry.hpp"
#include "gst/caps/video_caps.hpp"

namespace gstcl {

// Fixes the size and the pixel aspect ratio in `offer`, keeping the size of `from` or else its shape.
void fixate_size(const VideoCaps &from, GstStructure *offer, bool wants_square_pixels);

// The largest rectangle in the middle of `out` that has the shape of `crop` in `in`.
clcore::Rect letterbox(const VideoCaps &in, clcore::Rect crop, const VideoCaps &out, bool interlaced);

}  // namespace gstcl
