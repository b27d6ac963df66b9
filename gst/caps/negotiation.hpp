// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies an element's CapsRules: which caps it can make of which, and its choice among them.
#pragma once

#include "gst/caps/rules.hpp"
#include "gst/handles.hpp"

namespace gstcl {

Owned<GstCaps> template_caps(const CapsRules &rules, GstPadDirection direction);

// What the other pad can have while the pad in `direction` has `caps`.
Owned<GstCaps> other_side(const CapsRules &rules, GstPadDirection direction, GstCaps *caps);

// The one of `offered` that loses least of `from`. Empty, with the `reason`, if none can be honoured.
Owned<GstCaps> choose_caps(const CapsRules &rules, const VideoCaps &from, GstCaps *offered,
                           const char **reason = nullptr);

// Whether the element can make `out` of `in`. If not, it gives the `reason` and logs it.
bool can_honour(const CapsRules &rules, const VideoCaps &in, const VideoCaps &out, const char **reason = nullptr);

// Why the negotiation of the input `caps` has failed, given what is linked to `source_pad`.
const char *why_refused(const CapsRules &rules, GstCaps *caps, GstPad *source_pad);

}  // namespace gstcl
