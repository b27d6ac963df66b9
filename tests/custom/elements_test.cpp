// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements of elements.cpp.
#include <algorithm>

#include "tests/support/compare.hpp"
#include "tests/support/harness.hpp"

namespace {

using namespace support;

constexpr GstClockTime kFrameTime = GST_SECOND / 30 + 1;  // Rounded up

// sample(component, x, y) for each sample of a picture like `like`, but not below 0.
template <class Sample>
Picture drawn(Picture like, Sample sample) {
  for (int c = 0; c < 4; c++)
    for (int y = 0; y < like.planes[c].height; y++)
      for (int x = 0; x < like.planes[c].width; x++) like.planes[c].at(x, y) = std::max(0.0, sample(c, x, y));
  return like;
}

Picture faded(const Picture &previous, const Picture &next) {
  return drawn(previous, [&](int c, int x, int y) { return previous.planes[c].at(x, y) - next.planes[c].at(x, y); });
}

Owned<GstBuffer> stamped(const Picture &picture, int index) {
  Owned<GstBuffer> buffer = pack(picture);
  GST_BUFFER_PTS(buffer.get()) = index * kFrameTime;
  GST_BUFFER_DURATION(buffer.get()) = kFrameTime;
  return buffer;
}

struct Fading : testing::Test {
  const Video video{"NV12", 70, 38};
  const std::vector<Picture> frames{noise(video, 1), noise(video, 2), noise(video, 3), noise(video, 4)};
  Harness harness{"testfading", video.caps()};

  void push(int index) { ASSERT_EQ(harness.push(stamped(frames[index], index)), GST_FLOW_OK); }
  void expect_output(int previous, int current, int next) {
    const Output output = harness.pull();
    EXPECT_EQ(GST_BUFFER_PTS(output.buffer.get()), current * kFrameTime);
    EXPECT_TRUE(is_exact(output.picture, faded(frames[previous], frames[next])));
  }
  guint waiting() { return gst_harness_buffers_in_queue(harness.get()); }
};

TEST_F(Fading, ReadsBothNeighboursAndLosesNoFrameAtTheEnds) {
  push(0);
  EXPECT_EQ(waiting(), 0U);
  for (int i = 1; i < 4; i++) push(i);
  gst_harness_push_event(harness.get(), gst_event_new_eos());
  for (int i = 0; i < 4; i++) expect_output(std::max(i - 1, 0), i, std::min(i + 1, 3));
  EXPECT_EQ(waiting(), 0U);
}

TEST_F(Fading, FinishesTheOldFramesBeforeNewCaps) {
  push(0);
  push(1);
  expect_output(0, 0, 1);
  const Video other("GRAY8", 9, 5);
  gst_harness_set_src_caps_str(harness.get(), other.caps().c_str());
  const Owned<GstBuffer> last(gst_harness_try_pull(harness.get()));
  ASSERT_TRUE(last);
  EXPECT_TRUE(is_exact(unpack(last.get(), video), faded(frames[0], frames[1])));
  harness.push(pack(noise(other, 5)));
  EXPECT_TRUE(is_exact(harness.process(noise(other, 6)), faded(noise(other, 5), noise(other, 6))));
}

TEST_F(Fading, TakesNoNeighbourFromAcrossADiscontinuity) {
  push(0);
  gst_harness_push_event(harness.get(),
                         gst_event_new_caps(Owned<GstCaps>(gst_caps_from_string(video.caps().c_str())).get()));
  push(1);
  Owned<GstBuffer> after = stamped(frames[2], 2);
  GST_BUFFER_FLAG_SET(after.get(), GST_BUFFER_FLAG_DISCONT);
  harness.push(std::move(after));
  push(3);
  expect_output(0, 0, 1);
  expect_output(0, 1, 1);
  expect_output(2, 2, 3);
}

TEST_F(Fading, LetsGoOfItsFramesOnAFlush) {
  const Owned<GstBuffer> held = stamped(frames[0], 0);
  harness.push(Owned<GstBuffer>(gst_buffer_ref(held.get())));
  EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(held.get()), 2);
  gst_harness_push_event(harness.get(), gst_event_new_flush_start());
  gst_harness_push_event(harness.get(), gst_event_new_flush_stop(TRUE));
  EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(held.get()), 1);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
  push(2);
  push(3);
  expect_output(2, 2, 3);
  EXPECT_EQ(waiting(), 0U);
}

TEST_F(Fading, TellsUpstreamOfTheFramesThatItHoldsAndOfItsLatency) {
  const Owned<GstCaps> caps(gst_caps_from_string(video.caps().c_str()));
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps.get(), TRUE);
  ASSERT_TRUE(gst_pad_peer_query(harness.get()->srcpad, query));
  guint least = 0;
  gst_query_parse_nth_allocation_pool(query, 0, nullptr, nullptr, &least, nullptr);
  EXPECT_EQ(least, 2U);
  EXPECT_EQ(gst_harness_query_latency(harness.get()), kFrameTime);
}

// A discrete GPU takes such frames in bands.
TEST(Neighbours, OfLargeFramesAreWhole) {
  if (g_strcmp0(g_getenv("CLVIDEO_TEST_SWEEP"), "small") == 0) GTEST_SKIP();
  const Video video("NV12", 1920, 1080);
  const Picture first = noise(video, 1), second = noise(video, 2), third = noise(video, 3);
  Harness harness("testfading", video.caps());
  harness.push(pack(first));
  EXPECT_TRUE(is_exact(harness.process(second), faded(first, second)));
  EXPECT_TRUE(is_exact(harness.process(third), faded(first, third)));
}

TEST(OutputCount, MayBeNoneOrSeveralThatShareTheFramesTime) {
  const Video video("GRAY8", 20, 4);
  Harness harness("testrepeat", video.caps());
  for (const int count : {2, 0, 1, 3}) {
    Owned<GstBuffer> buffer = stamped(noise(video, count), 5);
    GST_BUFFER_OFFSET(buffer.get()) = count;
    ASSERT_EQ(harness.push(std::move(buffer)), GST_FLOW_OK);
    ASSERT_EQ(gst_harness_buffers_in_queue(harness.get()), static_cast<guint>(count));
    GstClockTime time = 5 * kFrameTime;
    for (int i = 0; i < count; i++) {
      const Output output = harness.pull();
      EXPECT_TRUE(is_exact(output.picture, noise(video, count)));
      EXPECT_EQ(GST_BUFFER_PTS(output.buffer.get()), time);
      time += GST_BUFFER_DURATION(output.buffer.get());
    }
    EXPECT_EQ(time, (count > 0 ? 6 : 5) * kFrameTime);
  }
}

TEST(OutputCount, LeavesNoBacklogWhenPushesFail) {
  const Video video("GRAY8", 20, 4);
  Harness harness("testrepeat", video.caps());
  const auto push_for_two = [&](int index) {
    Owned<GstBuffer> buffer = stamped(noise(video, index), index);
    GST_BUFFER_OFFSET(buffer.get()) = 2;
    return harness.push(std::move(buffer));
  };
  const auto refuse = [](GstPad *, GstPadProbeInfo *info, gpointer) {
    gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
    GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_NOT_LINKED;
    return GST_PAD_PROBE_HANDLED;
  };
  const gulong probe = gst_pad_add_probe(harness.get()->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse, nullptr, nullptr);
  for (int index = 0; index < 4; index++) EXPECT_EQ(push_for_two(index), GST_FLOW_NOT_LINKED);
  gst_pad_remove_probe(harness.get()->sinkpad, probe);
  EXPECT_EQ(push_for_two(4), GST_FLOW_OK);
  EXPECT_EQ(gst_harness_buffers_in_queue(harness.get()), 2U);
  EXPECT_TRUE(is_exact(harness.pull().picture, noise(video, 4)));
}

const std::array kVideos{Video("GRAY8", 3, 3), Video("GRAY8", 131, 29), Video("GRAY8", 64, 32), Video("I420", 75, 41),
                         Video("RGB", 37, 19)};

TEST(Window, MirrorsAboutTheEdges) {
  for (const Video &video : kVideos) {
    const Picture input = noise(video, 7);
    const auto at = [&](int c, int x, int y) {
      const Plane &plane = input.planes[c];
      const auto mirrored = [](int place, int size) { return size - 1 - std::abs(size - 1 - std::abs(place)); };
      return plane.at(mirrored(x, plane.width), mirrored(y, plane.height));
    };
    const Picture expected =
        drawn(input, [&](int c, int x, int y) { return at(c, x - 2, y + 1) - at(c, x + 2, y - 2); });
    EXPECT_TRUE(is_exact(run("testmirrored", input, video), expected)) << video.caps();
  }
}

TEST(SeparableFilter, TakesTheWeightsOfABlur) {
  constexpr std::array kWeights{1, 4, 6, 4, 1};
  for (const Video &video : kVideos) {
    const Picture input = noise(video, 8);
    const Picture expected = drawn(input, [&](int c, int x, int y) {
      double sum = 0;
      for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) sum += kWeights[i] * kWeights[j] * input.planes[c].clamped_at(x + i - 2, y + j - 2);
      return sum / 256;
    });
    EXPECT_TRUE(is_accurate(run("testblur", input, video), expected, nullptr, input.planes[0].samples.size()))
        << video.caps();
  }
}

}  // namespace
