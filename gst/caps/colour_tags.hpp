// SPDX-License-Identifier: LGPL-2.1-or-later
// What may become of a picture's colour tags.
#pragma once

#include <string>

#include "gst/caps/video_caps.hpp"

namespace gstcl {

// Why `out` cannot be made from `in` and be true to its tags, or null if it can.
const char *colour_objection(const VideoCaps &in, const VideoCaps &out);

// The change of curve or primaries from `in` to `out`, if there is one. Its peak is the one that `in` states.
std::optional<clcore::LightChange> light_change(const VideoCaps &in, const VideoCaps &out);

// The fields that describe HDR content. They hold as long as the curve stays.
inline constexpr std::array kHdrFields{"mastering-display-info", "content-light-level"};
bool keeps_hdr_metadata(const VideoCaps &in, const VideoCaps &out);

// Whether `out` calls the curve or the primaries unknown, though `in` states them.
bool hides_a_tag(const VideoCaps &in, const VideoCaps &out);

// The best tags for the output, whose format and size `untagged` has: what the input states, and otherwise the defaults
// for the output's own size. An unknown curve and unknown primaries stay unknown. HDR and wide gamut become SDR
// BT.709 unless the format can carry them.
std::string natural_colorimetry(const VideoCaps &in, const VideoCaps &untagged);
std::string natural_chroma_site(const VideoCaps &in, const VideoCaps &untagged);  // Empty if it needs none

}  // namespace gstcl
