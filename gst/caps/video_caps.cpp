// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/video_caps.hpp"

#include <bit>

#include "gst/caps/colour_tags.hpp"
#include "gst/handles.hpp"

namespace gstcl {
namespace {

using clcore::Model;

Owned<gchar> lower_case_field(const GstStructure *structure, const char *field) {
  const gchar *const text = gst_structure_get_string(structure, field);
  return Owned<gchar>(text ? g_ascii_strdown(text, -1) : nullptr);
}

// GStreamer's defaults for tags and layout. An array format borrows the tags of a like one, and is tightly packed.
bool take_defaults(VideoCaps &video) {
  const clcore::Format &format = video.format();
  const GstVideoFormat like = format.model == Model::kGrey ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_FORMAT_RGB;
  const GstVideoFormat stored =
      format.is_array ? like
                      : gst_video_format_from_string((video.indirect ? video.indirect->name : format.name).c_str());
  GstVideoInfo info;
  if (stored == GST_VIDEO_FORMAT_UNKNOWN ||
      !gst_video_info_set_interlaced_format(&info, stored, video.interlacing, video.width, video.height))
    return false;
  video.colorimetry = info.colorimetry;
  if (format.mosaic) video.colorimetry.transfer = GST_VIDEO_TRANSFER_UNKNOWN;
  // The default for this one is not set there in all versions.
  constexpr int kMostSdRows = 576;
  video.chroma_site = video.height > kMostSdRows ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
  video.size = format.is_array ? 0 : info.size;
  for (size_t p = 0; p < (format.is_array ? format.planes.size() : info.finfo->n_planes); p++) {
    video.offset[p] = format.is_array ? video.size : info.offset[p];
    video.stride[p] = format.is_array ? clcore::round_up(format.planes[p].row_bytes(video.width), format.mosaic ? 4 : 1)
                                      : info.stride[p];
    if (format.is_array) video.size += static_cast<gsize>(video.stride[p]) * GST_VIDEO_INFO_FIELD_HEIGHT(&info);
  }
  return true;
}

// GStreamer stores any four numbers in the enums, and in C++ reading one that does not fit is undefined.
bool fits_its_enums(const GstVideoColorimetry &colorimetry) {
  struct Numbers {
    unsigned range, matrix, transfer, primaries;
  };
  const auto numbers = std::bit_cast<Numbers>(colorimetry);
  const auto fits = [](unsigned number, unsigned last) { return number < std::bit_ceil(last + 1); };
  return fits(numbers.range, GST_VIDEO_COLOR_RANGE_16_235) && fits(numbers.matrix, GST_VIDEO_COLOR_MATRIX_BT2020) &&
         fits(numbers.transfer, GST_VIDEO_TRANSFER_BT601) && fits(numbers.primaries, GST_VIDEO_COLOR_PRIMARIES_EBU3213);
}

bool take_tags(VideoCaps &video, const GstStructure *structure) {
  if (const Owned<gchar> text = lower_case_field(structure, "colorimetry");
      text && !gst_video_colorimetry_from_string(&video.stated, g_str_equal(text.get(), "srgb") ? "sRGB" : text.get()))
    return false;
  const GstVideoColorimetry &stated = video.stated;
  if (!fits_its_enums(stated)) return false;
  // GStreamer after 1.28 tags its float formats with this range, from 0 to 1.
  constexpr int kUnitRange = 3;
  if (static_cast<int>(stated.range) == kUnitRange && video.format().is_float())
    video.stated.range = GST_VIDEO_COLOR_RANGE_0_255;
  if (stated.range > GST_VIDEO_COLOR_RANGE_16_235) return false;
  if (stated.range) video.colorimetry.range = stated.range;
  if (stated.transfer) video.colorimetry.transfer = stated.transfer;
  if (stated.primaries) video.colorimetry.primaries = stated.primaries;
  if (stated.matrix > GST_VIDEO_COLOR_MATRIX_RGB && video.format().model == Model::kYuv)
    video.colorimetry.matrix = stated.matrix;
  if (const Owned<gchar> text = lower_case_field(structure, "chroma-site"))
    if (const GstVideoChromaSite site = gst_video_chroma_site_from_string(text.get())) video.chroma_site = site;

  const clcore::Format &format = video.format();
  clcore::Encoding &encoding = video.encoding;
  encoding.limited_range =
      video.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235 && !format.is_float() && !format.is_colour_space();
  encoding.linear_light = video.colorimetry.transfer == GST_VIDEO_TRANSFER_GAMMA10;
  encoding.cosited_x = format.chroma.x > 1 && (video.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0;
  encoding.cosited_y = format.chroma.y > 1 && (video.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0;
  return format.model != Model::kYuv ||
         gst_video_color_matrix_get_Kr_Kb(video.colorimetry.matrix, &encoding.kr, &encoding.kb);
}

}  // namespace

bool is_host_memory(const GstCapsFeatures *features) {
  if (!features) return true;
  if (gst_caps_features_is_any(features)) return false;
  for (guint i = 0; i < gst_caps_features_get_size(features); i++) {
    const std::string_view name = gst_caps_features_get_nth(features, i);
    if (name != GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY && name != GST_CAPS_FEATURE_FORMAT_INTERLACED &&
        name != GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION)
      return false;
  }
  return true;
}

std::optional<VideoCaps> VideoCaps::parse(const GstStructure *structure, const GstCapsFeatures *features,
                                          const char **reason) {
  const auto refuse = [&](const char *why) {
    GST_INFO("refused: %s, in %" GST_PTR_FORMAT, why, structure);
    if (reason) *reason = why;
    return std::nullopt;
  };
  VideoCaps video;
  const gchar *const format = gst_structure_get_string(structure, "format");
  video.encoding.format = clcore::find_format(format ? format : "");
  for (const clcore::IndirectFormat &indirect : clcore::indirect_formats())
    if (format && indirect.name == format) video.encoding.format = (video.indirect = &indirect)->unpacked;
  for (const clcore::Format &mosaic : clcore::mosaic_formats())
    if (format && mosaic.name == format && gst_structure_has_name(structure, kBayer)) video.encoding.format = &mosaic;
  video.is_unreadable = !is_host_memory(features);
  // Such as DMA_DRM. Any format can stand in for it, since no pixel will be read.
  if (!video.encoding.format && video.is_unreadable) video.encoding.format = clcore::find_format("RGBx");
  if (!video.encoding.format) return refuse("the format is not one that we know");
  gst_structure_get_int(structure, "width", &video.width);
  gst_structure_get_int(structure, "height", &video.height);
  if (std::min(video.width, video.height) < 1 || std::max(video.width, video.height) > kLargestSide)
    return refuse("the size is not from 1x1 to 16384x16384");
  gst_structure_get_fraction(structure, "pixel-aspect-ratio", &video.par_n, &video.par_d);
  if (video.par_n <= 0) video.par_n = video.par_d = 1;
  gst_structure_get_fraction(structure, "framerate", &video.fps_n, &video.fps_d);
  if (const Owned<gchar> mode = lower_case_field(structure, "interlace-mode"))
    video.interlacing = gst_video_interlace_mode_from_string(mode.get());
  if (video.interlacing == GST_VIDEO_INTERLACE_MODE_FIELDS) video.is_unreadable = true;
  if (!take_defaults(video)) return refuse("GStreamer cannot lay out such a frame");
  // A sensor's samples are not yet colours, whatever its driver has tagged them as.
  if (!video.format().mosaic && !take_tags(video, structure)) return refuse("the colorimetry is not one that we know");
  video.caps = Owned<GstCaps>(gst_caps_new_full(gst_structure_copy(structure), nullptr));
  if (features) gst_caps_set_features(video.caps.get(), 0, gst_caps_features_copy(features));
  return video;
}

std::optional<VideoCaps> VideoCaps::parse(const GstCaps *caps, const char **reason) {
  if (!caps || !gst_caps_is_fixed(caps)) return std::nullopt;
  return parse(gst_caps_get_structure(caps, 0), gst_caps_get_features(caps, 0), reason);
}

GstVideoFieldOrder VideoCaps::field_order() const {
  const Owned<gchar> order = lower_case_field(structure(), "field-order");
  return order ? gst_video_field_order_from_string(order.get()) : GST_VIDEO_FIELD_ORDER_UNKNOWN;
}

bool VideoCaps::same_pixels(const VideoCaps &other) const {
  clcore::Encoding others = other.encoding;
  others.linear_light = encoding.linear_light;  // light_change() judges that.
  return encoding == others && indirect == other.indirect && width == other.width && height == other.height &&
         !light_change(*this, other);
}

}  // namespace gstcl
