// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/metas.hpp"

#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace gstcl {
namespace {

using clcore::Rect;
using clcore::Span;

// Whether the meta depends on nothing but the aspects of video that we keep or move.
bool still_holds(GType api, bool same_colours) {
  // It keeps a buffer alive for its memory's sake, and so would starve an upstream pool.
  if (api == GST_PARENT_BUFFER_META_API_TYPE) return false;
  for (const gchar *const *tag = gst_meta_api_type_get_tags(api); tag && *tag; tag++) {
    const std::string_view name = *tag;
    if (name != GST_META_TAG_VIDEO_STR && name != GST_META_TAG_VIDEO_SIZE_STR &&
        name != GST_META_TAG_VIDEO_ORIENTATION_STR && (name != GST_META_TAG_VIDEO_COLORSPACE_STR || !same_colours))
      return false;
  }
  return true;
}

// None if it lies outside the crop.
std::optional<Span> moved(guint start, guint size, Span crop, Span picture) {
  const double end = static_cast<double>(start) + size;
  if (start >= static_cast<guint>(crop.end()) || (end <= crop.start && start < static_cast<guint>(crop.start)))
    return std::nullopt;
  const auto place = [&](double pixel) {
    return picture.start + static_cast<int>(std::lround(std::clamp<double>(pixel - crop.start, 0, crop.size) *
                                                        picture.size / crop.size));
  };
  return Span{place(start), place(end) - place(start)};
}

void move_region(const GstVideoRegionOfInterestMeta &region, GstBuffer *to, Rect crop, Rect picture) {
  const auto across = moved(region.x, region.w, crop.x, picture.x), down = moved(region.y, region.h, crop.y, picture.y);
  if (!across || !down) return;
  GstVideoRegionOfInterestMeta *const copy = gst_buffer_add_video_region_of_interest_meta_id(
      to, region.roi_type, across->start, down->start, across->size, down->size);
  copy->id = region.id;
  copy->parent_id = region.parent_id;
  for (const GList *param = region.params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(copy, gst_structure_copy(GST_STRUCTURE(param->data)));
}

// GStreamer can only be told of a change of size, so other metas with places cannot follow a crop or a border.
void scale_meta(GstMeta *meta, GstBuffer *from, GstBuffer *to, const Job &job, Rect picture) {
  if (job.crop.x.start != 0 || job.crop.y.start != 0 || picture.x.start != 0 || picture.y.start != 0) return;
  GstVideoInfo before, after;
  gst_video_info_set_format(&before, GST_VIDEO_FORMAT_GRAY8, job.crop.x.size, job.crop.y.size);
  gst_video_info_set_format(&after, GST_VIDEO_FORMAT_GRAY8, picture.x.size, picture.y.size);
  GstVideoMetaTransform sizes{&before, &after};
  meta->info->transform_func(to, meta, from, gst_video_meta_transform_scale_get_quark(), &sizes);
}

}  // namespace

void carry_over(GstBuffer *from, GstBuffer *to, const Job &job, std::optional<Rect> picture, bool cropped) {
  gst_buffer_copy_into(to, from, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);
  const bool moves = picture && *picture != job.crop;
  gpointer state = nullptr;
  while (GstMeta *const meta = gst_buffer_iterate_meta(from, &state)) {
    const GType api = meta->info->api;
    const bool replaced = (cropped && api == GST_VIDEO_CROP_META_API_TYPE) ||
                          (picture && meta->info == gst_meta_get_info(GST_CL_PICTURE_META));
    if (replaced || !meta->info->transform_func || !still_holds(api, job.in->encoding == job.out->encoding)) continue;
    if (moves && api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      move_region(*reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta), to, job.crop, *picture);
    } else if (moves && gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_SIZE_STR))) {
      scale_meta(meta, from, to, job, *picture);
    } else {
      GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
      meta->info->transform_func(to, meta, from, g_quark_from_static_string("gst-copy"), &whole);
    }
  }
  if (picture)
    gst_structure_set(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(to, GST_CL_PICTURE_META)), "x",
                      G_TYPE_INT, picture->x.start, "y", G_TYPE_INT, picture->y.start, "width", G_TYPE_INT,
                      picture->x.size, "height", G_TYPE_INT, picture->y.size, nullptr);
}

}  // namespace gstcl
