// SPDX-License-Identifier: LGPL-2.1-or-later
// clcvtcolor, and clconvertscale, which adds a change of size.
#include "clcore/operations/scale.hpp"
#include "gst/element_kind.hpp"
#include "gst/sizing.hpp"

namespace gstcl {
namespace {

using clcore::AlphaMode;
using clcore::ChromaFilter;
using clcore::ScaleMethod;

std::vector<GParamSpec *> convert_properties() {
  return {
      choice_property("chroma-filter", "Chroma filter", "How chroma changes its resolution", "GstClChromaFilter",
                      {{ChromaFilter::kLinear, "linear", "Interpolate up and filter down, at the caps' chroma-site"},
                       {ChromaFilter::kNearest, "nearest", "Repeat up, and average the block down"}}),
      choice_property("alpha-mode", "Alpha mode", "What the input's alpha does to its colours", "GstClAlphaMode",
                      {{AlphaMode::kKeep, "keep", "Nothing"},
                       {AlphaMode::kPremultiply, "premultiply", "Multiply the colours by alpha"},
                       {AlphaMode::kUnpremultiply, "unpremultiply", "Divide the colours by alpha"}})};
}

clcore::ConvertSettings convert_settings(const Job &job) {
  return {.chroma_filter = job.properties.choice<ChromaFilter>("chroma-filter"),
          .alpha_mode = job.properties.choice<AlphaMode>("alpha-mode"),
          .may_be_interlaced = job.in->interlacing != GST_VIDEO_INTERLACE_MODE_PROGRESSIVE};
}

clcore::Rect whole_output(const Job &job) { return {{0, job.out->width}, {0, job.out->height}}; }

// A plain conversion where no pixel moves, since that is quicker.
std::unique_ptr<clcore::Operation> convert_or_scale(const std::shared_ptr<clcore::Context> &context, const Job &job,
                                                    const clcore::ScaleSettings &settings) {
  const clcore::Rect whole_input{{0, job.stored_width}, {0, job.stored_height}};
  if (settings.crop == whole_input && settings.picture == whole_input && whole_output(job) == whole_input)
    return clcore::make_convert(context, job.in->encoding, job.out->encoding, settings.convert);
  return clcore::make_scale(context, job.in->encoding, job.out->encoding, settings);
}

std::unique_ptr<clcore::Operation> make_convert(const std::shared_ptr<clcore::Context> &context, const Job &job) {
  const clcore::ConvertSettings convert = convert_settings(job);
  const ScaleMethod method =
      convert.chroma_filter == ChromaFilter::kNearest ? ScaleMethod::kNearest : ScaleMethod::kBilinear;
  return convert_or_scale(context, job, {convert, method, job.crop, whole_output(job)});
}

bool convert_is_idle(const Job &job) {
  return !job.in->format().has(clcore::kAlpha) || convert_settings(job).alpha_mode == AlphaMode::kKeep;
}

std::vector<GParamSpec *> scale_properties() {
  std::vector<GParamSpec *> specs = convert_properties();
  specs.insert(
      specs.end(),
      {choice_property("method", "Method", "How the size is changed", "GstClScaleMethod",
                       {{ScaleMethod::kBilinear, "bilinear", "Bilinear, antialiased when shrinking"},
                        {ScaleMethod::kBicubic, "bicubic", "Catmull-Rom, antialiased when shrinking"},
                        {ScaleMethod::kLanczos, "lanczos", "Lanczos with three lobes, antialiased when shrinking"},
                        {ScaleMethod::kNearest, "nearest", "The nearest sample"},
                        {ScaleMethod::kArea, "area", "The mean over each pixel's area, as OpenCV's INTER_AREA"},
                        {ScaleMethod::kBilinearFast, "bilinear-fast", "Four taps, as OpenCV's INTER_LINEAR"}}),
       g_param_spec_boolean("add-borders", "Add borders", "Keep the aspect ratio with borders where the caps cannot",
                            TRUE, kLiveProperty),
       g_param_spec_uint("border-color", "Border colour", "The borders' colour, as 0xAARRGGBB", 0, G_MAXUINT32,
                         0xff000000, kLiveProperty),
       triple_property("mean", "Mean",
                       "For R, G and B: float RGB or grey output is (value - mean) / std, with values from 0 to 1",
                       g_param_spec_double("mean", nullptr, nullptr, -1e6, 1e6, 0, G_PARAM_READWRITE)),
       triple_property("std", "Standard deviation", "For R, G and B: float RGB or grey output is (value - mean) / std",
                       g_param_spec_double("std", nullptr, nullptr, 1e-6, 1e6, 1, G_PARAM_READWRITE))});
  return specs;
}

clcore::Rect picture(const Job &job) {
  return g_value_get_boolean(job.properties.get("add-borders")) ? letterbox(*job.in, job.crop, *job.out, job.interlaced)
                                                                : whole_output(job);
}

bool moves_nothing(const Job &job) { return job.crop == whole_output(job) && picture(job) == job.crop; }

clcore::Normalisation normalisation(const Job &job) {
  if (!job.out->format().is_float_rgb_or_grey()) return {};
  const bool one_will_do = job.out->format().model == clcore::Model::kGrey;
  return {job.properties.triple("mean", one_will_do), job.properties.triple("std", one_will_do)};
}

bool asks_to_normalise(const Job &job) { return !job.properties.is_all("mean", 0) || !job.properties.is_all("std", 1); }

const char *unused_normalisation(const Job &job) {
  return asks_to_normalise(job) && !job.out->format().is_float_rgb_or_grey()
             ? "\"mean\" and \"std\" are ignored: they apply only to float RGB or grey output, such as RGBP_F32LE"
             : nullptr;
}

bool scale_is_idle(const Job &job) {
  const bool normalises = job.out->format().is_float_rgb_or_grey() && asks_to_normalise(job);
  return convert_is_idle(job) && moves_nothing(job) && !normalises;
}

std::unique_ptr<clcore::Operation> make_scale(const std::shared_ptr<clcore::Context> &context, const Job &job) {
  clcore::ConvertSettings convert = convert_settings(job);
  convert.normalisation = normalisation(job);
  return convert_or_scale(context, job,
                          {convert, job.properties.choice<ScaleMethod>("method"), job.crop, picture(job),
                           g_value_get_uint(job.properties.get("border-color"))});
}

}  // namespace

const ElementKind kCvtColor{
    .name = "clcvtcolor",
    .type_name = "GstClCvtColor",
    .long_name = "OpenCL colour converter",
    .classification = "Filter/Converter/Video/Colorspace",
    .description =
        "Converts between YUV, RGB, grey, float arrays and OpenCV's colour spaces in one pass, on a GPU or the CPU",
    .freedom = Freedom::kColour,
    .properties = convert_properties,
    .is_idle = convert_is_idle,
    .make_operation = make_convert,
    .follows_crop = true};

const ElementKind kConvertScale{
    .name = "clconvertscale",
    .type_name = "GstClConvertScale",
    .long_name = "OpenCL colour converter and scaler",
    .classification = "Filter/Converter/Video/Scaler/Colorspace",
    .description = "Crops, resizes, letterboxes, converts and normalises video in one pass, on a GPU or the CPU",
    .freedom = Freedom::kColourAndSize,
    .properties = scale_properties,
    .is_idle = scale_is_idle,
    .make_operation = make_scale,
    .follows_crop = true,
    .unused_property = unused_normalisation,
    .picture = picture};

}  // namespace gstcl
