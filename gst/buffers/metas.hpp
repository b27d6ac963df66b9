// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include "clcore/video/geometry.hpp"

namespace gstcl {

// Gives `to` the timestamps and flags of `from`, and those of its metas that still hold, with their places moved.
void carry_over(GstBuffer *from, GstBuffer *to, const clcore::Placement &placement, bool same_colours,
                bool applied_crop_meta);

// Says where the picture lies between the borders, in place of any earlier scaler's word.
void set_picture_meta(GstBuffer *buffer, clcore::Rect picture);

}  // namespace gstcl
