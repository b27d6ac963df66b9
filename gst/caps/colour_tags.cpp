// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/colour_tags.hpp"

#include "gst/handles.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::Model;

constexpr GstVideoTransferFunction kSdrCurve = GST_VIDEO_TRANSFER_BT709;
constexpr GstVideoColorPrimaries kSdOrHdPrimaries = GST_VIDEO_COLOR_PRIMARIES_BT709;

GstVideoTransferFunction family(GstVideoTransferFunction curve) {
  switch (curve) {
    case GST_VIDEO_TRANSFER_GAMMA22:
    case GST_VIDEO_TRANSFER_GAMMA28:
    case GST_VIDEO_TRANSFER_BT601:
    case GST_VIDEO_TRANSFER_SMPTE240M:
    case GST_VIDEO_TRANSFER_SRGB:
    case GST_VIDEO_TRANSFER_BT2020_10:
    case GST_VIDEO_TRANSFER_BT2020_12: return kSdrCurve;
    default: return curve;
  }
}

GstVideoColorPrimaries family(GstVideoColorPrimaries primaries) {
  switch (primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT470M:
    case GST_VIDEO_COLOR_PRIMARIES_BT470BG:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE170M:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE240M:
    case GST_VIDEO_COLOR_PRIMARIES_EBU3213: return kSdOrHdPrimaries;
    default: return primaries;
  }
}

// Unknown, which is 0, agrees with anything.
template <class Tag>
bool agree(Tag one, Tag other) {
  return !one || !other || family(one) == family(other);
}

bool is_hdr(GstVideoTransferFunction curve) {
  return curve == GST_VIDEO_TRANSFER_SMPTE2084 || curve == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

bool is_cie(const VideoCaps &video) { return video.format().has_own_curve() || video.format().model == Model::kXyz; }

bool is_srgb_or_linear(const GstVideoColorimetry &tags) {
  return agree(tags.primaries, kSdOrHdPrimaries) &&
         (agree(tags.transfer, kSdrCurve) || tags.transfer == GST_VIDEO_TRANSFER_GAMMA10);
}

}  // namespace

const char *colour_objection(const VideoCaps &in, const VideoCaps &out) {
  const GstVideoColorimetry &from = in.colorimetry, &to = out.stated;
  if (in.format().model != out.format().model && (is_cie(in) || is_cie(out))) {
    if (!is_srgb_or_linear(from) || !is_srgb_or_linear(to))
      return "XYZ, Lab and Luv need SDR or linear video with SD or HD primaries";
    if (in.format().has_own_curve() || out.format().has_own_curve()) return nullptr;
  }
  if (is_hdr(from.transfer) && !to.transfer) return "the output's colorimetry would hide that the video is HDR";
  if (!agree(from.transfer, to.transfer)) return "the transfer curve would have to be converted";
  return agree(from.primaries, to.primaries) ? nullptr : "the primaries would have to be converted";
}

bool hides_a_tag(const VideoCaps &in, const VideoCaps &out) {
  return (in.stated.transfer && !out.stated.transfer) || (in.stated.primaries && !out.stated.primaries);
}

std::string natural_colorimetry(const VideoCaps &in, const VideoCaps &untagged) {
  const Format &from = in.format(), &to = untagged.format();
  // GStreamer drops the whole tag of YUV that has no matrix, so the range and the matrix are always given.
  GstVideoColorimetry tags = untagged.colorimetry;
  if (from.model == to.model && !to.is_float() && (from.model == Model::kYuv || &from == &to)) {
    tags.range = in.colorimetry.range;
    if (in.stated.matrix) tags.matrix = in.colorimetry.matrix;
  }
  if (in.has_field("colorimetry")) {
    tags.transfer = in.stated.transfer;
    tags.primaries = in.stated.primaries;
  }
  return Owned<gchar>(gst_video_colorimetry_to_string(&tags)).get();
}

std::string natural_chroma_site(const VideoCaps &in, const VideoCaps &untagged) {
  if (!untagged.format().is_subsampled()) return "";
  const bool is_stated = in.format().is_subsampled() && in.has_field("chroma-site");
  const Owned<gchar> text(gst_video_chroma_site_to_string((is_stated ? in : untagged).chroma_site));
  return text ? text.get() : "";
}

}  // namespace gstcl
