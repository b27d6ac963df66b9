// SPDX-License-Identifier: LGPL-2.1-or-later
// Owning pointers to GLib's and GStreamer's types, and the plugin's debug category.
#pragma once

#include <gst/gst.h>

#include <memory>

GST_DEBUG_CATEGORY_EXTERN(gst_cl_debug);
#define GST_CAT_DEFAULT gst_cl_debug

namespace gstcl {

struct Release {
  void operator()(gchar *text) const { g_free(text); }
  void operator()(GstStructure *structure) const { gst_structure_free(structure); }
  void operator()(GstBuffer *buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps *caps) const { gst_caps_unref(caps); }
  void operator()(GstContext *context) const { gst_context_unref(context); }
  void operator()(GstEvent *event) const { gst_event_unref(event); }
  void operator()(GstMemory *memory) const { gst_memory_unref(memory); }
  void operator()(GstQuery *query) const { gst_query_unref(query); }
  template <class Object>
  void operator()(Object *object) const {
    gst_object_unref(object);
  }
};

template <class Type>
using Owned = std::unique_ptr<Type, Release>;

// Sets up the debug category and the metas, once.
void initialise();

}  // namespace gstcl
