// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale: clcvtcolor with a crop, a turn, a change of size and borders.
#include <algorithm>

#include "clcore/error.hpp"
#include "gst/caps/sizing.hpp"
#include "gst/elements/convert.hpp"
#include "gst/elements/list.hpp"
#include "gst/orientation.hpp"

namespace gstcl {
namespace {

using clcore::Placement;
using clcore::Rect;
using clcore::ScaleMethod;
using clcore::Span;

// What the crop properties take off each side.
struct Margins {
  explicit Margins(const Properties &values)
      : left(values.integer("crop-left")),
        right(values.integer("crop-right")),
        top(values.integer("crop-top")),
        bottom(values.integer("crop-bottom")) {}

  [[nodiscard]] bool are_none() const { return left + right + top + bottom == 0; }
  [[nodiscard]] bool leave_some_of(Rect box) const { return left + right < box.x.size && top + bottom < box.y.size; }
  // All of it if nothing would be left, which is then reported with the frame.
  [[nodiscard]] Rect inside(Rect box) const {
    if (!leave_some_of(box)) return box;
    return {{box.x.start + left, box.x.size - left - right}, {box.y.start + top, box.y.size - top - bottom}};
  }

  int left, right, top, bottom;
};

Shape shape_of(Rect box, const VideoCaps &video) { return {box.x.size, box.y.size, video.par_n, video.par_d}; }
Shape turned(Shape shape, clcore::Orientation orientation) {
  return orientation.transposes ? shape.transposed() : shape;
}

bool asks_to_normalise(const Properties &values) {
  return values.numbers("mean") != std::vector{0.0, 0.0, 0.0} || values.numbers("std") != std::vector{1.0, 1.0, 1.0};
}

bool cuts_regions(const Properties &values) { return values.flag("regions"); }

// The size and the pixel aspect ratio may change too. So may the order of the fields, and after a quarter turn the
// rows are no longer fields.
struct ScaleRules : ConvertRules {
  using ConvertRules::ConvertRules;

  [[nodiscard]] bool passes_through(const GstStructure *structure) const override {
    return Margins(properties).are_none() && !cuts_regions(properties) &&
           properties.choice<int>("video-direction") == GST_VIDEO_ORIENTATION_IDENTITY &&
           ConvertRules::passes_through(structure);
  }

  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection direction) const override {
    Structures others = ConvertRules::loosen(own, direction);
    GstStructure *const other = others[0].get();
    allow_any_size(other);
    gst_structure_remove_fields(other, "pixel-aspect-ratio", "field-order", nullptr);
    if (orientation_of(properties).transposes &&
        strings_in(own, "interlace-mode") != std::vector<std::string>{"alternate"})
      gst_structure_remove_field(other, "interlace-mode");
    return others;
  }

  [[nodiscard]] const char *objection_to_offer(const GstStructure *offer) const override {
    const bool has_size = gst_structure_has_field_typed(offer, "width", G_TYPE_INT) &&
                          gst_structure_has_field_typed(offer, "height", G_TYPE_INT);
    return has_size || !cuts_regions(properties)
               ? nullptr
               : "with regions=true, the output's caps must give a width and a height";
  }

  void fixate(const VideoCaps &in, const clcore::Format &out, GstStructure *offer) const override {
    const clcore::Orientation orientation = orientation_of(properties);
    const Rect crop = Margins(properties).inside(in.whole());
    fixate_size(turned(shape_of(crop, in), orientation), offer, out.is_array || cuts_regions(properties),
                in.has_field("pixel-aspect-ratio"));
    const auto prefer = [&](const char *field, const char *value) {
      if (gst_structure_has_field(offer, field))
        gst_structure_fixate_field_string(offer, field, value);
      else if (in.has_field(field))
        gst_structure_set(offer, field, G_TYPE_STRING, value, nullptr);
    };
    if (orientation.transposes && !in.is_single_fields()) return prefer("interlace-mode", "progressive");
    if (in.field_order() == GST_VIDEO_FIELD_ORDER_UNKNOWN) return;
    Rect picture = crop;
    gst_structure_get_int(offer, "height", &picture.y.size);
    const bool top_was_first = in.field_order() == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    prefer("field-order", top_was_first != Placement{crop, picture, orientation}.swaps_fields() ? "top-field-first"
                                                                                                : "bottom-field-first");
  }

  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    if (!orientation_of(properties).transposes) return ConvertRules::objection(in, out);
    if (in.is_single_fields() || out.is_single_fields())
      return "single fields cannot take a quarter turn: put cldeinterlace first";
    VideoCaps interlaced_alike = out;
    interlaced_alike.interlacing = in.interlacing;
    return ConvertRules::objection(in, interlaced_alike);
  }

  [[nodiscard]] std::string summary() const override {
    const Margins margins(properties);
    const auto [transposes, mirrors_x, mirrors_y] = orientation_of(properties);
    return clcore::join(std::array<int, 7>{margins.left + margins.right, margins.top + margins.bottom, margins.top % 2,
                                           transposes, mirrors_y, passes_through(nullptr), cuts_regions(properties)});
  }
};

std::vector<GParamSpec *> properties() {
  const auto crop = [](const char *name, const char *nick, const char *blurb) {
    return g_param_spec_int(name, nick, blurb, 0, kLargestSide, 0, kLiveProperty);
  };
  const auto alignment = [](const char *name, const char *nick, const char *blurb) {
    return g_param_spec_double(name, nick, blurb, 0, 1, 0.5, kLiveProperty);
  };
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
       crop("crop-left", "Crop left", "Pixels to take off the left of the input"),
       crop("crop-right", "Crop right", "Pixels to take off the right of the input"),
       crop("crop-top", "Crop top", "Pixels to take off the top of the input"),
       crop("crop-bottom", "Crop bottom", "Pixels to take off the bottom of the input"), direction_property(),
       g_param_spec_boolean("add-borders", "Add borders", "Keep the aspect ratio with borders where the caps cannot",
                            TRUE, kLiveProperty),
       g_param_spec_boolean("crop-to-fill", "Crop to fill",
                            "Keep the aspect ratio by cutting the picture, and not with borders", FALSE, kLiveProperty),
       alignment("xalign", "Horizontal alignment",
                 "Where the picture lies between borders, or which part is kept: 0 is left"),
       alignment("yalign", "Vertical alignment",
                 "Where the picture lies between borders, or which part is kept: 0 is top"),
       g_param_spec_boolean("regions", "Regions",
                            "Give a frame for each region of interest of the input, at the size that the caps fix",
                            FALSE, kLiveProperty),
       g_param_spec_uint("border-color", "Border colour", "The borders' colour, as 0xAARRGGBB", 0, G_MAXUINT32,
                         0xff000000, kLiveProperty),
       numbers_property("mean", "Mean",
                        "For R, G and B: float RGB or grey output is (value - mean) / std, with values from 0 to 1",
                        {0, 0, 0}),
       numbers_property("std", "Standard deviation", "For R, G and B: float RGB or grey output is (value - mean) / std",
                        {1, 1, 1})});
  return specs;
}

Placement placement(const Job &job) {
  const Properties &values = job.properties;
  const VideoCaps &out = *job.out;
  Placement placed{Margins(values).inside(job.crop), out.whole(), orientation_of(values)};
  if (job.region) placed.crop = job.region->box.within(placed.crop);
  if (placed.is_empty()) return {};
  const Shape picture = turned(shape_of(placed.crop, *job.in), placed.orientation), frame = shape_of(out.whole(), out);
  const clcore::Point alignment{values.number("xalign"), values.number("yalign")};
  if (values.flag("crop-to-fill")) {
    const Rect kept = fitted(frame, picture, alignment);
    const auto part = [](Span whole, Span span, bool mirrors) {
      return Span{mirrors ? whole.end() - span.end() : whole.start + span.start, span.size};
    };
    placed.crop = {part(placed.crop.x, placed.turned(kept).x, placed.orientation.mirrors_x),
                   part(placed.crop.y, placed.turned(kept).y, placed.orientation.mirrors_y)};
  } else if (values.flag("add-borders")) {
    const clcore::Subsampling chroma = out.format().chroma;
    const bool has_fields = job.fields.interlaced && !out.is_progressive();
    placed.picture = fitted(picture, frame, alignment, {chroma.x, chroma.y * (has_fields ? 2 : 1)});
  }
  return placed;
}

// Whether a turn can move every sample whole, as videoflip does. That loses nothing, though chroma which is not centred
// keeps its tag and so moves by half a pixel.
bool only_turns(const Job &job, const clcore::Scale::Settings &settings) {
  const Placement &placed = settings.geometry.placement;
  if (placed.resizes() || placed.orientation == clcore::Orientation{}) return false;
  const clcore::Format &in = *settings.in.format, &out = *settings.out.format;
  if (!in.is_subsampled() && !out.is_subsampled()) return true;
  clcore::Encoding alike = settings.out;
  alike.format = &in;
  const auto is_on_grid = [](Span crop, int size, int step) {
    return crop.start % step == 0 && (crop.end() % step == 0 || crop.end() == size);
  };
  return alike == settings.in && !settings.pixels.light && placed.turned(in.chroma) == out.chroma &&
         is_on_grid(placed.crop.x, job.stored.width, in.chroma.x) &&
         is_on_grid(placed.crop.y, job.stored.height, in.chroma.y);
}

clcore::Normalisation normalisation(const Job &job) {
  if (!job.out->format().is_float_rgb_or_grey()) return {};
  const bool one_will_do = job.out->format().model == clcore::Model::kGrey;
  const clcore::Normalisation wanted{job.properties.triple("mean", one_will_do),
                                     job.properties.triple("std", one_will_do)};
  if (std::ranges::min(wanted.deviation) < 1e-6)
    throw clcore::Error(clcore::Error::Kind::kBadSetting, "\"std\" needs numbers of at least 0.000001");
  return wanted;
}

const char *unused_property(const Job &job) {
  return asks_to_normalise(job.properties) && !job.out->format().is_float_rgb_or_grey()
             ? "\"mean\" and \"std\" are ignored: they apply only to float RGB or grey output, such as RGBP_F32LE"
             : unused_input_range(job);
}

bool is_idle(const Job &job) {
  const bool normalises = job.out->format().is_float_rgb_or_grey() && asks_to_normalise(job.properties);
  const Rect whole = job.out->whole();
  return convert_is_idle(job) && Margins(job.properties).are_none() && placement(job) == Placement{whole, whole} &&
         !normalises && !cuts_regions(job.properties);
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  if (const Margins margins(job.properties); !margins.leave_some_of(job.crop))
    throw clcore::Error(
        clcore::Error::Kind::kBadSetting,
        clcore::cat("The crop leaves nothing: it takes ", margins.left + margins.right, " columns and ",
                    margins.top + margins.bottom, " rows off a picture of ", job.crop.x.size, "x", job.crop.y.size));
  clcore::Scale::Settings settings = scale_settings(job, placement(job), job.properties.choice<ScaleMethod>("method"));
  settings.pixels.normalisation = normalisation(job);
  settings.border_argb = g_value_get_uint(job.properties.get("border-color"));
  if (only_turns(job, settings)) {
    settings.geometry.method = ScaleMethod::kNearest;
    for (clcore::Encoding *side : {&settings.in, &settings.out}) side->cosited_x = side->cosited_y = false;
  }
  return convert_or_scale(operations, job, settings);
}

}  // namespace

const ElementKind kConvertScale{
    .name = "clconvertscale",
    .type_name = "GstClConvertScale",
    .long_name = "OpenCL colour converter and scaler",
    .classification = "Filter/Converter/Video/Scaler/Colorspace",
    .description = "Crops, turns, resizes, letterboxes, converts and normalises video in one pass, on a GPU or the CPU",
    .rules = make_rules<ScaleRules>,
    .properties = properties,
    .operation = operation,
    .is_idle = is_idle,
    .follows_crop = true,
    .placement = placement,
    .unused_property = unused_property,
    .interface = gst_video_direction_get_type,
    .cuts_regions = cuts_regions};

}  // namespace gstcl
