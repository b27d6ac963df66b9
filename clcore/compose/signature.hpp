// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <string>
#include <vector>

#include "clcore/compose/parameters.hpp"
#include "clcore/video/format.hpp"

namespace clcore {

// What a kernel takes. Both its text and the binding of its arguments follow from this one list.
// The order is: for each frame a buffer for each plane and a FrameLayout, and then the other parameters.
struct Signature {
  struct Frame {
    FrameParameter parameter;
    const Format *format;
    // On a GPU: the bytes that each plane's rows must be aligned to for the unchecked kernel.
    std::array<int, kMostPlanes> alignment{1, 1, 1, 1};
  };
  enum class Kind { kValue, kTable, kScratch, kLocalScratch };
  struct Other {
    Kind kind;
    std::string name, type;
    size_t bytes;  // Of the argument itself, which for an array is a handle
  };

  Frame &frame(FrameParameter parameter);
  // Returns the expression for it in a kernel. Adding one name again changes nothing.
  std::string add(Other other);

  // The structure `Arguments`, in which the kernel's functions pass everything on.
  [[nodiscard]] std::string arguments_type() const;
  // A kernel that gathers its parameters into `args`, and then runs `statements`.
  [[nodiscard]] std::string kernel(const std::string &name, const std::string &statements) const;
  [[nodiscard]] std::vector<size_t> argument_sizes() const;

  std::vector<Frame> frames;
  std::vector<Other> others;
  std::vector<std::string> variables;  // Declarations of further fields of `args`, which the kernel sets itself
};

}  // namespace clcore
