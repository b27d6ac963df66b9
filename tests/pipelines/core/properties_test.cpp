// SPDX-License-Identifier: LGPL-2.1-or-later
// Properties that change while playing: by hand, from another thread, by a controller, and at random.
#include <gst/controller/controller.h>

#include <random>
#include <thread>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"
#include "tests/support/harness.hpp"

namespace pipelines {
namespace {

// Settings of one element, each a single property away from the one before.
struct Tour {
  Video input;
  std::vector<Subject> stops;
  // The property that tells the first stops apart, and its control values for them.
  const char *controlled;
  std::vector<double> control_values;
  bool absolute = true;
};
void PrintTo(const Tour &tour, std::ostream *stream) { *stream << tour.stops[0].name; }

template <class Options>
struct Walk {
  template <class Field, class Value>
  Walk &set(Field Options::*field, const Value &value) {
    options.*field = value;
    stops.push_back(make(options));
    return *this;
  }

  std::function<Subject(const Options &)> make;
  Options options = {};
  std::vector<Subject> stops = {make(options)};
};

Tour converter_tour() {
  using O = ConvertOptions;
  Walk<O> walk{[](const O &options) { return converter(options, "video/x-raw,format=NV12,chroma-site=mpeg2"); }};
  walk.set(&O::chroma_filter, ChromaFilter::Nearest).set(&O::alpha_mode, AlphaMode::Premultiply);
  return {Video("RGBA", 32, 16), walk.stops, "chroma-filter", {0, 1}, false};
}

Tour median_tour() {
  using O = MedianOptions;
  Walk<O> walk{median_filter};
  walk.set(&O::radius, 0).set(&O::radius, 2).set(&O::radius, 1).set(&O::luma_only, true);
  return {Video("NV12", 32, 16), walk.stops, "radius", {1, 0, 2, 1}};
}

Tour sobel_tour() {
  using O = SobelOptions;
  Walk<O> walk{sobel_filter};
  walk.set(&O::scale, 0.125).set(&O::scale, 0.0625).set(&O::weights, Operator::Prewitt).set(&O::l2, true);
  walk.set(&O::mode, SobelMode::X).set(&O::black_border, true).set(&O::mode, SobelMode::Edges);
  walk.set(&O::high_threshold, 400.5).set(&O::low_threshold, 250.5).set(&O::mode, SobelMode::Canny);
  return {Video("GRAY8", 32, 16), walk.stops, "scale", {1, 0.125, 0.0625}};
}

Tour blur_tour() {
  using O = BlurOptions;
  Walk<O> walk{blur_filter};
  walk.set(&O::sigma, 0).set(&O::sigma, 4.5).set(&O::luma_only, true);
  return {Video("NV12", 32, 16), walk.stops, "sigma", {1, 0, 4.5}};
}

Tour morphology_tour() {
  using O = MorphologyOptions;
  Walk<O> walk{morphology_filter};
  walk.set(&O::radius, 0).set(&O::radius, 3).set(&O::operation, Morphology::Close).set(&O::luma_only, true);
  return {Video("NV12", 32, 16), walk.stops, "radius", {1, 0, 3}};
}

Tour scaler_tour() {
  using O = ScaleOptions;
  Walk<O> walk{[](const O &options) {
    return scaler(options, "video/x-raw,format=RGBP_F32LE,width=20,height=20,pixel-aspect-ratio=1/1");
  }};
  walk.set(&O::border_color, 0xff804020).set(&O::mean, std::array{0.5, 0.25, 0.125});
  walk.set(&O::deviation, std::array{0.5, 2.0, 0.25}).set(&O::add_borders, false).set(&O::method, Method::Lanczos);
  return {Video("NV12", 32, 16), walk.stops, "border-color", {0xff000000, 0xff804020}};
}

class Properties : public testing::TestWithParam<Tour> {
 protected:
  Frame process(GstClockTime time = 0) {
    Owned<GstBuffer> buffer = pack(input);
    GST_BUFFER_PTS(buffer.get()) = time;
    return pipeline.process(std::move(buffer), input.video);
  }

  const Tour &tour = GetParam();
  const Picture input = noise(tour.input, 1);
  Pipeline pipeline{between_app_ends(tour.stops[0].launch())};
  GstElement *filter = pipeline.element("filter");
};
INSTANTIATE_TEST_SUITE_P(, Properties,
                         testing::Values(converter_tour(), median_tour(), sobel_tour(), blur_tour(), morphology_tour(),
                                         scaler_tour()),
                         testing::PrintToStringParamName());

TEST_P(Properties, TakeEffectOnTheNextFrame) {
  const Subject *previous = nullptr;
  for (const Subject &stop : tour.stops) {
    apply_properties(stop, filter);
    const Frame frame = process();
    EXPECT_TRUE(stop.turned(input, frame)) << stop.first;
    EXPECT_FALSE(previous && previous->turned(input, frame)) << "this step proves nothing: " << stop.first;
    previous = &stop;
  }
}

TEST_P(Properties, SetFromAnotherThreadNeverSplitAFrame) {
  const std::jthread meddler([&](const std::stop_token &stop) {
    for (int turn = 0; !stop.stop_requested(); ++turn) {
      apply_properties(tour.stops[turn % 2], filter);
      g_usleep(50);
    }
  });
  for (int index = 0; index < unless_brief(200, 4); ++index) {
    const Picture output = process().picture();
    ASSERT_TRUE(tour.stops[0].turned(input, output) || tour.stops[1].turned(input, output)) << index;
  }
}

TEST_P(Properties, FollowAController) {
  const Owned<GstControlSource> source(gst_interpolation_control_source_new());
  const size_t steps = tour.control_values.size();
  for (size_t step = 0; step < 2 * steps; ++step) {
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), step * GST_SECOND,
                                       tour.control_values[step % steps]);
  }
  const auto bind = tour.absolute ? gst_direct_control_binding_new_absolute : gst_direct_control_binding_new;
  ASSERT_TRUE(
      gst_object_add_control_binding(GST_OBJECT(filter), bind(GST_OBJECT(filter), tour.controlled, source.get())));
  for (size_t step = 0; step < 2 * steps; ++step) {
    EXPECT_TRUE(tour.stops[step % steps].turned(input, process(step * GST_SECOND))) << step;
  }
}

TEST_P(Properties, SayThatTheyAreControllableAndMutable) {
  guint count = 0;
  g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(filter), &count);
  for (guint i = 0; i < count; ++i) {
    if (!tour.stops[0].first.contains(" " + std::string(specs[i]->name) + "=")) continue;
    // GStreamer's control bindings cannot set an array.
    EXPECT_TRUE(specs[i]->flags & GST_PARAM_CONTROLLABLE || GST_IS_PARAM_SPEC_ARRAY_LIST(specs[i])) << specs[i]->name;
    EXPECT_TRUE(specs[i]->flags & GST_PARAM_MUTABLE_PLAYING) << specs[i]->name;
  }
}

// Runs `subjects` in turn on one playing element, and returns how many programs it compiled after the first.
int compiles_after_first(const Video &video, const std::vector<Subject> &subjects) {
  Pipeline pipeline(between_app_ends(subjects[0].launch()));
  const Picture input = noise(video, 2);
  pipeline.process(pack(input), video);
  const DebugLog log;
  for (const Subject &subject : subjects) {
    apply_properties(subject, pipeline.element("filter"));
    g_object_set(pipeline.element("filter-end"), "caps", caps_from(subject.out_caps).get(), nullptr);
    const Frame frame = pipeline.process(pack(input), video);
    EXPECT_TRUE(gst_caps_is_subset(frame.caps(), caps_from(subject.out_caps).get())) << subject.out_caps;
    EXPECT_TRUE(subject.turned(input, frame)) << subject.first;
  }
  return log.count("compile");
}

TEST(Numbers, CompileNothing) {
  const Video grey("GRAY8", 32, 16);
  EXPECT_EQ(compiles_after_first(grey, {sobel_filter(), sobel_filter({.scale = 0.3})}), 0);
  EXPECT_EQ(compiles_after_first(grey, {blur_filter({1}), blur_filter({20})}), 0);
  EXPECT_EQ(compiles_after_first(grey, {morphology_filter({}), morphology_filter({.radius = 31})}), 0);
  for (const SobelMode mode : {SobelMode::Edges, SobelMode::Canny}) {
    const Subject strict = sobel_filter({.mode = mode, .low_threshold = 700, .high_threshold = 333});
    EXPECT_EQ(compiles_after_first(grey, {sobel_filter({.mode = mode}), strict}), 0);
  }
  const auto sized = [](int width, int height) { return scaler({}, Video("RGBA", width, height).caps()); };
  EXPECT_EQ(compiles_after_first(small_video(), {scaler(), sized(9, 7), sized(70, 60), scaler({.border_color = 7})}),
            0);
}

TEST(AlphaMode, SwitchesPassthroughOffAndOnWhilePlaying) {
  const Subject keep = converter(), premultiply = converter({.alpha_mode = AlphaMode::Premultiply});
  Pipeline pipeline(between_app_ends(keep.launch()));
  const Picture input = noise(Video("RGBA", 32, 16), 3);
  for (const Subject *subject : {&keep, &premultiply, &keep, &premultiply}) {
    apply_properties(*subject, pipeline.element("filter"));
    const Owned<GstBuffer> buffer = pack(input);
    const Frame frame = pipeline.process(Owned<GstBuffer>(gst_buffer_ref(buffer.get())), input.video);
    EXPECT_TRUE(subject->turned(input, frame));
    EXPECT_EQ(gst_buffer_peek_memory(frame.buffer(), 0) == gst_buffer_peek_memory(buffer.get(), 0), subject == &keep);
  }
}

TEST(Mean, WithoutThreeNumbersGivesAnError) {
  for (const Video &video : {Video("NV12", 32, 16), Video("RGBP_F32LE", 32, 16)}) {
    Pipeline pipeline(between_app_ends("clconvertscale mean=\"<0.5,0.5>\" ! video/x-raw,format=RGBP_F32LE"));
    pipeline.play();
    pipeline.push(pack(Picture(video)), video);
    EXPECT_TRUE(pipeline.fails_once(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, {"mean"})) << video.caps();
  }
}

TEST(Mean, OfOneNumberServesGrey) {
  const Video video("GRAY_F32LE", 8, 4);
  Pipeline pipeline(between_app_ends("clconvertscale mean=\"<0.5>\" std=\"<0.25,1.0,1.0>\""));
  EXPECT_EQ(pipeline.process(pack(flat(video, {0.75})), video).picture().planes[0].samples,
            flat(video, {1}).planes[0].samples);
}

TEST(Mean, WithOutputThatItDoesNotApplyToGivesOneWarning) {
  for (const auto &[format, expected] : {std::pair("RGBA", 1), {"NV12", 1}, {"RGBP_F32LE", 0}}) {
    std::atomic<int> warnings = 0;
    Pipeline pipeline(
        between_app_ends(std::string("clconvertscale mean=\"<0.5,0.5,0.5>\" ! video/x-raw,format=") + format));
    pipeline.on_message = [&](GstMessage *message) { warnings += GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING; };
    for (int frame = 0; frame < 3; ++frame) pipeline.process(pack(Picture(small_video())), small_video());
    EXPECT_EQ(warnings, expected) << format;
  }
}

// Does to an element, and a median before it, whatever the dice say. CLVIDEO_TEST_SEED and CLVIDEO_TEST_STEPS set them.
class RandomEvents : public testing::TestWithParam<std::vector<Subject>> {
 protected:
  int roll(int sides) { return static_cast<int>(dice_() % sides); }

  void change_caps() {
    video_ = Video(roll(2) ? "NV12" : "I420", 1 + roll(70), 1 + roll(24));
    video_.interlaced = video_.height % 4 == 0 && roll(2);
    send(gst_event_new_caps(caps_from(video_.caps()).get()));
  }

  void change_properties() {
    before_ = median_filter({.radius = roll(2)});
    subject_ = &GetParam()[roll(static_cast<int>(GetParam().size()))];
    apply_properties(before_, named("before").get());
    apply_properties(*subject_, named("filter").get());
  }

  void flush() {
    send(gst_event_new_flush_start());
    EXPECT_EQ(harness_.push(pack(noise(video_, 0))), GST_FLOW_FLUSHING);
    send(gst_event_new_flush_stop(TRUE));
    send_segment();
  }

  void change_state() {
    const GstState state = std::array{GST_STATE_NULL, GST_STATE_READY, GST_STATE_PAUSED}[roll(3)];
    for (const GstState next : {state, GST_STATE_PLAYING}) {
      ASSERT_EQ(gst_element_set_state(harness_.get()->element, next), GST_STATE_CHANGE_SUCCESS);
    }
    send(gst_event_new_stream_start("random"));
    change_caps();
    send_segment();
  }

  void reconfigure() { gst_harness_push_upstream_event(harness_.get(), gst_event_new_reconfigure()); }

  void push_frame() {
    const Picture input = noise(video_, dice_());
    Layout layout = default_layout(video_);
    if (roll(3) > 0) {
      const int extra = roll(20);
      layout = padded_layout(video_, extra, roll(9));
      layout.memory_per_plane = roll(2);
    }
    Output output = harness_.process(pack(input, layout));
    ASSERT_TRUE(subject_->turned(before_.reference(input, video_), output.picture))
        << before_.first << " ! " << subject_->first << " on " << video_.caps();
    if (roll(4) == 0) held_[roll(2)] = std::move(output);
  }

  void check_held_frames() {
    for (const std::optional<Output> &held : held_) {
      if (!held) continue;
      ASSERT_TRUE(is_close(unpack(held->buffer.get(), held->picture.video), held->picture));
    }
  }

  void run() {
    using Self = RandomEvents;
    constexpr std::array kActions = {&Self::change_caps,  &Self::change_caps, &Self::change_properties, &Self::flush,
                                     &Self::change_state, &Self::reconfigure, &Self::check_held_frames};
    for (int step = 0; step < setting("STEPS", unless_brief(200, 12)) && !HasFailure(); ++step) {
      SCOPED_TRACE("step " + std::to_string(step));
      (this->*kActions[roll(kActions.size())])();
      for (int frames = roll(3); frames > 0; --frames) push_frame();
    }
    EXPECT_EQ(harness_.errors(), std::vector<std::string>());
  }

 private:
  Owned<GstElement> named(const char *name) {
    return Owned<GstElement>(gst_bin_get_by_name(GST_BIN(harness_.get()->element), name));
  }
  void send(GstEvent *event) { gst_harness_push_event(harness_.get(), event); }
  void send_segment() {
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    send(gst_event_new_segment(&segment));
  }

  std::mt19937 dice_{static_cast<uint32_t>(setting("SEED", 1))};
  Video video_ = small_video();
  Subject before_ = median_filter();
  const Subject *subject_ = GetParam().data();
  Harness harness_{before_.launch("before") + " ! " + subject_->launch(), video_.caps()};
  std::array<std::optional<Output>, 2> held_;
};
INSTANTIATE_TEST_SUITE_P(
    , RandomEvents,
    testing::Values(std::vector{converter(), converter({.chroma_filter = ChromaFilter::Nearest})},
                    std::vector{median_filter(), median_filter({.radius = 0}), median_filter({.luma_only = true})},
                    std::vector{sobel_filter(), sobel_filter({.scale = 0.2})},
                    std::vector{scaler(), scaler({.add_borders = false}), scaler({.border_color = 0x80ff8000})}),
    [](const auto &info) { return info.param[0].name; });

TEST_P(RandomEvents, LeaveEveryFrameRight) { run(); }

}  // namespace
}  // namespace pipelines
