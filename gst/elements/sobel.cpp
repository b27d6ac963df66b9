// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/sobel.hpp"

#include <algorithm>
#include <utility>

#include "clcore/operations/sobel/canny.hpp"
#include "clcore/operations/sobel/overlay.hpp"
#include "clcore/operations/two_passes.hpp"
#include "gst/caps/colour_tags.hpp"
#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::SobelBorder;
using clcore::SobelMode;
using clcore::SobelNorm;
using clcore::SobelOperator;

// The greys that the element can make of any input.
bool is_edge_grey(const Format &format) {
  return format.model == clcore::Model::kGrey && format.coding != clcore::Coding::kBigEndian && format.depth() != 10;
}

bool names_edge_grey(const std::string &name) {
  const Format *const format = clcore::find_format(name);
  return format && is_edge_grey(*format);
}

// The format stays, or becomes grey.
struct Rules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool takes(const Format &format) const override { return !format.is_colour_space(); }

  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection direction) const override {
    Structures others;
    if (direction == GST_PAD_SRC && !invites_grey(own)) return others;
    GstStructure *const other = add_copy(others, own);
    allow_any_encoding(other);
    if (direction == GST_PAD_SINK) set_strings(other, "format", format_names(is_edge_grey));
    return others;
  }

  // An edge's strength is not a colour, so the grey may have any colorimetry.
  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    if (&in.format() == &out.format() && light_change(in, out)) return "this element changes no curve or primaries";
    return interlacing_objection(in, out);
  }

 private:
  // Whether any input will do for this output. Grey would lose an overlay's colours, so then it must be the only
  // choice.
  [[nodiscard]] bool invites_grey(const GstStructure *output) const {
    if (!gst_structure_has_field(output, "format")) return true;
    const std::vector<std::string> names = strings_in(output, "format");
    return g_value_get_uint(properties.get("overlay-color")) == 0 ? std::ranges::any_of(names, names_edge_grey)
                                                                  : std::ranges::all_of(names, names_edge_grey);
  }
};

std::vector<GParamSpec *> properties() {
  constexpr double kMostThreshold = 100000, kMostScale = 1000;
  const clcore::SobelSettings defaults;
  return {
      choice_property("mode", "Mode", "What the output shows", "GstClSobelMode",
                      {{SobelMode::kGradient, "gradient", "The gradient's strength times scale, as grey"},
                       {SobelMode::kX, "x", "Right minus left, times scale, plus 128"},
                       {SobelMode::kY, "y", "Below minus above, times scale, plus 128"},
                       {SobelMode::kEdges, "edges", "255 above high-threshold, 125 above low-threshold, else 0"},
                       {SobelMode::kCanny, "canny", "Thin edges; weak ones stay only where joined to a strong one"}}),
      choice_property("operator", "Operator", "The weights across each difference", "GstClSobelOperator",
                      {{SobelOperator::kSobel, "sobel", "1 2 1"},
                       {SobelOperator::kScharr, "scharr", "3 10 3"},
                       {SobelOperator::kPrewitt, "prewitt", "1 1 1"}}),
      choice_property("norm", "Norm", "How the two derivatives make a strength", "GstClSobelNorm",
                      {{SobelNorm::kL1, "l1", "|gx| + |gy|"}, {SobelNorm::kL2, "l2", "The root of gx^2 + gy^2"}}),
      choice_property("border", "Border", "What the outermost pixels show", "GstClSobelBorder",
                      {{SobelBorder::kReplicate, "replicate", "The result with the picture's edges repeated"},
                       {SobelBorder::kBlack, "black", "Black"}}),
      g_param_spec_double("low-threshold", "Low threshold",
                          "For edges and canny: the strength above which an edge is weak, where white is 255", 0,
                          kMostThreshold, defaults.low_threshold, kLiveProperty),
      g_param_spec_double("high-threshold", "High threshold",
                          "For edges and canny: the strength above which an edge is strong, where white is 255", 0,
                          kMostThreshold, defaults.high_threshold, kLiveProperty),
      g_param_spec_double("scale", "Scale", "For gradient, x and y: the factor on the result", 0, kMostScale,
                          defaults.scale, kLiveProperty),
      g_param_spec_uint(
          "overlay-color", "Overlay colour",
          "Draws the edges over the input in this colour, as 0xAARRGGBB. With 0, only the edges are shown", 0,
          G_MAXUINT32, 0, kLiveProperty)};
}

template <class Finder>
clcore::Operation &finding_edges(clcore::OperationCache &operations, clcore::SobelSettings settings,
                                 uint32_t overlay_argb) {
  if (overlay_argb == 0) return operations.get<Finder>(settings);
  clcore::SobelSettings::Recipe &recipe = settings.recipe;
  const bool has_few_levels = recipe.mode == SobelMode::kEdges || recipe.mode == SobelMode::kCanny;
  const Format *const edges = clcore::find_format(has_few_levels ? "GRAY8" : "GRAY_F32LE");
  const clcore::Encoding out = std::exchange(recipe.out, {edges});
  return operations.get<clcore::TwoPasses<Finder, clcore::Overlay>>(
      {settings, edges, {recipe.in, out, edges, overlay_argb}});
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  const Properties &values = job.properties;
  const clcore::SobelSettings settings{.recipe = {.in = job.in->encoding,
                                                  .out = job.out->encoding,
                                                  .mode = values.choice<SobelMode>("mode"),
                                                  .weights = values.choice<SobelOperator>("operator"),
                                                  .norm = values.choice<SobelNorm>("norm"),
                                                  .border = values.choice<SobelBorder>("border")},
                                       .low_threshold = g_value_get_double(values.get("low-threshold")),
                                       .high_threshold = g_value_get_double(values.get("high-threshold")),
                                       .scale = g_value_get_double(values.get("scale"))};
  const auto find =
      settings.recipe.mode == SobelMode::kCanny ? finding_edges<clcore::Canny> : finding_edges<clcore::Sobel>;
  return find(operations, settings, g_value_get_uint(values.get("overlay-color")));
}

}  // namespace

const ElementKind kSobel{
    .name = "clsobel",
    .type_name = "GstClSobel",
    .long_name = "OpenCL Sobel and Canny edge detector",
    .classification = "Filter/Effect/Video",
    .description = "Finds gradients, thresholded edges or Canny's edges in YUV, RGB or grey video, on a GPU or the CPU",
    .rules = make_rules<Rules>,
    .properties = properties,
    .operation = operation};

}  // namespace gstcl
