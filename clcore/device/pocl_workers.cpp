// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/pocl_workers.hpp"

#include <glib.h>
#include <sched.h>

#include <condition_variable>
#include <mutex>

namespace clcore {
namespace {

struct Meeting {
  std::mutex mutex;
  std::condition_variable arrival;
  std::vector<int> free_processors;
};

// Holds its thread until all have come, so that each call is on another. A thread that is busy elsewhere is left out.
void CL_CALLBACK take_processor(void *argument) {
  Meeting &meeting = **static_cast<Meeting **>(argument);
  std::unique_lock lock(meeting.mutex);
  cpu_set_t one{};
  CPU_SET(meeting.free_processors.back(), &one);
  meeting.free_processors.pop_back();
  sched_setaffinity(0, sizeof one, &one);
  meeting.arrival.notify_all();
  meeting.arrival.wait_for(lock, std::chrono::milliseconds(50), [&] { return meeting.free_processors.empty(); });
}

void spread(const cl::Context &context, const cl::Device &device) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  Meeting meeting;
  for (int processor = 0; processor < CPU_SETSIZE; processor++)
    if (CPU_ISSET(processor, &allowed)) meeting.free_processors.push_back(processor);
  const size_t workers = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  if (g_getenv("POCL_AFFINITY") || workers != meeting.free_processors.size()) return;

  const std::vector<cl::CommandQueue> queues = [&] {
    std::vector<cl::CommandQueue> made;
    while (made.size() < workers) made.emplace_back(context, device);
    return made;
  }();
  Meeting *address = &meeting;
  // Only speed depends on these, so a driver that has no native kernels may refuse them.
  for (const cl::CommandQueue &queue : queues) {
    clEnqueueNativeKernel(queue(), take_processor, &address, sizeof(void *), 0, nullptr, nullptr, 0, nullptr, nullptr);
    clFlush(queue());
  }
  for (const cl::CommandQueue &queue : queues) clFinish(queue());
}

}  // namespace

void spread_pocl_workers(const cl::Context &context, const cl::Device &device) {
  static std::once_flag once;
  std::call_once(once, spread, context, device);
}

}  // namespace clcore
