// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/body.hpp"

#include <utility>

namespace clcore {
namespace {

// A variable's name is this and the number of its line.
constexpr std::string_view kVariablePrefix = "_t";

size_t line_of(const std::string &text, size_t name_at) {
  size_t line = 0;
  std::from_chars(text.data() + name_at + kVariablePrefix.size(), text.data() + text.size(), line);
  return line;
}

}  // namespace

std::string Body::let(const std::string &type, const std::string &expression) {
  const auto [entry, is_new] = names_.try_emplace(cat(type, " ", expression), cat(kVariablePrefix, lines_.size()));
  // If these were const, Clang would try to evaluate each through all the others, which can take seconds.
  if (is_new) lines_.push_back({cat(type, " ", entry->second, " = ", expression)});
  return entry->second;
}

std::string Body::load(const std::string &type, const std::string &expression) {
  std::string name = let(type, expression);
  lines_[line_of(name, 0)].early = source.schedule.loads_come_first;
  return name;
}

void Body::run(const std::string &statement) {
  if (!names_.try_emplace(statement).second) return;
  lines_.push_back({.text = statement, .used = true});
  mark_used(statement);
}

void Body::mark_used(const std::string &text) {
  for (size_t at = 0; (at = text.find(kVariablePrefix, at)) != std::string::npos; at++) {
    const char next = text[at + kVariablePrefix.size()];
    if (next < '0' || next > '9') continue;
    Line &line = lines_[line_of(text, at)];
    if (!std::exchange(line.used, true)) mark_used(line.text);
  }
}

bool Body::uses(const std::string &variable) const { return lines_[line_of(variable, 0)].used; }

void Body::finish(const std::string &signature) {
  source.append(cat("\nINLINE ", signature, " {\n"));
  for (const bool early : {true, false})
    for (const Line &line : lines_)
      if (line.used && line.early == early) source.append(cat("  ", line.text, ";\n"));
  source.append("}\n");
}

}  // namespace clcore
