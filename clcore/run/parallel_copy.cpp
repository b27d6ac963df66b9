// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/parallel_copy.hpp"

#include <glib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <thread>

namespace clcore {
namespace {

constexpr size_t kPieceBytes = size_t{64} << 10;
// More helpers would spend more processor time, on waking and on waiting for the memory, than they save.
constexpr size_t kPiecesForEachHelper = 8;
constexpr guint kMostHelpers = 5;

// Non-temporal stores. Bytes left in the caches of processors that then sleep are uploaded at a seventh of the speed.
void copy_past_caches(uint8_t *to, const uint8_t *from, size_t size) {
  size_t done = 0;
#ifdef __SSE2__
  // A processor prefetches within one page at a time, so reading four runs at once takes 30% less time.
  constexpr size_t kLine = 64, kRuns = 4, kBytesAhead = 512;
  done = std::min(size, (0 - reinterpret_cast<uintptr_t>(to)) % kLine);
  std::memcpy(to, from, done);
  const size_t run_bytes = (size - done) / kRuns / kLine * kLine;
  for (size_t start = done; start < done + run_bytes; start += kLine) {
    for (size_t line = start; line < start + kRuns * run_bytes; line += run_bytes) {
      __builtin_prefetch(from + std::min(line + kBytesAhead, size), 0, 2);
      for (size_t at = line; at < line + kLine; at += sizeof(__m128i))
        _mm_stream_si128(reinterpret_cast<__m128i *>(to + at),
                         _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + at)));
    }
  }
  done += kRuns * run_bytes;
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, size - done);
}

}  // namespace

struct ParallelCopy::Work {
  struct Piece {
    Piece(uint8_t *to, const uint8_t *from, size_t size) : to(to), from(from), size(size) {}

    uint8_t *to;
    const uint8_t *from;
    size_t size;
    std::atomic<bool> done = false;
  };

  // False if there was none left to take.
  bool copy_one() {
    const size_t number = next++;
    if (number >= pieces.size()) return false;
    Piece &piece = pieces[number];
    copy_past_caches(piece.to, piece.from, piece.size);
    piece.done = true;
    return true;
  }

  std::deque<Piece> pieces;
  std::atomic<size_t> next = 0;
};

ParallelCopy::ParallelCopy() : work_(std::make_shared<Work>()) {}

ParallelCopy::~ParallelCopy() { finish(mark()); }

void ParallelCopy::add(uint8_t *to, const uint8_t *from, size_t size) {
  for (size_t at = 0; at < size; at += kPieceBytes)
    work_->pieces.emplace_back(to + at, from + at, std::min(kPieceBytes, size - at));
}

size_t ParallelCopy::mark() const { return work_->pieces.size(); }

void ParallelCopy::start() {
  if (mark() < kPiecesForEachHelper) return;
  using Share = std::shared_ptr<Work>;
  constexpr auto kHelp = [](gpointer share, gpointer) {
    const std::unique_ptr<Share> work(static_cast<Share *>(share));
    while ((*work)->copy_one()) continue;
  };
  static const guint helpers = std::clamp(g_get_num_processors() - 1, 1U, kMostHelpers);
  // Not exclusive, so that its threads end once they have no work.
  static GThreadPool *const pool = g_thread_pool_new(kHelp, nullptr, helpers, FALSE, nullptr);
  for (size_t i = std::min<size_t>(helpers, mark() / kPiecesForEachHelper); i > 0; i--)
    g_thread_pool_push(pool, new Share(work_), nullptr);
}

void ParallelCopy::finish(size_t mark) {
  // This spins, since a helper finishes its last piece sooner than a sleep would end.
  for (; finished_ < mark; finished_++)
    while (!work_->pieces[finished_].done)
      if (!work_->copy_one()) std::this_thread::yield();
}

}  // namespace clcore
