// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/vectors.hpp"

#include <algorithm>
#include <bit>

namespace clcore {
namespace {

constexpr std::string_view kLaneNames = "0123456789abcdef";

}  // namespace

std::vector<int> run_of(int first, int count, int step) {
  std::vector<int> numbers(count);
  for (int i = 0; i < count; i++) numbers[i] = first + i * step;
  return numbers;
}

int power_of_two_from(int count) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))); }

std::string picked(const std::string &vector, int lanes, const std::vector<int> &picks) {
  if (picks == run_of(0, lanes)) return vector;
  if (std::max<size_t>(lanes, picks.size()) > kLaneNames.size())
    return picks.size() == 1 ? cat(vector, "[", picks[0], "]")
                             : cat("__builtin_shufflevector(", vector, ", ", vector, ", ", join(picks), ")");
  std::string expression = vector + ".s";
  for (const int lane : picks) expression += kLaneNames[lane];
  return expression;
}

std::string gathered(const Source &source, const std::string &type, const std::vector<std::string> &pieces, int size,
                     std::vector<int> picks) {
  const std::set<std::string> distinct(pieces.begin(), pieces.end());
  if (distinct.size() == 1 && size > 1) return picked(pieces[0], size, picks);
  if (distinct.size() == 2 && source.schedule.clang_vectors) {
    for (size_t lane = 0; lane < picks.size(); lane++) picks[lane] += pieces[lane] == *distinct.begin() ? 0 : size;
    return cat("__builtin_shufflevector(", join(distinct), ", ", join(picks), ")");
  }
  std::vector<std::string> lanes(picks.size());
  for (size_t lane = 0; lane < picks.size(); lane++) lanes[lane] = picked(pieces[lane], size, {picks[lane]});
  return source.literal(type, lanes);
}

std::string applying(const char *operation, const std::string &type, const std::vector<uint32_t> &values,
                     uint32_t neutral) {
  const bool all_equal = std::ranges::count(values, values[0]) == std::ssize(values);
  if (all_equal && values[0] == neutral) return "";
  return cat(" ", operation, " (", type, ")(", all_equal ? cat(values[0]) : join(values, "u, "), "u)");
}

std::string bit_field(Body &body, const std::string &words, const std::vector<uint32_t> &shifts, int bits,
                      int word_bits) {
  return body.let("Codes", cat("(", words, applying(">>", "Codes", shifts, 0), ")",
                               applying("&", "Codes", {low_bits(bits)}, low_bits(word_bits))));
}

std::string converted(const std::string &expression, const std::string &from, const std::string &to, int lanes) {
  return from == to   ? expression
         : lanes == 1 ? cat("(", to, ")(", expression, ")")
                      : cat("CONVERT(", to, ", ", expression, ")");
}

}  // namespace clcore
