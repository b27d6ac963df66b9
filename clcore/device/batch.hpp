// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/opencl.hpp"

namespace clcore {

// The commands of one frame.
struct Batch {
  Events awaited;   // What the next kernel must follow, from other queues
  Events commands;  // All so far, in order
};

}  // namespace clcore
