// SPDX-License-Identifier: LGPL-2.1-or-later
// cldeinterlace.
#include <glib/gstdio.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "cases.hpp"

namespace pixels {
namespace {

using Pictures = std::vector<Picture>;
constexpr GstClockTime kFrameTime = GST_SECOND / 30;

// From left to right, each frame is still, changes a little, and is new noise.
Pictures clip(Video video, int count = 3) {
  video.interlaced = true;
  Pictures frames;
  for (int index = 0; index < count; index++) {
    Picture &frame = frames.emplace_back(noise(video, seed() + index));
    for (int c = 0; c < 4; c++) {
      Plane &plane = frame.planes[c];
      for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width * 2 / 3; x++)
          plane.at(x, y) = std::lerp(frames[0].planes[c].at(x, y), plane.at(x, y), x < plane.width / 3 ? 0 : 0.03);
    }
    frame = unpack(pack(frame).get(), video);
  }
  return frames;
}

class Deinterlacer : public Harness {
 public:
  Deinterlacer(const std::string &properties, const std::string &caps) : Harness("cldeinterlace " + properties, caps) {}

  void feed(const Pictures &frames, guint flags = GST_VIDEO_BUFFER_FLAG_TFF) {
    for (const Picture &frame : frames) {
      Owned<GstBuffer> buffer = pack(frame);
      buffer->pts = kFrameTime * fed_++;
      buffer->duration = kFrameTime;
      GST_BUFFER_FLAG_SET(buffer.get(), flags);
      ASSERT_EQ(push(std::move(buffer)), GST_FLOW_OK);
    }
  }
  void send(GstEvent *event) { gst_harness_push_event(get(), event); }

  // Ends the stream, and expects these frames and no others.
  void expect(const Pictures &wanted) {
    send(gst_event_new_eos());
    ASSERT_EQ(gst_harness_buffers_in_queue(get()), wanted.size());
    for (const Picture &frame : wanted) {
      const Output output = pull();
      EXPECT_TRUE(frame.format().bits() <= 12 ? is_exact(output.picture, frame)
                                              : is_accurate(output.picture, frame, nullptr, 0))
          << "frame " << &frame - wanted.data();
      EXPECT_FALSE(output.picture.video.interlaced ||
                   GST_BUFFER_FLAG_IS_SET(output.buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED));
      times.push_back(output.buffer->pts);
      gst_structure_get_fraction(gst_caps_get_structure(output.caps.get(), 0), "framerate", &rate, &seconds_);
    }
  }

  GstClockTime latency() {
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gst_pad_peer_query(get()->sinkpad, query);
    GstClockTime least = 0;
    gst_query_parse_latency(query, nullptr, &least, nullptr);
    return least;
  }

  std::vector<GstClockTime> times;
  int rate = 0;

 private:
  int fed_ = 0, seconds_ = 0;
};

class DeinterlaceFormats : public testing::TestWithParam<std::string> {};

TEST_P(DeinterlaceFormats, MatchTheReference) {
  for (const Size size :
       first<Size>({{37, 22}, {1, 1}, {7, 2}, {5, 7}, {200, 64}, {700, 530}}, 3, GetParam() == "NV12" ? kAll : 5)) {
    if (!has_whole_rows(sized(tagged(GetParam()), size))) continue;
    const Pictures frames = clip(sized(tagged(GetParam()), size));
    const bool top_first = size.width % 3 != 2;
    Deinterlacer element("", frames[0].video.caps());
    element.feed(frames, top_first ? GST_VIDEO_BUFFER_FLAG_TFF : 0);
    element.expect(deinterlace(frames, top_first));
  }
}

Names deinterlace_formats() {
  Names names = {"NV12", "v210", "I422_10LE", "YUY2", "Y41B", "P016_BE", "RGBA_F32LE", "RGB16"};
  for (const std::string &name : formats_where([](const Format &format) { return !format.is_colour_space(); }))
    if (!std::ranges::contains(names, name)) names.push_back(name);
  return first(names, 2, 8);
}

INSTANTIATE_TEST_SUITE_P(, DeinterlaceFormats, testing::ValuesIn(deinterlace_formats()),
                         [](const auto &info) { return info.param; });

using Deinterlace = Thorough;

Pictures through_ffmpeg(const Pictures &frames, const std::string &pixel_format, const std::string &parity) {
  const Video &video = frames[0].video;
  const Layout layout = padded_layout(video, 0);
  const Owned<gchar> folder(g_dir_make_tmp("bwdif-XXXXXX", nullptr));
  const std::string in = std::string(folder.get()) + "/in", out = std::string(folder.get()) + "/out";
  for (std::ofstream file(in); const Picture &frame : frames)
    std::ranges::copy(pack_bytes(frame, layout), std::ostreambuf_iterator(file));
  const std::string command = "ffmpeg -v error -f rawvideo -pix_fmt " + pixel_format + " -s " +
                              std::to_string(video.width) + "x" + std::to_string(video.height) + " -i '" + in +
                              "' -vf bwdif=send_field:" + parity + " -f rawvideo '" + out + "'";
  EXPECT_TRUE(g_spawn_command_line_sync(command.c_str(), nullptr, nullptr, nullptr, nullptr));
  Pictures results;
  std::ifstream file(out);
  for (std::vector<char> bytes(layout.size); file.read(bytes.data(), std::ssize(bytes));)
    results.push_back(unpack(Owned<GstBuffer>(gst_buffer_new_memdup(bytes.data(), bytes.size())).get(), video));
  for (const std::string &path : {in, out, std::string(folder.get())}) g_remove(path.c_str());
  return results;
}

TEST_F(Deinterlace, EqualsFfmpegAwayFromTheEdges) {
  if (!Owned<gchar>(g_find_program_in_path("ffmpeg"))) GTEST_SKIP() << "no program ffmpeg";
  for (const auto &[format, theirs, order] :
       {std::tuple("I420", "yuv420p", "tff"), {"I422_10LE", "yuv422p10le", "bff"}}) {
    const Pictures frames = clip({format, 96, 64}, 4), wanted = through_ffmpeg(frames, theirs, order);
    Deinterlacer element(std::string("tff=") + order, frames[0].video.caps());
    element.feed(frames, 0);
    ASSERT_EQ(wanted.size(), 8U);
    const Pictures reference = deinterlace(frames, order == std::string("tff"));
    const Rectangle inner{0, 12, 96, 40};
    for (size_t i = 0; i < 6; i++) {
      const Picture output = element.pull().picture;
      if (i < 2) continue;
      EXPECT_TRUE(is_exact(cropped(output, inner), cropped(wanted[i], inner))) << format << i;
      EXPECT_TRUE(is_exact(cropped(reference[i], inner), cropped(wanted[i], inner))) << "the reference is wrong";
    }
  }
}

const Video kVideo("NV12", 38, 24);

Pictures every_other(const Pictures &frames) {
  Pictures some;
  for (size_t i = 0; i < frames.size(); i += 2) some.push_back(frames[i]);
  return some;
}

Pictures operator+(Pictures one, const Pictures &other) {
  one.append_range(other);
  return one;
}

TEST_F(Deinterlace, GivesEachFieldItsTimeOrOnlyTheFirst) {
  const Pictures frames = clip(kVideo, 2);
  Deinterlacer all("", frames[0].video.caps() + ",field-order=top-field-first"),
      half("fields=first", frames[0].video.caps());
  all.feed(frames, 0);
  EXPECT_EQ(all.latency(), kFrameTime + 1);
  all.expect(deinterlace(frames));
  EXPECT_EQ(all.times, (std::vector<GstClockTime>{0, kFrameTime / 2, kFrameTime, kFrameTime + kFrameTime / 2}));
  EXPECT_EQ(all.rate, 60);
  half.feed(frames);
  half.expect(every_other(deinterlace(frames)));
  EXPECT_EQ(half.rate, 30);
}

TEST_F(Deinterlace, LetsProgressiveFramesPassAtOnceUnlessToldOtherwise) {
  const Pictures frames = clip(kVideo, 2);
  Deinterlacer idle("", kVideo.caps()), forced("mode=interlaced", kVideo.caps());
  idle.feed(frames, 0);
  EXPECT_EQ(gst_harness_buffers_in_queue(idle.get()), 2U);
  EXPECT_EQ(idle.latency(), 0U);
  idle.expect(frames);
  EXPECT_EQ(idle.rate, 30);
  forced.feed(frames, 0);
  forced.expect(deinterlace(frames));
}

TEST_F(Deinterlace, FollowsTheFlagsOfAMixedStream) {
  const Pictures frames = clip(kVideo), fields = deinterlace(frames);
  Deinterlacer element("", kVideo.caps() + ",interlace-mode=mixed");
  for (int i = 0; i < 3; i++)
    element.feed({frames[i]}, i == 1 ? GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_INTERLACED : 0);
  element.expect({frames[0], fields[2], fields[3], frames[2]});
}

TEST_F(Deinterlace, TakesSingleFields) {
  const Pictures frames = clip(kVideo);
  for (const bool all : {true, false}) {
    Deinterlacer element(all ? "" : "fields=first", as_single_fields(kVideo));
    for (const Picture &frame : frames)
      for (const int parity : {0, 1}) ASSERT_EQ(element.push(pack_field(frame, parity)), GST_FLOW_OK);
    element.expect(all ? deinterlace(frames) : every_other(deinterlace(frames)));
    EXPECT_EQ(element.rate, all ? 60 : 30);
  }
}

TEST_F(Deinterlace, UsesNoFieldFromBeforeAGapOrAFlush) {
  const Pictures before = clip(kVideo, 2), after{clip(kVideo)[2]};
  Deinterlacer element("", before[0].video.caps());
  element.feed(before);
  element.send(gst_event_new_gap(2 * kFrameTime, 0));
  element.feed(after + before);
  element.send(gst_event_new_flush_start());
  element.send(gst_event_new_flush_stop(TRUE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  element.send(gst_event_new_segment(&segment));
  element.feed(after);
  Pictures until_flush = deinterlace(after + before);
  until_flush.erase(until_flush.end() - 2, until_flush.end());
  element.expect(deinterlace(before) + until_flush + deinterlace(after));
}

TEST_F(Deinterlace, LosesNoFrameAtNewCapsAndKeepsEventsInTheirPlaces) {
  const Pictures frames = clip(kVideo, 2);
  Deinterlacer element("", frames[0].video.caps());
  element.feed({frames[0]});
  element.send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "second", nullptr)));
  const auto has_tag = [&] {
    g_autoptr(GstEvent) tag = gst_pad_get_sticky_event(element.get()->sinkpad, GST_EVENT_TAG, 0);
    return tag != nullptr;
  };
  EXPECT_FALSE(has_tag());
  element.feed({frames[1]});
  EXPECT_TRUE(has_tag());
  gst_harness_set_src_caps_str(element.get(), kVideo.caps().c_str());
  element.feed({frames[0]}, 0);
  element.expect(deinterlace(frames) + Pictures{frames[0]});
}

}  // namespace
}  // namespace pixels
