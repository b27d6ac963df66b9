// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/describe.hpp"

#include <glib.h>

#include <algorithm>

#include "clcore/device/pocl.hpp"

namespace clcore {
namespace {

constexpr cl_uint kNvidia = 0x10de;

void describe_registers(const cl::Device &device, Hardware &hardware) {
  const int floats = static_cast<int>(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>());
  // Mesa's llvmpipe has no vectors of its own: like a GPU, it runs work-items side by side. Oclgrind has none either,
  // but claims to be every type of device, and is left to check a CPU's kernels.
  // PoCL on Arm also says 1, though it compiles for NEON.
  hardware.has_clang_vectors = is_pocl_cpu(device);
  if (floats == 1 && !hardware.has_clang_vectors && !has_type(device, CL_DEVICE_TYPE_GPU)) return;
  hardware.vector_bytes = std::clamp<int>(floats * sizeof(float), 16, 64);
  if (hardware.has_clang_vectors) hardware.vector_bytes = pocl_forced_vector_bytes().value_or(hardware.vector_bytes);
  // OpenCL does not tell. A CPU device is the host's own processor.
#ifdef __x86_64__
  hardware.vector_registers = hardware.vector_bytes == 64 ? 32 : 16;
#else
  hardware.vector_registers = 32;
#endif
}

}  // namespace

bool acts_as_gpu(const cl::Device &device) {
  return has_type(device, CL_DEVICE_TYPE_CPU) && g_strcmp0(g_getenv("GST_CL_SCHEDULE"), "gpu") == 0;
}

Hardware describe_hardware(const cl::Device &device) {
  Hardware hardware{.local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                    .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>())};
  if (acts_as_gpu(device)) {
    hardware.adds_faster_than_it_compares = hardware.has_registers_to_spare = true;
    hardware.has_precise_native_math = is_pocl_cpu(device);  // Intel's native_divide is off by 2e-4.
    return hardware;
  }
  const bool is_cpu = has_type(device, CL_DEVICE_TYPE_CPU);
  hardware.shares_host_memory = is_cpu || device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>();
  if (is_cpu) {
    describe_registers(device, hardware);
  } else if (device.getInfo<CL_DEVICE_VENDOR_ID>() == kNvidia) {
    hardware.has_precise_native_math = hardware.has_registers_to_spare = true;
    hardware.adds_faster_than_it_compares = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0;
  } else if (device.getInfo<CL_DEVICE_EXTENSIONS>().contains("cl_amd_device_attribute_query")) {
    cl_uint wavefront = 0;
    device.getInfo(CL_DEVICE_WAVEFRONT_WIDTH_AMD, &wavefront);
    hardware.sub_group_size = static_cast<int>(wavefront);
  }
  return hardware;
}

}  // namespace clcore
