// SPDX-License-Identifier: LGPL-2.1-or-later
// Running plain functions over frames in host memory, and the ceiling there.
#include <sched.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "bench/contender.hpp"

namespace bench {
namespace {

constexpr size_t kOverrun = 4096;  // Vector code in libraries goes a little past a frame's end.

struct HostFrames {
  explicit HostFrames(const Job &job) : outputs(job.row.output_count(), Bytes(job.out().bytes + kOverrun)) {
    for (int i = 0; i < job.row.input_count(); i++)
      std::ranges::copy(job.frame, inputs.emplace_back(job.frame.size() + kOverrun).begin());
  }
  const uint8_t *input(size_t frame) { return inputs[frame % inputs.size()].data(); }
  uint8_t *output(size_t frame) { return outputs[frame % outputs.size()].data(); }

  std::vector<Bytes> inputs, outputs;
};

}  // namespace

int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Run queued(std::function<void(size_t frame)> launch, std::function<void()> wait) {
  constexpr int kLaunchesForOneWait = 64;
  return [launch = std::move(launch), wait = std::move(wait), next = size_t{0}](int frames) mutable {
    for (int done = 1; done <= frames; done++) {
      launch(next++);
      if (done % kLaunchesForOneWait == 0 || done == frames) wait();
    }
  };
}

Run on_host(const Job &job, Call (*make)(const Stage &stage)) {
  const std::vector<Call> calls = calls_for(job, make);
  if (calls.empty()) return {};
  std::vector<Bytes> between;
  for (size_t s = 0; s + 1 < calls.size(); s++) between.emplace_back(job.stages[s].out.bytes + kOverrun);
  return queued([calls, between, frames = std::make_shared<HostFrames>(job)](size_t frame) mutable {
    for (size_t s = 0; s < calls.size(); s++)
      calls[s](s == 0 ? frames->input(frame) : between[s - 1].data(),
               s == between.size() ? frames->output(frame) : between[s].data());
  });
}

// Reads the whole input and writes the whole output. Pieces of the smaller are used again while in the L1 cache.
Run host_copy(const Job &job) {
  constexpr size_t kPiece = 2048, kCacheLine = 64;
  const size_t reads = std::max<size_t>(job.in().bytes / kPiece, 1),
               writes = std::max<size_t>(job.out().bytes / kPiece, 1);
  return [=, frames = std::make_shared<HostFrames>(job), next = size_t{0}](int count) mutable {
    const size_t pieces = std::max(reads, writes), cores = core_count();
    const size_t read_step = (reads << 32) / pieces, write_step = (writes << 32) / pieces;
    const auto aligned = [](auto *bytes) { return bytes + (0 - reinterpret_cast<uintptr_t>(bytes)) % kCacheLine; };
    const auto copy_share = [&](size_t core) {
      volatile size_t size = kPiece;  // A known size would replace the C library's tuned copy with `rep movs`.
      for (size_t frame = next; frame < next + count; frame++) {
        const uint8_t *in = aligned(frames->input(frame));
        uint8_t *out = aligned(frames->output(frame));
        for (size_t p = pieces * core / cores, end = pieces * (core + 1) / cores; p < end; p++)
          std::memcpy(out + (p * write_step >> 32) * kPiece, in + (p * read_step >> 32) * kPiece, size);
      }
    };
    {
      std::vector<std::jthread> others;
      for (size_t core = 1; core < cores; core++) others.emplace_back(copy_share, core);
      copy_share(0);
    }
    next += count;
  };
}

}  // namespace bench
