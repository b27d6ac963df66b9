// SPDX-License-Identifier: LGPL-2.1-or-later
// Caps that the elements refuse.
#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

testing::AssertionResult is_refused(Pipeline &pipeline, const std::string &reason) {
  return pipeline.fails_once(GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, {reason});
}

// With a queue, so short a clip is over before its source can hear of the failure.
TEST(Refusal, OfAShortClipIsOneErrorWithTheReason) {
  const std::array<std::string, 3> cases[] = {
      {"colorimetry=bt709", "clmedian ! clcvtcolor ! video/x-raw,format=LAB,colorimetry=(string)1:1:14:7",
       "Lab and Luv must"},
      {"colorimetry=(string)2:9:0:0", "clmedian", "colorimetry is not one"},
      {"interlace-mode=fields,views=2", "clsobel", "can only pass through"}};
  for (const auto &[tags, filters, reason] : cases) {
    Pipeline pipeline(
        std::string("videotestsrc num-buffers=3 ! video/x-raw,format=NV12 ! capssetter caps=\"video/x-raw,")
            .append(tags)
            .append("\" ! queue ! ")
            .append(filters)
            .append(" ! fakesink"));
    EXPECT_TRUE(is_refused(pipeline, reason)) << tags;
  }
}

TEST(Refusal, OfARowThatItsStrideCannotHoldIsOneError) {
  const Video video("UYVP", 3, 2);
  if (has_whole_rows(video)) GTEST_SKIP() << "this GStreamer leaves room for the last pair of pixels";
  for (const char *filters : {"video/x-raw,format=UYVP,width=3,height=2 ! clcvtcolor ! video/x-raw,format=I420",
                              "video/x-raw,format=I420,width=3,height=2 ! clcvtcolor ! video/x-raw,format=UYVP"}) {
    Pipeline pipeline(std::string("videotestsrc num-buffers=1 ! ").append(filters).append(" ! fakesink"));
    EXPECT_TRUE(pipeline.fails_once(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, {"8 bytes for rows of 10"})) << filters;
  }
}

TEST(Refusal, ThatDownstreamTakesBackBeforeAnyFrameLeavesTheNewCapsInForce) {
  const Subject subject = converter();
  Pipeline pipeline(between_app_ends(subject.launch()));
  pipeline.process(pack(noise({"NV12", 64, 48, "bt601"}, 1)), {"NV12", 64, 48, "bt601"});
  const Picture input = noise({"I420", 64, 48, "bt601"}, 2);
  GstPad *sink = pipeline.pad("filter", "sink");
  g_object_set(pipeline.element("filter-end"), "caps", caps_from("video/x-raw,framerate=7/1").get(), nullptr);
  gst_pad_send_event(sink, gst_event_new_caps(caps_from(input.video.caps()).get()));
  g_object_set(pipeline.element("filter-end"), "caps", caps_from(subject.out_caps).get(), nullptr);
  ASSERT_EQ(gst_pad_chain(sink, pack(input).release()), GST_FLOW_OK);
  EXPECT_TRUE(subject.turned(input, pipeline.pull()));
}

TEST(Refusal, IsReportedAgainAfterGoodCaps) {
  Pipeline pipeline(between_app_ends(median_filter().launch()));
  pipeline.process(pack(Picture(small_video())), small_video());
  GstPad *sink = pipeline.pad("filter", "sink");
  const Video bad("NV12", 64, 48, "2:9:0:0");
  for (const Video &video : {bad, small_video(), bad}) {
    gst_pad_send_event(sink, gst_event_new_caps(caps_from(video.caps()).get()));
    gst_pad_chain(sink, pack(Picture(video)).release());
  }
  EXPECT_EQ(pipeline.failures().size(), 2U) << pipeline.report();
}

class Refusals : public testing::TestWithParam<Subject> {
 protected:
  const Subject &subject = GetParam();
  const Picture input = noise(small_video(), 1);
  Pipeline pipeline{between_app_ends(subject.launch())};
};
INSTANTIATE_TEST_SUITE_P(, Refusals, testing::ValuesIn(each_element_and_a_chain()), testing::PrintToStringParamName());

TEST_P(Refusals, OfCapsOutsideTheTemplateComeInMidStream) {
  EXPECT_TRUE(subject.turned(input, pipeline.process(pack(input), input.video)));
  GstPad *sink = pipeline.pad("filter", "sink");
  gst_pad_send_event(sink, gst_event_new_caps(caps_from(Video("NV12", 16385, 2).caps()).get()));
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_EQ(gst_pad_chain(sink, pack(input).release()), GST_FLOW_NOT_NEGOTIATED);
  EXPECT_TRUE(is_refused(pipeline, "16384"));
}

TEST_P(Refusals, AreNoErrorIfGoodCapsComeBeforeAnyFrame) {
  pipeline.play();
  GstPad *sink = pipeline.pad("filter", "sink");
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.base = 77;
  gst_pad_send_event(sink, gst_event_new_stream_start("stream"));
  gst_pad_send_event(sink, gst_event_new_caps(caps_from(Video("NV12", 16385, 2).caps()).get()));
  gst_pad_send_event(sink, gst_event_new_segment(&segment));
  for (const Video &video : {Video("NV12", 8, 8, "2:9:0:0"), input.video})
    gst_pad_send_event(sink, gst_event_new_caps(caps_from(video.caps()).get()));
  ASSERT_EQ(gst_pad_chain(sink, pack(input).release()), GST_FLOW_OK);
  const Frame frame = pipeline.pull();
  EXPECT_TRUE(subject.turned(input, frame));
  EXPECT_EQ(gst_sample_get_segment(frame.sample.get())->base, 77U);
  EXPECT_EQ(pipeline.report(), "");
}

TEST_P(Refusals, ByTheNextElementAreReportedToo) {
  pipeline.process(pack(input), input.video);
  g_object_set(pipeline.element("filter-end"), "caps", caps_from("video/x-raw,framerate=7/1").get(), nullptr);
  EXPECT_EQ(gst_pad_chain(pipeline.pad("filter", "sink"), pack(input).release()), GST_FLOW_NOT_NEGOTIATED);
  EXPECT_TRUE(is_refused(pipeline, "the next element"));
}

}  // namespace
}  // namespace pipelines
