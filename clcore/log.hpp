// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace clcore {

enum class LogLevel { kSetup, kFrame, kSource };

// Takes a line for each compilation and each copy, on any thread. Set it before anything else here is used.
inline void (*log_line)(LogLevel level, const std::string &line) = [](LogLevel, const std::string &) {};

}  // namespace clcore
