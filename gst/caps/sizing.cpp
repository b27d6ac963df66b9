// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/sizing.hpp"

#include <algorithm>
#include <cmath>

#include "gst/handles.hpp"

namespace gstcl {
namespace {

constexpr const char *kPixelShape = "pixel-aspect-ratio";

int rounded(double size) { return static_cast<int>(std::lround(std::clamp<double>(size, 1, G_MAXINT))); }

int nearest_allowed(const GstStructure *offer, const char *field, int wanted) {
  const Owned<GstStructure> trial(gst_structure_copy(offer));
  gst_structure_fixate_field_nearest_int(trial.get(), field, wanted);
  gst_structure_get_int(trial.get(), field, &wanted);
  return wanted;
}

clcore::Span aligned(int size, int frame, double alignment, int multiple) {
  if (size < frame) size = std::min(std::max(size / multiple, 1) * multiple, frame);
  return {static_cast<int>((frame - size) * alignment + 1e-6) / multiple * multiple, size};
}

}  // namespace

void fixate_size(Shape from, GstStructure *offer, bool wants_square_pixels, bool states_pixel_shape) {
  int width = nearest_allowed(offer, "width", from.width), height = nearest_allowed(offer, "height", from.height);

  // As in videoconvertscale, an open `pixel-aspect-ratio` changes first, so that the size can stay and no borders are
  // needed.
  int par_n = 1, par_d = 1;
  const bool resized = width != from.width || height != from.height;
  if (!(wants_square_pixels && resized) &&
      !gst_util_fraction_multiply(from.par_n, from.par_d, from.width * height, from.height * width, &par_n, &par_d))
    par_n = par_d = 1;
  if (gst_structure_has_field(offer, kPixelShape)) {
    gst_structure_fixate_field_nearest_fraction(offer, kPixelShape, par_n, par_d);
    gst_structure_get_fraction(offer, kPixelShape, &par_n, &par_d);
  } else if (par_n != par_d || states_pixel_shape) {
    gst_structure_set(offer, kPixelShape, GST_TYPE_FRACTION, par_n, par_d, nullptr);
  }

  const double shape = 1.0 * from.width * from.par_n * par_d / (1.0 * from.height * from.par_d * std::max(par_n, 1));
  const int ideal_width = rounded(height * shape), ideal_height = rounded(width / shape);
  const int other_width = nearest_allowed(offer, "width", ideal_width);
  const int other_height = nearest_allowed(offer, "height", ideal_height);
  if (std::abs(other_width - ideal_width) <= std::abs(other_height - ideal_height) * shape)
    width = other_width;
  else
    height = other_height;
  gst_structure_set(offer, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, nullptr);
}

clcore::Rect fitted(Shape picture, Shape frame, clcore::Point alignment, clcore::Subsampling grid) {
  const double across = 1.0 * picture.width * picture.par_n * frame.par_d,
               down = 1.0 * picture.height * picture.par_d * frame.par_n;
  const int width = rounded(frame.height * across / down), height = rounded(frame.width * down / across);
  // The frame already has the picture's aspect ratio, as nearly as whole pixels allow.
  if (width == frame.width || height == frame.height) return {{0, frame.width}, {0, frame.height}};
  return {aligned(std::min(width, frame.width), frame.width, alignment.x, grid.x),
          aligned(std::min(height, frame.height), frame.height, alignment.y, grid.y)};
}

}  // namespace gstcl
