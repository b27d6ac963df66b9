// SPDX-License-Identifier: LGPL-2.1-or-later
// The named, typed things that a kernel can take. An operation defines each once, as a constant. Source::use() then
// puts it in the kernel's parameter list, as `args.NAME`, and Arguments::set() gives it its value.
#pragma once

#include <array>
#include <string_view>

#include "kernels/shared/arguments.h"

namespace clcore {

using Float4 = std::array<float, 4>;
using Float16 = std::array<float, 16>;

// A type's name in OpenCL C. A structure from kernels/shared/ has the same name in both languages.
template <class Type>
inline constexpr const char *kOpenClType = nullptr;
#define CLCORE_OPENCL_TYPE(Type, name) \
  template <>                          \
  inline constexpr const char *kOpenClType<Type> = name
CLCORE_OPENCL_TYPE(int, "int");
CLCORE_OPENCL_TYPE(unsigned, "uint");
CLCORE_OPENCL_TYPE(float, "float");
CLCORE_OPENCL_TYPE(Float4, "float4");
CLCORE_OPENCL_TYPE(Float16, "float16");
CLCORE_OPENCL_TYPE(Box, "Box");
CLCORE_OPENCL_TYPE(LaunchRows, "LaunchRows");

// A value. Changing it compiles nothing.
template <class Type>
struct Parameter {
  std::string_view name;
};

// An array that the host fills and kernels read.
template <class Element>
struct Table {
  std::string_view name;
};

// An array that only kernels write and read.
template <class Element>
struct Scratch {
  std::string_view name;
};

struct FrameParameter {
  std::string_view name;
  int time = 0;  // For an input: its place in the stream, counted from the current frame

  bool operator==(const FrameParameter &) const = default;
};

inline constexpr FrameParameter kIn{"in"}, kPrevious{"previous", -1}, kNext{"next", 1}, kOut{"out"};
// Every kernel has this one, and its launch sets it.
inline constexpr Parameter<LaunchRows> kRows{"rows"};

}  // namespace clcore
