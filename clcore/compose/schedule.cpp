// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/schedule.hpp"

#include <algorithm>
#include <climits>

namespace clcore {
namespace {

void schedule_for_cpu(const Hardware &hardware, Schedule &schedule) {
  constexpr int kLongestVector = 16;  // OpenCL's
  // Other compilers get that one. With Clang's vectors, each shape is a number of registers.
  const int floats = hardware.has_clang_vectors ? hardware.vector_bytes / 4 : kLongestVector;
  const int longest = hardware.has_clang_vectors ? 2 * kLongestVector : kLongestVector;
  schedule.alignment = schedule.group_width = schedule.group_height = 1;
  if (hardware.vector_bytes == 64) schedule.word_shuffle_bytes = 64;
  // Where a vector takes several registers, their independent work hides the latency of each.
  schedule.convert = schedule.convert_to_deep_pixels = schedule.convert_large_pixels = schedule.separable =
      schedule.transposing = {std::min(2 * floats, kLongestVector), 1};
  schedule.convert_by_functions = {std::min(4 * floats, longest), 1};
  schedule.convert_in_pairs = {floats, 1, 2};
  schedule.demosaic = {floats, 4, 2};
  schedule.light_lanes = std::min(2 * floats, longest);
  schedule.filter_of_one_component = {floats, 4};
  schedule.filter = {floats, 6};
  // On Arm, the deinterlacer and the 5x5 median spill more in blocks of four rows.
  const bool is_narrow = hardware.has_clang_vectors && hardware.vector_bytes == 16;
  schedule.deinterlace = {floats, is_narrow ? 3 : 4};
  schedule.deinterlace_components = {floats, 1};
  schedule.thinning = {floats, 4};
  schedule.joining = {8, 8};
  schedule.user_kernel = {8, 1};
  schedule.vectors_at_once = 4;
  // PoCL's local memory has the size of the second cache. Few lines are used to their ends.
  schedule.local_line_bytes = static_cast<int>(std::min<size_t>(hardware.local_memory_bytes, 512 << 10));
  schedule.longest_line = 4096;
  schedule.slice_lanes = kLongestVector;
  schedule.most_radius_in_registers = INT_MAX;  // What spills stays in the cache.
  // A network keeps dozens of vectors alive, so each must be a single register.
  const int bytes = hardware.has_clang_vectors ? hardware.vector_bytes : kLongestVector;
  schedule.median = {{{{bytes, 4}}, {{bytes, is_narrow ? 3 : 4}}, {{bytes, 2}}}};
  schedule.blur = schedule.convert_by_functions;
  schedule.extreme = {hardware.has_clang_vectors ? std::min(4 * bytes, 128) : bytes, 1};
  schedule.blurred_lines = 1;
  schedule.extreme_lines = 32;
  schedule.sliding_line_bytes = 8 << 10;
}

void schedule_for_gpu(const Hardware &hardware, Schedule &schedule) {
  constexpr int kGroupSize = 128;
  schedule.alignment = 16;
  schedule.loads_come_first = hardware.has_registers_to_spare;
  schedule.group_width = std::min(hardware.sub_group_size, kGroupSize);
  schedule.group_height = kGroupSize / schedule.group_width;
  schedule.convert = schedule.convert_in_pairs = schedule.convert_by_functions = {4, 2};
  schedule.convert_to_deep_pixels = {2, 2};
  schedule.convert_large_pixels = {2, 1};
  schedule.demosaic = {hardware.has_registers_to_spare ? 4 : 2, 2, 2};
  schedule.filter_of_one_component = {8, 8};
  schedule.filter = {8, 4};
  schedule.deinterlace = {4, hardware.has_registers_to_spare ? 4 : 2};
  schedule.deinterlace_components = {2, 1};
  schedule.thinning = schedule.joining = {8, 2};
  schedule.curves_by_table = true;
  schedule.user_kernel = schedule.separable = {4, 1};
  schedule.transposing = {4, 4};
  schedule.vectors_at_once = 1;
  schedule.longest_line = 1024;
  // More than 32 KiB would leave room for too few groups at a time. The compiler may take an eighth for itself.
  schedule.local_line_bytes = static_cast<int>(std::min<size_t>(hardware.local_memory_bytes, 32 << 10) * 7 / 8);
  schedule.median = {{{{8, 8}}, {{2, 8}, 12}, {{}, 32}}};
  if (hardware.adds_faster_than_it_compares) schedule.added_comparators_percent = 60;
  schedule.blur = {4, 1};
  schedule.extreme = {8, 1};
  schedule.blurred_lines = 4;
  schedule.extreme_lines = 16;
  schedule.slice_lanes = 1;
  schedule.most_radius_in_registers = 5;
}

}  // namespace

Schedule::Schedule(const Hardware &hardware)
    : simd(hardware.is_simd()),
      clang_vectors(hardware.has_clang_vectors),
      native_math(hardware.has_precise_native_math),
      register_bytes(hardware.vector_bytes) {
  (simd ? schedule_for_cpu : schedule_for_gpu)(hardware, *this);
}

}  // namespace clcore
