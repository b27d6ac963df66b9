// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "clcore/device/pace.hpp"
#include "clcore/device/pinned_pages.hpp"
#include "clcore/device/queues.hpp"
#include "clcore/error.hpp"
#include "clcore/hardware.hpp"

namespace clcore {

// Who made an OpenCL context.
enum class Owner { kPlugin, kApplication };

// A device with its OpenCL context and built programs. Thread safe.
class Context {
 public:
  // The context that all users of `device` share. It lives as long as any of them holds it.
  static std::shared_ptr<Context> shared(const cl::Device &device);

  // Throws if the device lacks something that the kernels need.
  Context(cl::Context handle, cl::Device device, Owner owner);

  // Builds `source`, unless it is among the last 64 asked for. `argument_sizes` is for precompile_for_pocl(). If it
  // `may_crash` PoCL's compiler, another process tries it first.
  cl::Program program(const std::string &source, std::span<const size_t> argument_sizes = {}, bool may_crash = false);

  [[nodiscard]] Queues new_queues() const { return {handle, device, hardware.shares_host_memory}; }

  // Returns when all `events` have ended, asleep for all but some microseconds. Then throws if one of them failed.
  void wait(const Events &events);
  void wait(const Events &events, Pace &pace);

  // Drops the events that have completed. Throws if one has failed.
  void drop_completed(Events &events);

  // Throws unless the device can hold `bytes` in one buffer.
  void require_memory(size_t bytes) const;

  // Stops shared() from handing out this context, since OpenCL promises nothing after a failed command.
  void retire() { retired_ = true; }
  // The exception being handled. If the driver is its cause, this retires the context.
  Error current_failure();
  [[nodiscard]] bool retired() const { return retired_; }

  const cl::Context handle;
  const cl::Device device;
  const Owner owner;
  const std::string name;
  const Hardware hardware;
  const bool is_pocl_cpu;
  // Whether kernels see the host's writes, and the host theirs, with no transfer command between. Skipping those
  // commands saves waking PoCL's threads twice more for each frame.
  const bool is_coherent;
  // For commands that belong to no stream, such as those of a map.
  const Queues queues;
  PinnedPages pinned_pages;

 private:
  struct CachedProgram;

  [[nodiscard]] cl::Program build(const std::string &source, std::span<const size_t> argument_sizes,
                                  bool may_crash) const;
  void check(cl_int execution_status);

  const bool driver_sleeps_;
  std::atomic<bool> retired_ = false;
  std::mutex programs_mutex_;
  std::list<std::shared_ptr<CachedProgram>> programs_;  // The latest used is first
};

}  // namespace clcore
