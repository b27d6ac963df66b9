// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/opencl.hpp"
#include "clcore/hardware.hpp"

namespace clcore {

// Whether GST_CL_SCHEDULE=gpu makes this CPU act as a discrete GPU, so that a machine with none can test all of that.
bool acts_as_gpu(const cl::Device &device);

Hardware describe_hardware(const cl::Device &device);

}  // namespace clcore
