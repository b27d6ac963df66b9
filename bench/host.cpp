// SPDX-License-Identifier: LGPL-2.1-or-later
// Running plain functions over frames in host memory, and the ceiling there.
#include <glib.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>
#include <thread>

#include "bench/contender.hpp"

namespace bench {
namespace {

constexpr size_t kOverrun = 4096;  // Vector code in libraries goes a little past a frame's end.

struct HostFrames {
  explicit HostFrames(const Job &job) : outputs(job.row.output_count(), Bytes(job.out().bytes + kOverrun)) {
    for (int i = 0; i < job.row.input_count(); i++)
      std::ranges::copy(job.frame, aligned(inputs.emplace_back(job.frame.size() + kOverrun).data()));
  }
  const uint8_t *input(size_t frame) { return aligned(inputs[frame % inputs.size()].data()); }
  uint8_t *output(size_t frame) { return aligned(outputs[frame % outputs.size()].data()); }

  std::vector<Bytes> inputs, outputs;
};

}  // namespace

int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool is_held_to_avx2() { return g_strcmp0(g_getenv("POCL_KERNELLIB_NAME"), "avx2") == 0; }

void restart_held_to_avx2(char **arguments) {
  g_setenv("POCL_KERNELLIB_NAME", "avx2", TRUE);
  g_setenv("POCL_LLVM_CPU_NAME", "haswell", TRUE);
  g_setenv("OPENCV_CPU_DISABLE", "AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-ICL", TRUE);
  execv("/proc/self/exe", arguments);
  throw std::system_error(errno, std::generic_category(), "cannot start again");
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
      calls[s](s == 0 ? frames->input(frame) : aligned(between[s - 1].data()),
               s == between.size() ? frames->output(frame) : aligned(between[s].data()));
  });
}

// Reads the whole input and writes the whole output. Pieces of the smaller are used again while in the L1 cache.
Run host_copy(const Job &job) {
  constexpr size_t kPiece = 2048;
  const size_t reads = std::max<size_t>(job.in().bytes / kPiece, 1),
               writes = std::max<size_t>(job.out().bytes / kPiece, 1);
  return [=, frames = std::make_shared<HostFrames>(job), next = size_t{0}](int count) mutable {
    const size_t pieces = std::max(reads, writes), cores = core_count();
    const size_t read_step = (reads << 32) / pieces, write_step = (writes << 32) / pieces;
    const auto copy_share = [&](size_t core) {
      volatile size_t size = kPiece;  // A known size would replace the C library's tuned copy with `rep movs`.
      for (size_t frame = next; frame < next + count; frame++) {
        const uint8_t *in = frames->input(frame);
        uint8_t *out = frames->output(frame);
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
