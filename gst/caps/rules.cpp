// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/rules.hpp"

#include "gst/caps/colour_tags.hpp"

namespace gstcl {

using clcore::Format;

const char *CapsRules::objection(const VideoCaps &in, const VideoCaps &out) const {
  if (in.interlacing == out.interlacing && !in.same_pixels(out)) return "this element does not convert";
  return interlacing_objection(in, out);
}

const char *interlacing_objection(const VideoCaps &in, const VideoCaps &out) {
  return in.interlacing != out.interlacing ? "the interlacing differs" : nullptr;
}

GstStructure *add_copy(CapsRules::Structures &structures, const GstStructure *structure) {
  return structures.emplace_back(gst_structure_copy(structure)).get();
}

void allow_any_encoding(GstStructure *structure) {
  gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", "palette_data", nullptr);
  for (const char *field : kHdrFields) gst_structure_remove_field(structure, field);
}

bool gstreamer_knows(const std::string &format) {
  return gst_video_format_from_string(format.c_str()) != GST_VIDEO_FORMAT_UNKNOWN;
}

std::vector<std::string> format_names(const std::function<bool(const Format &)> &is_allowed) {
  std::vector<std::string> names;
  for (const Format &format : clcore::formats())
    if (is_allowed(format) && (format.is_array || gstreamer_knows(format.name))) names.push_back(format.name);
  return names;
}

void set_strings(GstStructure *structure, const char *field, const std::vector<std::string> &strings) {
  if (strings.size() == 1) return gst_structure_set(structure, field, G_TYPE_STRING, strings[0].c_str(), nullptr);
  GValue list = G_VALUE_INIT;
  gst_value_list_init(&list, 0);
  for (const std::string &text : strings) {
    GValue item = G_VALUE_INIT;
    g_value_set_string(g_value_init(&item, G_TYPE_STRING), text.c_str());
    gst_value_list_append_and_take_value(&list, &item);
  }
  gst_structure_take_value(structure, field, &list);
}

void allow_any_size(GstStructure *structure) {
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, kLargestSide, "height", GST_TYPE_INT_RANGE, 1,
                    kLargestSide, nullptr);
}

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

}  // namespace gstcl
