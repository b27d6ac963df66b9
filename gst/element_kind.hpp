// SPDX-License-Identifier: LGPL-2.1-or-later
// An element is its properties and the operation that it asks for. The rest is in the base class.
#pragma once

#include "clcore/operations/operation.hpp"
#include "clcore/video/resampling.hpp"
#include "gst/negotiation.hpp"
#include "gst/properties.hpp"

namespace gstcl {

// All that an operation depends on.
struct Job {
  std::shared_ptr<const VideoCaps> in, out;
  Properties properties;
  int stored_width = 0, stored_height = 0;  // Of the input, before the crop
  clcore::Rect crop;
  bool interlaced = false;

  bool operator==(const Job &) const = default;
};

struct ElementKind {
  const char *name, *type_name, *long_name, *classification, *description;
  Freedom freedom;
  std::vector<GParamSpec *> (*properties)();
  // Whether a frame is left as it is, given that the caps on both sides mean the same.
  bool (*is_idle)(const Job &job);
  std::unique_ptr<clcore::Operation> (*make_operation)(const std::shared_ptr<clcore::Context> &context, const Job &job);
  // Optional: gives an operation that was made for the same caps new properties, if that needs no other kernel.
  bool (*retune)(clcore::Operation &operation, const Job &job) = nullptr;
  // Whether its operation follows the job's crop. Otherwise it is given a cropped copy.
  bool follows_crop = false;
  // Optional: a warning about a property that has been set and does not apply to these caps, or null.
  const char *(*unused_property)(const Job &job) = nullptr;
  // For a scaler: where the crop lands in the output.
  clcore::Rect (*picture)(const Job &job) = nullptr;
};

extern const ElementKind kCvtColor, kConvertScale, kMedian, kSobel;

bool register_element(GstPlugin *plugin, const ElementKind &kind);

}  // namespace gstcl
