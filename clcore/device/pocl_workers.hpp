// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/opencl.hpp"

namespace clcore {

// Gives each of PoCL's threads a processor of its own, once in a process, unless the user has set POCL_AFFINITY.
//
// Linux wakes them while the submitting thread still runs, so two often share a processor, and a kernel ends before
// it moves one: small frames then take twice as long. PoCL's own setting ignores which processors we may use.
void spread_pocl_workers(const cl::Context &context, const cl::Device &device);

}  // namespace clcore
