// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/properties.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "clcore/error.hpp"
#include "clcore/text.hpp"
#include "gst/handles.hpp"

namespace gstcl {
namespace {

GQuark default_numbers_quark() { return g_quark_from_static_string("clvideo-default-numbers"); }

}  // namespace

Properties::Properties() : values_(Owned<GstStructure>(gst_structure_new_empty("properties"))) {}

void Properties::set(const char *name, const GValue *value) {
  if (G_VALUE_HOLDS_STRING(value)) texts_set_++;
  if (get(name) && gst_value_compare(get(name), value) == GST_VALUE_EQUAL) return;
  values_ = Owned<GstStructure>(gst_structure_copy(values_.get()));
  gst_structure_set_value(values_.get(), name, value);
}

void Properties::reset(GParamSpec *spec) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_param_value_set_default(spec, g_value_init(&value, spec->value_type));
  const auto *const numbers = static_cast<const GValue *>(g_param_spec_get_qdata(spec, default_numbers_quark()));
  set(spec->name, numbers ? numbers : &value);
}

const char *Properties::text(const char *name) const {
  const char *const string = g_value_get_string(get(name));
  return string && *string ? string : nullptr;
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

std::vector<double> Properties::checked_numbers(const char *name, size_t least, size_t most,
                                                const std::string &wanted) const {
  std::vector<double> all = numbers(name);
  const bool are_finite = std::ranges::all_of(all, [](double number) { return std::abs(number) <= FLT_MAX; });
  if (are_finite && all.size() >= least && all.size() <= most) return all;
  throw clcore::Error(clcore::Error::Kind::kBadSetting,
                      clcore::cat("\"", name, "\" needs ", wanted, ", and has ",
                                  are_finite ? clcore::cat(all.size()) : "something that is not a finite number"));
}

std::array<double, 3> Properties::triple(const char *name, bool one_will_do) const {
  const size_t count = one_will_do && numbers(name).size() == 1 ? 1 : 3;
  const std::vector<double> all = checked_numbers(name, count, count, "three numbers, as in <0.5,0.5,0.5>");
  return {all[0], all[1 % count], all[2 % count]};
}

const GValue *set_numbers(GValue &array, std::span<const double> numbers) {
  gst_value_array_init(&array, numbers.size());
  for (const double number : numbers) {
    GValue item = G_VALUE_INIT;
    g_value_set_double(g_value_init(&item, G_TYPE_DOUBLE), number);
    gst_value_array_append_and_take_value(&array, &item);
  }
  return &array;
}

// With a type for its items, GStreamer would refuse an array of another kind of number.
GParamSpec *numbers_property(const char *name, const char *nick, const char *blurb,
                             std::initializer_list<double> defaults) {
  GParamSpec *const spec = gst_param_spec_array(name, nick, blurb, nullptr,
                                                static_cast<GParamFlags>(kLiveProperty & ~GST_PARAM_CONTROLLABLE));
  GValue *const numbers = g_new0(GValue, 1);  // The class keeps it for good.
  set_numbers(*numbers, defaults);
  g_param_spec_set_qdata(spec, default_numbers_quark(), numbers);
  return spec;
}

GParamSpec *luma_only_property() {
  return g_param_spec_boolean("luma-only", "Luma only", "Filter only the luma of YUV, and copy the rest", FALSE,
                              kLiveProperty);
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
