// SPDX-License-Identifier: LGPL-2.1-or-later
// The code is in the library, so that an application and the plugin share one copy of its types.
#include <gst/clvideo/clvideo.h>

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, clvideo, "Colour conversion, scaling and filters with OpenCL",
                  gst_cl_register_elements, VERSION, "LGPL", PACKAGE_NAME, PACKAGE_ORIGIN)
