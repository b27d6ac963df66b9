// SPDX-License-Identifier: LGPL-2.1-or-later
// Which caps an element can make of which, and its choice among them.
#pragma once

#include "gst/handles.hpp"
#include "gst/video_caps.hpp"

namespace gstcl {

// What may differ between an element's input and its output.
enum class Freedom {
  kNone,
  kToGrey,        // The format may become grey. Takes no colour space.
  kColour,        // The format and its tags
  kColourAndSize  // The size and the pixels' shape too
};

Owned<GstCaps> template_caps(Freedom freedom);

// What the other pad can have while the pad in `direction` has `caps`.
Owned<GstCaps> other_side(Freedom freedom, GstPadDirection direction, GstCaps *caps);

// The one of `offered` that loses least of `from`. Empty, with the `reason`, if none can be honoured.
Owned<GstCaps> choose_caps(Freedom freedom, const VideoCaps &from, GstCaps *offered, const char **reason = nullptr);

// If not, it gives the `reason` and logs it.
bool can_honour(Freedom freedom, const VideoCaps &in, const VideoCaps &out, const char **reason = nullptr);

// Why the negotiation of the input `caps` has failed, given what is linked to `source_pad`.
const char *why_refused(Freedom freedom, GstCaps *caps, GstPad *source_pad);

}  // namespace gstcl
