// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/source.hpp"

#include <numeric>

#include "clcore/compose/vectors.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kMostStandardLanes = 16, kMostLanes = 128;

}  // namespace

std::string unsigned_type(int bytes) { return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : "uint"; }

std::string vector_type(const std::string &scalar, int lanes) {
  return lanes == 1 ? scalar : cat(scalar, lanes > kMostStandardLanes ? "_" : "", lanes);
}

std::string float_literal(double value) {
  const std::string digits = cat(static_cast<float>(value));
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

Source::Source(const Schedule &schedule, BlockShape shape, Lanes kind, std::initializer_list<Signature::Frame> frames)
    : schedule(schedule),
      lane_bytes(kind.bytes),
      lanes(shape.lanes),
      rows(shape.rows),
      signature{frames},
      numbers_(kind.numbers) {
  if (is_fixed_point()) lanes *= 2;
  int group = 1;
  for (const Signature::Frame &frame : frames) {
    group = std::lcm(group, frame.format->group_pixels());
    rows = round_up(rows, frame.format->chroma.y);
  }
  while (lanes * shape.pixels_in_lane < group) lanes *= 2;
  step = lanes * shape.pixels_in_lane / group * group;
  use(kRows);

  define("LANES", lanes);
  define("LANES_SUFFIX", vector_type("", lanes));
  define("STEP", step);
  define("ROWS", rows);
  define("LANE_NUMBERS", literal("Ints", run_of(0, lanes)));
  define("UNCHECKED_ROWS", unchecked_needs_whole_rows());
  define("ALIGNMENT", schedule.alignment);
  define("CLANG_VECTORS", schedule.clang_vectors);
  define("NATIVE_MATH", schedule.native_math);
  define("FLOATING_POINT", numbers_ == Lanes::Numbers::kFloats);
  define("FIXED_POINT", is_fixed_point());
  define_vector_types();
}

// kernels/primitives/common.cl describes them.
void Source::define_vector_types() {
  for (const char *scalar : {"char", "uchar", "short", "ushort", "int", "uint", "float"})
    for (int count = 2 * kMostStandardLanes; schedule.clang_vectors && count <= kMostLanes; count *= 2)
      definitions_ +=
          cat("typedef ", scalar, " ", vector_type(scalar, count), " __attribute__((ext_vector_type(", count, ")));\n");
  const auto name = [&](const std::string &scalar, const char *vector_name, const char *scalar_name = nullptr) {
    definitions_ += cat("typedef ", vector_type(scalar, lanes), " ", vector_name, ";\n");
    if (scalar_name) definitions_ += cat("typedef ", scalar, " ", scalar_name, ";\n");
  };
  const std::string code = unsigned_type(lane_bytes), signed_code = code.substr(1);
  name(code, "Codes", "Code");
  name(signed_code, "Ints", "Int");
  name("uint", "WideCodes");
  if (lane_bytes == sizeof(float)) name("float", "Floats");
  if (has_numbers()) name(is_fixed_point() ? signed_code : "float", "Numbers", "Number");
}

std::string Source::access_type(int unit_bytes, int units) {
  return *access_types_.insert(vector_type(unsigned_type(unit_bytes), units)).first;
}

Program Source::finish_blocks() && {
  define("EDGE_PIXELS", round_up(reach_across, step));
  append(schedule.simd ? kernels::primitives_cpu_blocks : kernels::primitives_gpu_blocks);
  return std::move(*this).finish("run_blocks");
}

Program Source::finish(const std::string &function, bool gains_from_unchecked) && {
  using namespace kernels;
  define("REACH", reach);
  std::string text =
      cat(definitions_, primitives_common, schedule.simd ? primitives_cpu : primitives_gpu, primitives_instructions);
  if (has_numbers()) text += is_fixed_point() ? primitives_fixed_point : primitives_floats;
  text += cat(shared_arguments, types_, frames, schedule.simd ? primitives_cpu_access : primitives_gpu_access);
  for (const std::string &type : access_types_) text += cat("DEFINE_ACCESS(", type, ")\n");
  text += signature.arguments_type() + pieces_;

  // precompile_for_pocl() launches a CPU's kernel with every argument zero.
  const char *const condition = schedule.simd ? "if (rows.end > 0) " : "";
  text += signature.kernel("run", cat("  ", condition, function, "(&args, false);\n"));
  const bool has_unchecked = gains_from_unchecked && !schedule.simd;
  if (has_unchecked) text += signature.kernel("run_unchecked", cat("  ", function, "(&args, true);\n"));
  return {text, std::move(signature), {step, rows}, reach, has_unchecked, unchecked_needs_whole_rows()};
}

}  // namespace clcore
