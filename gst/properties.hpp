// SPDX-License-Identifier: LGPL-2.1-or-later
// Elements declare their properties, and read them from a copy that is made once for each frame.
#pragma once

#include <gst/gst.h>

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace gstcl {

// One set of values. A copy is cheap and never changes.
class Properties {
 public:
  Properties();

  void reset(GParamSpec *spec);
  void set(const char *name, const GValue *value);
  [[nodiscard]] const GValue *get(const char *name) const { return gst_structure_get_value(values_.get(), name); }

  template <class Enum>
  [[nodiscard]] Enum choice(const char *name) const {
    return static_cast<Enum>(g_value_get_enum(get(name)));
  }

  [[nodiscard]] int integer(const char *name) const { return g_value_get_int(get(name)); }
  [[nodiscard]] double number(const char *name) const { return g_value_get_double(get(name)); }
  [[nodiscard]] bool flag(const char *name) const { return g_value_get_boolean(get(name)) != FALSE; }

  // Null if it is not set, or empty.
  [[nodiscard]] const char *text(const char *name) const;

  // How often a text has been set. Setting the same path again is a request to read the file again.
  [[nodiscard]] int texts_set() const { return texts_set_; }

  // Those of a numbers_property(). Anything that is not a number is NaN.
  [[nodiscard]] std::vector<double> numbers(const char *name) const;
  // The same, but it throws unless all are finite, and there are from `least` to `most`. `wanted` says so to the user.
  [[nodiscard]] std::vector<double> checked_numbers(const char *name, size_t least, size_t most,
                                                    const std::string &wanted) const;
  // Throws unless the property holds three numbers, or with `one_will_do` just one, which is then repeated.
  [[nodiscard]] std::array<double, 3> triple(const char *name, bool one_will_do = false) const;

  // True only of copies.
  bool operator==(const Properties &) const = default;

 private:
  std::shared_ptr<GstStructure> values_;
  int texts_set_ = 0;
};

inline constexpr auto kLiveProperty = static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
                                                               GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE);

struct Choice {
  template <class Enum>
  Choice(Enum value, const char *nick, const char *meaning) : entry{static_cast<gint>(value), meaning, nick} {}
  GEnumValue entry;
};

// A live property of the enum type `type_name`, whose default is the first of `choices`.
GParamSpec *choice_property(const char *name, const char *nick, const char *blurb, const char *type_name,
                            std::initializer_list<Choice> choices);

// An array of numbers, whole or not.
GParamSpec *numbers_property(const char *name, const char *nick, const char *blurb,
                             std::initializer_list<double> defaults = {});
// Initialises `array` as a value for such a property.
const GValue *set_numbers(GValue &array, std::span<const double> numbers);

GParamSpec *luma_only_property();

}  // namespace gstcl
