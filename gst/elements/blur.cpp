// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sliding/blur.hpp"

#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::Blur;

std::vector<GParamSpec *> properties() {
  return {g_param_spec_double("sigma", "Sigma", "The Gaussian's standard deviation in pixels; 0 passes frames through",
                              0, Blur::kMostSigma, Blur::Settings().sigma, kLiveProperty),
          luma_only_property()};
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  return operations.get<Blur>({&job.in->format(), job.properties.number("sigma"), job.properties.flag("luma-only")});
}

}  // namespace

const ElementKind kBlur{.name = "clblur",
                        .type_name = "GstClBlur",
                        .long_name = "OpenCL Gaussian blur",
                        .classification = "Filter/Effect/Video",
                        .description = "Blurs each component with a Gaussian, in any format, on a GPU or the CPU",
                        .properties = properties,
                        .operation = operation,
                        .is_idle = [](const Job &job) { return job.properties.number("sigma") == 0; }};

}  // namespace gstcl
