// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

namespace clcore {

using Events = std::vector<cl::Event>;

}  // namespace clcore
