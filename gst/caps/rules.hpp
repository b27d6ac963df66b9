// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gst/caps/video_caps.hpp"
#include "gst/handles.hpp"
#include "gst/properties.hpp"

namespace gstcl {

// How an element's output caps may differ from its input caps, under one set of its properties. These defaults suit a
// filter: nothing differs.
class CapsRules {
 public:
  using Structures = std::vector<Owned<GstStructure>>;

  explicit CapsRules(Properties properties) : properties(std::move(properties)) {}
  virtual ~CapsRules() = default;

  // These four give the pad templates, and must not read the properties.
  [[nodiscard]] virtual bool takes(const clcore::Format &) const { return true; }
  [[nodiscard]] virtual bool gives(const clcore::Format &format) const { return takes(format); }
  // Whether the input is video/x-bayer, and not video/x-raw.
  [[nodiscard]] virtual bool takes_mosaics() const { return false; }
  // Whether the element also takes input in tiles or with a palette, and may hand on frames that it cannot read.
  [[nodiscard]] virtual bool takes_any_input() const { return false; }

  // Whether frames that cannot be read are sure to need no work, if their caps stay.
  [[nodiscard]] virtual bool passes_through(const GstStructure *) const { return false; }

  // Whether the other pad is offered this pad's own caps first, and what loosen() makes of them only after that.
  [[nodiscard]] virtual bool offers_same_caps_first() const { return true; }

  // What else the other pad can have while the pad in this direction has `own`: copies of it, with the fields that may
  // differ removed or widened.
  [[nodiscard]] virtual Structures loosen(const GstStructure * /*own*/, GstPadDirection) const { return {}; }

  // Why the element cannot work with what downstream has left open, or null if it can.
  [[nodiscard]] virtual const char *objection_to_offer(const GstStructure *) const { return nullptr; }

  // Chooses values for the output's open fields, other than the format and the colour tags. Any that it leaves get
  // their first value.
  virtual void fixate(const VideoCaps & /*in*/, const clcore::Format & /*out*/, GstStructure * /*offer*/) const {}

  // Why the element cannot make `out` of `in`, or null if it can.
  [[nodiscard]] virtual const char *objection(const VideoCaps &in, const VideoCaps &out) const;

  // All that the rules take from the properties. When it changes, the caps are negotiated again.
  [[nodiscard]] virtual std::string summary() const { return ""; }

 protected:
  const Properties properties;
};

using RulesMaker = std::unique_ptr<CapsRules> (*)(const Properties &);

template <class Rules>
std::unique_ptr<CapsRules> make_rules(const Properties &properties) {
  return std::make_unique<Rules>(properties);
}

// The parts that rules have in common.

const char *interlacing_objection(const VideoCaps &in, const VideoCaps &out);

// Adds a copy of `structure`, and returns it.
GstStructure *add_copy(CapsRules::Structures &structures, const GstStructure *structure);

// Removes the format and all that describes its colours.
void allow_any_encoding(GstStructure *structure);
// Of the formats that the running GStreamer knows, and the array formats.
std::vector<std::string> format_names(const std::function<bool(const clcore::Format &)> &is_allowed);
bool gstreamer_knows(const std::string &format);
void allow_any_size(GstStructure *structure);

// A field's string, or those in its list.
std::vector<std::string> strings_in(const GstStructure *structure, const char *field);
void set_strings(GstStructure *structure, const char *field, const std::vector<std::string> &strings);

}  // namespace gstcl
