// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>
#include <cmath>
#include <utility>

#include "clcore/error.hpp"
#include "clcore/operations/convert.hpp"
#include "clcore/operations/two_passes.hpp"
#include "clcore/video/grey_world.hpp"
#include "gst/caps/colour_tags.hpp"
#include "gst/elements/convert.hpp"
#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::Development;
using clcore::Error;
using Gamma = Development::Gamma;
using Gains = std::array<double, 3>;

struct Rules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool takes_mosaics() const override { return true; }
  [[nodiscard]] bool offers_same_caps_first() const override { return false; }

  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection direction) const override {
    Structures others;
    GstStructure *const other = add_copy(others, own);
    gst_structure_set_name(other, direction == GST_PAD_SINK ? kRaw : kBayer);
    allow_any_encoding(other);
    return others;
  }

  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    if (std::min(in.width, in.height) < clcore::kLeastMosaicSide) return "a Bayer frame must be at least 4x4";
    if (!in.is_progressive() || !out.is_progressive()) return "Bayer frames must be progressive";
    return colour_objection(in, out);
  }
};

std::vector<GParamSpec *> properties() {
  return {
      g_param_spec_int("black-level", "Black level", "The sensor's code for black", 0, G_MAXUINT16 - 1, 0,
                       kLiveProperty),
      numbers_property("white-balance", "White balance", "The gains for R, G and B", {1, 1, 1}),
      g_param_spec_boolean("auto-white-balance", "Automatic white balance",
                           "Keep setting white-balance so that the scene is grey on average", FALSE, kLiveProperty),
      numbers_property("color-matrix", "Colour matrix",
                       "Nine numbers, row by row: the shares of the sensor's R, G and B in red, in green and in blue",
                       {1, 0, 0, 0, 1, 0, 0, 0, 1}),
      choice_property("gamma", "Gamma", "The curve to put on linear sensor data", "GstClDebayerGamma",
                      {{Gamma::kNone, "none", "No curve"},
                       {Gamma::kSrgb, "srgb", "sRGB's"},
                       {Gamma::kBt709, "bt709", "That of a BT.709 camera"}})};
}

Development development(const Job &job) {
  const Properties &values = job.properties;
  Development wanted{.black_level = 1.0 * values.integer("black-level"),
                     .gains = values.triple("white-balance"),
                     .gamma = values.choice<Gamma>("gamma")};
  std::ranges::copy(values.checked_numbers("color-matrix", 9, 9, "nine numbers"), wanted.matrix.begin());
  if (const uint32_t white = clcore::low_bits(job.in->format().depth()); wanted.black_level >= white)
    throw Error(Error::Kind::kBadSetting,
                clcore::cat("\"black-level\" must be below ", white, ", which is white in ", job.in->format().name));
  if (std::ranges::min(wanted.gains) < 0 || std::ranges::max(wanted.gains) > 1000)
    throw Error(Error::Kind::kBadSetting, "\"white-balance\" needs gains from 0 to 1000");
  return wanted;
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job, const Development &wanted) {
  // The input's own curve is unknown, and is converted only to HDR.
  VideoCaps developed = *job.in;
  if (wanted.gamma != Gamma::kNone)
    developed.colorimetry.transfer = wanted.gamma == Gamma::kSrgb ? GST_VIDEO_TRANSFER_SRGB : GST_VIDEO_TRANSFER_BT709;
  clcore::Convert::Settings settings{job.in->encoding, job.out->encoding, {.light = light_change(developed, *job.out)}};
  if (wanted != Development() || job.properties.flag("auto-white-balance")) settings.pixels.development = wanted;
  if (!needs_scaler(job.out->format())) return operations.get<clcore::Convert>(settings);
  const clcore::Rect whole = job.out->whole();
  settings.out = {clcore::find_format("RGB_F32LE")};
  return operations.get<clcore::TwoPasses<clcore::Convert, clcore::Scale>>(
      {settings,
       settings.out.format,
       {settings.out,
        job.out->encoding,
        {whole.size(), whole.size(), {whole, whole}, clcore::ScaleMethod::kLinearChroma}}});
}

// A camera's frames are in the host's memory anyway, and reading a few rows there holds up no device.
std::optional<Gains> measured_gains(const CurrentFrame &current, double black_level) {
  GstMapInfo map;
  if (!gst_buffer_map(current.buffer, &map, GST_MAP_READ))
    throw Error(Error::Kind::kBadFrame, "A frame's memory cannot be mapped");
  const clcore::Frame &frame = current.layout.frame;
  const auto gains = clcore::grey_world_gains(*frame.format, {frame.width, frame.height},
                                              map.data + frame.planes[0].offset, frame.planes[0].stride, black_level);
  gst_buffer_unmap(current.buffer, &map);
  return gains;
}

FrameOperation new_frame_operation(GstElement *element) {
  return [element, automatic = std::optional<Gains>()](clcore::OperationCache &operations, const Job &job,
                                                       const CurrentFrame &current) mutable -> clcore::Operation & {
    Development wanted = development(job);
    if (!job.properties.flag("auto-white-balance")) {
      automatic.reset();
    } else if (const std::optional<Gains> measured = measured_gains(current, wanted.black_level)) {
      constexpr double kShareOfNewFrame = 0.125;
      const Gains shown = wanted.gains, before = automatic.value_or(*measured);
      for (size_t c = 0; c < before.size(); c++)
        wanted.gains[c] = std::lerp(before[c], (*measured)[c], kShareOfNewFrame);
      // Between two sets of gains all three may be above 1, which would brighten the picture.
      for (const auto least = std::ranges::min(wanted.gains); auto &gain : wanted.gains) gain /= least;
      automatic = wanted.gains;
      g_auto(GValue) gains = G_VALUE_INIT;
      if (shown != wanted.gains)
        g_object_set_property(G_OBJECT(element), "white-balance", set_numbers(gains, wanted.gains));
    }
    return operation(operations, job, wanted);
  };
}

}  // namespace

const ElementKind kDebayer{
    .name = "cldebayer",
    .type_name = "GstClDebayer",
    .long_name = "OpenCL Bayer demosaicer",
    .classification = "Filter/Converter/Video",
    .description = "Turns a sensor's Bayer frames into video of any format, with white balance, on a GPU or the CPU",
    .rules = make_rules<Rules>,
    .properties = properties,
    .new_frame_operation = new_frame_operation};

}  // namespace gstcl
