// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <thread>

#include "clcore/device/context.hpp"

namespace clcore {

// One stream's share in PoCL's worker threads, which serve the whole process. It does nothing on another driver.
//
// While any stream runs in a context of our own, each worker is pinned to a processor, unless POCL_AFFINITY is set.
// Linux wakes the workers while the submitting thread still runs, so two often share a processor, and a kernel ends
// before it moves one: small frames then take twice as long. PoCL's own setting ignores which processors we may use.
class PoclStream {
 public:
  explicit PoclStream(const Context &context);
  PoclStream(const PoclStream &) = delete;
  ~PoclStream();

  void note_frame() { thread_ = std::this_thread::get_id(); }
  // Whether a stream takes frames on another thread, so that a compilation in this process would stall it.
  static bool runs_on_another_thread();

 private:
  const bool pins_;
  std::atomic<std::thread::id> thread_;
};

}  // namespace clcore
