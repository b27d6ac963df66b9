// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pretend.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "integrated.hpp"
#include "layer.hpp"

namespace layer {
namespace {

struct Stage {
  std::mutex mutex;
  cl_icd_dispatch driver{};
  // A handle is the address of an entry. None is reused, so a context kept from an earlier list cannot match.
  std::deque<Device> devices;
  std::vector<const Device *> shown;
  char platforms[8]{};

  cl_platform_id platform(int index) { return reinterpret_cast<cl_platform_id>(&platforms[index]); }
  const Device *find(cl_device_id id) {
    const std::lock_guard lock(mutex);
    for (const Device &device : devices) {
      if (static_cast<const void *>(&device) == id) return &device;
    }
    return nullptr;
  }
  std::vector<const Device *> cast() {
    const std::lock_guard lock(mutex);
    return shown;
  }
};

Stage &stage() {
  static auto *const instance = new Stage;  // Never destroyed: drivers are still called during exit.
  return *instance;
}

bool is_made_up(cl_platform_id platform) {
  return std::ranges::any_of(stage().platforms,
                             [&](char &made_up) { return static_cast<void *>(&made_up) == platform; });
}

template <class Handle>
cl_int list(const std::vector<Handle> &found, cl_uint room, Handle *handles, cl_uint *count) {
  if (handles) std::copy_n(found.begin(), std::min<size_t>(room, found.size()), handles);
  if (count) *count = found.size();
  return CL_SUCCESS;
}

cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  const auto cast = stage().cast();
  if (cast.empty()) return stage().driver.clGetPlatformIDs(room, platforms, count);
  std::vector<cl_platform_id> found;
  for (int index = 0; index <= cast.back()->platform; ++index) found.push_back(stage().platform(index));
  return list(found, room, platforms, count);
}

cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count) {
  if (!is_made_up(platform)) return stage().driver.clGetDeviceIDs(platform, type, room, devices, count);
  std::vector<cl_device_id> found;
  for (const Device *device : stage().cast()) {
    if (stage().platform(device->platform) != platform || !(device->type & type)) continue;
    found.push_back(reinterpret_cast<cl_device_id>(const_cast<Device *>(device)));
  }
  list(found, room, devices, count);
  return found.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

cl_int get_device_info(cl_device_id id, cl_device_info name, size_t size, void *value, size_t *size_ret) {
  const auto reply = [&](std::string_view bytes) { return answer(bytes, size, value, size_ret); };
  if (const Device *device = stage().find(id)) {
    if (device->answers.contains(name)) return reply(device->answers.at(name));
    switch (name) {
      case CL_DEVICE_NAME: return reply(with_terminator(device->name.c_str()));
      case CL_DEVICE_TYPE: return reply(bytes_of(device->type));
      case CL_DEVICE_PLATFORM: return reply(bytes_of<void *>(stage().platform(device->platform)));
      case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return reply(bytes_of<cl_bool>(device->type == CL_DEVICE_TYPE_CPU || device->integrated));
      case CL_DEVICE_GLOBAL_MEM_SIZE: return reply(bytes_of(device->memory));
      case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply(bytes_of(device->memory / 4));
      default: break;
    }
  }
  return stage().driver.clGetDeviceInfo(to_real(id), name, size, value, size_ret);
}

struct Real {
  cl_platform_id platform;
  cl_device_id device;
};

// The first real device. It is looked for only inside a call, as a driver would start up there.
const Real &real() {
  static const Real first = [] {
    const cl_icd_dispatch &driver = stage().driver;
    cl_uint count = 0;
    driver.clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> platforms(count);
    driver.clGetPlatformIDs(count, platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
      if (cl_device_id device = nullptr;
          driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS)
        return Real{platform, device};
    }
    return Real{};
  }();
  return first;
}

}  // namespace

void add_pretend_devices(cl_icd_dispatch &table) {
  stage().driver = table;
  table.clGetPlatformIDs = get_platforms;
  table.clGetDeviceIDs = get_devices;
  table.clGetDeviceInfo = get_device_info;
}

void pretend(const std::vector<Device> &devices) {
  const std::lock_guard lock(stage().mutex);
  stage().shown.clear();
  for (const Device &device : devices) stage().shown.push_back(&stage().devices.emplace_back(device));
  static const auto *const integrated =
      &stage().devices.emplace_back(Device{.name = "Integrated GPU", .type = CL_DEVICE_TYPE_GPU, .integrated = true});
  if (devices.empty() && acts_as_integrated_gpu()) stage().shown = {integrated};
}

cl_device_id shown_integrated_gpu() {
  const auto cast = stage().cast();
  return cast.size() == 1 && cast[0]->integrated ? reinterpret_cast<cl_device_id>(const_cast<Device *>(cast[0]))
                                                 : nullptr;
}

cl_platform_id to_real(cl_platform_id platform) { return is_made_up(platform) ? real().platform : platform; }

cl_device_id to_real(cl_device_id device) { return stage().find(device) ? real().device : device; }

const cl_device_id *to_real(const cl_device_id *devices) {
  return devices && stage().find(*devices) ? &real().device : devices;
}

const cl_context_properties *to_real(const cl_context_properties *properties) {
  return stage().cast().empty() ? properties : nullptr;
}

cl_int answer(std::string_view bytes, size_t size, void *value, size_t *size_ret) {
  if (value && size < bytes.size()) return CL_INVALID_VALUE;
  if (value) bytes.copy(static_cast<char *>(value), bytes.size());
  if (size_ret) *size_ret = bytes.size();
  return CL_SUCCESS;
}

}  // namespace layer
