// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/buffers/metas.hpp"

#include <gst/clvideo/clvideo.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "clcore/text.hpp"
#include "gst/handles.hpp"

namespace gstcl {
namespace {

using clcore::Placement;
using clcore::Rect;
using clcore::Span;

// Whether the meta depends on nothing but the aspects of video that we keep or move.
bool still_holds(GType api, const Likeness &likeness) {
  // It keeps a buffer alive for its memory's sake, and so would starve an upstream pool.
  if (api == GST_PARENT_BUFFER_META_API_TYPE) return false;
  if (api == GST_VIDEO_CAPTION_META_API_TYPE) return likeness.is_first_output;  // Or each letter would show twice
  // HDR metas have no tag that tells them apart, and most belong to later versions or to other libraries.
  if (!likeness.same_curve &&
      g_regex_match_simple("hdr|dolby|dovi", g_type_name(api), G_REGEX_CASELESS, GRegexMatchFlags{}))
    return false;
  for (const gchar *const *tag = gst_meta_api_type_get_tags(api); tag && *tag; tag++) {
    const std::string_view name = *tag;
    if (name != GST_META_TAG_VIDEO_STR && name != GST_META_TAG_VIDEO_SIZE_STR &&
        name != GST_META_TAG_VIDEO_ORIENTATION_STR &&
        (name != GST_META_TAG_VIDEO_COLORSPACE_STR || !likeness.same_colours))
      return false;
  }
  return true;
}

// Where a run of pixels lands in the output. None if it lies outside the crop. With `clips`, only its part in the crop.
std::optional<Span> moved(double start, double size, const clcore::AxisMap &axis, bool clips) {
  const Span crop = axis.crop;
  if (start >= crop.end() || (start + size <= crop.start && start < crop.start)) return std::nullopt;
  const auto place = [&](double pixel) {
    const double moved = axis.to_output(clips ? std::clamp<double>(pixel, crop.start, crop.end()) : pixel);
    return static_cast<int>(std::lround(std::clamp(moved, -G_MAXINT / 2.0, G_MAXINT / 2.0)));
  };
  const int one = place(start), other = place(start + size);
  return Span{std::min(one, other), std::max(std::abs(other - one), clips ? 0 : 1)};
}

std::optional<Rect> moved(clcore::Point corner, guint width, guint height, const Placement &placement, bool clips) {
  const auto across = moved(corner.x, width, placement.across(), clips),
             down = moved(corner.y, height, placement.down(), clips);
  return across && down ? std::optional(placement.turned(Rect{*across, *down})) : std::nullopt;
}

// A detector whose box starts outside the frame has stored a negative number in the unsigned field.
clcore::Point corner_of(const GstVideoRegionOfInterestMeta &region) {
  return {1.0 * static_cast<gint>(region.x), 1.0 * static_cast<gint>(region.y)};
}

void move_region(const GstVideoRegionOfInterestMeta &region, GstBuffer *to, const Placement &placement) {
  const auto box = moved(corner_of(region), region.w, region.h, placement, true);
  if (!box) return;
  GstVideoRegionOfInterestMeta *const copy = gst_buffer_add_video_region_of_interest_meta_id(
      to, region.roi_type, box->x.start, box->y.start, box->x.size, box->y.size);
  copy->id = region.id;
  copy->parent_id = region.parent_id;
  for (const GList *param = region.params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(copy, gst_structure_copy(GST_STRUCTURE(param->data)));
}

// A new overlay whose pixels are turned as the picture's are.
GstVideoOverlayRectangle *turned_copy(GstVideoOverlayRectangle *overlay, const Placement &placement) {
  if (placement.orientation == clcore::Orientation{}) return gst_video_overlay_rectangle_copy(overlay);
  const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(overlay);
  GstBuffer *const pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(overlay, flags);
  const GstVideoMeta &meta = *gst_buffer_get_video_meta(pixels);
  const Rect from{{0, static_cast<int>(meta.width)}, {0, static_cast<int>(meta.height)}}, to = placement.turned(from);
  const Placement own{from, to, placement.orientation};
  std::vector<uint8_t> bytes(gst_buffer_get_size(pixels));
  gst_buffer_extract(pixels, 0, bytes.data(), bytes.size());
  std::vector<uint32_t> words(size_t{meta.width} * meta.height);
  for (int y = 0, at = 0; y < to.y.size; y++) {
    for (int x = 0; x < to.x.size; x++, at++) {
      const auto [column, row] = own.to_input({x + 0.5, y + 0.5});
      std::memcpy(&words[at],
                  &bytes[meta.offset[0] + static_cast<size_t>(row) * meta.stride[0] + static_cast<size_t>(column) * 4],
                  4);
    }
  }
  const Owned<GstBuffer> turned(gst_buffer_new_memdup(words.data(), words.size() * 4));
  gst_buffer_add_video_meta(turned.get(), GST_VIDEO_FRAME_FLAG_NONE, meta.format, to.x.size, to.y.size);
  GstVideoOverlayRectangle *const copy = gst_video_overlay_rectangle_new_raw(turned.get(), 0, 0, 1, 1, flags);
  gst_video_overlay_rectangle_set_global_alpha(copy, gst_video_overlay_rectangle_get_global_alpha(overlay));
  return copy;
}

void move_overlays(GstVideoOverlayComposition *overlays, GstBuffer *to, const Placement &placement) {
  g_autoptr(GstVideoOverlayComposition) kept = gst_video_overlay_composition_new(nullptr);
  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlays); i++) {
    GstVideoOverlayRectangle *const overlay = gst_video_overlay_composition_get_rectangle(overlays, i);
    gint x = 0, y = 0;
    guint width = 0, height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(overlay, &x, &y, &width, &height);
    // Clipping an overlay's place would squash its pixels.
    const auto box = moved({1.0 * x, 1.0 * y}, width, height, placement, false);
    if (!box) continue;
    g_autoptr(GstVideoOverlayRectangle) copy = turned_copy(overlay, placement);
    gst_video_overlay_rectangle_set_render_rectangle(copy, box->x.start, box->y.start, box->x.size, box->y.size);
    gst_video_overlay_composition_add_rectangle(kept, copy);
  }
  if (gst_video_overlay_composition_n_rectangles(kept) > 0) gst_buffer_add_video_overlay_composition_meta(to, kept);
}

// Asks a meta of another kind to move itself. One that cannot is dropped.
void move_other(GstMeta *meta, GstBuffer *from, GstBuffer *to, const Placement &placement) {
  const auto &[crop, picture, orientation] = placement;
  if (orientation != clcore::Orientation{}) return;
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

void carry_over(GstBuffer *from, GstBuffer *to, const Placement &placement, const Likeness &likeness) {
  gst_buffer_copy_into(to, from, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);
  GST_BUFFER_FLAG_UNSET(to, GST_BUFFER_FLAG_GAP);  // It promises a neutral picture, which ours need not be.
  const bool moves = placement.moves() || likeness.is_a_region;
  gpointer state = nullptr;
  while (GstMeta *const meta = gst_buffer_iterate_meta(from, &state)) {
    const GType api = meta->info->api;
    const bool spent = (likeness.applied_crop_meta && api == GST_VIDEO_CROP_META_API_TYPE) ||
                       (moves && meta->info == gst_meta_get_info(GST_CL_PICTURE_META));
    const bool holds_places = gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_SIZE_STR));
    if (spent || !meta->info->transform_func || !still_holds(api, likeness)) continue;
    if (placement.is_empty() && (holds_places || api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)) continue;
    if (moves && api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      move_region(*reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta), to, placement);
    } else if (moves && api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
      move_overlays(reinterpret_cast<GstVideoOverlayCompositionMeta *>(meta)->overlay, to, placement);
    } else if (moves && holds_places) {
      move_other(meta, from, to, placement);
    } else if (placement.orientation == clcore::Orientation{} ||
               !gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_ORIENTATION_STR))) {
      GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
      meta->info->transform_func(to, meta, from, g_quark_from_static_string("gst-copy"), &whole);
    }
  }
}

std::vector<Region> regions_of(GstBuffer *buffer, clcore::Size frame) {
  const Rect whole{{0, frame.width}, {0, frame.height}};
  std::vector<Region> regions;
  gpointer state = nullptr;
  while (GstMeta *const meta =
             gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    const auto &region = *reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta);
    regions.push_back({moved(corner_of(region), region.w, region.h, {whole, whole}, true).value_or(Rect{}), region.id});
  }
  return regions;
}

std::optional<int> region_id_of(GstBuffer *buffer) {
  GstCustomMeta *const meta = gst_buffer_get_custom_meta(buffer, GST_CL_PICTURE_META);
  int id = 0;
  return meta && gst_structure_get_int(gst_custom_meta_get_structure(meta), "region-id", &id) ? std::optional(id)
                                                                                              : std::nullopt;
}

void set_picture_meta(GstBuffer *buffer, const Placement &placement, std::optional<int> region_id) {
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_CL_PICTURE_META);
  if (!meta) meta = gst_buffer_add_custom_meta(buffer, GST_CL_PICTURE_META);
  for (const auto &[prefix, box] : {std::pair("", placement.picture), {"source-", placement.crop}})
    for (const auto &[name, value] :
         {std::pair("x", box.x.start), {"y", box.y.start}, {"width", box.x.size}, {"height", box.y.size}})
      gst_structure_set(gst_custom_meta_get_structure(meta), clcore::cat(prefix, name).c_str(), G_TYPE_INT, value,
                        nullptr);
  if (region_id) gst_structure_set(gst_custom_meta_get_structure(meta), "region-id", G_TYPE_INT, *region_id, nullptr);
}

}  // namespace gstcl
