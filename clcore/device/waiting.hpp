// SPDX-License-Identifier: LGPL-2.1-or-later
// Waiting for a device without keeping a processor busy. GPU drivers spin in clWaitForEvents, and NVIDIA's callbacks
// come milliseconds late.
#pragma once

#include "clcore/device/opencl.hpp"
#include "clcore/device/pace.hpp"

namespace clcore {

cl_int status_of(const cl::Event &event);

// Both return when all `events` have ended, with the status of one that failed, or else CL_COMPLETE.
cl_int poll(const Events &events, Pace &pace);
// For a driver that sleeps by itself.
cl_int block_on(const Events &events);

}  // namespace clcore
