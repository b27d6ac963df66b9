// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/negotiation.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "gst/caps/colour_tags.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::Model;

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

std::optional<VideoCaps> fixate(const CapsRules &rules, const VideoCaps &from, const GstStructure *offer,
                                const Format &format, const char **reason) {
  const Owned<GstStructure> draft(gst_structure_copy(offer));
  gst_structure_set(draft.get(), "format", G_TYPE_STRING, format.name.c_str(), nullptr);
  rules.fixate(from, format, draft.get());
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
    if (!out || !can_honour(rules, from, *out, reason)) continue;
    if (!hides_a_tag(from, *out)) return out;
    if (!last_resort) last_resort = std::move(out);
  }
  return last_resort;
}

}  // namespace

Owned<GstCaps> template_caps(const CapsRules &rules) {
  GstStructure *const structure = gst_structure_new_empty("video/x-raw");
  allow_formats(structure, [&](const Format &format) { return rules.takes(format); });
  allow_any_size(structure);
  gst_structure_set(structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
  return Owned<GstCaps>(gst_caps_new_full(structure, nullptr));
}

Owned<GstCaps> other_side(const CapsRules &rules, GstPadDirection direction, GstCaps *caps) {
  if (gst_caps_is_any(caps)) return Owned<GstCaps>(gst_caps_ref(caps));
  GstCaps *others = rules.offers_same_caps_first() ? gst_caps_copy(caps) : gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    if (!gst_caps_features_is_equal(gst_caps_get_features(caps, i), GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY)) continue;
    Owned<GstStructure> other(gst_structure_copy(gst_caps_get_structure(caps, i)));
    if (rules.loosen(other.get(), direction)) others = gst_caps_merge_structure(others, other.release());
  }
  return Owned<GstCaps>(others);
}

Owned<GstCaps> choose_caps(const CapsRules &rules, const VideoCaps &from, GstCaps *offered, const char **reason) {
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
    if (const auto out = fixate(rules, from, candidate.offer, *candidate.format, reason))
      return Owned<GstCaps>(gst_caps_ref(out->caps.get()));
  return Owned<GstCaps>(gst_caps_new_empty());
}

bool can_honour(const CapsRules &rules, const VideoCaps &in, const VideoCaps &out, const char **reason) {
  const char *const why = rules.objection(in, out);
  if (why) GST_INFO("refused: %s, from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, why, in.caps.get(), out.caps.get());
  if (why && reason) *reason = why;
  return !why;
}

const char *why_refused(const CapsRules &rules, GstCaps *caps, GstPad *source_pad) {
  const char *reason = "the next element takes nothing that this one can make of it";
  const auto from = VideoCaps::parse(gst_caps_get_structure(caps, 0), &reason);
  if (!from) return reason;
  const Owned<GstCaps> possible = template_caps(rules);
  if (!gst_caps_can_intersect(caps, possible.get())) return "this element does not take that format or kind of memory";
  const Owned<GstCaps> made(gst_caps_intersect(other_side(rules, GST_PAD_SINK, caps).get(), possible.get()));
  choose_caps(rules, *from, Owned<GstCaps>(gst_pad_peer_query_caps(source_pad, made.get())).get(), &reason);
  return reason;
}

}  // namespace gstcl
