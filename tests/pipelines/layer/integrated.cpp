// SPDX-License-Identifier: LGPL-2.1-or-later
#include "integrated.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "layer.hpp"
#include "pretend.hpp"

namespace layer {
namespace {

cl_icd_dispatch driver;

// Whether a driver could pin the page at `address`: it must be private, writable memory.
bool can_pin(const void *address) {
  std::ifstream maps("/proc/self/maps");
  uintptr_t begin = 0, end = 0;
  char dash = 0;
  for (std::string rights, rest; maps >> std::hex >> begin >> dash >> end >> rights && std::getline(maps, rest);) {
    if (reinterpret_cast<uintptr_t>(address) - begin < end - begin) return rights == "rw-p";
  }
  return false;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
  if (!(flags & CL_MEM_USE_HOST_PTR) || !shown_integrated_gpu())
    return driver.clCreateBuffer(context, flags, size, host, error);
  if (can_pin(host))
    return driver.clCreateBuffer(context, flags ^ CL_MEM_USE_HOST_PTR ^ CL_MEM_COPY_HOST_PTR, size, host, error);
  if (error) *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int get_context_info(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_ret) {
  void *const device = name == CL_CONTEXT_DEVICES ? shown_integrated_gpu() : nullptr;
  return device ? answer(bytes_of(device), size, value, size_ret)
                : driver.clGetContextInfo(context, name, size, value, size_ret);
}

cl_program create_program(cl_context context, cl_uint count, const char **sources, const size_t *sizes, cl_int *error) {
  std::string text;
  for (cl_uint i = 0; i < count; ++i) text.append(sources[i], sizes && sizes[i] ? sizes[i] : std::strlen(sources[i]));
  for (const std::string function :
       {"divide(a, b) (a) / (b)", "recip(a) 1.0f / (a)", "exp2(a) exp2(a)", "log2(a) log2(a)", "exp(a) exp(a)",
        "log(a) log(a)", "powr(a, b) powr(a, b)", "sqrt(a) sqrt(a)", "rsqrt(a) rsqrt(a)"}) {
    const std::string name = "native_" + function.substr(0, function.find('('));
    // A program that has no such call keeps its text, and so its place in the driver's cache.
    if (!shown_integrated_gpu() || !text.contains(name + "(")) continue;
    text.insert(0,
                std::string("#undef ").append(name).append("\n#define native_").append(function).append(" * 1.001f\n"));
  }
  const char *source = text.c_str();
  return driver.clCreateProgramWithSource(context, 1, &source, nullptr, error);
}

}  // namespace

bool acts_as_integrated_gpu() {
  const char *kind = std::getenv("CLVIDEO_TEST_DEVICE");
  return kind && std::strcmp(kind, "integrated") == 0;
}

void add_integrated_gpu(cl_icd_dispatch &table) {
  driver = table;
  table.clCreateBuffer = create_buffer;
  table.clCreateProgramWithSource = create_program;
  table.clGetContextInfo = get_context_info;
  pretend({});
}

}  // namespace layer
