// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/negotiation.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "gst/colour_tags.hpp"
#include "gst/sizing.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::Model;

template <class Predicate>
void set_formats(GstStructure *structure, Predicate allows) {
  GValue list = G_VALUE_INIT;
  gst_value_list_init(&list, 0);
  for (const Format &format : clcore::formats()) {
    if (!allows(format)) continue;
    GValue name = G_VALUE_INIT;
    g_value_set_static_string(g_value_init(&name, G_TYPE_STRING), format.name.c_str());
    gst_value_list_append_and_take_value(&list, &name);
  }
  gst_structure_take_value(structure, "format", &list);
}

void allow_any_size(GstStructure *structure) {
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, kLargestSide, "height", GST_TYPE_INT_RANGE, 1,
                    kLargestSide, nullptr);
}

// A field's string, or those in its list.
std::vector<std::string> strings_in(const GstStructure *structure, const char *field) {
  std::vector<std::string> strings;
  const GValue *const value = gst_structure_get_value(structure, field);
  const bool is_list = value && GST_VALUE_HOLDS_LIST(value);
  for (guint i = 0; i < (is_list ? gst_value_list_get_size(value) : value ? 1 : 0); i++) {
    const GValue *const item = is_list ? gst_value_list_get_value(value, i) : value;
    if (G_VALUE_HOLDS_STRING(item) && g_value_get_string(item)) strings.emplace_back(g_value_get_string(item));
  }
  return strings;
}

bool is_edge_grey(const Format &format) {
  return format.model == Model::kGrey && format.coding != clcore::Coding::kBigEndian;
}

bool allows_edge_grey(const GstStructure *structure) {
  return !gst_structure_has_field(structure, "format") ||
         std::ranges::any_of(strings_in(structure, "format"), [](const auto &name) {
           const Format *const format = clcore::find_format(name);
           return format && is_edge_grey(*format);
         });
}

// Ranks formats as videoconvert does. Losing colour is worst, then chroma, alpha, depth and a change of model.
int loss(const Format &from, const Format &to) {
  if (&from == &to) return 0;
  const auto cost = [](int before, int after, int of_loss) {
    return before == after ? 0 : after < before ? 1 + of_loss : 1;
  };
  const auto depth = [](const Format &format) {
    return std::ranges::max(format.components, {}, &clcore::Component::depth).depth;
  };
  const int of_model = from.model == to.model ? 0 : to.model == Model::kGrey ? 130 : 2;
  const int unless_asked = to.is_array ? 1000 : 0;
  return 1 + of_model + unless_asked + cost(depth(from), depth(to), 4) +
         cost(from.has(clcore::kAlpha), to.has(clcore::kAlpha), 8) + cost(-from.chroma.x, -to.chroma.x, 16) +
         cost(-from.chroma.y, -to.chroma.y, 32);
}

// The values to try for a tag, best first.
std::vector<std::string> options_for(const GstStructure *offer, const char *field, const std::string &best) {
  std::vector<std::string> options = strings_in(offer, field);
  std::stable_partition(options.begin(), options.end(), [&](const std::string &option) { return option == best; });
  return options.empty() ? std::vector{best} : options;
}

std::optional<VideoCaps> fixate(Freedom freedom, const VideoCaps &from, const GstStructure *offer, const Format &format,
                                const char **reason) {
  const Owned<GstStructure> draft(gst_structure_copy(offer));
  gst_structure_set(draft.get(), "format", G_TYPE_STRING, format.name.c_str(), nullptr);
  if (freedom == Freedom::kColourAndSize) fixate_size(from, draft.get(), format.is_array);
  gst_structure_remove_fields(draft.get(), "colorimetry", "chroma-site", nullptr);
  gst_structure_fixate(draft.get());
  const std::optional<VideoCaps> untagged = VideoCaps::parse(draft.get(), reason);
  if (!untagged) return std::nullopt;

  const auto set_tag = [&](const char *field, const std::string &value) {
    if (value.empty()) return gst_structure_remove_field(draft.get(), field);
    gst_structure_set(draft.get(), field, G_TYPE_STRING, value.c_str(), nullptr);
  };
  // A tag that neither side gives stays out. Where the format stays, a tag keeps its spelling, so that caps stay equal.
  const auto best = [&](const char *field, bool input_could_give_it, const std::string &natural) -> std::string {
    const gchar *const given = gst_structure_get_string(gst_caps_get_structure(from.caps.get(), 0), field);
    if (given && &format == &from.format() && untagged->height == from.height) return given;
    return given || !input_could_give_it || gst_structure_has_field(offer, field) ? natural : "";
  };
  const std::string site = best("chroma-site", from.format().is_subsampled(), natural_chroma_site(from, *untagged));
  set_tag("chroma-site", options_for(offer, "chroma-site", site)[0]);
  std::optional<VideoCaps> last_resort;
  for (const std::string &option :
       options_for(offer, "colorimetry", best("colorimetry", true, natural_colorimetry(from, *untagged)))) {
    set_tag("colorimetry", option);
    auto out = VideoCaps::parse(draft.get(), reason);
    if (!out || !can_honour(freedom, from, *out, reason)) continue;
    if (!hides_a_tag(from, *out)) return out;
    if (!last_resort) last_resort = std::move(out);
  }
  return last_resort;
}

}  // namespace

Owned<GstCaps> template_caps(Freedom freedom) {
  GstStructure *const structure = gst_structure_new_empty("video/x-raw");
  set_formats(structure,
              [=](const Format &format) { return freedom != Freedom::kToGrey || !format.is_colour_space(); });
  allow_any_size(structure);
  gst_structure_set(structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
  return Owned<GstCaps>(gst_caps_new_full(structure, nullptr));
}

Owned<GstCaps> other_side(Freedom freedom, GstPadDirection direction, GstCaps *caps) {
  if (freedom == Freedom::kNone || gst_caps_is_any(caps)) return Owned<GstCaps>(gst_caps_ref(caps));
  GstCaps *others = freedom == Freedom::kToGrey ? gst_caps_copy(caps) : gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstStructure *const structure = gst_caps_get_structure(caps, i);
    GstCapsFeatures *const features = gst_caps_get_features(caps, i);
    if (!gst_caps_features_is_equal(features, GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY)) continue;
    if (freedom == Freedom::kToGrey && direction == GST_PAD_SRC && !allows_edge_grey(structure)) continue;
    GstStructure *const other = gst_structure_copy(structure);
    gst_structure_remove_fields(other, "format", "colorimetry", "chroma-site", nullptr);
    if (freedom == Freedom::kToGrey && direction == GST_PAD_SINK) set_formats(other, is_edge_grey);
    if (freedom == Freedom::kColourAndSize) {
      allow_any_size(other);
      gst_structure_remove_field(other, "pixel-aspect-ratio");
    }
    others = gst_caps_merge_structure(others, other);
  }
  return Owned<GstCaps>(others);
}

Owned<GstCaps> choose_caps(Freedom freedom, const VideoCaps &from, GstCaps *offered, const char **reason) {
  struct Candidate {
    int loss;
    const GstStructure *offer;
    const Format *format;
  };
  std::vector<Candidate> candidates;
  for (guint i = 0; i < gst_caps_get_size(offered); i++) {
    const GstStructure *const offer = gst_caps_get_structure(offered, i);
    const int as_it_is = gst_structure_can_intersect(offer, gst_caps_get_structure(from.caps.get(), 0)) ? 1 : 0;
    for (const std::string &name : strings_in(offer, "format"))
      if (const Format *const format = clcore::find_format(name))
        candidates.push_back(
            {2 * loss(from.format(), *format) - (format == &from.format() ? as_it_is : 0), offer, format});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::loss);
  for (const Candidate &candidate : candidates)
    if (const auto out = fixate(freedom, from, candidate.offer, *candidate.format, reason))
      return Owned<GstCaps>(gst_caps_ref(out->caps.get()));
  return Owned<GstCaps>(gst_caps_new_empty());
}

bool can_honour(Freedom freedom, const VideoCaps &in, const VideoCaps &out, const char **reason) {
  // Edges are not light, so no curve applies to them.
  const char *why = freedom == Freedom::kToGrey && &in.format() != &out.format() ? nullptr : colour_objection(in, out);
  if (freedom == Freedom::kNone && !in.same_pixels(out)) why = "this element does not convert";
  if (in.interlacing != out.interlacing) why = "the interlacing differs";
  if (why) GST_INFO("refused: %s, from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, why, in.caps.get(), out.caps.get());
  if (why && reason) *reason = why;
  return !why;
}

const char *why_refused(Freedom freedom, GstCaps *caps, GstPad *source_pad) {
  const char *reason = "the next element takes nothing that this one can make of it";
  const auto from = VideoCaps::parse(gst_caps_get_structure(caps, 0), &reason);
  if (!from) return reason;
  const Owned<GstCaps> possible = template_caps(freedom);
  if (!gst_caps_can_intersect(caps, possible.get())) return "this element does not take that format or kind of memory";
  const Owned<GstCaps> made(gst_caps_intersect(other_side(freedom, GST_PAD_SINK, caps).get(), possible.get()));
  choose_caps(freedom, *from, Owned<GstCaps>(gst_pad_peer_query_caps(source_pad, made.get())).get(), &reason);
  return reason;
}

}  // namespace gstcl
