// SPDX-License-Identifier: LGPL-2.1-or-later
// Waiting for a device without keeping a processor busy. GPU drivers spin in clWaitForEvents, and NVIDIA's callbacks
// come milliseconds late.
#pragma once

#include <chrono>

#include "clcore/device/opencl.hpp"

namespace clcore {

cl_int status_of(const cl::Event &event);

// Waits for one stream's frames. It learns how long they take, so that one sleep ends just before each does.
// For one thread at a time.
class Waiter {
 public:
  // Returns when all `events` have ended, with the status of one that failed, or else CL_COMPLETE.
  cl_int poll(const Events &events);

 private:
  using Clock = std::chrono::steady_clock;

  void learn(Clock::duration early);

  Clock::duration first_sleep_{}, last_change_{};
};

// The same as Waiter::poll(), for a driver that sleeps by itself.
cl_int block_on(const Events &events);

}  // namespace clcore
