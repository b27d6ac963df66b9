// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/context.hpp"

#include <glib.h>

#include <algorithm>
#include <map>

#include "clcore/device/devices.hpp"
#include "clcore/device/pocl_workers.hpp"
#include "clcore/device/waiting.hpp"
#include "clcore/error.hpp"
#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

constexpr size_t kMostPrograms = 64;

bool is_cpu(const cl::Device &device) { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0; }

bool is_pocl_cpu(const cl::Device &device) {
  return is_cpu(device) && is_pocl(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()));
}

// Lets a machine with no GPU run everything that a discrete one does.
bool acts_as_gpu(const cl::Device &device) {
  return is_cpu(device) && g_strcmp0(g_getenv("GST_CL_SCHEDULE"), "gpu") == 0;
}

Schedule schedule_for(const cl::Device &device) {
  constexpr cl_uint kNvidia = 0x10de;
  const bool keeps_denormals = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0;
  if (acts_as_gpu(device) || (device.getInfo<CL_DEVICE_VENDOR_ID>() == kNvidia && keeps_denormals))
    return kNvidiaSchedule;
  if (!is_cpu(device)) return kGpuSchedule;
  return is_pocl_cpu(device) ? kPoclSchedule : kCpuSchedule;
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
  if (!context || context->retired())
    contexts[device()] = context = std::make_shared<Context>(cl::Context(device), device);
  return context;
}

Context::Context(cl::Context its_handle, cl::Device its_device)
    : handle(std::move(its_handle)),
      device(std::move(its_device)),
      name(device.getInfo<CL_DEVICE_NAME>()),
      schedule(schedule_for(device)),
      shares_host_memory((is_cpu(device) || device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>()) && !acts_as_gpu(device)),
      is_coherent(shares_host_memory && is_pocl_cpu(device)),
      compute(handle, device),
      uploads(shares_host_memory ? compute : cl::CommandQueue(handle, device)),
      downloads(shares_host_memory ? compute : cl::CommandQueue(handle, device)),
      driver_sleeps_(is_cpu(device) && !acts_as_gpu(device)) {
  if (is_pocl_cpu(device)) spread_pocl_workers(handle, device);
}

cl::Program Context::program(const std::string &source) {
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
  if (!cached->program()) {
    log_line(LogLevel::kSetup, cat("compile ", source.size(), " bytes of kernel source"));
    log_line(LogLevel::kSource, source);
    const cl::Program program(handle, source);
    program.build(std::vector{device}, "-cl-std=CL1.2 -w");
    cached->program = program;
  }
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
