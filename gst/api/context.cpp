// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/api/context.hpp"

#include <gst/base/gstbasetransform.h>

#include "clcore/device/context.hpp"
#include "clcore/device/devices.hpp"

struct _GstClContext {
  GstObject parent;
  std::shared_ptr<clcore::Context> core;
};

G_DEFINE_TYPE(GstClContext, gst_cl_context, GST_TYPE_OBJECT)

static void gst_cl_context_init(GstClContext *self) { std::construct_at(&self->core); }

static void gst_cl_context_class_init(GstClContextClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
    std::destroy_at(&GST_CL_CONTEXT(object)->core);
    G_OBJECT_CLASS(gst_cl_context_parent_class)->finalize(object);
  };
}

namespace gstcl {
namespace {

Owned<GstClContext> context_in(const GstContext *holder) {
  GstClContext *context = nullptr;
  if (holder) gst_structure_get(gst_context_get_structure(holder), "context", GST_TYPE_CL_CONTEXT, &context, nullptr);
  return Owned<GstClContext>(context && context->core ? context : nullptr);
}

Owned<GstClContext> suitable(const GstContext *holder, const std::string &request) {
  Owned<GstClContext> context = context_in(holder);
  if (!context || !clcore::device_matches(context->core->device, request)) return nullptr;
  // A context that has failed is used again only if the application gave it, since that is the application's choice.
  return context->core->retired() && !gst_context_is_persistent(holder) ? nullptr : std::move(context);
}

Owned<GstContext> holder_of(GstElement *element) {
  return Owned<GstContext>(gst_element_get_context(element, GST_CL_CONTEXT_TYPE));
}

}  // namespace

std::string default_device_request() {
  const char *request = g_getenv("GST_CL_DEVICE");
  return request ? request : "auto";
}

Owned<GstClContext> wrap_context(std::shared_ptr<clcore::Context> core) {
  Owned<GstClContext> context(GST_CL_CONTEXT(gst_object_ref_sink(g_object_new(GST_TYPE_CL_CONTEXT, nullptr))));
  context->core = std::move(core);
  return context;
}

const std::shared_ptr<clcore::Context> &core_of(GstClContext *context) { return context->core; }

const std::string &device_name(GstClContext *context) { return context->core->name; }

Owned<GstContext> as_gst_context(GstClContext *context, bool persistent) {
  Owned<GstContext> holder(gst_context_new(GST_CL_CONTEXT_TYPE, persistent));
  gst_structure_set(gst_context_writable_structure(holder.get()), "context", GST_TYPE_CL_CONTEXT, context, nullptr);
  return holder;
}

Owned<GstClContext> context_of(GstElement *element) { return context_in(holder_of(element).get()); }

Owned<GstClContext> find_context(GstElement *element, const std::string &request) {
  if (auto own = suitable(holder_of(element).get(), request)) return own;

  for (GstPad *pad : {GST_BASE_TRANSFORM_SRC_PAD(element), GST_BASE_TRANSFORM_SINK_PAD(element)}) {
    const Owned<GstQuery> query(gst_query_new_context(GST_CL_CONTEXT_TYPE));
    GstContext *holder = nullptr;
    if (gst_pad_peer_query(pad, query.get())) gst_query_parse_context(query.get(), &holder);
    if (auto neighbours = suitable(holder, request)) {
      gst_element_set_context(element, holder);
      return neighbours;
    }
  }

  gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), GST_CL_CONTEXT_TYPE));
  if (auto given = suitable(holder_of(element).get(), request)) return given;

  Owned<GstClContext> context = wrap_context(clcore::Context::shared(clcore::choose_device(request)));
  Owned<GstContext> holder = as_gst_context(context.get(), false);
  gst_element_set_context(element, holder.get());
  gst_element_post_message(element, gst_message_new_have_context(GST_OBJECT(element), holder.release()));
  return context;
}

}  // namespace gstcl
