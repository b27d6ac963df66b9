// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/devices.hpp"

#include <glib.h>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "clcore/error.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

std::string folded(const std::string &text) {
  g_autofree gchar *lower = g_ascii_strdown(text.c_str(), -1);
  return g_strstrip(lower);
}

bool has_type(const cl::Device &device, cl_device_type type) { return (device.getInfo<CL_DEVICE_TYPE>() & type) != 0; }

bool is_usable(const cl::Device &device) {
  return device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() &&
         device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() && device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() >= "OpenCL C 1.2";
}

auto merit(const cl::Device &device) {
  return std::tuple(has_type(device, CL_DEVICE_TYPE_GPU), has_type(device, CL_DEVICE_TYPE_CPU),
                    !device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>(),
                    device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
}

Error no_device(const std::vector<cl::Platform> &platforms) {
  if (std::ranges::any_of(platforms, is_pocl)) {
    const char *folder = g_getenv("POCL_CACHE_DIR");
    return {Error::Kind::kNoDevice,
            cat("PoCL offers no OpenCL device. It needs to write to its cache folder, ",
                folder ? folder : cat(g_get_user_cache_dir(), "/pocl"), ": set POCL_CACHE_DIR to a writable one")};
  }
  return {Error::Kind::kNoDevice,
          "No OpenCL 1.2 driver was found. Install your GPU's OpenCL driver, or pocl-opencl-icd to run on the CPU"};
}

}  // namespace

bool is_pocl(const cl::Platform &platform) {
  return platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
}

std::vector<cl::Device> usable_devices() {
  static std::mutex first_use;  // Drivers start up inside these calls, and not all do so safely on two threads.
  const std::lock_guard lock(first_use);
  std::vector<cl::Platform> platforms;
  if (cl_uint count = 0; clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  std::vector<cl::Device> usable;
  for (const cl::Platform &platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      std::ranges::copy_if(devices, std::back_inserter(usable), is_usable);
    } catch (const cl::Error &) {
      continue;  // A driver whose hardware is absent must not hide the others.
    }
  }
  if (usable.empty()) throw no_device(platforms);
  return usable;
}

bool device_matches(const cl::Device &device, const std::string &request) {
  const std::string wanted = folded(request);
  if (wanted == "auto") return true;
  if (wanted == "gpu") return has_type(device, CL_DEVICE_TYPE_GPU);
  if (wanted == "cpu") return has_type(device, CL_DEVICE_TYPE_CPU);
  // A number too long for an index is a model's name, such as 4090.
  if (guint64 index = 0; g_ascii_string_to_unsigned(wanted.c_str(), 10, 0, 99, &index, nullptr)) {
    const std::vector<cl::Device> devices = usable_devices();
    return index < devices.size() && devices[index]() == device();
  }
  return folded(device.getInfo<CL_DEVICE_NAME>()).find(wanted) != std::string::npos;
}

cl::Device choose_device(const std::string &request) {
  std::vector<cl::Device> matching;
  std::vector<std::string> names;
  for (const cl::Device &device : usable_devices()) {
    if (device_matches(device, request)) matching.push_back(device);
    names.push_back(cat(names.size(), ": ", device.getInfo<CL_DEVICE_NAME>()));
  }
  if (matching.empty()) {
    g_autofree gchar *printable = g_utf8_make_valid(request.c_str(), -1);
    throw Error(Error::Kind::kNoDevice,
                cat("No OpenCL device matches \"", printable, "\". The devices are ", join(names, "; ")));
  }
  return *std::ranges::max_element(matching, {}, merit);
}

}  // namespace clcore
