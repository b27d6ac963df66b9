// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/queues.hpp"

namespace clcore {

// The commands of one frame.
struct Batch {
  Queues queues;
  Events awaited;   // Commands in other queues that the next kernel must follow
  Events commands;  // All that the frame depends on so far, in order
};

}  // namespace clcore
