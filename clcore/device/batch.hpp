// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/device/queues.hpp"

namespace clcore {

// The commands of one frame.
struct Batch {
  const Queues &queues;
  Events awaited;   // What the next kernel must follow, from other queues
  Events commands;  // All so far, in order
  // An event costs a GPU 2 µs. A caller that finishes the queue before it lets go of anything can do without.
  bool has_events = true;
};

}  // namespace clcore
