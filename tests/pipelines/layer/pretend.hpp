// SPDX-License-Identifier: LGPL-2.1-or-later
// The layer's made-up platforms and devices.
#pragma once

#include <CL/cl_layer.h>

#include <string_view>

namespace layer {

// Replaces the entries of `table` that list and describe devices.
void add_pretend_devices(cl_icd_dispatch &table);

// Null unless the integrated GPU is the one device on show.
cl_device_id shown_integrated_gpu();

// Each turns an argument that names a made-up platform or device into one that the driver knows.
cl_platform_id to_real(cl_platform_id platform);
cl_device_id to_real(cl_device_id device);
const cl_device_id *to_real(const cl_device_id *devices);
const cl_context_properties *to_real(const cl_context_properties *properties);
template <class Other>
Other to_real(Other other) {
  return other;
}

// Answers a clGet*Info call.
cl_int answer(std::string_view bytes, size_t size, void *value, size_t *size_ret);
template <class Value>
std::string_view bytes_of(const Value &value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}
inline std::string_view with_terminator(const char *text) { return {text, std::string_view(text).size() + 1}; }

}  // namespace layer
