// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/user/text.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <glib.h>

#include "clcore/text.hpp"

namespace clcore {
namespace {

// Such as `for (int dx = -1; dx <= 1; dx++)`. The groups are the counter, its start, any "=" and its limit.
constexpr const char *kCountedLoop =
    R"(\bfor(?=\s*\(\s*int\s+(\w+)\s*=\s*(-?\d)\s*;\s*\1\s*<(=?)\s*(\d)\s*;\s*(?:\+\+\1|\1\+\+)\s*\)))";
constexpr const char *kUnrolledFor = "_Uf";  // See kernels/user/interface.cl.

GRegex *new_regex(const char *pattern) {
  return g_regex_new(pattern, GRegexCompileFlags(G_REGEX_MULTILINE | G_REGEX_RAW), GRegexMatchFlags{}, nullptr);
}

// That group of each match.
std::vector<std::string> matches(const char *pattern, const std::string &text, int group = 1) {
  g_autoptr(GRegex) regex = new_regex(pattern);
  g_autoptr(GMatchInfo) match = nullptr;
  std::vector<std::string> found;
  for (g_regex_match(regex, text.c_str(), GRegexMatchFlags{}, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr)) {
    g_autofree gchar *part = g_match_info_fetch(match, group);
    found.emplace_back(part);
  }
  return found;
}

std::set<std::string> names(const char *pattern, const std::string &text) {
  return {std::from_range, matches(pattern, text)};
}

std::string replaced(const char *pattern, const std::string &text, const char *replacement) {
  g_autoptr(GRegex) regex = new_regex(pattern);
  g_autofree gchar *result = g_regex_replace_literal(regex, text.c_str(), -1, 0, replacement, {}, nullptr);
  return result ? result : text;
}

std::string without_comments(const std::string &text) {
  return replaced(R"(//[^\n]*|/\*[\s\S]*?(?:\*/|\z))", text, " ");
}

// Whether the counted loops would be short even if they were all nested.
bool has_few_turns(const std::string &code) {
  constexpr int kMostTurns = 128;
  const auto starts = matches(kCountedLoop, code, 2), equals = matches(kCountedLoop, code, 3),
             limits = matches(kCountedLoop, code, 4);
  int turns = 1;
  for (size_t i = 0; i < starts.size() && turns <= kMostTurns; i++)
    turns *= std::max(std::stoi(limits[i]) - std::stoi(starts[i]) + !equals[i].empty(), 1);
  return turns <= kMostTurns;
}

}  // namespace

std::string out_of_users_way(const std::string &ours) {
  std::string before, after;
  for (const std::string &name : names(
           R"(^(?|(?:INLINE|OUT_OF_LINE|INLINE_LATE) [\w *]*?(\w+)\(|(?:typedef [\w ]+|\}) ([A-Z]\w*);|enum \{ (\w+)))",
           ours))
    before += cat("#define ", name, " clvideo_", name, "\n");
  for (const std::string &name : names(R"(^#define (\w+))", before + ours)) after += cat("#undef ", name, "\n");
  return cat(before, ours, after, "#define run users_run\n");
}

std::string with_short_loops_unrolled(const std::string &users) {
  const std::string code = without_comments(users);
  // A second request for one loop is an error, and a string must stay as it is.
  if (!matches(R"((unroll|clang\s+loop|"))", code).empty() || !has_few_turns(code)) return users;
  return replaced(kCountedLoop, users, kUnrolledFor);
}

bool is_plain_arithmetic(const std::string &unrolled) {
  const std::string code =
      replaced(cat(R"(#\s*pragma\s+unroll\s+)", kCountedLoop).c_str(), without_comments(unrolled), kUnrolledFor);
  std::set<std::string> allowed = names(R"((?|\b(\w+)\s*\([^()]*\)\s*\{|#\s*define\s+(\w+)\())", code);
  allowed.insert({"read_pixel", "if", "else", "return", kUnrolledFor});
  return matches(R"((\b(?:for|while|goto|printf)\b))", code).empty() &&
         std::ranges::includes(allowed, names(R"(\b(\w+)\s*\()", code));
}

std::string with_users_line_numbers(const std::string &log, int skipped, int count) {
  g_autofree gchar *valid = g_utf8_make_valid(log.c_str(), -1);
  g_auto(GStrv) parts =
      g_regex_split_simple(R"((?<![^\s:])[^\s:]+:(\d+):(\d+))", valid, GRegexCompileFlags{}, GRegexMatchFlags{});
  std::string text = parts[0] ? parts[0] : "";
  for (guint i = 1, end = g_strv_length(parts); i + 2 < end; i += 3) {
    const gint64 line = g_ascii_strtoll(parts[i], nullptr, 10) - skipped;
    text += line < 1 ? "built-in" : line > count ? "after the last line" : cat("kernel:", line, ":", parts[i + 1]);
    text += parts[i + 2];
  }
  return text;
}

}  // namespace clcore
