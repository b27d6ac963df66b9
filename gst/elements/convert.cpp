// SPDX-License-Identifier: LGPL-2.1-or-later
// clcvtcolor, and clconvertscale, which adds a change of size.
#include "clcore/operations/convert.hpp"

#include "clcore/operations/scale.hpp"
#include "gst/caps/sizing.hpp"
#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::AlphaMode;
using clcore::ChromaFilter;
using clcore::ScaleMethod;

// The format and the colour tags may change.
struct ConvertRules : CapsRules {
  [[nodiscard]] bool offers_same_caps_first() const override { return false; }

  bool loosen(GstStructure *structure, GstPadDirection) const override {
    allow_any_encoding(structure);
    return true;
  }

  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    return conversion_objection(in, out);
  }
};

// So may the size and the pixel aspect ratio.
struct ScaleRules : ConvertRules {
  bool loosen(GstStructure *structure, GstPadDirection direction) const override {
    allow_any_size(structure);
    gst_structure_remove_field(structure, "pixel-aspect-ratio");
    return ConvertRules::loosen(structure, direction);
  }

  void fixate(const VideoCaps &in, const clcore::Format &out, GstStructure *offer) const override {
    fixate_size(in, offer, out.is_array);
  }
};

const ConvertRules kConvertRules;
const ScaleRules kScaleRules;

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

ChromaFilter chroma_filter(const Job &job) { return job.properties.choice<ChromaFilter>("chroma-filter"); }
AlphaMode alpha_mode(const Job &job) { return job.properties.choice<AlphaMode>("alpha-mode"); }

clcore::Scale::Geometry geometry(const Job &job, clcore::Rect picture, ScaleMethod method) {
  return {job.stored, {job.out->width, job.out->height}, {job.crop, picture}, method};
}

// A plain conversion where no pixel moves, since that is quicker.
clcore::Operation &convert_or_scale(clcore::OperationCache &operations, const Job &job,
                                    const clcore::Scale::Settings &settings) {
  const auto &[crop, picture] = settings.geometry.placement;
  if (job.stored != settings.geometry.out || crop != job.out->whole() || picture != crop)
    return operations.get<clcore::Scale>(settings);
  return operations.get<clcore::Convert>(
      {.in = settings.in,
       .out = settings.out,
       .pixels = settings.pixels,
       .chroma_filter = chroma_filter(job),
       .may_be_interlaced = job.in->interlacing != GST_VIDEO_INTERLACE_MODE_PROGRESSIVE});
}

clcore::Operation &convert_operation(clcore::OperationCache &operations, const Job &job) {
  // This serves a crop that starts between chroma samples.
  const ScaleMethod method =
      chroma_filter(job) == ChromaFilter::kNearest ? ScaleMethod::kNearest : ScaleMethod::kBilinear;
  return convert_or_scale(operations, job,
                          {.in = job.in->encoding,
                           .out = job.out->encoding,
                           .geometry = geometry(job, job.out->whole(), method),
                           .pixels = {.alpha_mode = alpha_mode(job)}});
}

bool convert_is_idle(const Job &job) {
  return !job.in->format().has(clcore::kAlpha) || alpha_mode(job) == AlphaMode::kKeep;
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
                                                                : job.out->whole();
}

bool moves_nothing(const Job &job) { return job.crop == job.out->whole() && picture(job) == job.crop; }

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

clcore::Operation &scale_operation(clcore::OperationCache &operations, const Job &job) {
  return convert_or_scale(operations, job,
                          {.in = job.in->encoding,
                           .out = job.out->encoding,
                           .geometry = geometry(job, picture(job), job.properties.choice<ScaleMethod>("method")),
                           .pixels = {.alpha_mode = alpha_mode(job), .normalisation = normalisation(job)},
                           .border_argb = g_value_get_uint(job.properties.get("border-color"))});
}

}  // namespace

const ElementKind kCvtColor{
    .name = "clcvtcolor",
    .type_name = "GstClCvtColor",
    .long_name = "OpenCL colour converter",
    .classification = "Filter/Converter/Video/Colorspace",
    .description =
        "Converts between YUV, RGB, grey, float arrays and OpenCV's colour spaces in one pass, on a GPU or the CPU",
    .rules = kConvertRules,
    .properties = convert_properties,
    .operation = convert_operation,
    .is_idle = convert_is_idle,
    .follows_crop = true};

const ElementKind kConvertScale{
    .name = "clconvertscale",
    .type_name = "GstClConvertScale",
    .long_name = "OpenCL colour converter and scaler",
    .classification = "Filter/Converter/Video/Scaler/Colorspace",
    .description = "Crops, resizes, letterboxes, converts and normalises video in one pass, on a GPU or the CPU",
    .rules = kScaleRules,
    .properties = scale_properties,
    .operation = scale_operation,
    .is_idle = scale_is_idle,
    .follows_crop = true,
    .picture = picture,
    .unused_property = unused_normalisation};

}  // namespace gstcl
