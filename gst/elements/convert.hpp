// SPDX-License-Identifier: LGPL-2.1-or-later
// What clconvertscale has from clcvtcolor.
#pragma once

#include "clcore/operations/scale.hpp"
#include "gst/element_kind.hpp"

namespace gstcl {

// The format and the colour tags may change.
struct ConvertRules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool takes_any_input() const override { return true; }
  [[nodiscard]] bool passes_through(const GstStructure *) const override;
  [[nodiscard]] bool offers_same_caps_first() const override { return false; }
  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection) const override;
  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override;
  [[nodiscard]] std::string summary() const override { return clcore::cat(passes_through(nullptr)); }
};

std::vector<GParamSpec *> convert_properties();
bool convert_is_idle(const Job &job);
const char *unused_input_range(const Job &job);

// For a job with this placement, by all the properties above.
clcore::Scale::Settings scale_settings(const Job &job, const clcore::Placement &placement, clcore::ScaleMethod method);
// Only the scaler has the taps for 4:1:1 and 4:1:0.
bool needs_scaler(const clcore::Format &format);
// A plain conversion where no pixel moves, since that is quicker.
clcore::Operation &convert_or_scale(clcore::OperationCache &operations, const Job &job,
                                    clcore::Scale::Settings settings);

}  // namespace gstcl
