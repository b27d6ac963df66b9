// SPDX-License-Identifier: LGPL-2.1-or-later
// What PoCL, the usual CPU driver, needs beyond the standard.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "clcore/device/opencl.hpp"

namespace clcore {

bool is_pocl(const cl::Platform &platform);
bool is_pocl_cpu(const cl::Device &device);

// The width of the registers that PoCL has been told to compile for, if it has. It still reports the processor's own.
std::optional<int> pocl_forced_vector_bytes();

// The end of an error message: where PoCL keeps its kernels, and what to do if that folder is unfit.
std::string pocl_cache_advice();

// Prepares PoCL's compiler for first use, and throws if PoCL would abort instead. Hold a HostGuard.
void prepare_pocl_compiler();

// Has another process put the machine code of `source` into PoCL's cache folder. If that fails, nothing is lost.
//
// PoCL makes machine code at a kernel's first launch, and starts no other kernel of the process until it is done.
// `argument_sizes` are those of each kernel in the program. With all of them zero, a kernel must do nothing.
// Returns whether that process crashed.
bool precompile_for_pocl(const cl::Device &device, const std::string &source, std::span<const size_t> argument_sizes);

}  // namespace clcore
