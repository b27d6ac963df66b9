// SPDX-License-Identifier: LGPL-2.1-or-later
#include "layer.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <tuple>

#include "integrated.hpp"
#include "pretend.hpp"

namespace layer {
namespace {

struct Object {
  const char *maker = "a retain";
  int references = 0;
  cl_int failure = CL_SUCCESS;  // Of an event, a queue or a program
  size_t bytes = 0;
  const char *host = nullptr;
};

struct State {
  std::recursive_mutex mutex;
  cl_icd_dispatch next{}, ours{};
  bool loaded = false, fired = false, hollow = false, refuses_host_pages = false;
  Fault fault;
  std::chrono::milliseconds delay{};
  Counts calls;
  std::map<const void *, Object> objects;
  size_t peak_bytes = 0;
  int host_overlaps = 0;
};

State &state() {
  static auto *const instance = new State;  // Never destroyed: drivers are still called during exit.
  return *instance;
}

template <class Function>
auto locked(Function function) {
  const std::lock_guard lock(state().mutex);
  return function(state());
}

// Counts a call, and returns the fault that it is to have.
std::optional<Fault> count(const char *call) {
  return locked([&](State &s) -> std::optional<Fault> {
    if (++s.calls[call] != s.fault.nth || s.fault.call != call) return {};
    s.fired = true;
    return s.fault;
  });
}

void track(const void *handle, Object object) {
  object.references = 1;
  locked([&](State &s) { s.objects[handle] = object; });
}

cl_int failure_of(const void *handle) {
  return locked([&](State &s) { return s.objects.contains(handle) ? s.objects[handle].failure : CL_SUCCESS; });
}

void set_failure(const void *handle, cl_int failure) {
  locked([&](State &s) { s.objects[handle].failure = failure; });
}

cl_int first_failure(cl_uint count, const cl_event *events) {
  for (cl_event event : std::span(events, events ? count : 0)) {
    if (const cl_int failure = failure_of(event)) return failure;
  }
  return CL_SUCCESS;
}

// Reports `code` as a function that returns Result does: directly, or through its last argument.
template <class Result, class... Args>
Result refuse(cl_int code, Args... args) {
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int *error = std::get<sizeof...(Args) - 1>(std::tuple(args...))) *error = code;
    return nullptr;
  } else {
    return code;
  }
}

void stall(cl_command_queue queue) {
  const auto delay = locked([](State &s) { return s.delay; });
  if (delay.count() == 0) return;
  const cl_icd_dispatch &next = state().next;
  void *context = nullptr;
  next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
  cl_event gate = next.clCreateUserEvent(static_cast<cl_context>(context), nullptr);
  next.clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr);
  std::thread([&next, gate, delay] {
    std::this_thread::sleep_for(delay);
    next.clSetUserEventStatus(gate, CL_COMPLETE);
    next.clReleaseEvent(gate);
  }).detach();
}

// The replacements for one entry of the dispatch table.
template <auto Entry, class = decltype(Entry)>
struct Hook;

template <auto Entry, class Result, class... Args>
struct Hook<Entry, Result (*cl_icd_dispatch::*)(Args...)> {
  static inline const char *name = nullptr;

  static Result forward(Args... args) { return (state().next.*Entry)(to_real(args)...); }

  static Result fallible(Args... args) {
    const auto fault = count(name);
    return fault ? refuse<Result>(fault->code, args...) : forward(args...);
  }

  static Result create(Args... args) {
    const Result handle = fallible(args...);
    if (handle) track(handle, {.maker = name});
    return handle;
  }

  static Result retain(Args... handle) {
    locked([&](State &s) { ++s.objects[(handle, ...)].references; });
    return forward(handle...);
  }

  // Objects made by a vendor's extension are released without having been seen.
  static Result release(Args... handle) {
    locked([&](State &s) {
      if (--s.objects[(handle, ...)].references <= 0) s.objects.erase((handle, ...));
    });
    return forward(handle...);
  }

  // `Blocking` is the index of the argument of that meaning. A command that `Works` is left out when it fails, so
  // its output really is unwritten.
  template <bool Works, size_t Blocking = 0>
  static Result enqueue(Args... args) {
    const auto fault = count(name);
    if (fault && !fault->late) return refuse<Result>(fault->code, args...);

    const std::tuple arguments(args...);
    constexpr size_t kEvent = sizeof...(Args) - (std::is_pointer_v<Result> ? 2 : 1);
    cl_command_queue queue = std::get<0>(arguments);
    const cl_uint wait_count = std::get<kEvent - 2>(arguments);
    const cl_event *wait_list = std::get<kEvent - 1>(arguments);
    cl_event *event = std::get<kEvent>(arguments);

    cl_int failure = fault ? fault->code : failure_of(queue);
    if (!failure) failure = first_failure(wait_count, wait_list);
    if (failure) set_failure(queue, failure);
    if constexpr (Blocking != 0) {
      if (failure && std::get<Blocking>(arguments)) return refuse<Result>(failure, args...);
    }

    Result result{};
    if constexpr (Works) {
      stall(queue);
      result =
          failure ? state().next.clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event) : forward(args...);
    } else {
      result = forward(args...);
    }
    const bool queued = std::is_pointer_v<Result> == static_cast<bool>(result);
    if (queued && event) track(*event, {.maker = name, .failure = failure});
    return result;
  }
};

#define HOOK(call) Hook<&cl_icd_dispatch::call>

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
  if ((flags & CL_MEM_USE_HOST_PTR) && locked([](State &s) { return s.refuses_host_pages; })) {
    count("a refused clCreateBuffer");
    return refuse<cl_mem>(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
  }
  cl_mem mem = HOOK(clCreateBuffer)::create(context, flags, size, host, error);
  if (!mem) return nullptr;
  const char *begin = flags & CL_MEM_USE_HOST_PTR ? static_cast<const char *>(host) : nullptr;
  locked([&](State &s) {
    size_t held = size;
    for (const auto &[handle, other] : s.objects) {
      held += other.bytes;
      if (begin && other.host && begin < other.host + other.bytes && other.host < begin + size) ++s.host_overlaps;
    }
    s.peak_bytes = std::max(s.peak_bytes, held);
    s.objects[mem].bytes = size;
    s.objects[mem].host = begin;
  });
  return mem;
}

bool is_hollow() {
  return locked([](State &s) { return s.hollow; });
}

cl_program create_program(cl_context context, cl_uint count, const char **sources, const size_t *sizes, cl_int *error) {
  const char *idle = "kernel void idle(void) {}";
  const auto create = HOOK(clCreateProgramWithSource)::create;
  return is_hollow() ? create(context, 1, &idle, nullptr, error) : create(context, count, sources, sizes, error);
}

cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
  return HOOK(clCreateKernel)::create(program, is_hollow() ? "idle" : name, error);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  return is_hollow() ? CL_SUCCESS : HOOK(clSetKernelArg)::fallible(kernel, index, size, value);
}

cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options,
                     void (*notify)(cl_program, void *), void *data) {
  const auto fault = count("clBuildProgram");
  if (!fault) return HOOK(clBuildProgram)::forward(program, device_count, devices, options, notify, data);
  set_failure(program, fault->code);
  return fault->code;
}

cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t size, void *value,
                      size_t *size_ret) {
  if (name == CL_PROGRAM_BUILD_LOG && failure_of(program)) {
    return answer(with_terminator(kPlantedBuildLog), size, value, size_ret);
  }
  return HOOK(clGetProgramBuildInfo)::forward(program, device, name, size, value, size_ret);
}

cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret) {
  const cl_int result = HOOK(clGetEventInfo)::fallible(event, name, size, value, size_ret);
  auto *status = static_cast<cl_int *>(value);
  if (result == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && status && *status == CL_COMPLETE) {
    *status = failure_of(event);
  }
  return result;
}

cl_int wait_for_events(cl_uint count, const cl_event *events) {
  const cl_int result = HOOK(clWaitForEvents)::fallible(count, events);
  return first_failure(count, events) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : result;
}

cl_int finish(cl_command_queue queue) {
  const cl_int result = HOOK(clFinish)::fallible(queue);
  return result == CL_SUCCESS ? failure_of(queue) : result;
}

void fill_table(cl_icd_dispatch &table) {
#define REPLACE(call, ...) (HOOK(call)::name = #call, table.call = __VA_ARGS__)
#define USE(call, ...) REPLACE(call, HOOK(call)::__VA_ARGS__)
#define COUNT_REFERENCES(type) (USE(clRetain##type, retain), USE(clRelease##type, release))
  USE(clGetPlatformInfo, forward), USE(clGetExtensionFunctionAddressForPlatform, forward);
  USE(clRetainDevice, forward), USE(clReleaseDevice, forward), USE(clGetKernelWorkGroupInfo, fallible);
  USE(clCreateContext, create), USE(clCreateCommandQueue, create), USE(clCreateSubBuffer, create);
  USE(clCreateUserEvent, create), USE(clFlush, fallible);
  COUNT_REFERENCES(Context), COUNT_REFERENCES(CommandQueue), COUNT_REFERENCES(MemObject);
  COUNT_REFERENCES(Program), COUNT_REFERENCES(Kernel), COUNT_REFERENCES(Event);
  USE(clEnqueueNDRangeKernel, enqueue<true>), USE(clEnqueueFillBuffer, enqueue<true>);
  USE(clEnqueueCopyBuffer, enqueue<true>), USE(clEnqueueCopyBufferRect, enqueue<true>);
  USE(clEnqueueReadBuffer, enqueue<true, 2>), USE(clEnqueueReadBufferRect, enqueue<true, 2>);
  USE(clEnqueueWriteBuffer, enqueue<true, 2>), USE(clEnqueueWriteBufferRect, enqueue<true, 2>);
  USE(clEnqueueMapBuffer, enqueue<false, 2>), USE(clEnqueueUnmapMemObject, enqueue<false>);
  USE(clEnqueueMarkerWithWaitList, enqueue<false>), USE(clEnqueueBarrierWithWaitList, enqueue<false>);
  USE(clEnqueueMigrateMemObjects, enqueue<false>);
  REPLACE(clCreateBuffer, create_buffer), REPLACE(clBuildProgram, build_program), REPLACE(clFinish, finish);
  REPLACE(clGetProgramBuildInfo, get_build_info), REPLACE(clGetEventInfo, get_event_info);
  REPLACE(clWaitForEvents, wait_for_events), REPLACE(clCreateProgramWithSource, create_program);
  REPLACE(clCreateKernel, create_kernel), REPLACE(clSetKernelArg, set_argument);
}

}  // namespace

void install() {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&fill_table), &library);
  setenv("OPENCL_LAYERS", library.dli_fname, 1);
}

bool loaded() {
  cl_uint platforms = 0;
  clGetPlatformIDs(0, nullptr, &platforms);
  return state().loaded;
}

void arm(const Fault &fault) {
  locked([&](State &s) {
    s.fault = fault;
    s.fired = false;
    s.calls.clear();
  });
}

bool fired() {
  return locked([](State &s) { return s.fired; });
}

void delay_commands(std::chrono::milliseconds delay) {
  locked([&](State &s) { s.delay = delay; });
}

void hollow_out_programs() {
  locked([](State &s) { s.hollow = true; });
}

void refuse_host_pages() {
  locked([](State &s) { s.refuses_host_pages = true; });
}

void reset() {
  arm({});
  delay_commands({});
  pretend({});
  locked([](State &s) {
    s.hollow = s.refuses_host_pages = false;
    s.peak_bytes = s.host_overlaps = 0;
  });
}

Counts calls() {
  return locked([](State &s) { return s.calls; });
}

Counts live_objects() {
  return locked([](State &s) {
    Counts live;
    for (const auto &[handle, object] : s.objects) ++live[object.maker];
    return live;
  });
}

Counts objects_left_for_good() {
  for (int waits = 0; waits < 3000 && !live_objects().empty(); waits++)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return live_objects();
}

size_t peak_bytes() {
  return locked([](State &s) { return s.peak_bytes; });
}

int host_overlaps() {
  return locked([](State &s) { return s.host_overlaps; });
}

}  // namespace layer

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return layer::answer(layer::bytes_of<cl_layer_api_version>(CL_LAYER_API_VERSION_100), size, value, size_ret);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_ret,
                   const cl_icd_dispatch **dispatch_ret) {
  constexpr cl_uint kEntries = sizeof(cl_icd_dispatch) / sizeof(void *);
  if (entries < kEntries) return CL_INVALID_VALUE;
  layer::State &state = layer::state();
  state.next = *target;
  layer::add_pretend_devices(state.next);
  if (layer::acts_as_integrated_gpu()) layer::add_integrated_gpu(state.next);
  state.ours = state.next;
  layer::fill_table(state.ours);
  state.loaded = true;
  *entries_ret = kEntries;
  *dispatch_ret = &state.ours;
  return CL_SUCCESS;
}
