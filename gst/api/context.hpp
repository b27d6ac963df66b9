// SPDX-License-Identifier: LGPL-2.1-or-later
// GstClContext, and how elements come to share one.
#pragma once

#include <gst/clvideo/clvideo.h>

#include <memory>
#include <string>

#include "clcore/run/frame.hpp"
#include "gst/handles.hpp"

namespace gstcl {

// What a user who names no device gets: GST_CL_DEVICE, or "auto".
std::string default_device_request();

Owned<GstClContext> wrap_context(std::shared_ptr<clcore::Context> core);
const std::shared_ptr<clcore::Context> &core_of(GstClContext *context);
const std::string &device_name(GstClContext *context);

Owned<GstContext> as_gst_context(GstClContext *context, bool persistent);

// The context that was last set on `element`, or null.
Owned<GstClContext> context_of(GstElement *element);

// The context that `element` is working in, or null unless it is one of ours and has started.
Owned<GstClContext> context_in_use(GstElement *element);

// Finds a context for a device that `request` allows: the element's own, a neighbour's, the application's, or else a
// new one, which it announces. Throws if there is no such device.
Owned<GstClContext> find_context(GstElement *element, const std::string &request);

}  // namespace gstcl
