// SPDX-License-Identifier: LGPL-2.1-or-later
// What may become of a picture's colour tags.
#pragma once

#include <string>

#include "gst/video_caps.hpp"

namespace gstcl {

// Why `out` cannot be made from `in` and be true to its tags, or null if it can.
const char *colour_objection(const VideoCaps &in, const VideoCaps &out);

// The tags that the output gets where nobody asks for any. `untagged` has its format and size.
std::string natural_colorimetry(const VideoCaps &in, const VideoCaps &untagged);
std::string natural_chroma_site(const VideoCaps &in, const VideoCaps &untagged);  // Empty if it needs none

}  // namespace gstcl
