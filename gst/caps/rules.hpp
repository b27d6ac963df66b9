// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gst/caps/video_caps.hpp"
#include "gst/handles.hpp"

namespace gstcl {

// How an element's output caps may differ from its input caps. These defaults suit a filter: nothing differs.
class CapsRules {
 public:
  virtual ~CapsRules() = default;

  // Whether the format is in the pad templates.
  [[nodiscard]] virtual bool takes(const clcore::Format &) const { return true; }

  // Whether the other pad is offered this pad's own caps first, and what loosen() makes of them only after that.
  [[nodiscard]] virtual bool offers_same_caps_first() const { return true; }

  // Turns a structure that the pad in this direction can have into what the other pad can then have, by removing or
  // widening the fields that may differ. Returns false if it has nothing to add.
  virtual bool loosen(GstStructure *, GstPadDirection) const { return false; }

  // Chooses values for the output's open fields, other than the format and the colour tags. Any that it leaves get
  // their first value.
  virtual void fixate(const VideoCaps & /*in*/, const clcore::Format & /*out*/, GstStructure * /*offer*/) const {}

  // Why the element cannot make `out` of `in`, or null if it can.
  [[nodiscard]] virtual const char *objection(const VideoCaps &in, const VideoCaps &out) const;
};

// The parts that rules have in common.

const char *interlacing_objection(const VideoCaps &in, const VideoCaps &out);
// Checks the interlacing, and then the colour tags.
const char *conversion_objection(const VideoCaps &in, const VideoCaps &out);

// Removes the format and the colour tags.
void allow_any_encoding(GstStructure *structure);
void allow_formats(GstStructure *structure, const std::function<bool(const clcore::Format &)> &is_allowed);
void allow_any_size(GstStructure *structure);

// A field's string, or those in its list.
std::vector<std::string> strings_in(const GstStructure *structure, const char *field);

}  // namespace gstcl
