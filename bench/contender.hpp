// SPDX-License-Identifier: LGPL-2.1-or-later
// Everything that is timed: this plugin, its peers and the ceilings.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bench/row.hpp"

typedef struct _GstClContext GstClContext;  // NOLINT(modernize-use-using)

namespace bench {

using Bytes = std::vector<uint8_t>;

struct Device {
  GstClContext *context;  // Open until the process ends
  std::string name, driver;
  bool gpu;
};

// `request` is read as the elements' "device" property is; empty is its default.
Device open_device(const std::string &request);

// One frame of the row's content: noise, the picture in `picture_file`, or a generated picture.
Bytes make_frame(const Row &row, const std::string &picture_file);

struct Job {
  const Device &device;
  Row row;
  std::vector<Stage> stages;
  Bytes frame;

  [[nodiscard]] const Picture &in() const { return stages.front().in; }
  [[nodiscard]] const Picture &out() const { return stages.back().out; }
};

// Processes a number of frames, and returns when the last is complete.
using Run = std::function<void(int frames)>;

// Returns an empty Run if the contender does not offer the job's work, and throws if it should but cannot.
using Prepare = Run (*)(const Job &job);

Run our_pipeline(const Job &job);
Run our_kernels(const Job &job);

Run host_copy(const Job &job);
Run device_copy(const Job &job);
Run link_copy(const Job &job);

Run videoconvert_peer(const Job &job);
Run videoconvertscale_peer(const Job &job);
Run videoflip_peer(const Job &job);
Run videomedian_peer(const Job &job);
Run bayer2rgb_peer(const Job &job);
Run glshader_peer(const Job &job);
Run cudaconvert_peer(const Job &job);
Run glcolorconvert_peer(const Job &job);
Run gleffects_peer(const Job &job);
Run npp_peer(const Job &job);
Run opencv_peer(const Job &job);
Run opencv_regions_peer(const Job &job);
Run opencv_opencl_peer(const Job &job);
Run swscale_peer(const Job &job);
Run avfilter_peer(const Job &job);
Run libyuv_peer(const Job &job);
Run zimg_peer(const Job &job);

// Calls `launch` with the number of each frame, and `wait` after each 64 and after the last.
Run queued(std::function<void(size_t frame)> launch, std::function<void()> wait = [] {});

using Call = std::function<void(const uint8_t *in, uint8_t *out)>;

// One Call for each stage, or none if `make` gives none for any of them.
template <class Make>
auto calls_for(const Job &job, Make make) {
  std::vector<decltype(make(job.stages[0]))> calls;
  for (const Stage &stage : job.stages)
    if (!calls.emplace_back(make(stage))) return decltype(calls)();
  return calls;
}

// Runs a library's calls over frames in host memory.
Run on_host(const Job &job, Call (*make)(const Stage &stage));

// The start of each plane of a frame.
template <class Byte>
std::array<Byte *, clcore::kMostPlanes> planes_of(const Picture &picture, Byte *frame) {
  std::array<Byte *, clcore::kMostPlanes> planes{};
  for (size_t p = 0; p < picture.format->planes.size(); p++) planes[p] = frame + picture.offset[p];
  return planes;
}

inline constexpr size_t kCacheLine = 64;

// The first byte from `bytes` on that starts a cache line.
template <class Byte>
Byte *aligned(Byte *bytes) {
  return bytes + (0 - reinterpret_cast<uintptr_t>(bytes)) % kCacheLine;
}

int core_count();

// Whether the process was started so that every contender leaves AVX-512 unused.
bool is_held_to_avx2();
// Starts the process again in that way. OpenCV reads its setting before main().
[[noreturn]] void restart_held_to_avx2(char **arguments);

}  // namespace bench
