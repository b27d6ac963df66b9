// SPDX-License-Identifier: LGPL-2.1-or-later
// Controls an OpenCL layer that sits between the ICD loader and the real driver. Every call is thread-safe.
#pragma once

#include <CL/cl.h>

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace layer {

// Asks the loader for the layer. Call it before the process's first OpenCL call.
void install();
// With CLVIDEO_TEST_DEVICE=integrated the layer shows one integrated GPU, in any program that loads it:
// - A buffer over host pages is a copy of them, which only reads and writes bring up to date.
// - Pages that are read-only or belong to a file, as a camera's do, are refused.
// - The native_ functions are as coarse as OpenCL lets the half_ ones be.

// False if the loader does not support layers.
bool loaded();

struct Fault {
  std::string call;
  int nth = 1;
  cl_int code = CL_OUT_OF_RESOURCES;
  // The call succeeds, but its command does no work and ends with `code`, as do those that depend on it or follow it
  // in its queue.
  bool late = false;
};
inline constexpr const char *kPlantedBuildLog = "planted.cl:1:1: error: the layer refuses this program";

// Clears the call counts, and makes one call fail.
void arm(const Fault &fault);
bool fired();
// Makes each kernel and transfer wait this long in its queue, which exposes a missing wait.
void delay_commands(std::chrono::milliseconds delay);
// Replaces every program with one that does nothing, so that many can be built cheaply.
void hollow_out_programs();

struct Device {
  int platform = 0;
  std::string name;
  cl_device_type type = CL_DEVICE_TYPE_CPU;
  cl_ulong memory = cl_ulong{1} << 32;
  bool integrated = false;                             // A GPU that shares the host's memory
  std::map<cl_device_info, std::string> answers = {};  // The bytes of any other answers that differ from the real ones
};
// Shows these devices instead of the real ones. The first real device does their work. A platform index that no
// device has is a platform with no devices.
void pretend(const std::vector<Device> &devices);

// Makes clCreateBuffer refuse all host pages.
void refuse_host_pages();

// Undoes all of the above, and clears the counts and peaks below.
void reset();

using Counts = std::map<std::string, int>;
// How often each function that can fail was called.
Counts calls();
// The objects that have not been released, by the function that made them.
Counts live_objects();
// The same, once there are none or half a minute has passed. Another thread may hold the last reference to a pipeline.
Counts objects_left_for_good();
// The most bytes held in buffer objects at once.
size_t peak_bytes();
// How many CL_MEM_USE_HOST_PTR buffers were made over the bytes of a live one, which OpenCL leaves undefined.
int host_overlaps();

}  // namespace layer
