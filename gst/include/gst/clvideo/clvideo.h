/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shares OpenCL contexts and frames between an application and the clvideo elements.
 *
 * Call gst_init() first. A NULL or mistyped argument logs a critical; anything else that goes wrong sets a GError.
 * Either way the call returns NULL or FALSE. */
#ifndef GST_CLVIDEO_H
#define GST_CLVIDEO_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <gst/video/video.h>

#define GST_CL_API __attribute__((visibility("default")))

G_BEGIN_DECLS

/* The type of the GstContext that the elements share. Its field "context" holds a GstClContext. */
#define GST_CL_CONTEXT_TYPE "gst.clvideo.context"

/* The name of the GstCustomMeta in which clconvertscale says where the picture lies between the borders.
 * Its structure has the int fields "x", "y", "width" and "height", in pixels of the output frame, and
 * "source-x", "source-y", "source-width" and "source-height" for the part of the input that is shown.
 * With regions=true it also has "region-id", the id of the region of interest. */
#define GST_CL_PICTURE_META "GstClPictureMeta"

/* One OpenCL device and a cl_context for it. Release it with gst_object_unref(). */
#define GST_TYPE_CL_CONTEXT (gst_cl_context_get_type())
GST_CL_API G_DECLARE_FINAL_TYPE(GstClContext, gst_cl_context, GST, CL_CONTEXT, GstObject)

/* Registers the elements, for a program that links this library and does not install the plugin: pass NULL.
 * Makes no OpenCL call. Any thread. */
GST_CL_API gboolean gst_cl_register_elements(GstPlugin *plugin);

/* Returns the names of all usable devices, each at the index that the "device" property takes.
 * Free the list with g_strfreev(). Any thread. */
GST_CL_API gchar **gst_cl_list_devices(GError **error);

/* Returns a new reference to the context that the elements use for `device`, which is read as their "device"
 * property is; NULL is its default. Any thread. */
GST_CL_API GstClContext *gst_cl_context_new(const gchar *device, GError **error);

/* Returns a new context over the application's own, which it retains. `device` must belong to `handle`.
 * Any thread. */
GST_CL_API GstClContext *gst_cl_context_new_wrapped(cl_context handle, cl_device_id device, GError **error);

/* These return handles that stay valid while `context` lives, and are not retained for the caller. Any thread. */
GST_CL_API cl_context gst_cl_context_get_handle(GstClContext *context);
GST_CL_API cl_device_id gst_cl_context_get_device(GstClContext *context);

/* Gives `context` to an element, or to all in a pipeline. They take their own references, and use it from their
 * next change from READY to PAUSED. Any thread. */
GST_CL_API void gst_cl_element_set_context(GstElement *element, GstClContext *context);

/* Returns a new reference to the context of an element or a pipeline, or NULL if it has none yet.
 * One that was not given a context has one once it has been asked to pause. Any thread. */
GST_CL_API GstClContext *gst_cl_element_get_context(GstElement *element);

/* Says that the frames which reach the sink pad `pad` are wanted on the device. The element before it then neither
 * downloads them nor waits for them. They can still be mapped. Lasts as long as the pad. Any thread. */
GST_CL_API void gst_cl_pad_keep_on_device(GstPad *pad);

/* Where a frame lies on the device. */
typedef struct {
  cl_mem mem;     /* For reading only. Valid while the caller holds the GstBuffer. */
  cl_event ready; /* Completes when the pixels are in `mem`. Valid while the caller holds the GstBuffer. */
  gint width, height;
  guint n_planes;
  gsize offset[GST_VIDEO_MAX_PLANES]; /* Bytes from the start of `mem` to each plane's first row */
  gint stride[GST_VIDEO_MAX_PLANES];  /* Bytes from one row to the next */
} GstClFrame;

/* Fills `frame` for a buffer that has `caps` and came from one of the elements, or from gst_cl_buffer_new_wrapped(),
 * in `context`. Does not wait. Hold the buffer until your own commands on it have finished: once released, it is
 * written again. Any thread. */
GST_CL_API gboolean gst_cl_buffer_get_frame(GstBuffer *buffer, const GstCaps *caps, GstClContext *context,
                                            GstClFrame *frame, GError **error);

/* Returns a new read-only buffer over all of `mem`, a buffer object of `context`, with no copy. The pixels are read
 * after `ready`, which may be NULL; flush its queue. Both are retained. Add a GstVideoMeta if the layout is not the
 * caps' default. `notify`, if not NULL, is called with `user_data`, on any thread, when nothing reads `mem` any more;
 * until then do not write to it. It is not called if this fails. Any thread. */
GST_CL_API GstBuffer *gst_cl_buffer_new_wrapped(GstClContext *context, cl_mem mem, cl_event ready, gpointer user_data,
                                                GDestroyNotify notify, GError **error);

G_END_DECLS

#endif
