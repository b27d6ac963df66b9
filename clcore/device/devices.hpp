// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds the OpenCL devices of all platforms. Thread safe.
#pragma once

#include <string>
#include <vector>

#include "clcore/device/opencl.hpp"

namespace clcore {

// The devices that can run our kernels, in the order of their indices. Throws if there is none.
std::vector<cl::Device> usable_devices();

// Throws, saying what it lacks, unless `device` can run our kernels.
void require_usable(const cl::Device &device);

// Whether `device` is one that `request` allows: "auto", "gpu", "cpu", an index or part of a name, in any case.
bool device_matches(const cl::Device &device, const std::string &request);

// The best device that matches. Throws, listing the devices, if none does.
cl::Device choose_device(const std::string &request);

}  // namespace clcore
