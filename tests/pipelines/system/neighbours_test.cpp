// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements between real decoders, encoders, mixers and sinks.
#include <atomic>

#include "programs.hpp"
#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

constexpr int kFrames = 12;

// The size is no multiple of a codec's block, so decoders pad their frames.
std::string moving_bars(const char *format = "I420", int width = 98, int height = 66) {
  return "videotestsrc horizontal-speed=3 num-buffers=" + std::to_string(kFrames) + " ! " +
         Video(format, width, height).caps();
}

int count_frames(Pipeline &pipeline) {
  pipeline.play();
  int frames = 0;
  while (pipeline.try_pull()) ++frames;
  return frames;
}

// An X server of our own, on a free display, from the first use to the last test.
class Screen : public testing::Environment {
 public:
  void start() {
    if (server_) return;
    server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten",
                                             "tcp", "-noreset"});
    g_autoptr(GRegex) line = g_regex_new("^[0-9]+(?=\n)", G_REGEX_MULTILINE, {}, nullptr);
    ASSERT_TRUE(eventually([&] {
      const std::string output = server_->output();
      g_autoptr(GMatchInfo) match = nullptr;
      if (!g_regex_match(line, output.c_str(), {}, &match)) return false;
      display_.emplace("DISPLAY", (std::string(":") + Owned<gchar>(g_match_info_fetch(match, 0)).get()).c_str());
      return true;
    })) << server_->output();
  }
  void TearDown() override {
    if (!server_) return;
    server_->send(SIGTERM);
    server_->status();
  }

 private:
  std::optional<Program> server_;
  std::optional<ScopedVariable> display_;
};
Screen *const kScreen = static_cast<Screen *>(testing::AddGlobalTestEnvironment(new Screen));

class Neighbours : public testing::TestWithParam<Subject> {
 protected:
  // Plays `before`, the subject and `after` to the end.
  void expect_all_frames(const std::string &before, const std::string &after, int frames = kFrames) {
    SCOPED_TRACE(before + " ! ... ! " + after);
    Pipeline pipeline(before + " ! " + subject.launch() + " ! " + after);
    const Witness witness(subject, pipeline);
    EXPECT_TRUE(pipeline.finishes());
    EXPECT_EQ(witness.frames(), frames);
  }

  // Encodes a clip, and returns the launch line of a source for it.
  std::string clip(const std::string &encoder, const char *format = "I420") {
    EXPECT_TRUE(
        Pipeline(moving_bars(format) + " ! " + encoder + " ! matroskamux ! filesink location=" + file).finishes());
    return "filesrc location=" + file;
  }

  const Subject &subject = GetParam();
  TemporaryFolder folder;
  const std::string file = folder / "clip.mkv";
};
INSTANTIATE_TEST_SUITE_P(, Neighbours, testing::ValuesIn(each_element()), testing::PrintToStringParamName());

constexpr const char *kX264 = "x264enc speed-preset=veryfast key-int-max=4 threads=1";

TEST_P(Neighbours, H264Decoders) {
  SKIP_WITHOUT("x264enc", "matroskamux", "h264parse", "avdec_h264", "decodebin");
  const std::string source = clip(kX264);
  expect_all_frames(source + " ! matroskademux ! h264parse ! avdec_h264 max-threads=3", "fakesink");
  expect_all_frames(source + " ! decodebin", "fakesink");
}

TEST_P(Neighbours, HevcDecoderAt8And10Bits) {
  SKIP_WITHOUT("x265enc", "matroskamux", "h265parse", "avdec_h265");
  for (const std::string format : {"I420", "I420_10LE"}) {
    const std::string encoder = "x265enc speed-preset=ultrafast log-level=none option-string=pools=none ! h265parse";
    expect_all_frames(clip(encoder, format.c_str()) + " ! matroskademux ! avdec_h265 ! video/x-raw,format=" + format,
                      "fakesink");
  }
}

TEST_P(Neighbours, Vp9Decoder) {
  SKIP_WITHOUT("vp9enc", "vp9dec");
  expect_all_frames(moving_bars() + " ! vp9enc deadline=1 cpu-used=8 ! vp9dec", "fakesink");
}

// For 16 bits, GStreamer 1.22's decoder writes two bytes past the frame. This one ends at the end of a page.
TEST_P(Neighbours, PngDecoderAt16Bits) {
  SKIP_WITHOUT("pngdec");
  const std::string flat_32_by_32 =
      "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgEAYAAAAj6qa3AAAAQ0lEQVR42u3QMQEAAAQAMNFEE00zerBr/6K7KnPmqyFAgAABAgQI"
      "ECBAgAABAgQIECBAgAABAgQIECBAgAABAgTcdwGEMvke6EP+kwAAAABJRU5ErkJggg==";
  expect_all_frames("dataurisrc uri=\"data:image/png;base64," + flat_32_by_32 + "\" ! pngdec", "fakesink", 1);
}

TEST_P(Neighbours, JpegDecoder) {
  SKIP_WITHOUT("jpegenc", "jpegdec");
  expect_all_frames(moving_bars() + " ! jpegenc ! jpegdec", "fakesink");
}

TEST_P(Neighbours, EncodersThatHoldFrames) {
  SKIP_WITHOUT("x264enc", "avdec_h264", "jpegenc", "jpegdec");
  Subject to_i420 = subject;
  to_i420.out_caps = subject.name == "clconvertscale" ? Video("I420", 48, 32).caps() : "video/x-raw,format=I420";
  const std::string source = moving_bars(subject.name == "clcvtcolor" ? "NV12" : "I420");
  for (const std::string codec : {"x264enc threads=2 ! avdec_h264", "jpegenc ! jpegdec"}) {
    std::string launch = source + " ! " + to_i420.launch();
    Pipeline pipeline(launch.append(" ! ").append(codec).append(" ! ").append(app_sink()));
    const Witness witness(to_i420, pipeline);
    EXPECT_EQ(count_frames(pipeline), kFrames) << codec << pipeline.report();
    EXPECT_EQ(witness.frames(), kFrames);
  }
}

TEST_P(Neighbours, ADecoderWhoseSizeChangesInMidStream) {
  SKIP_WITHOUT("x264enc", "h264parse", "avdec_h264");
  for (const int width : {98, 130}) {
    const std::string encoder = std::string(" ! ") + kX264 + " ! video/x-h264,stream-format=byte-stream";
    ASSERT_TRUE(Pipeline(moving_bars("I420", width) + encoder + " ! filesink append=true location=" + file).finishes());
  }
  Pipeline pipeline("filesrc location=" + file + " ! h264parse ! avdec_h264 ! " + subject.launch() + " ! fakesink");
  const Witness witness(subject, pipeline);
  EXPECT_TRUE(pipeline.finishes());
  EXPECT_EQ(witness.frames(), 2 * kFrames);
  EXPECT_EQ(witness.inputs(), (std::vector<std::string>{"I420 98x66", "I420 130x66"}));
}

TEST_P(Neighbours, PlaybinPausesSeeksAndPlaysBackwards) {
  SKIP_WITHOUT("x264enc", "qtmux", "avdec_h264", "playbin");
  ASSERT_TRUE(Pipeline(moving_bars() + " ! " + kX264 + " ! qtmux ! filesink location=" + file).finishes());
  Pipeline player("playbin uri=file://" + file + " video-sink=\"" + app_sink() + "\"");
  GstElement *const filter = gst_parse_bin_from_description(subject.launch().c_str(), TRUE, nullptr);
  // Frames go on passing the filter while the pipeline is paused, so the witness must be there from the start.
  const Witness witness(subject, GST_PAD(filter->sinkpads->data), GST_PAD(filter->srcpads->data));
  g_object_set(player.get(), "video-filter", filter, nullptr);
  player.reach(GST_STATE_PAUSED);
  const auto indices = [&] {
    std::vector<int> seen;
    player.reach(GST_STATE_PLAYING);
    while (const std::optional<Frame> frame = player.try_pull()) {
      const GstSegment *segment = gst_sample_get_segment(frame->sample.get());
      const GstClockTime time = gst_segment_to_stream_time(segment, GST_FORMAT_TIME, frame->buffer()->pts);
      seen.push_back(static_cast<int>((time + kFrameTime / 2) / kFrameTime));
    }
    player.reach(GST_STATE_PAUSED);
    return seen;
  };
  player.seek(9);
  EXPECT_EQ(indices(), (std::vector{9, 10, 11}));
  player.seek(6, -1);
  EXPECT_EQ(indices(), (std::vector{5, 4, 3, 2, 1, 0}));
  EXPECT_GE(witness.frames(), 9);
}

TEST_P(Neighbours, CompositorOnEitherSide) {
  SKIP_WITHOUT("compositor");
  expect_all_frames(moving_bars() + " ! compositor ! video/x-raw,format=I420", "compositor ! fakesink");
}

TEST_P(Neighbours, TextoverlayDrawsIntoTheFramesOnEitherSide) {
  SKIP_WITHOUT("textoverlay");
  expect_all_frames(moving_bars() + " ! textoverlay text=before", "textoverlay text=after ! fakesink");
}

TEST_P(Neighbours, VideocropOnEitherSide) {
  SKIP_WITHOUT("videocrop");
  expect_all_frames(moving_bars() + " ! videocrop left=6 top=4 right=2", "videocrop left=2 bottom=2 ! fakesink");
}

TEST_P(Neighbours, GlUploadAndDownload) {
  SKIP_WITHOUT("glupload", "gldownload", "glcolorconvert");
  if (!g_getenv("GST_GL_WINDOW")) {
    SKIP_WITHOUT_PROGRAM("Xvfb");
    ASSERT_NO_FATAL_FAILURE(kScreen->start());
  }
  // Going through another format makes GL really read and write the frames.
  const std::string through_gl = "glupload ! glcolorconvert ! video/x-raw(memory:GLMemory),format=BGRA ! ";
  expect_all_frames(moving_bars() + " ! " + through_gl +
                        "glcolorconvert ! video/x-raw(memory:GLMemory),format=RGBA ! " + "gldownload ! video/x-raw",
                    through_gl + "gldownload ! fakesink");
}

TEST_P(Neighbours, XImageSink) {
  SKIP_WITHOUT("ximagesink");
  SKIP_WITHOUT_PROGRAM("Xvfb");
  ASSERT_NO_FATAL_FAILURE(kScreen->start());
  const Subject for_x = converter({}, "video/x-raw");
  Pipeline pipeline(moving_bars() + " ! " + subject.launch() + " ! " + for_x.launch("for-x") +
                    " ! ximagesink sync=false");
  const Witness witness(subject, pipeline), shown(for_x, pipeline, "for-x");
  EXPECT_TRUE(pipeline.finishes());
  EXPECT_EQ(witness.frames(), kFrames);
  EXPECT_EQ(shown.frames(), kFrames);
}

TEST_P(Neighbours, ALiveSourceAndASinkThatCannotKeepUp) {
  Pipeline pipeline("videotestsrc is-live=true num-buffers=20 ! " + small_video().caps() + " ! " + subject.launch() +
                    " ! identity sleep-time=100000 ! fakesink sync=true qos=true max-lateness=1000000");
  const Witness witness(subject, pipeline);
  std::atomic<int> dropped = 0;
  pipeline.on_message = [&, filter = GST_OBJECT(pipeline.element("filter"))](GstMessage *message) {
    dropped += GST_MESSAGE_TYPE(message) == GST_MESSAGE_QOS && message->src == filter;
  };
  EXPECT_TRUE(pipeline.finishes());
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(witness.frames() + dropped, 20);
  pipeline.set_state(GST_STATE_NULL);
}

}  // namespace
}  // namespace pipelines
