// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <csignal>
#include <optional>
#include <string>

namespace clcore {

// Undoes what a driver did to the host program while this lived. Hold one around any call that may start a compiler.
//
// LLVM takes over fifteen signals and the thread's signal stack. PoCL also hides every integer division by zero, and
// sets a variable that disables hwloc's plugins. Both do so once in a process, and work as well without.
class HostGuard {
 public:
  HostGuard();
  HostGuard(const HostGuard &) = delete;
  ~HostGuard();

 private:
  static constexpr int kStandardSignals = 32;

  std::array<struct sigaction, kStandardSignals> actions_{};
  stack_t signal_stack_{};
  std::optional<std::string> hwloc_plugins_;
};

}  // namespace clcore
