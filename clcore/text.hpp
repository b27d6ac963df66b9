// SPDX-License-Identifier: LGPL-2.1-or-later
// Text that does not depend on the locale.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

namespace clcore {

// Concatenates strings and numbers.
template <class... Parts>
std::string cat(const Parts &...parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part &part) {
    if constexpr (std::is_same_v<Part, bool>) {
      text += part ? '1' : '0';
    } else if constexpr (std::is_arithmetic_v<Part>) {
      std::array<char, 32> digits{};
      text += std::string_view(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class Range>
std::string join(const Range &items, const char *separator = ", ") {
  std::string text;
  for (const auto &item : items) text += cat(text.empty() ? "" : separator, item);
  return text;
}

// The text of a call: call("min", a, 1) is "min(a, 1)".
template <class... Arguments>
std::string call(const std::string &function, const Arguments &...arguments) {
  return cat(function, "(", join(std::array{cat(arguments)...}), ")");
}

}  // namespace clcore
