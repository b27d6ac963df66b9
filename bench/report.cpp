// SPDX-License-Identifier: LGPL-2.1-or-later
// The page of figures.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

#include "bench/results.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;
using Rows = std::vector<Result>;

constexpr const char *kIntroduction = R"(# Performance

`clvideo-bench` wrote this page. Times are microseconds for one frame, so less is better. The ceiling is a plain copy of
the same bytes, timed in the same run. The goal for every row is twice the speed of the fastest peer or, where that
would pass the ceiling, 80% of the ceiling (90% of a GPU's link). Processor time should also be at most 100% of the most
frugal peer's. [Another page](pipelines.md) has whole transcodes, and what changes cost.

![The headline rows: our speed as a multiple of the fastest peer's](performance.svg)
)";

constexpr const char *kMethod = R"(
## Method

    meson test -C build --benchmark -v    # builds the benchmark, and times the headline rows
    build/bench/clvideo-bench --device cpu --picture Wood.ppm --avx2 --save docs/performance/avx2.tsv
    build/bench/clvideo-bench --device cpu --picture Wood.ppm --save docs/performance/avx512.tsv
    build/bench/clvideo-bench --device gpu --picture Wood.ppm --save docs/performance/gpu.tsv
    build/bench/clvideo-bench --report docs/performance/*.tsv --into docs

The [data files](performance/) have every row, with tabs between the cells. A peer is `name=time=processor time`.
Files with `conda` in their names come from a build against conda-forge's peers, run with `OMP_WAIT_POLICY=passive` so
that OpenCV's idle threads do not spin. Where two files have a row for one device, this page shows the one in which we
fare worse. The AVX2 files are from a Zen 3 processor. `avx512.tsv` is from two of a Xeon's 16 cores, chosen with `taskset`
and `POCL_MAX_PTHREAD_COUNT=2`, and was made with `--seconds 0.08` and without FFmpeg's filters. It and `gpu.tsv` are
for commit 90d85dd, so their rows for deinterlacing, turns, regions and `clkernel` do not time the present code.

`--help` lists the options that choose rows, and that change their size, content, memory or interface. `Wood.ppm` is a
photograph by Jean-François Fortin Tam, from Debian's `mate-backgrounds`, scaled to 1920×1080. Canny's time, ours and
the peers', depends on the picture.

This plugin, the ceiling and each peer take turns for five short rounds, after a warm-up; a very slow peer gets fewer.
A time is the median of the rounds. Processor time is the mean over them, for all the threads of the process. Machines
are noisy, so compare figures from one run only.

Unless a row's name says otherwise, frames of noise are pushed into the first pad, as `gst-launch-1.0` does, with no
`queue`. They come from the pool that the element proposes, eight in rotation, and every output is mapped.

| In a name | Meaning |
|---|---|
| `plain` | The input is in ordinary memory |
| `picture` | A photograph given with `--picture`, or else a generated picture of overlapping shaded discs with grain |
| `app` | From `appsrc` to `appsink`, in ordinary memory, with two frames in flight |
| `device` | Through the C API: wrapped `cl_mem` in, and frames kept on the device out, with four in flight |
| `kernel` | The elements' own launches, with no GStreamer: 16 inputs and 16 outputs on the device, and one wait for 64 frames |
| `nearest` | `chroma-filter=nearest`, or for `scale` that method |
| `translucent` | Alpha is noise. In other rows a scaler's input is opaque, since no peer weights by alpha. |
| `tensor` | Letterboxed and normalised |
| `turn` | A quarter turn |
| `deinterlace` | One frame in, and two out |
| `16 regions` | Squares from 90 to 360 pixels, each to a normalised tensor by `bilinear-fast`. The ceiling counts one tensor |
| `srgb` | With `auto-white-balance=true` too |
| `against`, `streams` | Compared with one stream of ours, not with a peer |
| `first frame` | In a new process, from an open device to the first output; the cold figure includes opening it |

| Ceiling | What it is |
|---|---|
| CPU | `memcpy` on all cores, reading every input byte and writing every output byte, with the same rotation |
| GPU, `kernel` and `device` | A copy kernel that does the same |
| GPU, others | The input up and the output down at once, in pinned memory |

A chain's ceiling counts only its first input and its last output. A share can pass 100% where the work needs only
part of its input, or keeps more of it in a cache than the copy does.

| Peer | How it is run |
|---|---|
| `videoconvert`, `videoconvertscale` | On all cores, with their defaults, which include fast paths that repeat chroma and, for the default `scale` row, two taps |
| swscale | On all cores. Beside our default chroma filter it is told to interpolate chroma |
| OpenCV | On all the cores it will use. Its gradient of a colour frame goes through grey. Its tensor is `cvtColor`, a two-tap `resize`, `split` and `convertTo`. It demosaics by VNG, which follows edges in all three colours as ours does, and does a 3×3 kernel by `filter2D` |
| zimg | On all cores, a slice each, for planar YUV |
| FFmpeg | libavfilter on all cores: `zscale` with `tonemap`, `transpose` and `bwdif`. Not in the H100's rows |
| `videoflip` | On one thread, as it has no others |
| libyuv | On one thread, as it has no others |
| NPP | The same work on the GPU, in rows from host memory between an upload and a download. Its gradient has 16 bits, its range is two comparisons, and it has only a simpler demosaicing than ours |
| `bayer2rgb` | On one thread. It is bilinear, and so of lower quality |
| OpenCV OpenCL | In `kernel` rows only. It leaves a driver thread spinning, which counts in those rows' processor time and adds up to 5 µs to each of our launches |
| `cudaconvert`, GL elements | Between their upload and download elements. GL has no median, so beside a chain it does only the Sobel |

A function that can only repeat chroma is timed only beside `chroma-filter=nearest`, and a resize that does not
antialias only beside a method that does not. The default `scale` and `tensor` rows are the exceptions: they compare
what each side does when asked for nothing. The benchmark does not compare pixels; the tests do.
)";

template <class Wanted>
Rows rows_where(const Results &run, Wanted wanted) {
  Rows rows;
  std::ranges::copy_if(run.rows, std::back_inserter(rows), wanted);
  return rows;
}

std::string table(const Rows &rows) {
  std::string text =
      "\n| Row | Ours | Fastest peer | Our speed | Share of the ceiling | Our processor time | Of the most frugal "
      "peer's | Goal "
      "|\n|---|--:|---|--:|--:|--:|--:|---|\n";
  for (const Result &row : rows) {
    const Timing *const peer = row.fastest_peer();
    text += cat("| ", row.name, " | ", figure(row.ours.wall), " | ",
                peer ? cat(peer->name, " ", figure(peer->wall), " | ", figure(row.times_peer()), "×") : " | ", " | ",
                row.ceiling.name.empty() ? "" : percent(row.ceiling_share()), " | ", figure(row.ours.processor), " | ",
                peer ? percent(row.processor_share()) : "", " | ", row.verdict(), " |\n");
  }
  return text;
}

std::string headlines(const Results &run) {
  std::string text = "\n";
  for (const auto &[name, value] : std::span(run.facts).subspan(1)) text += cat("- ", name, ": ", value, "\n");
  for (const std::string &why : run.skipped) text += cat("- Not timed: ", why, "\n");
  return text + table(rows_where(run, [](const Result &row) { return row.section == "headline"; }));
}

std::string vision(const Results &run) {
  const Rows rows = rows_where(run, [](const Result &row) { return row.section == "vision"; });
  return rows.empty() ? "\nNot timed.\n" : table(rows);
}

std::string losses(const Results &run) {
  constexpr size_t kMostShown = 8;
  const Rows rivalled = rows_where(run, [](const Result &row) { return !row.peers.empty(); });
  Rows lost = rows_where(run, &Result::loses);
  std::string text =
      cat("\nOf ", rivalled.size(), " rows with a peer, ", std::ranges::count(rivalled, "met", &Result::verdict),
          " meet the goal, and ", lost.size(), " are slower than the fastest peer.");
  std::ranges::stable_sort(lost, {}, &Result::times_peer);
  if (lost.size() > kMostShown) {
    text += cat(" These are the worst ", kMostShown, ".");
    lost.resize(kMostShown);
  }
  return cat(text, "\n", lost.empty() ? "" : table(lost));
}

// Joins the runs on one device, which differ in their peers.
std::vector<Results> by_device(const std::vector<Results> &runs) {
  std::vector<Results> joined;
  for (const Results &run : runs) {
    const auto first = std::ranges::find(joined, run.facts[0], [](const Results &other) { return other.facts[0]; });
    if (first == joined.end()) {
      joined.push_back(run);
      continue;
    }
    for (const auto &fact : run.facts)
      if (!std::ranges::contains(first->facts, fact)) first->facts.push_back(fact);
    for (const Result &row : run.rows) {
      const auto same = std::ranges::find(first->rows, row.name, &Result::name);
      if (same == first->rows.end())
        first->rows.push_back(row);
      else if (!row.peers.empty() && (same->peers.empty() || row.times_peer() < same->times_peer()))
        *same = row;
    }
  }
  return joined;
}

void write_file(const std::filesystem::path &path, const std::string &text) {
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

void write_report(const std::vector<Results> &all_runs, const std::string &folder) {
  const std::vector<Results> runs = by_device(all_runs);
  const auto part = [&runs](const char *title, std::string (*body)(const Results &)) {
    std::string text = cat("\n## ", title, "\n");
    for (const Results &run : runs) text += cat("\n### ", run.facts[0].second, "\n", body(run));
    return text;
  };
  write_file(
      std::filesystem::path(folder) / "performance.md",
      cat(kIntroduction, part("Headlines", headlines), part("Vision", vision), part("Where we lose", losses), kMethod));
  write_file(std::filesystem::path(folder) / "performance.svg", draw_chart(runs));
}

}  // namespace bench
