// SPDX-License-Identifier: LGPL-2.1-or-later
// Turns the exception being handled into GStreamer's errors. Call these in a catch block.
#pragma once

#include <gst/gst.h>

namespace gstcl {

void post_current_error(GstElement *element);
void set_current_error(GError **error);

}  // namespace gstcl
