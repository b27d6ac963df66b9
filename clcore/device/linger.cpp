// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/linger.hpp"

#include <glib.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "clcore/device/context.hpp"

namespace clcore {
namespace {

using Clock = std::chrono::steady_clock;

struct Kept {
  std::mutex mutex;
  std::shared_ptr<Context> context;  // A thread waits for the deadline as long as this is set.
  Clock::time_point deadline;
  bool is_exiting = false;
};

Kept &kept() {
  static auto &state = *new Kept;  // Never destroyed: its thread may outlast main().
  return state;
}

// The driver may be gone by the time that the deadline comes.
void leave_to_exit() {
  const std::lock_guard lock(kept().mutex);
  kept().is_exiting = true;
}

gpointer release_at_deadline(gpointer) {
  std::unique_lock lock(kept().mutex);
  while (Clock::now() < kept().deadline) {
    const Clock::time_point deadline = kept().deadline;
    lock.unlock();
    std::this_thread::sleep_until(deadline);
    lock.lock();
  }
  if (!kept().is_exiting) kept().context.reset();
  return nullptr;
}

std::chrono::milliseconds linger_time() {
  constexpr double kUsualSeconds = 10, kMostSeconds = 1e6;
  const char *const text = g_getenv("GST_CL_LINGER");
  const double seconds = text ? g_ascii_strtod(text, nullptr) : kUsualSeconds;
  return std::chrono::milliseconds(seconds > 0 ? static_cast<int64_t>(std::min(seconds, kMostSeconds) * 1000) : 0);
}

}  // namespace

void linger(std::shared_ptr<Context> context) {
  const std::chrono::milliseconds time = linger_time();
  if (time.count() == 0 || context->owner != Owner::kPlugin || context->retired()) return;
  [[maybe_unused]] static const int registered = std::atexit(leave_to_exit);
  const std::lock_guard lock(kept().mutex);
  if (!kept().context) {
    GThread *const thread = g_thread_try_new("clvideo-linger", release_at_deadline, nullptr, nullptr);
    if (!thread) return;
    g_thread_unref(thread);
  }
  kept().context.swap(context);
  kept().deadline = Clock::now() + time;
}

}  // namespace clcore
