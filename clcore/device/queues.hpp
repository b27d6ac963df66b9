// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <thread>

#include "clcore/device/opencl.hpp"

namespace clcore {

// In-order queues. Each stream has its own, so that it never waits behind another's frames.
struct Queues {
  // Transfers get queues of their own only where they can overlap kernels: on a device with its own memory.
  Queues(const cl::Context &context, const cl::Device &device, bool shares_host_memory)
      : compute(context, device),
        uploads(shares_host_memory ? compute : cl::CommandQueue(context, device)),
        downloads(shares_host_memory ? compute : cl::CommandQueue(context, device)) {}

  void use_only(const cl::CommandQueue &queue) { compute = uploads = downloads = queue; }

  cl::CommandQueue compute, uploads, downloads;
};

// How a chain of elements overlaps its upload with its download: each half of a frame goes through all of them in one
// queue. NVIDIA's driver overlaps nothing if a frame's bands change queues between elements.
struct Halves {
  int top_rows;
  std::array<cl::CommandQueue, 2> queues;
  // That of the element which made the frame. One on another thread would hold up the frames behind it.
  std::thread::id thread = std::this_thread::get_id();
};

}  // namespace clcore
