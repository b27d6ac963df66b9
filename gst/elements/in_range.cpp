// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/in_range.hpp"

#include <algorithm>
#include <cmath>

#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

using clcore::Format;

struct Rules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool gives(const Format &format) const override { return format.name == "GRAY8"; }
  [[nodiscard]] bool offers_same_caps_first() const override { return false; }

  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection direction) const override {
    Structures others;
    GstStructure *const other = add_copy(others, own);
    allow_any_encoding(other);
    if (direction == GST_PAD_SINK) set_strings(other, "format", {"GRAY8"});
    return others;
  }

  // A mask is not a colour, so it may have any colorimetry.
  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    return interlacing_objection(in, out);
  }
};

std::vector<GParamSpec *> properties() {
  return {numbers_property("low", "Low bounds",
                           "The least code of each component, as in <170,90,40>: R, G, B or Y, U, V or a colour "
                           "space's three, and if wanted alpha. If it is empty, there is no low bound"),
          numbers_property("high", "High bounds",
                           "The greatest code of each component. A hue whose low bound is above this wraps around")};
}

clcore::Vector bounds(const Job &job, const char *name, double unbounded) {
  clcore::Vector all;
  all.fill(unbounded);
  if (job.properties.numbers(name).empty()) return all;
  const Format &format = job.in->format();
  const size_t colours = format.has(1) ? 3 : 1, most = colours + (format.has(clcore::kAlpha) ? 1 : 0);
  const char *const count = colours == 1 ? "one number" : most == 3 ? "three numbers" : "three or four numbers";
  std::ranges::copy(job.properties.checked_numbers(name, colours, most, clcore::cat(count, " for ", format.name)),
                    all.begin());
  return all;
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  return operations.get<clcore::InRange>(
      {&job.in->format(), bounds(job, "low", -INFINITY), bounds(job, "high", INFINITY)});
}

}  // namespace

const ElementKind kInRange{
    .name = "clinrange",
    .type_name = "GstClInRange",
    .long_name = "OpenCL range threshold",
    .classification = "Filter/Effect/Video",
    .description = "Makes a mask of the pixels that lie between two colours, in any format, on a GPU or the CPU",
    .rules = make_rules<Rules>,
    .properties = properties,
    .operation = operation};

}  // namespace gstcl
