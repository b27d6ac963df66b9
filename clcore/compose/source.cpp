// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/source.hpp"

#include <numeric>
#include <utility>

#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kMostStandardLanes = 16;
constexpr std::string_view kVariablePrefix = "_t";

size_t line_of(const std::string &text, size_t name_at) {
  size_t line = 0;
  std::from_chars(text.data() + name_at + kVariablePrefix.size(), text.data() + text.size(), line);
  return line;
}

}  // namespace

std::string unsigned_type(int bytes) { return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : "uint"; }

std::string vector_type(const std::string &scalar, int lanes) {
  return lanes == 1 ? scalar : cat(scalar, lanes > kMostStandardLanes ? "_" : "", lanes);
}

std::string real_literal(double value) {
  const std::string digits = cat(static_cast<float>(value));
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

Source::Source(const Schedule &schedule, Tile tile, std::initializer_list<const Format *> formats, int sample_bytes)
    : schedule(schedule), sample_bytes(sample_bytes), lanes(tile.lanes), rows(tile.rows) {
  int group = 1;
  bool half_floats = false;
  for (const Format *format : formats) {
    group = std::lcm(group, format->group_pixels());
    rows = round_up(rows, format->chroma.y);
    half_floats = half_floats || (format->is_float() && format->components[0].depth == 16);
  }
  while (lanes < group) lanes *= 2;
  step = lanes / group * group;

  std::vector<int> numbers(lanes);
  std::iota(numbers.begin(), numbers.end(), 0);
  define("LANES", lanes);
  define("STEP", step);
  define("ROWS", rows);
  define("SURE_OF_ROWS", is_sure_of_rows());
  define("LANE_NUMBERS", literal("vm", numbers));
  define("SIMD", schedule.simd);
  define("ALIGNMENT", schedule.alignment());
  define("CLANG_VECTORS", schedule.wide_vectors);
  define("NATIVE_MATH", schedule.native_math_is_precise);
  define("HALF_FLOATS", half_floats);

  const std::string sample = unsigned_type(sample_bytes);
  definitions_ += cat("typedef ", sample, " sample;\ntypedef ", sample.substr(1), " signed_sample;\n");
  std::map<std::string, std::string> vectors{{"vs", sample}, {"vm", sample.substr(1)}};
  vectors.insert({{"vf", sample_bytes == 4 ? "float" : sample.substr(1)},
                  {"vi", sample.substr(1)},
                  {"vu", sample},
                  {"wide_int", "int"},
                  {"wide_uint", "uint"}});
  for (const char *scalar : {"char", "uchar", "short", "ushort", "int", "uint"})
    for (int count = 2 * kMostStandardLanes; count <= lanes; count *= 2)
      definitions_ +=
          cat("typedef ", scalar, " ", vector_type(scalar, count), " __attribute__((ext_vector_type(", count, ")));\n");
  for (const auto &[name, scalar] : vectors)
    definitions_ += cat("typedef ", vector_type(scalar, lanes), " ", name, ";\n");
}

Source Source::for_numbers(const Schedule &schedule, Tile tile, std::initializer_list<const Format *> formats,
                           bool fit_16_bits) {
  const bool fixed = fit_16_bits && schedule.wide_vectors;
  Source source(schedule, {fixed ? 2 * tile.lanes : tile.lanes, tile.rows}, formats, fixed ? 2 : 4);
  source.define("FIXED_POINT", fixed);
  source.append(fixed ? kernels::fixed : kernels::samples);
  return source;
}

std::string Source::access_type(int unit_bytes, int units) {
  return *access_types_.insert(vector_type(unsigned_type(unit_bytes), units)).first;
}

std::string Source::text() const {
  std::string text = cat(definitions_, kernels::lanes, kernels::frame, kernels::access);
  for (const std::string &type : access_types_) text += cat("DEFINE_ACCESS(", type, ")\n");
  return text + pieces_;
}

std::string Body::let(const std::string &type, const std::string &expression) {
  const auto [entry, is_new] = names_.try_emplace(cat(type, " ", expression), cat(kVariablePrefix, lines_.size()));
  // Not const, or Clang tries to evaluate each one through all the others, which can take seconds.
  if (is_new) lines_.push_back({cat(type, " ", entry->second, " = ", expression)});
  return entry->second;
}

std::string Body::load(const std::string &type, const std::string &expression) {
  std::string name = let(type, expression);
  lines_[line_of(name, 0)].early = !source.schedule.simd;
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
