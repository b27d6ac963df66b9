// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs chains of three for a long time, and fails if a frame is lost or wrong, or memory or descriptors grow.
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdio>
#include <thread>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

struct Options {
  int frames = 1000000, pipelines = 1, width = 64, height = 48, seek_every = 0, resize_every = 0;
  gboolean live = FALSE, vision = FALSE;
};

Options parse_options(int argc, char **argv) {
  Options o;
  const GOptionEntry entries[] = {
      {"frames", 0, 0, G_OPTION_ARG_INT, &o.frames, "Frames for each pipeline (1000000)", "N"},
      {"pipelines", 0, 0, G_OPTION_ARG_INT, &o.pipelines, "Pipelines at once (1)", "N"},
      {"width", 0, 0, G_OPTION_ARG_INT, &o.width, "Of the NV12 input (64)", "N"},
      {"height", 0, 0, G_OPTION_ARG_INT, &o.height, "Of the NV12 input (48)", "N"},
      {"seek-every", 0, 0, G_OPTION_ARG_INT, &o.seek_every, "Frames between flushing seeks (never)", "N"},
      {"resize-every", 0, 0, G_OPTION_ARG_INT, &o.resize_every, "Frames between changes of caps (never)", "N"},
      {"vision", 0, 0, G_OPTION_ARG_NONE, &o.vision, "Soak the vision elements instead of a median and Sobel"},
      {"live", 0, 0, G_OPTION_ARG_NONE, &o.live, "Run at 30 frames a second, and print the chain's share of a core"},
      {}};
  g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
  g_option_context_add_main_entries(context, entries, nullptr);
  g_autoptr(GError) error = nullptr;
  if (!g_option_context_parse(context, &argc, &argv, &error)) throw std::invalid_argument(error->message);
  if (std::min({o.pipelines, o.width, o.height}) < 1 || o.frames < 10) {
    throw std::invalid_argument("it takes a pipeline, a pixel and 10 frames at least");
  }
  return o;
}

struct Reading {
  static Reading now() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const auto seconds = [](timeval time) {
      return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return {1e-6 * static_cast<double>(g_get_monotonic_time()), seconds(usage.ru_utime) + seconds(usage.ru_stime),
            static_cast<double>(resident_bytes()) / (1 << 20), open_descriptors()};
  }

  double seconds, processor_seconds, mebibytes;
  int descriptors;
};

class Soak {
 public:
  Soak(const Options &options, Subject subject) : options_(options), subject_(std::move(subject)) {}

  // Returns the share of a core that the process used after warming up. Throws if a check fails.
  double run() {
    warm_up();
    {
      std::vector<std::jthread> threads(options_.pipelines);
      for (std::jthread &thread : threads) thread = std::jthread([this] { play_or_drop_out(); });
    }
    if (failed_) throw std::runtime_error("a stream failed");
    const Reading &first = readings_.at(0), &last = readings_.at(1);
    const double seconds = last.seconds - first.seconds, growth = last.mebibytes - first.mebibytes;
    std::printf("%s: %d x %d frames of %dx%d, all right; %.0f a second\n", subject_.name.c_str(), options_.pipelines,
                options_.frames, options_.width, options_.height, 0.9 * options_.frames * options_.pipelines / seconds);
    std::printf("  from a tenth of the way to the end: %.1f to %.1f MiB resident, %d to %d descriptors\n",
                first.mebibytes, last.mebibytes, first.descriptors, last.descriptors);
    // A pool may reach its full size late: the sink queues two frames, and two more are in hand.
    const double frame = static_cast<double>(default_layout(videos_[0]).size) / (1 << 20);
    constexpr double kStacksAndArenas = 0.125;  // What a pipeline's threads touch for the first time
    if (growth > 2 + options_.pipelines * (4 * frame + kStacksAndArenas)) throw std::runtime_error("memory grew");
    if (last.descriptors > first.descriptors) throw std::runtime_error("descriptors grew");
    return (last.processor_seconds - first.processor_seconds) / seconds;
  }

 private:
  static constexpr int kPictures = 3;

  // Keeps the compiler's and the reference's work out of the readings.
  void warm_up() {
    holder_.emplace(between_app_ends(subject_.launch()));
    for (size_t kind = 0; kind < (options_.resize_every ? videos_.size() : 1); ++kind) {
      for (int index = 0; index < kPictures; ++index) {
        require(film_.check(subject_, holder_->process(film_.frame(videos_[kind], index), videos_[kind]), index));
      }
    }
    holder_->set_state(GST_STATE_READY);
    holder_->set_state(GST_STATE_PAUSED);
  }

  static void require(const testing::AssertionResult &result) {
    if (!result) throw std::runtime_error(result.message());
  }

  void play_or_drop_out() {
    try {
      play();
    } catch (const std::exception &error) {
      std::printf("%s\n", error.what());
      failed_ = true;
      meeting_.arrive_and_drop();
    }
  }

  void play() {
    Pipeline pipeline(blank_source(videos_[0], options_.live ? "is-live=true" : "") + " ! " + subject_.launch() +
                      " ! " + app_sink());
    film_.paint(pipeline);
    pipeline.play();
    std::optional<int> index;
    const auto check_next = [&] {
      const Frame frame = pipeline.pull();
      if (!index) index = options_.live ? index_of(frame.buffer()) : 0;
      require(film_.check(subject_, frame, (*index)++));
    };
    const auto resize = [&](int turn) {
      g_object_set(pipeline.element("size"), "caps", caps_from(videos_[turn % videos_.size()].caps()).get(), nullptr);
    };
    for (int done = 1; done <= options_.frames && !failed_; ++done) {
      check_next();
      if (done == options_.frames / 10 || done == options_.frames) {
        // Pools have descriptors, and come and go with the caps, so both readings are taken under the same.
        if (options_.resize_every) resize(0);
        for (int extra = 0; extra < 8 && options_.resize_every; ++extra) check_next();
        meeting_.arrive_and_wait();
      }
      if (options_.seek_every && done % options_.seek_every == 0) pipeline.seek(*(index = done % 9973));
      if (options_.resize_every && done % options_.resize_every == 0) resize(done / options_.resize_every);
    }
    if (failed_) meeting_.arrive_and_drop();
  }

  struct TakeReading {
    void operator()() const noexcept { readings->push_back(Reading::now()); }
    std::vector<Reading> *readings;
  };

  const Options options_;
  const Subject subject_;
  const std::array<Video, 3> videos_ = {Video("NV12", options_.width, options_.height),
                                        Video("I420", options_.width / 2 + 1, options_.height / 2 + 1),
                                        Video("NV12", options_.width / 2 + 3, options_.height)};
  Film film_{kPictures};
  std::optional<Pipeline> holder_;  // Keeps the context and its programs
  std::atomic<bool> failed_ = false;
  std::vector<Reading> readings_;
  std::barrier<TakeReading> meeting_{options_.pipelines, {&readings_}};
};

}  // namespace
}  // namespace pipelines

int main(int argc, char **argv) try {
  using namespace pipelines;
  const Options options = parse_options(argc, argv);
  gst_init(nullptr, nullptr);
  if (options.vision) {
    for (const Subject &subject : vision_chains()) Soak(options, subject).run();
    return 0;
  }
  const double share = Soak(options, chain_of_three()).run();
  if (options.live) {
    const Subject nothing{"no filter", "identity", "", "video/x-raw",
                          [](const Picture &in, const Video &) { return in; }};
    const double overhead = Soak(options, nothing).run();
    std::printf("The chain took %.1f%% of a core: %.1f%% with it, %.1f%% for the source and the checks alone\n",
                100 * (share - overhead), 100 * share, 100 * overhead);
  }
  return 0;
} catch (const std::exception &error) {
  std::printf("FAILED: %s\n", error.what());
  return 1;
}
