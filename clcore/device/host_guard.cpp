// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/host_guard.hpp"

#include <dlfcn.h>
#include <glib.h>

namespace clcore {
namespace {

constexpr const char *kHwlocPlugins = "HWLOC_PLUGINS_PATH";

// Another of the program's threads may have installed a handler meanwhile, and that one must stay.
bool belongs_to_a_driver(const struct sigaction &action) {
  Dl_info owner{};
  return dladdr(reinterpret_cast<void *>(action.sa_handler), &owner) != 0 &&
         g_regex_match_simple("/lib(LLVM|pocl|intelocl|igc|amd_comgr|[^/]*clang)[^/]*$", owner.dli_fname,
                              GRegexCompileFlags{}, GRegexMatchFlags{});
}

}  // namespace

HostGuard::HostGuard() {
  for (int signal = 1; signal < kStandardSignals; signal++) sigaction(signal, nullptr, &actions_[signal]);
  sigaltstack(nullptr, &signal_stack_);
  if (const char *value = g_getenv(kHwlocPlugins)) hwloc_plugins_ = value;
}

HostGuard::~HostGuard() {
  for (int signal = 1; signal < kStandardSignals; signal++) {
    struct sigaction now{};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler != actions_[signal].sa_handler && belongs_to_a_driver(now))
      sigaction(signal, &actions_[signal], nullptr);
  }
  sigaltstack(&signal_stack_, nullptr);
  if (g_strcmp0(g_getenv(kHwlocPlugins), "/dev/null") != 0 || hwloc_plugins_ == "/dev/null") return;
  if (hwloc_plugins_)
    g_setenv(kHwlocPlugins, hwloc_plugins_->c_str(), TRUE);
  else
    g_unsetenv(kHwlocPlugins);
}

}  // namespace clcore
