// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/colour_tags.hpp"

#include "gst/handles.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::Model;

using clcore::Curve;
using clcore::Light;
using enum Curve::Kind;

Curve curve_of(GstVideoTransferFunction curve) {
  switch (curve) {
    case GST_VIDEO_TRANSFER_SRGB: return {kSrgb};
    case GST_VIDEO_TRANSFER_GAMMA10: return clcore::kLinear;
    case GST_VIDEO_TRANSFER_GAMMA18: return {kPower, 1.8};
    case GST_VIDEO_TRANSFER_GAMMA20: return {kPower, 2};
    case GST_VIDEO_TRANSFER_ADOBERGB: return {kPower, 563 / 256.0};
    case GST_VIDEO_TRANSFER_LOG100: return {kLogarithmic, 2};
    case GST_VIDEO_TRANSFER_LOG316: return {kLogarithmic, 2.5};
    case GST_VIDEO_TRANSFER_SMPTE2084: return {kPq};
    case GST_VIDEO_TRANSFER_ARIB_STD_B67: return {kHlg};
    default: return {kSdr};
  }
}

// From ITU-T H.273, since GStreamer's own table has no white for XYZ. The SD and HD primaries count as one.
clcore::Primaries primaries_of(GstVideoColorPrimaries primaries) {
  switch (primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_FILM: return {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, {0.310, 0.316}};
    case GST_VIDEO_COLOR_PRIMARIES_BT2020: return clcore::kBt2020;
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB: return {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}};
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEST428: return {{1, 0}, {0, 1}, {0, 0}, {1 / 3.0, 1 / 3.0}};
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431: return {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}};
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432: return {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}};
    default: return clcore::kBt709;
  }
}

Light light_of(const GstVideoColorimetry &tags) { return {curve_of(tags.transfer), primaries_of(tags.primaries)}; }

bool is_cie(const VideoCaps &video) { return video.format().has_own_curve() || video.format().model == Model::kXyz; }

bool is_sdr_or_linear_bt709(const Light &light) {
  return light.primaries == clcore::kBt709 && (light.curve.is_sdr_family() || light.curve == clcore::kLinear);
}

// The number at `index` of a field such as "1000:400", in nits, or 0.
double nits_in(const VideoCaps &video, const char *field, guint index, double unit) {
  const gchar *const text = gst_structure_get_string(video.structure(), field);
  g_auto(GStrv) numbers = g_strsplit(text ? text : "", ":", -1);
  return index < g_strv_length(numbers) ? g_ascii_strtod(numbers[index], nullptr) * unit : 0;
}

double stated_peak_nits(const VideoCaps &video) {
  for (const double nits :
       {nits_in(video, "content-light-level", 0, 1), nits_in(video, "mastering-display-info", 8, 1e-4)})
    if (clcore::is_plausible_peak(nits)) return nits;
  return clcore::kPqNits;
}

bool can_carry_hdr(const Format &from, const Format &to) {
  const int depth = to.components[0].depth;
  return &from == &to || (depth >= 10 && !to.is_array) ||
         (from.model == Model::kYuv && to.model == Model::kYuv && from.components[0].depth == depth);
}

}  // namespace

const char *colour_objection(const VideoCaps &in, const VideoCaps &out) {
  if (in.format().model == out.format().model && !light_change(in, out)) return nullptr;
  for (const VideoCaps *side : {&in, &out})
    if (is_cie(*side) && !is_sdr_or_linear_bt709(light_of(side->stated)))
      return "XYZ, Lab and Luv must themselves be tagged as SDR or linear, with SD or HD primaries";
  return nullptr;
}

std::optional<clcore::LightChange> light_change(const VideoCaps &in, const VideoCaps &out) {
  Light from = light_of(in.colorimetry), to = light_of(out.colorimetry);
  if (in.format().model != out.format().model && (in.format().has_own_curve() || out.format().has_own_curve())) {
    // The other side says what curve RGB has, if it is one that Lab and Luv know.
    if (is_sdr_or_linear_bt709(from) && is_sdr_or_linear_bt709(to)) return std::nullopt;
    if (in.format().has_own_curve()) from = {{kSrgb}};
    if (out.format().has_own_curve()) to = {{kSdr}};
  } else if (!from.curve.is_hdr() && !to.curve.is_hdr()) {
    if (!in.colorimetry.transfer || !out.stated.transfer) to.curve = from.curve;
    if (in.format().model == Model::kGrey || out.format().model == Model::kGrey) to.primaries = from.primaries;
  }
  const bool same_curve = from.curve == to.curve || (from.curve.is_sdr_family() && to.curve.is_sdr_family());
  const bool is_grey = in.format().model == Model::kGrey || out.format().model == Model::kGrey;
  if (same_curve && (from.primaries == to.primaries || is_grey)) return std::nullopt;
  return clcore::LightChange{.from = from, .to = to, .peak_nits = stated_peak_nits(in)};
}

bool keeps_hdr_metadata(const VideoCaps &in, const VideoCaps &out) {
  const auto change = light_change(in, out);
  return !change || change->from.curve == change->to.curve;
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
  const Light light = light_of(in.colorimetry);
  const bool is_wide = light.curve.is_hdr() || light.primaries != clcore::kBt709;
  if (is_wide && !can_carry_hdr(from, to)) {
    if (light.curve != Curve{kSrgb} && light.curve != clcore::kLinear) tags.transfer = GST_VIDEO_TRANSFER_BT709;
    tags.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
    tags.range = untagged.colorimetry.range;
    if (to.model == Model::kYuv) tags.matrix = GST_VIDEO_COLOR_MATRIX_BT709;
  }
  if (is_cie(untagged) && from.model != to.model && !is_sdr_or_linear_bt709(light_of(tags)))
    tags.transfer = GST_VIDEO_TRANSFER_BT709;
  return Owned<gchar>(gst_video_colorimetry_to_string(&tags)).get();
}

std::string natural_chroma_site(const VideoCaps &in, const VideoCaps &untagged) {
  if (!untagged.format().is_subsampled()) return "";
  const bool is_stated = in.format().is_subsampled() && in.has_field("chroma-site");
  const Owned<gchar> text(gst_video_chroma_site_to_string((is_stated ? in : untagged).chroma_site));
  return text ? text.get() : "";
}

}  // namespace gstcl
