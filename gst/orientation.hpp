// SPDX-License-Identifier: LGPL-2.1-or-later
// The `video-direction` property, and the `image-orientation` tag that its value `auto` follows.
#pragma once

#include "clcore/video/geometry.hpp"
#include "gst/handles.hpp"
#include "gst/properties.hpp"

namespace gstcl {

GParamSpec *direction_property();

clcore::Orientation orientation_of(const Properties &properties);

// Keeps what a sink event says of the orientation among the `properties`, if they have a direction. Returns the event
// to send on, in which a tag that is being followed says that the picture is upright.
Owned<GstEvent> note_orientation(Properties &properties, Owned<GstEvent> event);

}  // namespace gstcl
