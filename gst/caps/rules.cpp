// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/rules.hpp"

#include "gst/caps/colour_tags.hpp"

namespace gstcl {

using clcore::Format;

const char *CapsRules::objection(const VideoCaps &in, const VideoCaps &out) const {
  if (in.interlacing == out.interlacing && !in.same_pixels(out)) return "this element does not convert";
  return conversion_objection(in, out);
}

const char *interlacing_objection(const VideoCaps &in, const VideoCaps &out) {
  return in.interlacing != out.interlacing ? "the interlacing differs" : nullptr;
}

const char *conversion_objection(const VideoCaps &in, const VideoCaps &out) {
  const char *const why = interlacing_objection(in, out);
  return why ? why : colour_objection(in, out);
}

void allow_any_encoding(GstStructure *structure) {
  gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", nullptr);
}

void allow_formats(GstStructure *structure, const std::function<bool(const Format &)> &is_allowed) {
  GValue list = G_VALUE_INIT;
  gst_value_list_init(&list, 0);
  for (const Format &format : clcore::formats()) {
    if (!is_allowed(format)) continue;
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
