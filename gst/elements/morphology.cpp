// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sliding/extreme.hpp"
#include "clcore/operations/two_passes.hpp"
#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::Extreme;

enum class Morphology { kErode, kDilate, kOpen, kClose };
using enum Morphology;

std::vector<GParamSpec *> properties() {
  return {choice_property("operation", "Operation", "What is done with each square", "GstClMorphologyOperation",
                          {{kErode, "erode", "The minimum"},
                           {kDilate, "dilate", "The maximum"},
                           {kOpen, "open", "Erode and then dilate, which removes small bright spots"},
                           {kClose, "close", "Dilate and then erode, which fills small dark holes"}}),
          g_param_spec_int("radius", "Radius", "1 is a square of 3x3 and 31 one of 63x63; 0 passes frames through", 0,
                           Extreme::kMostRadius, Extreme::Settings().radius, kLiveProperty),
          luma_only_property()};
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  const Properties &values = job.properties;
  const auto taking = [&](bool greatest) {
    return Extreme::Settings{&job.in->format(), greatest, values.integer("radius"), values.flag("luma-only")};
  };
  const auto wanted = values.choice<Morphology>("operation");
  if (wanted == kErode || wanted == kDilate) return operations.get<Extreme>(taking(wanted == kDilate));
  return operations.get<clcore::TwoPasses<Extreme, Extreme>>(
      {taking(wanted == kClose), &job.in->format(), taking(wanted == kOpen)});
}

}  // namespace

const ElementKind kMorphology{
    .name = "clmorphology",
    .type_name = "GstClMorphology",
    .long_name = "OpenCL morphology",
    .classification = "Filter/Effect/Video",
    .description = "Erodes, dilates, opens or closes each component with a square, in any format, on a GPU or the CPU",
    .properties = properties,
    .operation = operation,
    .is_idle = [](const Job &job) { return job.properties.integer("radius") == 0; }};

}  // namespace gstcl
