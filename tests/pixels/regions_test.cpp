// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale with regions=true.
#include <gst/clvideo/clvideo.h>

#include "cases.hpp"

namespace pixels {
namespace {

class Regions : public testing::Test {
 protected:
  Owned<GstBuffer> frame_with(const std::vector<Rectangle> &boxes) const {
    Owned<GstBuffer> buffer = pack(input);
    GST_BUFFER_PTS(buffer.get()) = GST_SECOND;
    GST_BUFFER_DURATION(buffer.get()) = GST_SECOND / 30;
    for (int id = 100; const auto &[x, y, width, height] : boxes)
      gst_buffer_add_video_region_of_interest_meta(buffer.get(), "thing", x, y, width, height)->id = id++;
    return buffer;
  }

  void push(const std::vector<Rectangle> &boxes) {
    ASSERT_EQ(harness.push(frame_with(boxes)), GST_FLOW_OK);
    ASSERT_EQ(gst_harness_buffers_in_queue(harness.get()), boxes.size());
  }

  void expect_next(int id, const Rectangle &source) {
    const Output output = harness.pull();
    EXPECT_EQ(GST_BUFFER_PTS(output.buffer.get()), GST_SECOND);
    GstCustomMeta *const meta = gst_buffer_get_custom_meta(output.buffer.get(), GST_CL_PICTURE_META);
    ASSERT_NE(meta, nullptr);
    const auto field = [&](const char *name) {
      return g_value_get_int(gst_structure_get_value(gst_custom_meta_get_structure(meta), name));
    };
    EXPECT_EQ(field("region-id"), id);
    EXPECT_EQ((Rectangle{field("source-x"), field("source-y"), field("source-width"), field("source-height")}), source);
    EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta_id(output.buffer.get(), id) != nullptr, source.width > 0)
        << id;
    ScaleOptions cropping = options;
    cropping.crop = source;
    const Picture wanted = source.width > 0 ? scale(input, to, cropping) : flat(to, {0x10, 0x20, 0x30, 255});
    EXPECT_TRUE(is_accurate(output.picture, wanted, nullptr, static_cast<size_t>(source.width) * source.height)) << id;
  }

  const ScaleOptions options{.border_color = 0xff102030};
  const Picture input = noise({"NV12", 70, 38, "bt601", "jpeg"}, seed());
  Video to{"RGBA", 20, 12};
  Harness harness{options.launch() + " regions=true", input.video.caps(), to.caps()};
};

TEST_F(Regions, EachGivesAFrameInOrder) {
  Random random(30);
  for (size_t round = 0; round < by_depth(1, 8, 100); round++) {
    std::vector<Rectangle> boxes(random.between(1, 6));
    for (Rectangle &box : boxes) {
      box = {random.between(0, 69), random.between(0, 37)};
      box.width = random.between(1, 70 - box.x);
      box.height = random.between(1, 38 - box.y);
    }
    ASSERT_NO_FATAL_FAILURE(push(boxes));
    for (int id = 100; const Rectangle &box : boxes) expect_next(id++, box);
  }
}

TEST_F(Regions, MoreThanAreQueuedAtOnceAllComeOut) {
  std::vector<Rectangle> boxes(35);
  for (int x = 0; Rectangle &box : boxes) box = {x++, 3, 20, 12};
  ASSERT_NO_FATAL_FAILURE(push(boxes));
  for (int id = 100; const Rectangle &box : boxes) expect_next(id++, box);
}

TEST_F(Regions, ThoseLeftByAFailedPushDoNotComeOutUnderNewCaps) {
  ASSERT_NO_FATAL_FAILURE(push({{0, 0, 9, 9}}));
  expect_next(100, {0, 0, 9, 9});
  GstPad *const sink = harness.get()->sinkpad;
  const Owned<GstPad> source(gst_pad_get_peer(sink));
  gst_pad_unlink(source.get(), sink);
  EXPECT_EQ(harness.push(frame_with(std::vector<Rectangle>(20, {1, 1, 9, 9}))), GST_FLOW_NOT_LINKED);
  gst_pad_link(source.get(), sink);
  to.width = 32;
  gst_harness_set_sink_caps_str(harness.get(), to.caps().c_str());
  ASSERT_NO_FATAL_FAILURE(push({{5, 3, 40, 20}}));
  expect_next(100, {5, 3, 40, 20});
}

TEST_F(Regions, AreCutToTheFrameAndOneThatShowsNothingIsAllBorder) {
  ASSERT_NO_FATAL_FAILURE(
      push({{60, 30, 50, 50}, {5, 5, 0, 9}, {70, 0, 9, 9}, {-4, -2, 14, 8}, {G_MAXINT, 3, -1, 3}, {0, 0, 70, 38}}));
  expect_next(100, {60, 30, 10, 8});
  expect_next(101, {});
  expect_next(102, {});
  expect_next(103, {0, 0, 10, 6});
  expect_next(104, {});
  expect_next(105, {0, 0, 70, 38});
}

TEST_F(Regions, AFrameWithNoneGivesAGap) {
  ASSERT_NO_FATAL_FAILURE(push({}));
  GstEventType last = GST_EVENT_UNKNOWN;
  while (GstEvent *const event = gst_harness_try_pull_event(harness.get())) {
    last = GST_EVENT_TYPE(event);
    gst_event_unref(event);
  }
  EXPECT_EQ(last, GST_EVENT_GAP);
}

TEST_F(Regions, NeedASizeInTheCaps) {
  expect_one_error("clconvertscale regions=true", input, "must give a width and a height", "video/x-raw,width=20");
}

}  // namespace
}  // namespace pixels
