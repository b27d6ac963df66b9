// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/parallel_copy.hpp"

#include <glib.h>

#include <algorithm>
#include <cstring>

namespace clcore {
namespace {

using Task = std::packaged_task<void()>;

constexpr size_t kPieceBytes = size_t{384} << 10;
constexpr guint kMostThreads = 8;

GThreadPool *copiers() {
  static GThreadPool *const pool =
      g_thread_pool_new([](gpointer task, gpointer) { (*std::unique_ptr<Task>(static_cast<Task *>(task)))(); }, nullptr,
                        std::min(kMostThreads, g_get_num_processors()), TRUE, nullptr);
  return pool;
}

}  // namespace

void ParallelCopy::start(uint8_t *to, const uint8_t *from, size_t size) {
  if (size < kPieceBytes / 2) {  // Quicker than waking a thread
    std::memcpy(to, from, size);
    return;
  }
  for (size_t at = 0; at < size; at += kPieceBytes) {
    auto task = std::make_unique<Task>([=] { std::memcpy(to + at, from + at, std::min(kPieceBytes, size - at)); });
    pieces_.push_back(task->get_future());
    g_thread_pool_push(copiers(), task.release(), nullptr);
  }
}

void ParallelCopy::wait() {
  for (; !pieces_.empty(); pieces_.pop_back()) pieces_.back().wait();
}

}  // namespace clcore
