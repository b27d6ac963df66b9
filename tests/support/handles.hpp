// SPDX-License-Identifier: LGPL-2.1-or-later
// Owning pointers to GStreamer's objects.
#pragma once

#include <gst/gst.h>

#include <memory>

namespace support {

struct Unref {
  void operator()(GstBuffer *buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps *caps) const { gst_caps_unref(caps); }
  void operator()(GstMessage *message) const { gst_message_unref(message); }
  void operator()(GstSample *sample) const { gst_sample_unref(sample); }
  void operator()(GstQuery *query) const { gst_query_unref(query); }
  void operator()(GError *error) const { g_error_free(error); }
  void operator()(gchar *text) const { g_free(text); }
  template <typename Object>
  void operator()(Object *object) const {
    gst_object_unref(object);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Unref>;

}  // namespace support
