// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gst/element_kind.hpp"

namespace gstcl {

// Gives `to` the timestamps and flags of `from`, and those of its metas that still hold after `job`.
// If there is a `picture`, places in the crop move to their places in it.
void carry_over(GstBuffer *from, GstBuffer *to, const Job &job, std::optional<clcore::Rect> picture, bool cropped);

}  // namespace gstcl
