// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/properties.hpp"

#include <cmath>

#include "clcore/error.hpp"
#include "clcore/text.hpp"
#include "gst/handles.hpp"

namespace gstcl {

Properties::Properties() : values_(Owned<GstStructure>(gst_structure_new_empty("properties"))) {}

void Properties::set(const char *name, const GValue *value) {
  if (get(name) && gst_value_compare(get(name), value) == GST_VALUE_EQUAL) return;
  values_ = Owned<GstStructure>(gst_structure_copy(values_.get()));
  gst_structure_set_value(values_.get(), name, value);
}

void Properties::reset(GParamSpec *spec) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_param_value_set_default(spec, g_value_init(&value, spec->value_type));
  GParamSpec *const each = GST_IS_PARAM_SPEC_ARRAY_LIST(spec) ? GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec : nullptr;
  for (int i = 0; each && i < 3; i++) gst_value_array_append_value(&value, g_param_spec_get_default_value(each));
  set(spec->name, &value);
}

std::vector<double> Properties::numbers(const char *name) const {
  std::vector<double> all;
  for (guint i = 0; i < gst_value_array_get_size(get(name)); i++) {
    g_auto(GValue) number = G_VALUE_INIT;
    const bool is_number =
        g_value_transform(gst_value_array_get_value(get(name), i), g_value_init(&number, G_TYPE_DOUBLE));
    all.push_back(is_number ? g_value_get_double(&number) : NAN);
  }
  return all;
}

std::array<double, 3> Properties::triple(const char *name, bool one_will_do) const {
  const std::vector<double> all = numbers(name);
  if (all.size() != 3 && !(one_will_do && all.size() == 1))
    throw clcore::Error(clcore::Error::Kind::kBadSetting,
                        clcore::cat("\"", name, "\" needs three numbers, as in <0.5,0.5,0.5>, and has ", all.size()));
  return {all[0], all[1 % all.size()], all[2 % all.size()]};
}

GParamSpec *numbers_property(const char *name, const char *nick, const char *blurb, GParamSpec *each) {
  return gst_param_spec_array(name, nick, blurb, each,
                              static_cast<GParamFlags>(kLiveProperty & ~GST_PARAM_CONTROLLABLE));
}

GParamSpec *choice_property(const char *name, const char *nick, const char *blurb, const char *type_name,
                            std::initializer_list<Choice> choices) {
  GType type = g_type_from_name(type_name);
  if (!type) {
    GEnumValue *const entries = g_new0(GEnumValue, choices.size() + 1);  // The type keeps them for good.
    for (size_t i = 0; i < choices.size(); i++) entries[i] = choices.begin()[i].entry;
    type = g_enum_register_static(type_name, entries);
  }
  return g_param_spec_enum(name, nick, blurb, type, choices.begin()->entry.value, kLiveProperty);
}

}  // namespace gstcl
