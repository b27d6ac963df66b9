// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

namespace clcore {

using Events = std::vector<cl::Event>;

inline bool has_type(const cl::Device &device, cl_device_type type) {
  return (device.getInfo<CL_DEVICE_TYPE>() & type) != 0;
}

}  // namespace clcore
