// SPDX-License-Identifier: LGPL-2.1-or-later
// clcvtcolor.
#include "gst/elements/convert.hpp"

#include <cmath>

#include "clcore/error.hpp"
#include "clcore/operations/convert.hpp"
#include "gst/caps/colour_tags.hpp"
#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::AlphaMode;
using clcore::ChromaFilter;
using clcore::ScaleMethod;
using clcore::ToneMapping;

enum class Dither { kNone, kOrdered };

ChromaFilter chroma_filter(const Job &job) { return job.properties.choice<ChromaFilter>("chroma-filter"); }
AlphaMode alpha_mode(const Properties &properties) { return properties.choice<AlphaMode>("alpha-mode"); }
bool has_input_range(const Properties &properties) { return !properties.numbers("input-range").empty(); }
bool applies_input_range(const Job &job) {
  return job.in->format().model == clcore::Model::kGrey && has_input_range(job.properties);
}

std::optional<std::array<double, 2>> grey_range(const Job &job) {
  if (!applies_input_range(job)) return std::nullopt;
  const std::vector<double> codes = job.properties.numbers("input-range");
  if (codes.size() != 2 || !std::isnormal(static_cast<float>(codes[1] - codes[0])))
    throw clcore::Error(clcore::Error::Kind::kBadSetting,
                        "\"input-range\" needs two different numbers, for black and white, as in <0,4095>");
  return std::array{codes[0], codes[1]};
}

std::optional<clcore::LightChange> light(const Job &job) {
  auto change = light_change(*job.in, *job.out);
  if (!change) return change;
  change->tone_mapping = job.properties.choice<ToneMapping>("tone-mapping");
  if (const double nits = job.properties.number("source-peak"); clcore::is_plausible_peak(nits))
    change->peak_nits = nits;
  return change;
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  // This serves a crop that starts between chroma samples.
  const ScaleMethod method =
      chroma_filter(job) == ChromaFilter::kNearest ? ScaleMethod::kNearest : ScaleMethod::kBilinear;
  return convert_or_scale(operations, job, scale_settings(job, {job.crop, job.out->whole()}, method));
}

}  // namespace

bool ConvertRules::passes_through(const GstStructure *) const {
  return alpha_mode(properties) == AlphaMode::kKeep && !has_input_range(properties);
}

CapsRules::Structures ConvertRules::loosen(const GstStructure *own, GstPadDirection) const {
  Structures others;
  allow_any_encoding(add_copy(others, own));
  return others;
}

const char *ConvertRules::objection(const VideoCaps &in, const VideoCaps &out) const {
  const char *const why = interlacing_objection(in, out);
  return why ? why : colour_objection(in, out);
}

std::vector<GParamSpec *> convert_properties() {
  return {
      choice_property("chroma-filter", "Chroma filter", "How chroma changes its resolution", "GstClChromaFilter",
                      {{ChromaFilter::kLinear, "linear", "Interpolate up and filter down, at the caps' chroma-site"},
                       {ChromaFilter::kNearest, "nearest", "Repeat up, and average the block down"}}),
      choice_property("alpha-mode", "Alpha mode", "What the input's alpha does to its colours", "GstClAlphaMode",
                      {{AlphaMode::kKeep, "keep", "Nothing"},
                       {AlphaMode::kPremultiply, "premultiply", "Multiply the colours by alpha"},
                       {AlphaMode::kUnpremultiply, "unpremultiply", "Divide the colours by alpha"}}),
      choice_property("tone-mapping", "Tone mapping", "How HDR becomes SDR", "GstClToneMapping",
                      {{ToneMapping::kBt2446a, "bt2446a", "BT.2446 method A, which suits camera video"},
                       {ToneMapping::kBt2390, "bt2390", "BT.2390's EETF, which keeps the mid-tones"},
                       {ToneMapping::kClip, "clip", "203 nits is white, and what is brighter is clipped"}}),
      g_param_spec_double(
          "source-peak", "Source peak",
          "The brightest light of PQ input, from 100 to 10000 nits. Any other value leaves it to the caps", 0,
          G_MAXDOUBLE, 0, kLiveProperty),
      numbers_property("input-range", "Input range",
                       "For grey input: the codes of black and white, as in <0,4095>. If it is empty, the caps decide"),
      choice_property("dither", "Dither", "What hides the steps where depth is lost", "GstClDither",
                      {{Dither::kNone, "none", "Nothing: each sample takes its nearest code"},
                       {Dither::kOrdered, "ordered", "A fixed pattern of 8 by 8"}})};
}

bool convert_is_idle(const Job &job) {
  return (!job.in->format().has(clcore::kAlpha) || alpha_mode(job.properties) == AlphaMode::kKeep) &&
         !applies_input_range(job);
}

const char *unused_input_range(const Job &job) {
  return has_input_range(job.properties) && !applies_input_range(job)
             ? "\"input-range\" is ignored: it applies only to grey input"
             : nullptr;
}

clcore::Scale::Settings scale_settings(const Job &job, const clcore::Placement &placement, ScaleMethod method) {
  return {.in = job.in->encoding,
          .out = job.out->encoding,
          .geometry = {job.stored, job.out->whole().size(), placement, method},
          .pixels = {.alpha_mode = alpha_mode(job.properties),
                     .light = light(job),
                     .grey_range = grey_range(job),
                     .dithers = job.properties.choice<Dither>("dither") == Dither::kOrdered}};
}

bool needs_scaler(const clcore::Format &format) { return format.chroma.x > 2; }

clcore::Operation &convert_or_scale(clcore::OperationCache &operations, const Job &job,
                                    clcore::Scale::Settings settings) {
  clcore::Scale::Geometry &geometry = settings.geometry;
  if (geometry.in != geometry.out || geometry.placement.crop != job.out->whole() || geometry.placement.moves())
    return operations.get<clcore::Scale>(settings);
  if (!needs_scaler(*settings.in.format) && !needs_scaler(*settings.out.format))
    return operations.get<clcore::Convert>({.in = settings.in,
                                            .out = settings.out,
                                            .pixels = settings.pixels,
                                            .chroma_filter = chroma_filter(job),
                                            .may_be_interlaced = !job.in->is_progressive()});
  // About centred sites, the mean over an area repeats or averages.
  geometry.method = ScaleMethod::kLinearChroma;
  if (chroma_filter(job) == ChromaFilter::kNearest) {
    geometry.method = ScaleMethod::kArea;
    for (clcore::Encoding *side : {&settings.in, &settings.out}) side->cosited_x = side->cosited_y = false;
  }
  return operations.get<clcore::Scale>(settings);
}

const ElementKind kCvtColor{.name = "clcvtcolor",
                            .type_name = "GstClCvtColor",
                            .long_name = "OpenCL colour converter",
                            .classification = "Filter/Converter/Video/Colorspace",
                            .description =
                                "Converts between YUV, RGB, grey, HDR, float arrays and OpenCV's colour spaces in one "
                                "pass, on a GPU or the CPU",
                            .rules = make_rules<ConvertRules>,
                            .properties = convert_properties,
                            .operation = operation,
                            .is_idle = convert_is_idle,
                            .follows_crop = true,
                            .unused_property = unused_input_range};

}  // namespace gstcl
