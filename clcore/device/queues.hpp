// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/opencl.hpp"

namespace clcore {

// In-order queues. Each stream has its own, so that it never waits behind another's frames.
struct Queues {
  // Transfers get queues of their own only where they can overlap kernels: on a device with its own memory.
  Queues(const cl::Context &context, const cl::Device &device, bool shares_host_memory)
      : compute(context, device),
        uploads(shares_host_memory ? compute : cl::CommandQueue(context, device)),
        downloads(shares_host_memory ? compute : cl::CommandQueue(context, device)) {}

  const cl::CommandQueue compute, uploads, downloads;
};

}  // namespace clcore
