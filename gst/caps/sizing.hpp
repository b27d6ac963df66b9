// SPDX-License-Identifier: LGPL-2.1-or-later
// The size of a scaler's output, and the picture's place in it.
#pragma once

#include "clcore/video/geometry.hpp"
#include "gst/caps/video_caps.hpp"

namespace gstcl {

// A picture's size, and the shape of its pixels.
struct Shape {
  int width, height, par_n, par_d;

  [[nodiscard]] Shape transposed() const { return {height, width, par_d, par_n}; }
};

// Fixes the size and the pixel aspect ratio in `offer`, keeping the size of `from` or else its shape.
void fixate_size(Shape from, GstStructure *offer, bool wants_square_pixels, bool states_pixel_shape);

// The largest rectangle in `frame` that has the shape of `picture`. It lies `alignment` of the way from the top left to
// the bottom right, and on multiples of `grid`.
clcore::Rect fitted(Shape picture, Shape frame, clcore::Point alignment, clcore::Subsampling grid = {});

}  // namespace gstcl
