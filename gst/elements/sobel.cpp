// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel.hpp"

#include "gst/element_kind.hpp"

namespace gstcl {
namespace {

using clcore::SobelBorder;
using clcore::SobelMode;
using clcore::SobelNorm;
using clcore::SobelOperator;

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
                          defaults.scale, kLiveProperty)};
}

clcore::SobelSettings settings(const Job &job) {
  const Properties &values = job.properties;
  return {values.choice<SobelMode>("mode"),
          values.choice<SobelOperator>("operator"),
          values.choice<SobelNorm>("norm"),
          values.choice<SobelBorder>("border"),
          g_value_get_double(values.get("low-threshold")),
          g_value_get_double(values.get("high-threshold")),
          g_value_get_double(values.get("scale"))};
}

}  // namespace

const ElementKind kSobel{
    .name = "clsobel",
    .type_name = "GstClSobel",
    .long_name = "OpenCL edge detector",
    .classification = "Filter/Effect/Video",
    .description = "Finds gradients, thresholded edges or Canny's edges in YUV, RGB or grey video, on a GPU or the CPU",
    .freedom = Freedom::kToGrey,
    .properties = properties,
    .is_idle = [](const Job &) { return false; },
    .make_operation =
        [](const std::shared_ptr<clcore::Context> &context, const Job &job) {
          return clcore::make_sobel(context, job.in->encoding, job.out->encoding, settings(job));
        },
    .retune = [](clcore::Operation &operation,
                 const Job &job) { return clcore::retune_sobel(operation, settings(job)); }};

}  // namespace gstcl
