// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/pocl_stream.hpp"

#include <glib.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <map>
#include <set>

namespace clcore {
namespace {

// OpenCL does not name a driver's threads, but it can run a host function on them.
class Workers {
 public:
  // All `count` of them, but for any that stays busy for 50 ms.
  std::set<pid_t> find(const Context &context, size_t count) {
    std::unique_lock lock(mutex_);
    std::erase_if(threads_, [](pid_t thread) { return tgkill(getpid(), thread, 0) != 0; });
    if (threads_.size() >= count) return threads_;
    threads_.clear();
    count_ = count;
    lock.unlock();

    std::vector<cl::CommandQueue> queues;
    while (queues.size() < count) queues.emplace_back(context.handle, context.device);
    Workers *self = this;
    // Only speed depends on these, so a driver that has no native kernels may refuse them.
    for (const cl::CommandQueue &queue : queues) {
      clEnqueueNativeKernel(queue(), report, &self, sizeof(void *), 0, nullptr, nullptr, 0, nullptr, nullptr);
      clFlush(queue());
    }
    for (const cl::CommandQueue &queue : queues) clFinish(queue());
    lock.lock();
    return threads_;
  }

 private:
  // Holds its thread until all have reported, so that each call runs on another.
  static void CL_CALLBACK report(void *argument) {
    Workers &self = **static_cast<Workers **>(argument);
    std::unique_lock lock(self.mutex_);
    self.threads_.insert(gettid());
    self.arrival_.notify_all();
    self.arrival_.wait_for(lock, std::chrono::milliseconds(50), [&] { return self.threads_.size() >= self.count_; });
  }

  std::mutex mutex_;
  std::condition_variable arrival_;
  std::set<pid_t> threads_;
  size_t count_ = 0;
};

cpu_set_t affinity_of(pid_t thread) {
  cpu_set_t processors{};
  sched_getaffinity(thread, sizeof processors, &processors);
  return processors;
}

struct Process {
  void pin(const Context &context) {
    const cpu_set_t allowed = affinity_of(0);
    const int count = CPU_COUNT(&allowed);
    if (g_getenv("POCL_AFFINITY") || count < 2 || count != context.hardware.compute_units) return;
    int processor = 0;
    for (const pid_t worker : workers.find(context, count)) {
      while (processor < CPU_SETSIZE && !CPU_ISSET(processor, &allowed)) processor++;
      cpu_set_t one{};
      CPU_SET(processor++, &one);
      former_affinities[worker] = affinity_of(worker);
      sched_setaffinity(worker, sizeof one, &one);
    }
  }

  void unpin() {
    for (const auto &[worker, processors] : former_affinities)
      sched_setaffinity(worker, sizeof processors, &processors);
    former_affinities.clear();
  }

  std::mutex mutex;
  std::set<const PoclStream *> streams;
  int pinning_streams = 0;
  Workers workers;
  std::map<pid_t, cpu_set_t> former_affinities;
};

Process &process() {
  static auto &state = *new Process;  // Never destroyed: streams may still be running when the process exits.
  return state;
}

}  // namespace

PoclStream::PoclStream(const Context &context) : pins_(context.is_pocl_cpu && context.owner == Owner::kPlugin) {
  if (!context.is_pocl_cpu) return;
  const std::lock_guard lock(process().mutex);
  if (pins_ && process().pinning_streams == 0) process().pin(context);
  if (pins_) process().pinning_streams++;
  process().streams.insert(this);
}

PoclStream::~PoclStream() {
  const std::lock_guard lock(process().mutex);
  process().streams.erase(this);
  if (pins_ && --process().pinning_streams == 0) process().unpin();
}

bool PoclStream::runs_on_another_thread() {
  const std::lock_guard lock(process().mutex);
  return std::ranges::any_of(process().streams, [](const PoclStream *stream) {
    const std::thread::id thread = stream->thread_;
    return thread != std::thread::id() && thread != std::this_thread::get_id();
  });
}

}  // namespace clcore
