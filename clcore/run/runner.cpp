// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/runner.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "clcore/run/bands.hpp"
#include "clcore/run/parallel_copy.hpp"

namespace clcore {
namespace {

using Readings = std::map<Memory *, Memory::Reading>;

// Sorted by address, which is the order for locking them.
std::set<Memory *> memories_of(std::span<const Frame> frames) {
  std::set<Memory *> memories;
  for (const Frame &frame : frames)
    for (const PlaneView &view : frame.planes) memories.insert(view.memory.get());
  return memories;
}

// n bands hide all but 1/n of the shorter transfer, and each has a fixed cost. The best n is the root of their ratio.
int best_band_count(const Readings &readings, const Frame &out) {
  constexpr double kBytesForBandCost = 330e3;
  size_t bytes_up = 0, bytes_down = 0;
  for (const auto &[memory, reading] : readings) bytes_up += reading.needs_upload() ? memory->size() : 0;
  for (const Memory *memory : memories_of({&out, 1})) bytes_down += memory->size();
  const auto shorter = static_cast<double>(std::min(bytes_up, bytes_down));
  return std::clamp(static_cast<int>(std::sqrt(shorter / kBytesForBandCost)), 1, 16);
}

void enqueue_fields(Batch &batch, Operation &operation, const Frames &frames, Scan scan) {
  for (int parity = 0; parity < std::min(2, frames.out.height); parity++) {
    Frames fields = frames;
    fields.out = frames.out.field(parity);
    for (Frame &in : fields.inputs)
      if (in.height > 1) in = in.field(scan == Scan::kSwappedFields ? 1 - parity : parity);
    operation.enqueue(batch, fields, {0, fields.out.height});
  }
}

std::vector<ByteRange> ranges_in(const Memory *memory, const std::vector<MemoryPart> &parts) {
  std::vector<ByteRange> ranges;
  for (const MemoryPart &part : parts)
    if (part.memory == memory) ranges.push_back(part.range);
  return ranges;
}

}  // namespace

void Runner::run(Operation &operation, const Frames &frames, Scan scan, Delivery delivery) {
  pocl_stream_.note_frame();
  Batch batch{queues_};
  try {
    submit(batch, operation, frames, scan, delivery);
    std::set<Memory *> memories = memories_of(frames.inputs);
    // Borrowed bytes go back to their owner when this returns.
    if (delivery != Delivery::kHost && std::ranges::none_of(memories, &Memory::is_borrowed)) return;
    context_->wait(batch.commands, pace_);
    memories.merge(memories_of({&frames.out, 1}));
    for (Memory *memory : memories) memory->mark_complete(batch.commands);
  } catch (const std::exception &) {
    context_->current_failure();
    // What was queued still uses memory that the caller is about to let go.
    for (const cl::CommandQueue *queue : {&queues_.uploads, &queues_.compute, &queues_.downloads}) clFinish((*queue)());
    throw;
  }
}

void Runner::submit(Batch &batch, Operation &operation, const Frames &frames, Scan scan, Delivery delivery) {
  // The outputs come first. They may take long to become free, and other threads must not find the inputs locked then.
  std::map<Memory *, Memory::Writing> writings;
  for (Memory *memory : memories_of({&frames.out, 1}))
    writings.try_emplace(memory, *memory, batch, delivery == Delivery::kHost);
  Readings readings;
  for (Memory *memory : memories_of(frames.inputs)) readings.try_emplace(memory, *memory, batch);

  const bool can_overlap =
      delivery == Delivery::kHost && scan == Scan::kProgressive && !context_->hardware.shares_host_memory;
  const std::vector<Band> bands =
      cut_into_bands(operation, frames, can_overlap ? best_band_count(readings, frames.out) : 1);

  ParallelCopy staging;
  std::vector<size_t> staging_marks;
  for (const Band &band : bands) {
    for (const auto &[memory, range] : band.inputs)
      if (const auto bytes = importer_.staged_bytes(*memory); !bytes.empty())
        staging.add(readings.at(memory).host() + range.begin, &bytes[range.begin], range.size());
    staging_marks.push_back(staging.mark());
  }
  staging.start();

  const bool uploads = std::ranges::any_of(readings, [](const auto &entry) { return entry.second.needs_upload(); });
  for (size_t b = 0; b < bands.size(); b++) {
    staging.finish(staging_marks[b]);
    for (const auto &[memory, range] : bands[b].inputs) readings.at(memory).fetch(range);
    // If a command that made the input fails, the output has failed too.
    std::ranges::copy(batch.awaited, std::back_inserter(batch.commands));
    // A queue must be flushed before another waits for its commands.
    if (uploads) queues_.uploads.flush();
    if (scan == Scan::kProgressive)
      operation.enqueue(batch, frames, bands[b].rows);
    else
      enqueue_fields(batch, operation, frames, scan);
    queues_.compute.flush();
    for (auto &[memory, writing] : writings) writing.add_band(ranges_in(memory, bands[b].outputs));
    if (delivery == Delivery::kHost) queues_.downloads.flush();
  }
  for (auto &[memory, reading] : readings) reading.finish();
  for (auto &[memory, writing] : writings) writing.finish();
}

}  // namespace clcore
