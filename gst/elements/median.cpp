// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median/median.hpp"

#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

std::vector<GParamSpec *> properties() {
  const clcore::Median::Settings defaults;
  return {g_param_spec_int("radius", "Radius", "1 is a window of 3x3 and 7 one of 15x15; 0 passes frames through", 0,
                           clcore::Median::kMostRadius, defaults.radius, kLiveProperty),
          luma_only_property()};
}

clcore::Median::Settings settings(const Job &job) {
  return {&job.in->format(), job.properties.integer("radius"), job.properties.flag("luma-only")};
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  return operations.get<clcore::Median>(settings(job));
}

}  // namespace

const ElementKind kMedian{
    .name = "clmedian",
    .type_name = "GstClMedian",
    .long_name = "OpenCL median filter",
    .classification = "Filter/Effect/Video",
    .description = "Removes noise with the exact median of each component, in any format, on a GPU or the CPU",
    .properties = properties,
    .operation = operation,
    .is_idle = [](const Job &job) { return settings(job).radius == 0; }};

}  // namespace gstcl
