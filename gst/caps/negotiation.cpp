// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/negotiation.hpp"

#include <algorithm>
#include <climits>
#include <string>
#include <vector>

#include "gst/caps/colour_tags.hpp"

namespace gstcl {
namespace {

using clcore::Format;
using clcore::Model;

constexpr const char *kUnreadable =
    "frames in that kind of memory, or with interlace-mode=fields, can only pass through unchanged";

// Ranks formats as videoconvert does. Losing colour is worst, then chroma, alpha, depth and a change of model.
int loss(const Format &from, const Format &to) {
  if (&from == &to) return 0;
  const auto cost = [](int before, int after, int of_loss) {
    return before == after ? 0 : after < before ? 1 + of_loss : 1;
  };
  const int of_model = from.model == to.model ? 0 : to.model == Model::kGrey ? 130 : 2;
  const int unless_asked = to.is_array ? 1000 : 0;
  return 1 + of_model + unless_asked + cost(from.depth(), to.depth(), 4) +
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
                                const GstCapsFeatures *features, const Format &format, const char **reason) {
  if (const char *const why = rules.objection_to_offer(offer)) {
    if (reason) *reason = why;
    return std::nullopt;
  }
  const Owned<GstStructure> draft(gst_structure_copy(offer));
  gst_structure_set(draft.get(), "format", G_TYPE_STRING, format.name.c_str(), nullptr);
  rules.fixate(from, format, draft.get());
  gst_structure_remove_fields(draft.get(), "colorimetry", "chroma-site", nullptr);
  gst_structure_fixate(draft.get());
  const std::optional<VideoCaps> untagged = VideoCaps::parse(draft.get(), features, reason);
  if (!untagged) return std::nullopt;

  const auto set_tag = [&](const char *field, const std::string &value) {
    if (value.empty()) return gst_structure_remove_field(draft.get(), field);
    gst_structure_set(draft.get(), field, G_TYPE_STRING, value.c_str(), nullptr);
  };
  // A picture that is only turned keeps its samples, so its tags are spelt out if its new height has other defaults.
  const bool keeps_defaults = &format == &from.format() && untagged->width == from.height &&
                              untagged->height == from.width && untagged->chroma_site != from.chroma_site;
  const VideoCaps &defaults = keeps_defaults ? from : *untagged;
  // A tag that neither side gives stays out. Where the format stays, a tag keeps its spelling, so that caps stay equal.
  const auto best = [&](const char *field, bool input_could_give_it, const std::string &natural) -> std::string {
    const gchar *const given = gst_structure_get_string(from.structure(), field);
    if (given && &format == &from.format() && untagged->height == from.height) return given;
    const bool is_implied = input_could_give_it && !(keeps_defaults && format.model == Model::kYuv);
    return given || !is_implied || gst_structure_has_field(offer, field) ? natural : "";
  };
  const std::string site = best("chroma-site", from.format().is_subsampled(), natural_chroma_site(from, defaults));
  set_tag("chroma-site", options_for(offer, "chroma-site", site)[0]);

  // After the natural tags come those that change no light, and of those first the ones that hide nothing.
  const std::string natural = best("colorimetry", true, natural_colorimetry(from, defaults));
  std::optional<VideoCaps> chosen;
  int least_cost = INT_MAX;
  for (const std::string &option : options_for(offer, "colorimetry", natural)) {
    set_tag("colorimetry", option);
    auto out = VideoCaps::parse(draft.get(), features, reason);
    if (!out || !can_honour(rules, from, *out, reason)) continue;
    const int cost = option == natural ? 0 : 1 + (light_change(from, *out) ? 2 : 0) + (hides_a_tag(from, *out) ? 1 : 0);
    if (cost >= least_cost) continue;
    least_cost = cost;
    chosen = std::move(out);
  }
  for (const char *field : kHdrFields)
    if (chosen && from.has_field(field) && !chosen->has_field(field) && keeps_hdr_metadata(from, *chosen))
      gst_caps_set_value(chosen->caps.get(), field, gst_structure_get_value(from.structure(), field));
  return chosen;
}

GstCapsFeatures *single_fields() { return gst_caps_features_new_single(GST_CAPS_FEATURE_FORMAT_INTERLACED); }

// Adds what `rules` make of one structure. The feature that marks single fields follows the interlace mode.
GstCaps *add_loosened(GstCaps *caps, const CapsRules &rules, GstPadDirection direction, const GstStructure *own,
                      const GstCapsFeatures *own_features) {
  const std::vector<std::string> alternate{"alternate"};
  for (Owned<GstStructure> &other : rules.loosen(own, direction)) {
    const std::vector<std::string> modes = strings_in(other.get(), "interlace-mode");
    const bool starts_alternating = modes == alternate && strings_in(own, "interlace-mode") != alternate;
    GstCapsFeatures *const features = starts_alternating ? single_fields() : gst_caps_features_copy(own_features);
    if (!modes.empty() && modes != alternate) gst_caps_features_remove(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
    caps = gst_caps_merge_structure_full(caps, other.release(), features);
  }
  return caps;
}

}  // namespace

Owned<GstCaps> template_caps(const CapsRules &rules, GstPadDirection direction) {
  const bool is_bayer = direction == GST_PAD_SINK && rules.takes_mosaics();
  std::vector<std::string> names = format_names(
      [&](const Format &format) { return direction == GST_PAD_SINK ? rules.takes(format) : rules.gives(format); });
  if (is_bayer) {
    names.clear();
    for (const Format &mosaic : clcore::mosaic_formats()) names.push_back(mosaic.name);
  }
  const auto first_array = [&] { return std::ranges::find_if_not(names, gstreamer_knows); };
  for (const clcore::IndirectFormat &indirect : clcore::indirect_formats())
    if (direction == GST_PAD_SINK && rules.takes_any_input() && gstreamer_knows(indirect.name))
      names.insert(first_array(), indirect.name);

  Owned<GstCaps> caps(gst_caps_new_empty());
  const auto add = [&](GstStructure *structure, GstCapsFeatures *features) {
    set_strings(structure, "format", names);
    allow_any_size(structure);
    gst_structure_set(structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
    gst_caps_append_structure_full(caps.get(), structure, features);
  };
  add(gst_structure_new_empty(is_bayer ? kBayer : kRaw), nullptr);
  if (rules.takes_mosaics()) return caps;
  add(gst_structure_new(kRaw, "interlace-mode", G_TYPE_STRING, "alternate", nullptr), single_fields());
  if (!rules.takes_any_input()) return caps;
  if (gstreamer_knows("DMA_DRM")) names.insert(first_array(), "DMA_DRM");
  add(gst_structure_new_empty(kRaw), gst_caps_features_new_any());
  return caps;
}

Owned<GstCaps> other_side(const CapsRules &rules, GstPadDirection direction, GstCaps *caps) {
  if (gst_caps_is_any(caps)) return Owned<GstCaps>(gst_caps_ref(caps));
  GstCaps *others = rules.offers_same_caps_first() ? gst_caps_copy(caps) : gst_caps_new_empty();
  GstCaps *const unread = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstStructure *const own = gst_caps_get_structure(caps, i);
    const GstCapsFeatures *const features = gst_caps_get_features(caps, i);
    if (is_host_memory(features))
      others = add_loosened(others, rules, direction, own, features);
    else if (gst_caps_features_is_any(features))
      others = add_loosened(others, rules, direction, own, GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY);
    if (!is_host_memory(features) && rules.passes_through(own))
      gst_caps_append_structure_full(unread, gst_structure_copy(own), gst_caps_features_copy(features));
  }
  return Owned<GstCaps>(gst_caps_merge(others, unread));
}

Owned<GstCaps> choose_caps(const CapsRules &rules, const VideoCaps &from, GstCaps *offered, const char **reason) {
  if (from.is_unreadable) {
    const bool stays = gst_caps_can_intersect(from.caps.get(), offered) && can_honour(rules, from, from, reason);
    if (!stays && reason) *reason = kUnreadable;
    return Owned<GstCaps>(stays ? gst_caps_ref(from.caps.get()) : gst_caps_new_empty());
  }
  struct Candidate {
    int loss;
    const GstStructure *offer;
    const GstCapsFeatures *features;
    const Format *format;
  };
  std::vector<Candidate> candidates;
  for (guint i = 0; i < gst_caps_get_size(offered); i++) {
    const GstStructure *const offer = gst_caps_get_structure(offered, i);
    const int as_it_is = gst_structure_can_intersect(offer, from.structure()) ? 1 : 0;
    for (const std::string &name : strings_in(offer, "format"))
      if (const Format *const format = clcore::find_format(name))
        candidates.push_back({2 * loss(from.format(), *format) - (format == &from.format() ? as_it_is : 0), offer,
                              gst_caps_get_features(offered, i), format});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::loss);
  for (const Candidate &candidate : candidates)
    if (const auto out = fixate(rules, from, candidate.offer, candidate.features, *candidate.format, reason))
      return Owned<GstCaps>(gst_caps_ref(out->caps.get()));
  return Owned<GstCaps>(gst_caps_new_empty());
}

bool can_honour(const CapsRules &rules, const VideoCaps &in, const VideoCaps &out, const char **reason) {
  const bool passes = gst_caps_is_equal(in.caps.get(), out.caps.get()) && rules.passes_through(in.structure());
  const char *const why = in.is_unreadable || out.is_unreadable ? (passes ? nullptr : kUnreadable)
                          : out.indirect                        ? "there is no output in tiles or with a palette"
                                                                : rules.objection(in, out);
  if (why) GST_INFO("refused: %s, from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, why, in.caps.get(), out.caps.get());
  if (why && reason) *reason = why;
  return !why;
}

const char *why_refused(const CapsRules &rules, GstCaps *caps, GstPad *source_pad) {
  const char *reason = "the next element takes nothing that this one can make of it";
  const auto from = VideoCaps::parse(gst_caps_get_structure(caps, 0), gst_caps_get_features(caps, 0), &reason);
  if (!from) return reason;
  const Owned<GstCaps> possible = template_caps(rules, GST_PAD_SRC);
  if (!gst_caps_can_intersect(caps, template_caps(rules, GST_PAD_SINK).get()))
    return "this element does not take that format or kind of memory";
  const Owned<GstCaps> made(gst_caps_intersect(other_side(rules, GST_PAD_SINK, caps).get(), possible.get()));
  choose_caps(rules, *from, Owned<GstCaps>(gst_pad_peer_query_caps(source_pad, made.get())).get(), &reason);
  return reason;
}

}  // namespace gstcl
