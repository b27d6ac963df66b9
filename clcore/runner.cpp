// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/runner.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "clcore/bands.hpp"
#include "clcore/device/batch.hpp"
#include "clcore/device/parallel_copy.hpp"
#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

// Sorted by address, which is the order for locking them.
std::set<Memory *> memories_of(std::initializer_list<const Frame *> frames) {
  std::set<Memory *> memories;
  for (const Frame *frame : frames)
    for (const PlaneView &view : frame->planes) memories.insert(view.memory.get());
  return memories;
}

size_t bytes_of(const std::set<Memory *> &memories) {
  size_t bytes = 0;
  for (const Memory *memory : memories) bytes += memory->size();
  return bytes;
}

// n bands hide all but 1/n of the shorter transfer, and each has a fixed cost: the best n is the root of their ratio.
int band_count(size_t bytes_up, size_t bytes_down) {
  constexpr double kBytesForBandCost = 330e3;
  return std::clamp(static_cast<int>(std::sqrt(std::min(bytes_up, bytes_down) / kBytesForBandCost)), 1, 16);
}

}  // namespace

std::shared_ptr<Memory> Runner::import(std::span<const uint8_t> bytes) {
  try {
    if (auto borrowed = driver_refuses_pages_ ? nullptr : Memory::borrow(context_, bytes)) return borrowed;
  } catch (const cl::Error &) {
    driver_refuses_pages_ = true;
    log_line(LogLevel::kSetup, "the driver cannot read the input where it lies, so frames will be copied");
  }
  // One that no plane of this frame holds yet.
  auto free = std::ranges::find_if(staging_, [](const Staging &staging) { return staging.memory.use_count() == 1; });
  if (free == staging_.end()) free = staging_.emplace(free);
  if (!free->memory || free->memory->size() != bytes.size())
    free->memory = std::make_shared<Memory>(context_, bytes.size());
  free->memory->map(true);  // Waits for the last frame's upload, and marks the device's side out of date.
  free->memory->unmap(true);
  free->source = bytes.data();
  log_line(LogLevel::kFrame, cat("copy stage ", bytes.size(), " bytes"));
  return free->memory;
}

void Runner::run(Operation &operation, const Frame &in, const Frame &out, Scan scan, Delivery delivery) {
  pocl_stream_.note_frame();
  Batch batch{queues_};
  try {
    submit(batch, operation, in, out, scan, delivery == Delivery::kHost);
    const bool borrowed = std::ranges::any_of(in.planes, [](const auto &view) { return view.memory->is_borrowed(); });
    if (delivery == Delivery::kDevice && !borrowed) return;
    context_->wait(batch.commands, pace_);
    for (Memory *memory : memories_of({&in, &out})) memory->forget(batch.commands);
  } catch (const std::exception &) {
    context_->current_failure();
    // What was queued still uses memory that the caller is about to let go.
    for (const cl::CommandQueue *queue : {&queues_.uploads, &queues_.compute, &queues_.downloads}) clFinish((*queue)());
    throw;
  }
}

void Runner::submit(Batch &batch, Operation &operation, const Frame &in, const Frame &out, Scan scan, bool download) {
  std::vector<std::unique_lock<std::mutex>> locks;
  const std::set<Memory *> inputs = memories_of({&in}), outputs = memories_of({&out});
  // The outputs are ours alone, and may be long in becoming free. Others must not find the inputs locked meanwhile.
  for (Memory *memory : outputs) {
    locks.push_back(memory->lock());
    memory->begin_writing();
  }
  for (Memory *memory : inputs) locks.push_back(memory->lock());
  std::set<Memory *> stale;
  for (Memory *memory : inputs) {
    std::ranges::copy(memory->begin_reading(), std::back_inserter(batch.awaited));
    if (memory->needs_upload()) stale.insert(memory);
  }

  const bool overlaps = download && scan == Scan::kProgressive && !context_->shares_host_memory;
  const std::vector<Band> bands =
      cut_into_bands(operation, in, out, overlaps ? band_count(bytes_of(stale), bytes_of(outputs)) : 1);
  ParallelCopy staged;
  std::vector<size_t> staged_marks;
  for (const Band &band : bands) {
    for (const auto &[memory, range] : band.uploads)
      for (const Staging &staging : staging_)
        if (staging.memory.get() == memory)
          staged.add(memory->host() + range.begin, staging.source + range.begin, range.size());
    staged_marks.push_back(staged.mark());
  }
  staged.start();

  cl::Event last_kernel;
  for (size_t b = 0; b < bands.size(); b++) {
    staged.finish(staged_marks[b]);
    for (const auto &[memory, range] : bands[b].uploads)
      if (stale.contains(memory)) memory->upload(queues_, range, batch.awaited);
    std::ranges::copy(batch.awaited, std::back_inserter(batch.commands));  // The result is only as good as its input.
    if (!stale.empty()) queues_.uploads.flush();
    if (scan != Scan::kProgressive) {
      for (int parity = 0; parity < std::min(2, out.height); parity++) {
        const Frame field = out.field(parity);
        operation.enqueue(batch, in.height > 1 ? in.field(scan == Scan::kSwappedFields ? 1 - parity : parity) : in,
                          field, {0, field.height});
      }
    } else {
      operation.enqueue(batch, in, out, bands[b].rows);
    }
    queues_.compute.flush();
    last_kernel = batch.commands.back();
    if (!download) continue;
    for (const auto &[memory, range] : bands[b].downloads)
      memory->download(queues_, range, {last_kernel}, batch.commands);
    queues_.downloads.flush();
  }
  for (Memory *memory : inputs) {
    memory->used_until(queues_.compute, last_kernel);
    memory->end_reading();
  }
  for (Memory *memory : outputs) memory->end_writing(batch.commands, download);
}

}  // namespace clcore
