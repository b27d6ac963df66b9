// SPDX-License-Identifier: LGPL-2.1-or-later
// The text of a program: pieces from kernels/, and the constants and glue that join them.
#pragma once

#include <array>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clcore/compose/schedule.hpp"
#include "clcore/text.hpp"
#include "clcore/video/format.hpp"

namespace clcore {

// OpenCL C's names and literals.
std::string unsigned_type(int bytes);
std::string vector_type(const std::string &scalar, int lanes);
std::string real_literal(double value);

class Source {
 public:
  // The tile grows until a block is whole groups and whole chroma rows of all `formats`.
  // Raw samples, `vs`, are `sample_bytes` wide.
  Source(const Schedule &schedule, Tile tile, std::initializer_list<const Format *> formats, int sample_bytes = 4);

  // With kernels/samples.cl, in which a `vf` is floats, or with kernels/fixed.cl where that is allowed and faster.
  static Source for_numbers(const Schedule &schedule, Tile tile, std::initializer_list<const Format *> formats,
                            bool fit_16_bits = false);
  // Frames are whole low blocks so often that a GPU's sure ones need not test for the last row.
  [[nodiscard]] bool is_sure_of_rows() const { return rows <= 2; }
  [[nodiscard]] bool is_fixed_point() const { return sample_bytes == 2; }

  template <class Value>
  void define(const std::string &name, const Value &value) {
    definitions_ += cat("#define ", name, " ", value, "\n");
  }
  void append(std::string_view piece) { pieces_ += piece; }

  // Returns the name of a vector of unsigned units, and sees that load_NAME and store_NAME exist.
  std::string access_type(int unit_bytes, int units);

  // A vector of all the lanes, with the last of `values` in any that are left over.
  template <class Value>
  [[nodiscard]] std::string literal(const std::string &type, std::vector<Value> values) const {
    values.resize(lanes, Value(values.back()));
    return cat("(", type, ")(", join(values), ")");
  }

  [[nodiscard]] std::string text() const;

  const Schedule schedule;
  const int sample_bytes;
  int lanes, step, rows;  // A block is `step` by `rows` pixels. Only v210 leaves some lanes unused.
  // What each plane's rows must be aligned to for a GPU's blocks to be sure.
  std::array<int, kMostPlanes> input_alignment{1, 1, 1, 1}, output_alignment{1, 1, 1, 1};

  bool has_sure_kernel = !schedule.simd;  // As DEFINE_KERNELS has it

 private:
  std::string definitions_, pieces_;
  std::set<std::string> access_types_;
};

// The straight-line body of a function. Asking twice for one expression gives one variable, so callers can simply ask
// for what they need, and what nothing uses is left out.
class Body {
 public:
  explicit Body(Source &source) : source(source) {}

  // Returns the name of a variable that holds `expression`.
  std::string let(const std::string &type, const std::string &expression);
  // The same for a load that depends on the parameters alone. A GPU issues all of them before it waits for one.
  std::string load(const std::string &type, const std::string &expression);
  // Once, however often it is asked for.
  void run(const std::string &statement);

  [[nodiscard]] bool uses(const std::string &variable) const;
  // Appends the function to the source.
  void finish(const std::string &signature = "void block(BLOCK_PARAMETERS)");

  Source &source;

 private:
  struct Line {
    std::string text;
    bool early = false, used = false;
  };

  void mark_used(const std::string &text);

  std::vector<Line> lines_;
  std::map<std::string, std::string> names_;
};

}  // namespace clcore
