// SPDX-License-Identifier: LGPL-2.1-or-later
// The calls of the installed header. Their contracts are there.
#include <gst/clvideo/clvideo.h>

#include <algorithm>

#include "clcore/device/devices.hpp"
#include "clcore/device/memory.hpp"
#include "gst/api/context.hpp"
#include "gst/buffers/buffer_layout.hpp"
#include "gst/buffers/memory.hpp"
#include "gst/errors.hpp"

namespace {

using clcore::Error;

// What `work` returns, or else a zero with `error` set.
template <class Work>
auto or_error(GError **error, Work work) -> decltype(work()) {
  g_return_val_if_fail(gst_is_initialized(), decltype(work()){});
  g_return_val_if_fail(!error || !*error, decltype(work()){});
  gstcl::initialise();
  try {
    return work();
  } catch (const std::exception &) {
    gstcl::set_current_error(error);
    return {};
  }
}

// One that g_object_new() made has no device.
bool is_context(GstClContext *context) { return GST_IS_CL_CONTEXT(context) && gstcl::core_of(context); }

GstPadProbeReturn ask_for_device_frames(GstPad *, GstPadProbeInfo *info, gpointer) {
  GstQuery *const query = GST_PAD_PROBE_INFO_QUERY(info);
  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
  const gstcl::Owned<GstStructure> demand(gst_structure_new_empty("required"));
  gst_query_add_allocation_meta(query, gstcl::device_frames_api(), demand.get());
  return GST_PAD_PROBE_HANDLED;
}

}  // namespace

gchar **gst_cl_list_devices(GError **error) {
  return or_error(error, [] {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const cl::Device &device : clcore::usable_devices())
      g_strv_builder_add(names, device.getInfo<CL_DEVICE_NAME>().c_str());
    return g_strv_builder_end(names);
  });
}

GstClContext *gst_cl_context_new(const gchar *device, GError **error) {
  return or_error(error, [&] {
    const cl::Device chosen = clcore::choose_device(device ? device : gstcl::default_device_request());
    return gstcl::wrap_context(clcore::Context::shared(chosen)).release();
  });
}

GstClContext *gst_cl_context_new_wrapped(cl_context handle, cl_device_id device, GError **error) {
  g_return_val_if_fail(handle && device, nullptr);
  return or_error(error, [&] {
    const cl::Context context(handle, true);
    for (const cl::Device &member : context.getInfo<CL_CONTEXT_DEVICES>())
      if (member() == device)
        return gstcl::wrap_context(std::make_shared<clcore::Context>(context, member, clcore::Owner::kApplication))
            .release();
    throw Error(Error::Kind::kNoDevice, "The OpenCL device does not belong to the cl_context");
  });
}

cl_context gst_cl_context_get_handle(GstClContext *context) {
  g_return_val_if_fail(is_context(context), nullptr);
  return gstcl::core_of(context)->handle();
}

cl_device_id gst_cl_context_get_device(GstClContext *context) {
  g_return_val_if_fail(is_context(context), nullptr);
  return gstcl::core_of(context)->device();
}

void gst_cl_element_set_context(GstElement *element, GstClContext *context) {
  g_return_if_fail(GST_IS_ELEMENT(element));
  g_return_if_fail(is_context(context));
  gst_element_set_context(element, gstcl::as_gst_context(context, true).get());
}

GstClContext *gst_cl_element_get_context(GstElement *element) {
  g_return_val_if_fail(GST_IS_ELEMENT(element), nullptr);
  if (auto in_use = gstcl::context_in_use(element)) return in_use.release();
  return gstcl::context_of(element).release();
}

void gst_cl_pad_keep_on_device(GstPad *pad) {
  g_return_if_fail(GST_IS_PAD(pad) && GST_PAD_IS_SINK(pad));
  gst_pad_add_probe(pad, static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
                    ask_for_device_frames, nullptr, nullptr);
  if (GST_PAD_IS_ACTIVE(pad)) gst_pad_push_event(pad, gst_event_new_reconfigure());
}

gboolean gst_cl_buffer_get_frame(GstBuffer *buffer, const GstCaps *caps, GstClContext *context, GstClFrame *frame,
                                 GError **error) {
  g_return_val_if_fail(GST_IS_BUFFER(buffer), FALSE);
  g_return_val_if_fail(GST_IS_CAPS(caps), FALSE);
  g_return_val_if_fail(is_context(context) && frame, FALSE);
  return or_error(error, [&]() -> gboolean {
    const auto video = gstcl::VideoCaps::parse(caps);
    if (!video || video->indirect || video->is_unreadable)
      throw Error(Error::Kind::kBadFrame, "The caps are not those of a frame that the elements take");
    const Error foreign(Error::Kind::kBadFrame, "The buffer is not one piece of device memory in this context");
    const gstcl::BufferLayout layout(buffer, *video);
    if (!layout.is_uncropped())
      throw Error(Error::Kind::kBadFrame, "A frame's crop meta starts between chroma samples");
    const gstcl::BoundFrame bound(buffer, layout, gstcl::core_of(context),
                                  [&](auto) -> std::shared_ptr<clcore::Memory> { throw Error(foreign); });
    clcore::Memory &memory = *bound.frame.planes[0].memory;
    GstClFrame found{.width = video->width, .height = layout.frame.height};
    for (const clcore::PlaneView &view : bound.frame.planes) {
      if (view.memory.get() != &memory) throw Error(foreign);
      found.offset[found.n_planes] = view.offset;
      found.stride[found.n_planes++] = view.stride;
    }
    const clcore::Memory::Resident resident = memory.make_resident();
    found.mem = resident.buffer;
    found.ready = resident.ready;
    *frame = found;
    return TRUE;
  });
}

GstBuffer *gst_cl_buffer_new_wrapped(GstClContext *context, cl_mem mem, cl_event ready, gpointer user_data,
                                     GDestroyNotify notify, GError **error) {
  g_return_val_if_fail(is_context(context) && mem, nullptr);
  return or_error(error, [&] {
    const std::shared_ptr<clcore::Context> &core = gstcl::core_of(context);
    const cl::Buffer bytes(mem, true);
    clcore::Events producers;
    if (ready) producers.emplace_back(ready, true);
    if (bytes.getInfo<CL_MEM_CONTEXT>()() != core->handle() ||
        (ready && producers[0].getInfo<CL_EVENT_CONTEXT>()() != core->handle()))
      throw Error(Error::Kind::kBadFrame, "The cl_mem or its event belongs to another cl_context");
    if (bytes.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER ||
        (bytes.getInfo<CL_MEM_FLAGS>() & CL_MEM_WRITE_ONLY) != 0)
      throw Error(Error::Kind::kBadFrame, "The cl_mem is not a buffer that kernels may read");
    const auto released = [=] {
      if (notify) notify(user_data);
    };
    auto memory = gstcl::wrap_memory(std::make_shared<clcore::Memory>(core, bytes, producers, released),
                                     GST_MEMORY_FLAG_READONLY);
    GstBuffer *const buffer = gst_buffer_new();
    gst_buffer_append_memory(buffer, memory.release());
    return buffer;
  });
}
