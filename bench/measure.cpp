// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/measure.hpp"

#include <gst/gst.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "clcore/error.hpp"
#include "clcore/text.hpp"
#include "tests/support/handles.hpp"

namespace bench {
namespace {

using clcore::cat;
using support::Owned;

constexpr int kRounds = 5;
constexpr const char *kOpenCvOpenCl = "OpenCV OpenCL", *kBaseline = "baseline";

struct Peer {
  const char *name;
  Prepare prepare;
  bool on_cpu, on_gpu;  // Beside which of our devices it is timed
  bool is_element;      // And so needs frames in host memory
};

constexpr Peer kPeers[] = {
    {"videoconvert", videoconvert_peer, true, true, true},
    {"videoconvertscale", videoconvertscale_peer, true, true, true},
    {"videoflip", videoflip_peer, true, true, true},
    {"videomedian", videomedian_peer, true, false, true},
    {"bayer2rgb", bayer2rgb_peer, true, true, true},
    {"glshader", glshader_peer, false, true, true},
    {"cudaconvert", cudaconvert_peer, false, true, true},
    {"glcolorconvert", glcolorconvert_peer, false, true, true},
    {"gleffects_sobel", gleffects_peer, false, true, true},
    {"NPP", npp_peer, false, true, false},
#ifdef OPENCV_PEER
    {"OpenCV", opencv_peer, true, false, false},
    {"OpenCV", opencv_regions_peer, false, true, true},
    {kOpenCvOpenCl, opencv_opencl_peer, false, true, false},
#endif
#ifdef SWSCALE_PEER
    {"swscale", swscale_peer, true, false, false},
#endif
#ifdef AVFILTER_PEER
    {"FFmpeg", avfilter_peer, true, true, true},
#endif
#ifdef LIBYUV_PEER
    {"libyuv", libyuv_peer, true, false, false},
#endif
#ifdef ZIMG_PEER
    {"zimg", zimg_peer, true, false, false},
#endif
};

// Khronos's ICD loader cuts OCL_ICD_FILENAMES short where it stands, which would hide drivers from a new process.
gchar **const kEnvironmentAtStart = g_get_environ();

Prepare ours_for(const Row &row) { return row.interface == Interface::kKernel ? our_kernels : our_pipeline; }

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// One contender's rounds in one row.
class Entry {
 public:
  Entry(std::string name, Run run, const Row &row) : name(std::move(name)), run_(std::move(run)), least_(row.streams) {}

  // Builds what the first frame builds and, unless that is slow, touches every buffer once.
  void warm_up(double budget, int rotation) {
    estimate_ = time(least_).wall;
    if (estimate_ > budget / kRounds) estimate_ = time(least_).wall;
    if (estimate_ < budget / kRounds) estimate_ = time(rotation * least_).wall;
  }

  void run_round(double budget) {
    // Contenders whose single frames overrun the budget get fewer rounds.
    if (spent_ > budget * (walls_.size() < 3 ? 4 : 1.5)) return;
    const int frames = least_ * static_cast<int>(std::max(budget / kRounds / estimate_ / least_, 1.));
    // The last contender has taken the caches, and the threads have gone to sleep.
    if (frames >= 4 * least_) run_(std::min(frames / 4, 8 * least_));
    const Timing timing = time(frames);
    estimate_ = timing.wall;
    spent_ += timing.wall * frames;
    walls_.push_back(timing.wall);
    processor_ += timing.processor * frames;
    frames_ += frames;
  }

  // Some kernels count processor time in ticks, so that is a mean.
  [[nodiscard]] Timing timing() const { return {name, median_of(walls_), processor_ / frames_}; }
  [[nodiscard]] bool is_running() const { return run_ != nullptr; }
  void stop() { run_ = nullptr; }

  std::string name;

 private:
  Timing time(int frames) {
    const Timing total = time_of([&] { run_(frames); });
    return {name, total.wall / frames, total.processor / frames};
  }

  Run run_;
  int least_;
  double estimate_ = 0, spent_ = 0, processor_ = 0, frames_ = 0;
  std::vector<double> walls_;
};

// Several contenders, timed in turn so that they meet the same noise.
class Race {
 public:
  Race(const Session &session, const Row &row) : session_(session), row_(row), budget_(session.seconds * 1e6) {
    // A GPU's kernels are short and steady, and there are hundreds.
    if (session.device.gpu && row.interface == Interface::kKernel) budget_ /= 8;
  }

  void add(const std::string &name, Prepare prepare, const Job &job) {
    if (session_.crashes.bars(name, session_.progress.row)) {
      if (name == kOurs) throw std::runtime_error("it crashed");
      return;
    }
    attempt(name, [&] {
      Entry entry(name, prepare(job), job.row);
      if (!entry.is_running()) return;
      entry.warm_up(budget_, job.row.input_count());
      entries_.push_back(std::move(entry));
    });
  }

  std::vector<Timing> run() {
    for (int round = 0; round < kRounds; round++)
      for (Entry &entry : entries_)
        if (entry.is_running() && !attempt(entry.name, [&] { entry.run_round(budget_); })) entry.stop();
    std::vector<Timing> timings;
    for (Entry &entry : entries_) {
      if (entry.is_running()) timings.push_back(entry.timing());
      attempt(entry.name, [&] { entry.stop(); });
    }
    return timings;
  }

 private:
  bool attempt(const std::string &name, const std::function<void()> &work) {
    session_.progress.enter(name, row_.name());
    try {
      work();
      return true;
    } catch (const std::exception &) {
      if (name == kOurs) throw;
      static std::set<std::string> told;
      const std::string why = clcore::current_error().what();
      if (told.insert(name + why).second) session_.output.skip(cat(name, ", first in ", row_.name(), ": ", why));
      return false;
    }
  }

  const Session &session_;
  const Row &row_;
  double budget_;
  std::vector<Entry> entries_;
};

Check at_most(const std::string &text, double value, double limit) {
  if (limit == 0) return {text};
  return {cat(text, " (at most ", limit, ")"), value <= limit};
}

std::optional<Check> check(const Goal &goal, const Row &row, Result result, const Timing &baseline) {
  const double ours = result.ours.wall;
  const double pro_rata = row.baseline ? baseline.wall * row.size.area() / row.baseline->area() : 0;
  std::erase_if(result.peers, [&](const Timing &peer) {
    return !g_regex_match_simple(goal.peers.c_str(), peer.name.c_str(), GRegexCompileFlags{}, GRegexMatchFlags{});
  });
  const Timing *peer = result.fastest_peer();
  switch (goal.kind) {
    case Goal::Kind::kMicroseconds: return at_most(figure(ours) + " µs", ours, goal.limit);
    case Goal::Kind::kTimesPeer:
      if (!peer) break;
      return Check{cat(figure(result.times_peer()), "x ", peer->name, " (at least ", goal.limit, ")"),
                   result.times_peer() >= goal.limit};
    case Goal::Kind::kProcessorTime: {
      if (!peer || peer->processor == 0) break;
      const double share = result.ours.processor / peer->processor;
      return at_most(cat(figure(share), " of the processor time of ", peer->name), share, goal.limit);
    }
    case Goal::Kind::kPixelCost:
      if (pro_rata == 0) break;
      return at_most(
          cat(figure(ours / pro_rata), "x the time a pixel of ", row.streams > 1 ? "one stream" : row.baseline->name()),
          ours / pro_rata, goal.limit);
    case Goal::Kind::kFixedCost:
      if (pro_rata == 0) break;
      return at_most(figure(ours - pro_rata) + " µs of fixed cost", ours - pro_rata, goal.limit);
  }
  return {};
}

struct StartUp {
  double opening = 0;
  Timing first_frame;
};

StartUp run_child(const std::vector<std::string> &arguments, const std::string &cache) {
  std::unique_ptr<gchar *, decltype(&g_strfreev)> environment(g_strdupv(kEnvironmentAtStart), g_strfreev);
  for (const char *variable : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR"})
    environment.reset(g_environ_setenv(environment.release(), variable, cache.c_str(), TRUE));
  std::vector<gchar *> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(),
                         [](const std::string &word) { return const_cast<gchar *>(word.c_str()); });
  gchar *printed = nullptr;
  g_spawn_sync(nullptr, words.data(), environment.get(), G_SPAWN_DEFAULT, nullptr, nullptr, &printed, nullptr, nullptr,
               nullptr);
  std::istringstream text(printed ? Owned<gchar>(printed).get() : "");
  StartUp times;
  if (!(text >> times.opening >> times.first_frame.wall >> times.first_frame.processor))
    throw std::runtime_error("the new process gave no frame");
  return times;
}

const char *instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return is_held_to_avx2() ? "held to AVX2" : "AVX-512";
  return __builtin_cpu_supports("avx2") ? "AVX2" : "no AVX2";
#else
  return "not x86";
#endif
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);)
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  return "unknown";
}

}  // namespace

Timing time_of(const std::function<void()> &work) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t processor_start = std::clock();
  work();
  return {"", std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count(),
          1e6 * static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC};
}

Result measure(const Session &session, const Row &row) {
  const bool gpu = session.device.gpu;
  const Job job = session.job_for(row);
  std::optional<Job> baseline_job;
  const Prepare ceiling = !gpu ? host_copy : row.stays_on_device() ? device_copy : link_copy;
  const char *ceiling_name = ceiling == link_copy ? kLinkCeiling : "memory";
  Race race(session, row);
  race.add(kOurs, ours_for(row), job);
  if (row.baseline) {
    Row alone = row;
    alone.size = *row.baseline;
    alone.streams = 1;
    race.add(kBaseline, ours_for(row), baseline_job.emplace(session.job_for(alone)));
  } else {
    race.add(ceiling_name, ceiling, job);
    for (const Peer &peer : kPeers)
      if (!session.ours_only && !row.translucent && (gpu ? peer.on_gpu : peer.on_cpu) &&
          !(peer.is_element && row.stays_on_device()))
        race.add(peer.name, peer.prepare, job);
  }

  Result result{row.section, row.name()};
  Timing baseline;
  for (const Timing &timing : race.run()) {
    if (timing.name == kOurs)
      result.ours = timing;
    else if (timing.name == ceiling_name)
      result.ceiling = timing;
    else if (timing.name == kBaseline)
      baseline = timing;
    else
      result.peers.push_back(timing);
  }
  std::vector<Goal> goals = row.goals;
  if (gpu && row.interface == Interface::kPush && !row.plain_memory)
    goals.push_back({Goal::Kind::kProcessorTime, 0.25});
  for (const Goal &goal : goals)
    if (const std::optional<Check> checked = check(goal, row, result, baseline)) result.checks.push_back(*checked);
  return result;
}

void prebuild(const Session &session, Row row) {
  if (row.steps[0].task != Task::kScale) row.size = {640, 360};
  row.natural = false;
  row.streams = 1;
  const Job job = session.job_for(row);
  std::vector<Prepare> compilers{ours_for(row)};
  for (const Peer &peer : kPeers)
    if (session.device.gpu && !session.ours_only && peer.name == std::string(kOpenCvOpenCl))
      compilers.push_back(peer.prepare);
  for (const Prepare prepare : compilers) {
    session.progress.enter(kOurs, row.name());
    try {
      if (const Run run = prepare(job)) run(1);
    } catch (const std::exception &) {  // The measurement will fail too, and say why.
    }
  }
}

Result measure_first_frame(const Row &row, const std::vector<std::string> &arguments) {
  const auto remove = [](gchar *folder) { std::filesystem::remove_all(Owned<gchar>(folder).get()); };
  const std::unique_ptr<gchar, decltype(remove)> cache(g_dir_make_tmp("clvideo-bench-XXXXXX", nullptr));
  if (!cache) throw std::runtime_error("cannot make a temporary folder");
  const StartUp cold = run_child(arguments, cache.get()), warm = run_child(arguments, cache.get());
  const double warm_ms = warm.first_frame.wall / 1e3, cold_s = (cold.opening + cold.first_frame.wall) / 1e6;
  Result result{row.section, row.name(), warm.first_frame};
  result.checks = {
      at_most(cat("warm cache, after ", figure(warm.opening / 1e3), " ms to open the device, ", figure(warm_ms), " ms"),
              warm_ms, 100),
      at_most(cat("cold cache, in all, ", figure(cold_s), " s"), cold_s, 2)};
  return result;
}

void print_first_frame(const Session &session, const Row &row, double opening_microseconds) {
  const Job job = session.job_for(row);
  Run run;
  const Timing timing = time_of([&] { (run = our_pipeline(job))(1); });
  std::cout << opening_microseconds << ' ' << timing.wall << ' ' << timing.processor << std::endl;
}

Facts describe_machine(const Device &device) {
  return {{"Device", device.name},
          {"Driver", device.driver},
          {"Host", cat(processor_name(), ", ", core_count(), " cores, ", instruction_set())},
          {"Versions", cat(VERSIONS, ", ", Owned<gchar>(gst_version_string()).get())}};
}

}  // namespace bench
