// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/devices.hpp"

#include <glib.h>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "clcore/device/host_guard.hpp"
#include "clcore/device/pocl.hpp"
#include "clcore/error.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

std::string folded(const std::string &text) {
  g_autofree gchar *lower = g_ascii_strdown(text.c_str(), -1);
  return g_strstrip(lower);
}

// The first thing that the kernels need and `device` lacks, or null. The full profile of OpenCL 1.2 has them all.
const char *lack_of(const cl::Device &device) {
  constexpr cl_device_fp_config kIeeeFloats = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  if (!device.getInfo<CL_DEVICE_AVAILABLE>()) return "a working driver";
  if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() || device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2")
    return "a compiler for OpenCL C 1.2";
  if (!device.getInfo<CL_DEVICE_ENDIAN_LITTLE>()) return "little-endian byte order";
  if (device.getInfo<CL_DEVICE_PROFILE>() != "FULL_PROFILE" &&
      !device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cles_khr_int64"))
    return "64-bit integers";
  // Only a GPU's kernels use local memory.
  if (!has_type(device, CL_DEVICE_TYPE_CPU) && device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() < 32 << 10)
    return "32 KiB of local memory";
  if (device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>() < 1024) return "room for 1 KiB of kernel arguments";
  if ((device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & kIeeeFloats) != kIeeeFloats) return "IEEE 754 floats";
  return nullptr;
}

auto merit(const cl::Device &device) {
  return std::tuple(has_type(device, CL_DEVICE_TYPE_GPU), has_type(device, CL_DEVICE_TYPE_CPU),
                    !device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>(),
                    device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
}

struct Survey {
  std::vector<cl::Device> usable;
  std::string passed_over;  // A sentence for each of the others
};

std::string sentence_on_lack(const cl::Device &device, const char *lack) {
  return cat("The OpenCL device ", device.getInfo<CL_DEVICE_NAME>(), " cannot be used: it lacks ", lack);
}

// Throws if no device is usable.
Survey survey_devices() {
  static std::mutex first_use;  // Drivers start up inside these calls, and not all do so safely on two threads.
  const std::lock_guard lock(first_use);
  const HostGuard guard;
  std::vector<cl::Platform> platforms;
  if (cl_uint count = 0; clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  Survey survey;
  for (const cl::Platform &platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device &device : devices) {
        if (const char *lack = lack_of(device))
          survey.passed_over += ". " + sentence_on_lack(device, lack);
        else
          survey.usable.push_back(device);
      }
    } catch (const cl::Error &) {
      continue;  // A driver whose hardware is absent must not hide the others.
    }
  }
  if (!survey.usable.empty()) return survey;
  const std::string cause =
      std::ranges::any_of(platforms, is_pocl)
          ? "PoCL offers no OpenCL device. " + pocl_cache_advice()
          : "No OpenCL 1.2 driver was found. Install your GPU's OpenCL driver, or pocl-opencl-icd to run on the CPU";
  throw Error(Error::Kind::kNoDevice, cause + survey.passed_over);
}

}  // namespace

std::vector<cl::Device> usable_devices() { return survey_devices().usable; }

void require_usable(const cl::Device &device) {
  if (const char *lack = lack_of(device)) throw Error(Error::Kind::kNoDevice, sentence_on_lack(device, lack));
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
  return folded(device.getInfo<CL_DEVICE_NAME>()).contains(wanted);
}

cl::Device choose_device(const std::string &request) {
  std::vector<cl::Device> matching;
  std::vector<std::string> names;
  const Survey survey = survey_devices();
  for (const cl::Device &device : survey.usable) {
    if (device_matches(device, request)) matching.push_back(device);
    names.push_back(cat(names.size(), ": ", device.getInfo<CL_DEVICE_NAME>()));
  }
  if (matching.empty()) {
    g_autofree gchar *printable = g_utf8_make_valid(request.c_str(), -1);
    throw Error(Error::Kind::kNoDevice, cat("No OpenCL device matches \"", printable, "\". The devices are ",
                                            join(names, "; "), survey.passed_over));
  }
  return *std::ranges::max_element(matching, {}, merit);
}

}  // namespace clcore
