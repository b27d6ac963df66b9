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
