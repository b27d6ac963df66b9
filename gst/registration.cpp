// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <mutex>

#include "clcore/log.hpp"
#include "gst/elements/list.hpp"

GST_DEBUG_CATEGORY(gst_cl_debug);

void gstcl::initialise() {
  static std::once_flag once;
  std::call_once(once, [] {
    GST_DEBUG_CATEGORY_INIT(gst_cl_debug, "clvideo", 0, "OpenCL video: the device, the plan and every copy");
    clcore::log_line = [](clcore::LogLevel level, const std::string &line) {
      constexpr std::array kLevels{GST_LEVEL_INFO, GST_LEVEL_DEBUG, GST_LEVEL_TRACE};
      GST_CAT_LEVEL_LOG(gst_cl_debug, kLevels[static_cast<int>(level)], nullptr, "%s", line.c_str());
    };
    const gchar *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR,
                           nullptr};
    gst_meta_register_custom(GST_CL_PICTURE_META, tags, nullptr, nullptr, nullptr);
  });
}

gboolean gst_cl_register_elements(GstPlugin *plugin) {
  g_return_val_if_fail(gst_is_initialized(), FALSE);
  g_return_val_if_fail(!plugin || GST_IS_PLUGIN(plugin), FALSE);
  gstcl::initialise();
  static std::mutex registering;
  const std::lock_guard lock(registering);
  return std::ranges::all_of(gstcl::kElements,
                             [&](const gstcl::ElementKind *kind) { return gstcl::register_element(plugin, *kind); });
}
