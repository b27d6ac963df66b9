// SPDX-License-Identifier: LGPL-2.1-or-later
// Preloaded under ThreadSanitizer, tells it of GLib's locks. They are bare futexes, which it cannot see.
#include <dlfcn.h>

#include <cstdint>

extern "C" {
[[gnu::weak]] void __tsan_acquire(void *address);
[[gnu::weak]] void __tsan_release(void *address);
}

// Declares `name` as the real call between a release and an acquisition of `lock`, each made if its flag is set.
// Spare arguments and results are harmless on the 64-bit calling conventions.
#define ANNOTATE(name, lock, releases, acquires)                                           \
  extern "C" int name(void *first, void *second, std::int64_t third) {                     \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    if ((releases) && __tsan_release) __tsan_release(lock);                                \
    const int result = next(first, second, third);                                         \
    if ((acquires) && __tsan_acquire) __tsan_acquire(lock);                                \
    return result;                                                                         \
  }

ANNOTATE(g_mutex_lock, first, false, true)
ANNOTATE(g_mutex_unlock, first, true, false)
ANNOTATE(g_cond_wait, second, true, true)
ANNOTATE(g_cond_wait_until, second, true, true)

// GLib's calls to its own locks cannot be intercepted, so a thread pool's hand-over is told by the job's address.
extern "C" int g_thread_pool_push(void *pool, void *job, void *error) {
  static const auto next = reinterpret_cast<decltype(&g_thread_pool_push)>(dlsym(RTLD_NEXT, "g_thread_pool_push"));
  if (__tsan_release) __tsan_release(job);
  return next(pool, job, error);
}

using Work = void (*)(void *job, void *data);

extern "C" void *g_thread_pool_new(Work work, void *data, int threads, int exclusive, void *error) {
  static const auto next = reinterpret_cast<decltype(&g_thread_pool_new)>(dlsym(RTLD_NEXT, "g_thread_pool_new"));
  struct Call {
    Work work;
    void *data;
  };
  const Work annotated = [](void *job, void *call) {
    if (__tsan_acquire) __tsan_acquire(job);
    static_cast<Call *>(call)->work(job, static_cast<Call *>(call)->data);
  };
  return next(annotated, new Call{work, data}, threads, exclusive, error);
}
