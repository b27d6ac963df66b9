// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <stdexcept>
#include <string>

namespace clcore {

// The one failure that callers handle. what() names the cause for a user.
struct Error : std::runtime_error {
  enum class Kind { kNoDevice, kNoMemory, kBadFrame, kBadSetting, kDriver };

  Error(Kind kind, const std::string &message, std::string detail = {})
      : std::runtime_error(message), kind(kind), detail(std::move(detail)) {}

  Kind kind;
  std::string detail;  // A build log, if there is one
};

// The exception being handled, OpenCL's and the standard library's too, as an Error. Call it in a catch block.
Error current_error();

}  // namespace clcore
