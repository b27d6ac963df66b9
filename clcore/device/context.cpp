// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/context.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "clcore/device/describe.hpp"
#include "clcore/device/devices.hpp"
#include "clcore/device/host_guard.hpp"
#include "clcore/device/pocl.hpp"
#include "clcore/device/pocl_stream.hpp"
#include "clcore/device/waiting.hpp"
#include "clcore/error.hpp"
#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

constexpr size_t kMostPrograms = 64;

// True the first time. After that the driver's own cache has the program, whichever context asks.
bool is_new_to_process(const std::string &source) {
  static std::mutex mutex;
  static auto &hashes = *new std::set<size_t>;
  const std::lock_guard lock(mutex);
  return hashes.insert(std::hash<std::string>()(source)).second;
}

}  // namespace

struct Context::CachedProgram {
  std::string source;
  std::mutex building;
  cl::Program program;
};

std::shared_ptr<Context> Context::shared(const cl::Device &device) {
  static std::mutex mutex;
  // Never destroyed: streaming threads may still be running when the process exits.
  static auto &contexts = *new std::map<cl_device_id, std::weak_ptr<Context>>;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Context> context = contexts[device()].lock();
  if (context && !context->retired()) return context;
  const HostGuard guard;
  contexts[device()] = context = std::make_shared<Context>(cl::Context(device), device, Owner::kPlugin);
  return context;
}

Context::Context(cl::Context its_handle, cl::Device its_device, Owner owner)
    : handle(std::move(its_handle)),
      device(std::move(its_device)),
      owner(owner),
      name(device.getInfo<CL_DEVICE_NAME>()),
      hardware(describe_hardware(device)),
      is_pocl_cpu(clcore::is_pocl_cpu(device)),
      is_coherent(hardware.shares_host_memory && is_pocl_cpu),
      queues(new_queues()),
      pinned_pages(handle, queues.compute),
      driver_sleeps_(has_type(device, CL_DEVICE_TYPE_CPU) && !acts_as_gpu(device)) {
  require_usable(device);
  const HostGuard guard;
  if (is_pocl_cpu) prepare_pocl_compiler();
}

cl::Program Context::build(const std::string &source, std::span<const size_t> argument_sizes, bool may_crash) const {
  log_line(LogLevel::kSetup, cat("compile ", source.size(), " bytes of kernel source"));
  log_line(LogLevel::kSource, source);
  if (is_pocl_cpu &&
      (may_crash || (hardware.is_simd() && is_new_to_process(source) && PoclStream::runs_on_another_thread()))) {
    const bool crashed = precompile_for_pocl(device, source, argument_sizes);
    if (crashed && may_crash)
      throw Error(
          Error::Kind::kBadSetting,
          "The kernel does not build: PoCL's compiler crashes on it, as it does on a function that calls itself");
  }
  const HostGuard guard;
  cl::Program program(handle, source);
  try {
    program.build(std::vector{device}, "-cl-std=CL1.2 -w");
  } catch (const cl::BuildError &) {
    if (!is_pocl_cpu) throw;
    const Error error = current_error();
    throw Error(error.kind, cat(error.what(), ". ", pocl_cache_advice()), error.detail);
  }
  return program;
}

cl::Program Context::program(const std::string &source, std::span<const size_t> argument_sizes, bool may_crash) {
  std::shared_ptr<CachedProgram> cached;
  {
    const std::lock_guard lock(programs_mutex_);
    const auto found = std::ranges::find_if(programs_, [&](const auto &entry) { return entry->source == source; });
    if (found != programs_.end()) {
      programs_.splice(programs_.begin(), programs_, found);
    } else {
      programs_.emplace_front(std::make_shared<CachedProgram>())->source = source;
      if (programs_.size() > kMostPrograms) programs_.pop_back();
    }
    cached = programs_.front();
  }
  const std::lock_guard lock(cached->building);
  if (!cached->program()) cached->program = build(source, argument_sizes, may_crash);
  return cached->program;
}

Error Context::current_failure() {
  Error error = current_error();
  if (error.kind == Error::Kind::kDriver) retire();
  return error;
}

void Context::check(cl_int execution_status) {
  if (execution_status >= 0) return;
  retire();
  throw cl::Error(execution_status, "a command on the device");
}

void Context::wait(const Events &events, Pace &pace) { check(driver_sleeps_ ? block_on(events) : poll(events, pace)); }

void Context::wait(const Events &events) {
  Pace unknown;
  wait(events, unknown);
}

void Context::drop_completed(Events &events) {
  Events running;
  for (const cl::Event &event : events) {
    const cl_int status = status_of(event);
    check(status);
    if (status != CL_COMPLETE) running.push_back(event);
  }
  events = std::move(running);
}

void Context::require_memory(size_t bytes) const {
  if (const cl_ulong most = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); bytes > most)
    throw Error(Error::Kind::kNoMemory, cat("The OpenCL device's memory is too small: a frame needs ", bytes,
                                            " bytes, and ", name, " allows ", most, " in one buffer"));
}

}  // namespace clcore
