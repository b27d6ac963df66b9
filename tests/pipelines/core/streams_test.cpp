// SPDX-License-Identifier: LGPL-2.1-or-later
// Streams that change, branch, flush and stop.
#include <gst/clvideo/clvideo.h>

#include <atomic>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

std::string from_source(const Subject &subject, const std::string &source_properties = "") {
  return blank_source(small_video(), source_properties) + " ! " + subject.launch() + " ! " + app_sink();
}

std::vector<Subject> with_queues_too() {
  std::vector<Subject> subjects = each_element_and_a_chain();
  subjects.push_back(chain_of_three("! queue max-size-buffers=2 !"));
  subjects.append_range(vision_chains());
  return subjects;
}

class Streams : public testing::TestWithParam<Subject> {
 protected:
  Streams() { film.paint(pipeline); }
  testing::AssertionResult next_is(int index) { return film.check(subject, pipeline.pull(), index); }

  const Subject &subject = GetParam();
  Film film;
  Pipeline pipeline{from_source(subject)};
};
INSTANTIATE_TEST_SUITE_P(, Streams, testing::ValuesIn(with_queues_too()), testing::PrintToStringParamName());

TEST_P(Streams, ChangeFormatAndSizeWhileAnOldFrameIsHeld) {
  const std::array videos = {small_video(), Video("I420", unless_brief(321, 33), unless_brief(241, 25))};
  Film two_pictures(4);
  Pipeline pushed(between_app_ends(subject.launch()));
  const Frame held = pushed.process(pack(noise(videos[0], 99)), videos[0]);
  const int turns = unless_brief(100, 4);
  for (int index = 0; index < turns; ++index)
    pushed.push(two_pictures.frame(videos[index % 2], index), videos[index % 2]);
  for (int index = 0; index < turns; ++index) {
    const Frame frame = pushed.pull();
    ASSERT_TRUE(two_pictures.check(subject, frame, index));
    const int width = subject.name == "clconvertscale" ? 48 : videos[index % 2].width;
    ASSERT_EQ(video_from_caps(frame.caps()).width, width);
  }
  pushed.set_state(GST_STATE_NULL);
  EXPECT_TRUE(subject.turned(noise(videos[0], 99), held));
}

TEST_P(Streams, FollowASourceThatRenegotiates) {
  pipeline.play();
  int index = 0;
  for (const Video &video : {Video("NV12", 34, 18), Video("I420", 34, 18), small_video()}) {
    g_object_set(pipeline.element("size"), "caps", caps_from(video.caps()).get(), nullptr);
    const auto has_changed = [&] {
      const Video now = video_on(pipeline.pad("filter", "sink"));
      return now.format == video.format && now.width == video.width;
    };
    do ASSERT_TRUE(next_is(index++));
    while (!has_changed() && index < 100);
    ASSERT_TRUE(has_changed());
  }
  for (const int last = index + 12; index < last; ++index) ASSERT_TRUE(next_is(index));
}

TEST_P(Streams, GiveNoStaleFrameAfterAFlushingSeek) {
  pipeline.reach(GST_STATE_PLAYING);
  for (int round = 1; round <= unless_brief(20, 2); ++round) {
    const int target = round * 37 % 101;
    pipeline.seek(target);
    for (int index = target; index < target + round % 3; ++index) ASSERT_TRUE(next_is(index));
  }
  EXPECT_EQ(pipeline.report(), "");
}

TEST_P(Streams, FlushWhileTheDownstreamPoolIsEmpty) {
  const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
  on_allocation_query(pipeline.pad("out", "sink"), [&](GstQuery *query) {
    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    gst_query_add_allocation_pool(query, pool.get(), default_layout(video_from_caps(caps)).size, 1, 1);
  });
  pipeline.play();
  const Frame only_buffer = pipeline.pull();
  pipeline.seek(31);
  EXPECT_TRUE(film.check(subject, only_buffer, 0));
  EXPECT_TRUE(next_is(31));
  pipeline.set_state(GST_STATE_NULL);
}

TEST_P(Streams, PauseAndPlayBackwards) {
  pipeline.reach(GST_STATE_PLAYING);
  ASSERT_TRUE(next_is(0));
  pipeline.reach(GST_STATE_PAUSED);
  pipeline.seek(6, -1);
  pipeline.reach(GST_STATE_PLAYING);
  int index = 6;
  while (const std::optional<Frame> frame = pipeline.try_pull()) {
    if (index == 6) index = index_of(frame->buffer());  // Sources differ on whether the last frame counts.
    ASSERT_TRUE(film.check(subject, *frame, index--));
  }
  EXPECT_EQ(index, -1);
  EXPECT_TRUE(pipeline.finishes());
}

TEST_P(Streams, StartAndStopAHundredTimes) {
  int descriptors = 0;
  for (int cycle = 0; cycle < unless_brief(100, 3); ++cycle) {
    pipeline.play();
    const int frames = (cycle + 1) % 3;
    for (int index = 0; index < frames; ++index) ASSERT_TRUE(next_is(index));
    ASSERT_EQ(pipeline.set_state(GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
    if (frames == 0) pipeline.forget_upstream_flow_errors();
    if (cycle == 0) descriptors = open_descriptors();
  }
  EXPECT_EQ(pipeline.report(), "");
  EXPECT_LE(open_descriptors(), descriptors);
}

TEST_P(Streams, GainATeeBranchWhilePlaying) {
  Pipeline teed(blank_source(small_video(), "num-buffers=24") + " ! clmedian radius=0 ! tee name=t ! queue " +
                "max-size-buffers=1 ! " + subject.launch() + " ! " + app_sink());
  film.paint(teed);
  teed.play();
  ASSERT_TRUE(film.check(subject, teed.pull(), 0));

  const Subject late = sobel_filter();
  const std::string launch = "queue ! " + late.launch("late") + " ! fakesink async=false";
  GstElement *branch = gst_parse_bin_from_description(launch.c_str(), TRUE, nullptr);
  gst_bin_add(GST_BIN(teed.get()), branch);
  const Witness witness(late, teed, "late");
  ASSERT_TRUE(gst_element_sync_state_with_parent(branch) && gst_element_link(teed.element("t"), branch));

  for (int index = 1; index < 24; ++index) ASSERT_TRUE(film.check(subject, teed.pull(), index));
  EXPECT_TRUE(teed.finishes());
  EXPECT_GT(witness.frames(), 0);
}

// Whether the default device has memory of its own, or is made to act so.
bool device_is_discrete() {
  const Owned<GstClContext> context(gst_cl_context_new(nullptr, nullptr));
  cl_bool unified = CL_FALSE;
  cl_device_type type = 0;
  cl_device_id device = gst_cl_context_get_device(context.get());
  clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, nullptr);
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  return type & CL_DEVICE_TYPE_CPU ? g_strcmp0(g_getenv("GST_CL_SCHEDULE"), "gpu") == 0 : !unified;
}

std::array<int, 3> stages_uploads_downloads(const DebugLog &log) {
  return {log.count("copy stage"), log.count("copy upload"), log.count("copy download")};
}

TEST_P(Streams, FromOurPoolCrossTheLinkOnceEachWay) {
  g_object_set(pipeline.element("source"), "num-buffers", 3, nullptr);
  const DebugLog log;
  pipeline.play();
  for (int index = 0; index < 3; ++index) ASSERT_TRUE(next_is(index));
  const int copies = device_is_discrete() ? 3 : 0;
  EXPECT_EQ(stages_uploads_downloads(log), (std::array{0, copies, copies}));
  EXPECT_GT(log.count("device "), 0);
  EXPECT_GT(log.count("plan "), 0);
}

TEST_P(Streams, FromPlainMemoryAreStagedOnlyForADiscreteDevice) {
  Pipeline pushed(between_app_ends(subject.launch()));
  const DebugLog log;
  for (int index = 0; index < 3; ++index) {
    const Owned<GstBuffer> frame = film.frame(small_video(), index);
    GstAllocationParams cache_line{.align = 63};  // Which an integrated GPU needs
    Owned<GstBuffer> aligned(gst_buffer_new_allocate(nullptr, gst_buffer_get_size(frame.get()), &cache_line));
    gst_buffer_copy_into(aligned.get(), frame.get(), GST_BUFFER_COPY_METADATA, 0, -1);
    const std::vector<uint8_t> bytes = pack_bytes(unpack(frame.get(), small_video()), default_layout(small_video()));
    gst_buffer_fill(aligned.get(), 0, bytes.data(), bytes.size());
    ASSERT_TRUE(film.check(subject, pushed.process(std::move(aligned), small_video()), index));
  }
  const int copies = device_is_discrete() ? 3 : 0;
  EXPECT_EQ(stages_uploads_downloads(log), (std::array{copies, copies, copies}));
}

TEST_P(Streams, CompileNothingForANewSize) {
  Pipeline pushed(between_app_ends(subject.launch()));
  pushed.process(film.frame(small_video(), 0), small_video());
  const DebugLog log;
  for (const Video &video : {Video("NV12", 96, 32), Video("NV12", 50, 30), Video("NV12", 17, 9)}) {
    EXPECT_TRUE(film.check(subject, pushed.process(film.frame(video, 0), video), 0));
    EXPECT_EQ(log.count("compile"), 0) << video.caps();
  }
}

TEST_P(Streams, RefuseFramesAbove16384) {
  const auto accepts = [&](int width, int height) {
    return gst_pad_query_accept_caps(pipeline.pad("filter", "sink"),
                                     caps_from(Video("NV12", width, height).caps()).get());
  };
  EXPECT_TRUE(accepts(16384, 16384));
  EXPECT_FALSE(accepts(16385, 16));
  EXPECT_FALSE(accepts(16, 16385));
  EXPECT_FALSE(accepts(G_MAXINT, G_MAXINT));
}

TEST(Tee, FeedsFourThreadsThatDoNotDisturbEachOther) {
  const std::vector<Subject> subjects = {converter(), median_filter({.radius = 2}), sobel_filter({.scale = 0.25}),
                                         scaler()};
  const int frames = unless_brief(500, 4);
  std::string launch = blank_source(small_video(), "num-buffers=" + std::to_string(frames)) + " ! tee name=t";
  for (const Subject &subject : subjects) {
    launch +=
        " t. ! queue max-size-buffers=8 ! " + subject.launch("in-" + subject.name) + " ! " + app_sink(subject.name);
  }
  Film film;
  Pipeline pipeline(launch);
  film.paint(pipeline);
  pipeline.play();
  for (int index = 0; index < frames; ++index) {
    for (const Subject &subject : subjects) ASSERT_TRUE(film.check(subject, pipeline.pull(subject.name), index));
  }
  EXPECT_TRUE(pipeline.finishes());
}

// One branch reads a frame on the device while another writes to its copy on the host.
TEST(Tee, SharesAFrameBetweenOurElementAndAWriter) {
  const Subject first = median_filter(), second = sobel_filter();
  Pipeline pipeline("appsrc name=in format=time ! " + first.launch() + " ! tee name=t ! queue ! " +
                    second.launch("second") + " ! " + app_sink() + " t. ! queue ! " + app_sink("raw"));
  pipeline.play();
  for (int index = 0; index < 4; ++index) {
    const Picture input = noise(small_video(), index);
    pipeline.push(pack(input), input.video);
    const Frame raw = pipeline.pull("raw");
    const Owned<GstBuffer> copy(gst_buffer_copy(raw.buffer()));
    const Owned<GstBuffer> part(gst_buffer_copy_region(raw.buffer(), GST_BUFFER_COPY_MEMORY, 64, 128));
    gst_buffer_memset(copy.get(), 0, 0, 256);
    EXPECT_TRUE(first.turned(input, raw));
    EXPECT_TRUE(second.turned(median(input), pipeline.pull()));
    EXPECT_TRUE(is_close(unpack(part.get(), Video("GRAY8", 64, 2)),
                         cropped(unpack(raw.buffer(), Video("GRAY8", 64, 48)), {0, 1, 64, 2})));
  }
}

TEST(WriterBetweenOurElements, IsSeenByTheSecond) {
  const Subject second = sobel_filter();
  Pipeline pipeline(between_app_ends("clmedian ! identity name=writer ! " + second.launch()));
  on_pad(pipeline.pad("writer", "src"), GST_PAD_PROBE_TYPE_BUFFER, [](GstPadProbeInfo *info) {
    info->data = gst_buffer_make_writable(gst_pad_probe_info_get_buffer(info));
    gst_buffer_memset(gst_pad_probe_info_get_buffer(info), 0, 100, 64 * 8);
  });
  for (int index = 0; index < 3; ++index) {
    const Picture input = noise(small_video(), index);
    Picture written = median(input);
    std::fill_n(written.planes[0].samples.begin(), 64 * 8, 100);
    EXPECT_TRUE(second.turned(written, pipeline.process(pack(input), input.video)));
  }
}

// On a discrete device each half of such a frame goes through the whole chain in a queue of its own.
TEST(LargeFrames, AreRightAfterAChain) {
  if (unless_brief(0, 1)) GTEST_SKIP() << "too large for a simulator";
  const Subject chain = chain_of_three();
  Film film(2);
  Pipeline pipeline(between_app_ends(chain.launch()));
  const Video video("NV12", 2304, 1222, "bt601", "jpeg");
  for (int index = 0; index < 4; ++index)
    ASSERT_TRUE(film.check(chain, pipeline.process(film.frame(video, index), video), index));
}

class LiveStreams : public testing::TestWithParam<Subject> {};
INSTANTIATE_TEST_SUITE_P(, LiveStreams, testing::ValuesIn(each_element()), testing::PrintToStringParamName());

TEST_P(LiveStreams, DropWhatTheSinkSaysIsLateAndAddNoLatency) {
  Film film;
  Pipeline pipeline(from_source(GetParam(), "is-live=true"));
  std::atomic<int> dropped = 0;
  pipeline.on_message = [&, filter = GST_OBJECT(pipeline.element("filter"))](GstMessage *message) {
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_QOS && message->src == filter) ++dropped;
  };
  film.paint(pipeline);
  // While the first frame is at the sink, the sink reports that the next three will be late.
  int first = -1;
  GstPad *sink = pipeline.pad("out", "sink");
  on_pad(sink, GST_PAD_PROBE_TYPE_BUFFER, [&](GstPadProbeInfo *info) {
    const GstBuffer *buffer = gst_pad_probe_info_get_buffer(info);
    if (first >= 0) return;
    first = index_of(buffer);
    gst_pad_push_event(sink, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 0, buffer->pts + kFrameTime * 7 / 2));
  });
  pipeline.play();
  const Frame frame = pipeline.pull();
  EXPECT_TRUE(film.check(GetParam(), frame, first));
  EXPECT_TRUE(film.check(GetParam(), pipeline.pull(), first + 4));
  EXPECT_EQ(dropped, 3);

  const auto latency_at = [&](const char *element) {
    const Owned<GstQuery> query(gst_query_new_latency());
    GstClockTime least = GST_CLOCK_TIME_NONE;
    if (gst_pad_query(pipeline.pad(element, "src"), query.get()))
      gst_query_parse_latency(query.get(), nullptr, &least, nullptr);
    return least;
  };
  EXPECT_EQ(latency_at("filter"), latency_at("source"));
  pipeline.set_state(GST_STATE_NULL);
}

}  // namespace
}  // namespace pipelines
