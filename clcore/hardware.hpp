// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>

namespace clcore {

// What the shape of a kernel depends on. device/ reads it from the driver, and compose/ derives a schedule from it.
struct Hardware {
  // The width and the number of a CPU's SIMD registers. Both are 0 on a GPU, whose work-items are its lanes.
  int vector_bytes = 0, vector_registers = 0;
  int sub_group_size = 32;  // The work-items that a GPU runs in step
  size_t local_memory_bytes = 32 << 10;
  int compute_units = 1;
  bool shares_host_memory = false;  // Kernels can work in the host's own pages, so nothing need be copied
  bool has_clang_vectors = false;   // The compiler takes Clang's vectors of more than 16 lanes, and its built-ins
  // OpenCL leaves the precision of its native_ functions open. This is set only where the tests have measured it.
  bool has_precise_native_math = false;
  bool has_registers_to_spare = false;        // A work-item can hold all of a block's input at once
  bool adds_faster_than_it_compares = false;  // And keeps denormals

  [[nodiscard]] bool is_simd() const { return vector_bytes > 0; }
};

}  // namespace clcore
