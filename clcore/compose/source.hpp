// SPDX-License-Identifier: LGPL-2.1-or-later
// The text of a program, as it is put together from files in kernels/ and from generated functions.
#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clcore/compose/schedule.hpp"
#include "clcore/compose/signature.hpp"
#include "clcore/text.hpp"

namespace clcore {

// OpenCL C's names and literals.
std::string unsigned_type(int bytes);
std::string vector_type(const std::string &scalar, int lanes);
std::string float_literal(double value);

// What each lane of a vector holds.
struct Lanes {
  enum class Numbers { kNone, kFloats, kFixedPoint };

  static Lanes floats() { return {Numbers::kFloats, 4}; }
  // 16-bit integers where they are faster, and otherwise floats. The caller has made sure that its values fit.
  static Lanes fixed_point_if_faster(const Schedule &schedule) {
    return schedule.clang_vectors ? Lanes{Numbers::kFixedPoint, 2} : floats();
  }
  // Stored samples, with no arithmetic on them.
  static Lanes codes(int bytes) { return {Numbers::kNone, bytes}; }

  Numbers numbers;
  int bytes;
};

// A finished program. Its kernel is named `run`. On a GPU it may also have `run_unchecked`, for frames in which every
// block is whole and aligned: a kernel gets the registers that its worst path needs, so the fast path has its own.
struct Program {
  std::string text;
  Signature signature;
  BlockShape block;  // In pixels
  int reach;         // How many rows of pixels a block reads above or below its own
  bool has_unchecked_kernel;
  bool unchecked_needs_whole_rows;      // The output's height must then be a multiple of the block's
  bool may_crash_the_compiler = false;  // Some of it is a user's
};

class Source {
 public:
  // The shape grows until a block is whole groups of pixels and whole rows of chroma in every frame. In fixed point it
  // has twice the lanes. One of `frames` must be kOut.
  Source(const Schedule &schedule, BlockShape shape, Lanes lanes, std::initializer_list<Signature::Frame> frames);

  template <class Value>
  void define(const std::string &name, const Value &value) {
    definitions_ += cat("#define ", name, " ", value, "\n");
  }
  // For a header from kernels/shared/ whose types the parameters have.
  void append_types(std::string_view header) { types_ += header; }
  void append(std::string_view piece) { pieces_ += piece; }

  // Each makes the kernel take the parameter, and returns the expression for it.
  template <class Type>
  std::string use(Parameter<Type> parameter) {
    return add<Type>(Signature::Kind::kValue, parameter.name, sizeof(Type));
  }
  template <class Element>
  std::string use(Table<Element> table) {
    return add<Element>(Signature::Kind::kTable, table.name);
  }
  template <class Element>
  std::string use(Scratch<Element> scratch, bool in_local_memory = false) {
    return add<Element>(in_local_memory ? Signature::Kind::kLocalScratch : Signature::Kind::kScratch, scratch.name);
  }

  const Format &format_of(FrameParameter frame) { return *signature.frame(frame).format; }
  [[nodiscard]] bool has_numbers() const { return numbers_ != Lanes::Numbers::kNone; }
  [[nodiscard]] bool is_fixed_point() const { return numbers_ == Lanes::Numbers::kFixedPoint; }

  // Returns the name of a vector of unsigned units, and sees that load_NAME and store_NAME exist.
  std::string access_type(int unit_bytes, int units);

  // A vector of all the lanes, with the last of `values` in any that are left over.
  template <class Value>
  [[nodiscard]] std::string literal(const std::string &type, std::vector<Value> values) const {
    values.resize(lanes, Value(values.back()));
    return cat("(", type, ")(", join(values), ")");
  }

  // The program whose kernels call block() for each block of the output.
  [[nodiscard]] Program finish_blocks() &&;
  // The program whose kernels call `function(const Arguments *, bool unchecked)` in each work-item.
  [[nodiscard]] Program finish(const std::string &function, bool gains_from_unchecked = true) &&;

  const Schedule schedule;
  const int lane_bytes;
  int lanes, step, rows;  // A block is `step` by `rows` pixels.
  int reach = 0;          // As in Program. A Reader raises it.
  int reach_across = 0;   // How many pixels it needs beside its own. where_in_row() raises it.
  Signature signature;

 private:
  template <class Type>
  std::string add(Signature::Kind kind, std::string_view name, size_t bytes = sizeof(void *)) {
    static_assert(kOpenClType<Type> != nullptr, "name the type with CLCORE_OPENCL_TYPE");
    return signature.add({kind, std::string(name), kOpenClType<Type>, bytes});
  }
  void define_vector_types();
  // Most frame heights divide by a block of 1 or 2 rows, so for those the unchecked GPU kernel skips the last-row test.
  [[nodiscard]] bool unchecked_needs_whole_rows() const { return rows <= 2; }

  Lanes::Numbers numbers_;
  std::string definitions_, types_, pieces_;
  std::set<std::string> access_types_;
};

}  // namespace clcore
