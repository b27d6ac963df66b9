// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/colour_tags.hpp"

#include "gst/handles.hpp"

namespace gstcl {
namespace {

using clcore::Model;

constexpr GstVideoTransferFunction kSdrCurve = GST_VIDEO_TRANSFER_BT709;
constexpr GstVideoColorPrimaries kSdOrHdPrimaries = GST_VIDEO_COLOR_PRIMARIES_BT709;

GstVideoTransferFunction family(GstVideoTransferFunction curve) {
  switch (curve) {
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
  if (!agree(from.transfer, to.transfer)) return "the transfer curve would have to be converted";
  return agree(from.primaries, to.primaries) ? nullptr : "the primaries would have to be converted";
}

std::string natural_colorimetry(const VideoCaps &in, const VideoCaps &untagged) {
  GstVideoColorimetry tags = in.format().model == untagged.format().model && !untagged.format().is_float() &&
                                     (in.format().model == Model::kYuv || &in.format() == &untagged.format())
                                 ? in.colorimetry
                                 : untagged.colorimetry;
  if (in.colorimetry.transfer) tags.transfer = in.colorimetry.transfer;
  if (in.colorimetry.primaries) tags.primaries = in.colorimetry.primaries;
  return Owned<gchar>(gst_video_colorimetry_to_string(&tags)).get();
}

std::string natural_chroma_site(const VideoCaps &in, const VideoCaps &untagged) {
  if (!untagged.format().is_subsampled()) return "";
  const Owned<gchar> text(gst_video_chroma_site_to_string((in.format().is_subsampled() ? in : untagged).chroma_site));
  return text ? text.get() : "";
}

}  // namespace gstcl
