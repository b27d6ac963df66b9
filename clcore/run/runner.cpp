// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/runner.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "clcore/device/waiting.hpp"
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

size_t bytes_to_upload(const Readings &readings) {
  size_t bytes = 0;
  for (const auto &[memory, reading] : readings) bytes += reading.needs_upload() ? memory->size() : 0;
  return bytes;
}

// n bands hide all but 1/n of the shorter transfer, and each has a fixed cost. The best n is the root of their ratio.
int best_band_count(size_t bytes_up, const Frame &out) {
  constexpr double kBytesForBandCost = 330e3;
  size_t bytes_down = 0;
  for (const Memory *memory : memories_of({&out, 1})) bytes_down += memory->size();
  const auto shorter = static_cast<double>(std::min(bytes_up, bytes_down));
  return std::clamp(static_cast<int>(std::sqrt(shorter / kBytesForBandCost)), 1, 16);
}

// How a frame is cut up so that its transfers overlap.
struct Overlap {
  int band_rows;
  std::optional<Halves> halves = {};
};

Overlap plan_overlap(const Operation &operation, const Frames &frames, const Readings &readings, Delivery delivery,
                     const Queues &own) {
  const int height = frames.out.height;
  const Halves *const inherited = readings.size() == 1 ? readings.begin()->second.halves() : nullptr;
  if (inherited && inherited->thread == std::this_thread::get_id()) {
    const int rows = band_rows_within(operation, frames, inherited->top_rows);
    return rows > 0 ? Overlap{rows, Halves{rows, inherited->queues}} : Overlap{height};
  }
  const size_t bytes_up = bytes_to_upload(readings);
  if (delivery == Delivery::kHost) return {ceil_div(height, best_band_count(bytes_up, frames.out))};
  // Below this, launching each of a chain's kernels twice costs more than the overlap saves.
  constexpr size_t kLeastBytesForHalves = size_t{4} << 20;
  if (bytes_up < kLeastBytesForHalves) return {height};
  // Each later element's top half is a little shorter, since it cannot read below the one before it.
  const int rows = height * 17 / 32;
  return {rows, Halves{rows, {own.compute, own.uploads}}};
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

void Runner::start(Operation &operation, const Frames &frames, Scan scan, Delivery delivery) {
  pocl_stream_.note_frame();
  Batch batch{queues_};
  try {
    submit(batch, operation, frames, scan, delivery);
  } catch (const std::exception &) {
    unfinished_.commands.append_range(batch.commands);
    give_up(batch.queues);
    throw;
  }
  // Borrowed bytes go back to their owner after finish().
  if (delivery != Delivery::kHost && std::ranges::none_of(memories_of(frames.inputs), &Memory::is_borrowed)) return;
  unfinished_.commands.append_range(batch.commands);
  unfinished_.frames.append_range(frames.inputs);
  unfinished_.frames.push_back(frames.out);
}

void Runner::finish() try {
  if (unfinished_.frames.empty()) return;
  context_->wait(unfinished_.commands, pace_);
  for (Memory *memory : memories_of(unfinished_.frames)) memory->mark_complete(unfinished_.commands);
  unfinished_ = {};
} catch (const std::exception &) {
  give_up(queues_);
  throw;
}

// What was queued still uses memory that the caller is about to let go.
void Runner::give_up(const Queues &queues) {
  context_->current_failure();
  abandon();
  for (const cl::CommandQueue &queue : {queues.uploads, queues.compute, queues.downloads}) clFinish(queue());
}

void Runner::abandon() {
  for (const cl::Event &command : unfinished_.commands)
    if (command()) clWaitForEvents(1, &command());
  unfinished_ = {};
}

// An operation's kernels share their scratch memory, so they must stay in order when they change queues.
void Runner::follow_last_kernel(Batch &batch) {
  if (last_kernel_.queue() == batch.queues.compute() || !last_kernel_.done()) return;
  if (status_of(last_kernel_.done) > CL_COMPLETE) batch.awaited.push_back(last_kernel_.done);
}

void Runner::submit(Batch &batch, Operation &operation, const Frames &frames, Scan scan, Delivery delivery) {
  // The outputs come first. They may take long to become free, and other threads must not find the inputs locked then.
  std::map<Memory *, Memory::Writing> writings;
  for (Memory *memory : memories_of({&frames.out, 1}))
    writings.try_emplace(memory, *memory, batch, delivery == Delivery::kHost);
  Readings readings;
  for (Memory *memory : memories_of(frames.inputs)) readings.try_emplace(memory, *memory, batch);

  const bool can_overlap = scan == Scan::kProgressive && !context_->hardware.shares_host_memory;
  auto [band_rows, halves] =
      can_overlap ? plan_overlap(operation, frames, readings, delivery, queues_) : Overlap{frames.out.height};
  const std::vector<Band> bands = cut_into_bands(operation, frames, band_rows, halves ? 2 : INT_MAX);
  if (bands.size() == 1) halves.reset();
  if (halves) halves->top_rows = bands[0].rows.end;

  ParallelCopy staging;
  std::vector<size_t> staging_marks;
  for (const Band &band : bands) {
    for (const auto &[memory, range] : band.inputs)
      if (const auto bytes = importer_.staged_bytes(*memory); !bytes.empty() && readings.at(memory).needs_upload())
        staging.add(readings.at(memory).host() + range.begin, &bytes[range.begin], range.size());
    staging_marks.push_back(staging.mark());
  }
  staging.start();

  const bool uploads = bytes_to_upload(readings) > 0;
  for (size_t b = 0; b < bands.size(); b++) {
    if (halves) batch.queues.use_only(halves->queues[b]);
    staging.finish(staging_marks[b]);
    for (const auto &[memory, range] : bands[b].inputs) readings.at(memory).fetch(range);
    // If a command that made the input fails, the output has failed too.
    batch.commands.append_range(batch.awaited);
    // A queue must be flushed before another waits for its commands.
    if (uploads) batch.queues.uploads.flush();
    follow_last_kernel(batch);
    if (scan == Scan::kProgressive)
      operation.enqueue(batch, frames, bands[b].rows);
    else
      enqueue_fields(batch, operation, frames, scan);
    if (!context_->hardware.shares_host_memory) {
      last_kernel_.queue = batch.queues.compute;
      last_kernel_.done = batch.commands.back();
    }
    batch.queues.compute.flush();
    for (auto &[memory, writing] : writings) writing.add_band(ranges_in(memory, bands[b].outputs));
    if (delivery == Delivery::kHost) batch.queues.downloads.flush();
  }
  for (auto &[memory, reading] : readings) reading.finish();
  for (auto &[memory, writing] : writings) writing.finish(halves);
}

}  // namespace clcore
