// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/buffers/metas.hpp"

#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

namespace gstcl {
namespace {

using clcore::Placement;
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

// The part of a run of pixels that lies in the crop, as it lands in the picture. None if it lies outside.
std::optional<Span> moved(double start, double size, Span crop, Span picture) {
  if (start >= crop.end() || (start + size <= crop.start && start < crop.start)) return std::nullopt;
  const auto place = [&](double pixel) {
    return static_cast<int>(std::lround(stretched(std::clamp<double>(pixel, crop.start, crop.end()), crop, picture)));
  };
  return Span{place(start), place(start + size) - place(start)};
}

void move_region(const GstVideoRegionOfInterestMeta &region, GstBuffer *to, const Placement &placement) {
  const auto &[crop, picture] = placement;
  const auto across = moved(region.x, region.w, crop.x, picture.x), down = moved(region.y, region.h, crop.y, picture.y);
  if (!across || !down) return;
  GstVideoRegionOfInterestMeta *const copy = gst_buffer_add_video_region_of_interest_meta_id(
      to, region.roi_type, across->start, down->start, across->size, down->size);
  copy->id = region.id;
  copy->parent_id = region.parent_id;
  for (const GList *param = region.params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(copy, gst_structure_copy(GST_STRUCTURE(param->data)));
}

// Like moved(), but whole: clipping an overlay's place would squash its pixels.
std::optional<Span> moved_whole(int start, guint size, Span crop, Span picture) {
  if (!moved(start, size, crop, picture)) return std::nullopt;
  const auto place = [&](double pixel) {
    return static_cast<int>(
        std::lround(std::clamp<double>(stretched(pixel, crop, picture), -G_MAXINT / 2.0, G_MAXINT / 2.0)));
  };
  return Span{place(start), std::max(place(static_cast<double>(start) + size) - place(start), 1)};
}

void move_overlays(GstVideoOverlayComposition *overlays, GstBuffer *to, const Placement &placement) {
  const auto &[crop, picture] = placement;
  g_autoptr(GstVideoOverlayComposition) kept = gst_video_overlay_composition_new(nullptr);
  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlays); i++) {
    GstVideoOverlayRectangle *const overlay = gst_video_overlay_composition_get_rectangle(overlays, i);
    gint x = 0, y = 0;
    guint width = 0, height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(overlay, &x, &y, &width, &height);
    const auto across = moved_whole(x, width, crop.x, picture.x), down = moved_whole(y, height, crop.y, picture.y);
    if (!across || !down) continue;
    g_autoptr(GstVideoOverlayRectangle) copy = gst_video_overlay_rectangle_copy(overlay);
    gst_video_overlay_rectangle_set_render_rectangle(copy, across->start, down->start, across->size, down->size);
    gst_video_overlay_composition_add_rectangle(kept, copy);
  }
  if (gst_video_overlay_composition_n_rectangles(kept) > 0) gst_buffer_add_video_overlay_composition_meta(to, kept);
}

// Asks a meta of another kind to move itself. One that cannot is dropped.
void move_other(GstMeta *meta, GstBuffer *from, GstBuffer *to, const Placement &placement) {
  const auto &[crop, picture] = placement;
  GstVideoInfo before, after;
  gst_video_info_set_format(&before, GST_VIDEO_FORMAT_GRAY8, crop.x.end(), crop.y.end());
  gst_video_info_set_format(&after, GST_VIDEO_FORMAT_GRAY8, picture.x.end(), picture.y.end());
#if GST_CHECK_VERSION(1, 28, 0)
  const GstVideoRectangle source{crop.x.start, crop.y.start, crop.x.size, crop.y.size},
      target{picture.x.start, picture.y.start, picture.x.size, picture.y.size};
  GstVideoMetaTransformMatrix matrix;
  gst_video_meta_transform_matrix_init(&matrix, &before, &source, &after, &target);
  if (meta->info->transform_func(to, meta, from, gst_video_meta_transform_matrix_get_quark(), &matrix)) return;
#endif
  // The older request can only tell of a change of size.
  if (crop.x.start != 0 || crop.y.start != 0 || picture.x.start != 0 || picture.y.start != 0) return;
  GstVideoMetaTransform sizes{&before, &after};
  meta->info->transform_func(to, meta, from, gst_video_meta_transform_scale_get_quark(), &sizes);
}

}  // namespace

void carry_over(GstBuffer *from, GstBuffer *to, const Placement &placement, bool same_colours, bool applied_crop_meta) {
  gst_buffer_copy_into(to, from, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);
  GST_BUFFER_FLAG_UNSET(to, GST_BUFFER_FLAG_GAP);  // It promises a neutral picture, which ours need not be.
  const bool moves = placement.picture != placement.crop;
  gpointer state = nullptr;
  while (GstMeta *const meta = gst_buffer_iterate_meta(from, &state)) {
    const GType api = meta->info->api;
    const bool spent = (applied_crop_meta && api == GST_VIDEO_CROP_META_API_TYPE) ||
                       (moves && meta->info == gst_meta_get_info(GST_CL_PICTURE_META));
    if (spent || !meta->info->transform_func || !still_holds(api, same_colours)) continue;
    if (moves && api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      move_region(*reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta), to, placement);
    } else if (moves && api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
      move_overlays(reinterpret_cast<GstVideoOverlayCompositionMeta *>(meta)->overlay, to, placement);
    } else if (moves && gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_SIZE_STR))) {
      move_other(meta, from, to, placement);
    } else {
      GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
      meta->info->transform_func(to, meta, from, g_quark_from_static_string("gst-copy"), &whole);
    }
  }
}

void set_picture_meta(GstBuffer *buffer, Rect picture) {
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_CL_PICTURE_META);
  if (!meta) meta = gst_buffer_add_custom_meta(buffer, GST_CL_PICTURE_META);
  gst_structure_set(gst_custom_meta_get_structure(meta), "x", G_TYPE_INT, picture.x.start, "y", G_TYPE_INT,
                    picture.y.start, "width", G_TYPE_INT, picture.x.size, "height", G_TYPE_INT, picture.y.size,
                    nullptr);
}

}  // namespace gstcl
