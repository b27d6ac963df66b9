// SPDX-License-Identifier: LGPL-2.1-or-later
// Where samples lie in memory: formats, strides, planes, fields and extreme sizes.
#include <algorithm>

#include "cases.hpp"

namespace pixels {
namespace {

// A frame as GStreamer's own pack and unpack functions see it.
class StockFrame {
 public:
  StockFrame(GstBuffer *buffer, const Video &video, GstMapFlags access) : video_(video) {
    const Owned<GstCaps> caps(gst_caps_from_string(video.caps().c_str()));
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, caps.get()) || !gst_video_frame_map(&frame_, &info, buffer, access))
      throw std::runtime_error("GStreamer cannot map " + video.caps());
    const GstVideoFormat wide = frame_.info.finfo->unpack_format;
    line_ = Video(gst_video_format_to_string(wide), video.width, 1).format;
  }
  StockFrame(const StockFrame &) = delete;
  ~StockFrame() { gst_video_frame_unmap(&frame_); }

  // GStreamer widens each row to four components of 8 or 16 bits, repeating chroma.
  Picture read_row(int y) {
    const Video row(line_->name, video_.width, 1);
    const Owned<GstBuffer> buffer = pack(Picture(row));
    std::vector<uint8_t> bytes(gst_buffer_get_size(buffer.get()));
    frame_.info.finfo->unpack_func(frame_.info.finfo, flags(), bytes.data(), frame_.data, frame_.info.stride, 0, y,
                                   row.width);
    gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
    return unpack(buffer.get(), row);
  }

  void write_row(int y, const Picture &row) {
    std::vector<uint8_t> bytes = pack_bytes(row, default_layout(row.video));
    frame_.info.finfo->pack_func(frame_.info.finfo, flags(), bytes.data(), 0, frame_.data, frame_.info.stride,
                                 GST_VIDEO_CHROMA_SITE_UNKNOWN, y, video_.width);
  }

 private:
  GstVideoPackFlags flags() const {
    return video_.interlaced ? GST_VIDEO_PACK_FLAG_INTERLACED : GST_VIDEO_PACK_FLAG_NONE;
  }

  Video video_;
  GstVideoFrame frame_{};
  const Format *line_;
};

// The elements are checked against the tests' table, and here that is checked against GStreamer.
class StockLayout : public testing::TestWithParam<std::string> {};

TEST_P(StockLayout, AgreesWithPackAndUnpack) {
  const Picture picture = noise({GetParam(), 28, 6}, seed());
  const Format &format = picture.format();
  const Owned<GstBuffer> ours = pack(picture), theirs = pack(Picture(picture.video));
  {
    StockFrame source(ours.get(), picture.video, GST_MAP_READ), target(theirs.get(), picture.video, GST_MAP_WRITE);
    for (int y = 0; y < picture.video.height; y++) {
      const Picture row = source.read_row(y);
      target.write_row(y, row);
      for (int c = 0; c < 4; c++)
        for (int x = 0; x < picture.video.width && format.has(c); x++)
          ASSERT_EQ(static_cast<int>(row.planes[c].at(x, 0)) >> (row.format().bits() - format.bits(c)),
                    picture.planes[c].at(x / format.step_x_of(c), y / format.step_y_of(c)))
              << "component " << c << " at (" << x << ", " << y << ")";
    }
  }
  EXPECT_TRUE(is_exact(unpack(theirs.get(), picture.video), picture));
}

INSTANTIATE_TEST_SUITE_P(Formats, StockLayout,
                         testing::ValuesIn(formats_where([](const Format &format) { return !format.is_array(); })),
                         [](const auto &info) { return info.param; });

using Layouts = Thorough;

TEST_F(Layouts, RowsPaddedToFourBytesOrNotAtAll) {
  for (const Operation &operation : {converting(), taking_median(), finding_edges(), scaling()}) {
    const char *other = operation.keeps_neutrals ? "GRAY8" : "RGB";
    const Case rgb{operation, tagged("RGB"), tagged(other)};
    check(operation, rgb.input({451, 7}), rgb.output({451, 7}));
    const Case grey{operation, tagged("GRAY8"), tagged(operation.keeps_neutrals ? "YUY2" : "GRAY8")};
    const Picture input = grey.input({5, 3});
    check(operation, input, grey.output({5, 3}), strided_layout(input.video, {5}));
  }
}

TEST_F(Layouts, WordsMayLieAtOddAddresses) {
  const Picture input = noise({"P010_10LE", 67, 11}, seed());
  check(converting(), input, input.video.as("I420_10LE"), padded_layout(input.video, 3, 1));
  check(taking_median(), input, input.video, padded_layout(input.video, 3, 1));
}

TEST_F(Layouts, ArraysAreTightlyPacked) {
  const Video from("RGB", 5, 3);
  const Output output = Harness("clcvtcolor", from.caps(), from.as("HSV").caps()).process(pack(noise(from, seed())));
  EXPECT_EQ(gst_buffer_get_size(output.buffer.get()), 5 * 3 * 3);
}

TEST_P(EachElement, StridesMayChangeWithoutNewCaps) {
  const Case &test_case = GetParam();
  const Picture input = test_case.input({18, 10});
  const Video to = test_case.output({18, 10});
  Layout separate = strided_layout(input.video, {32, 48}), chroma_first = strided_layout(input.video, {18, 18});
  separate.memory_per_plane = true;
  chroma_first.offsets = {18 * 5, 0};

  Harness harness(test_case.operation.launch, input.video.caps(), to.caps());
  const Output plain = harness.process(pack(input));
  expect_right(test_case.operation, input, to, plain);
  for (const Layout &layout :
       {separate, strided_layout(input.video, {19, 21}, 3), chroma_first, default_layout(input.video)})
    EXPECT_TRUE(is_exact(harness.process(pack(input, layout)).picture, plain.picture))
        << "stride " << layout.strides[0];
}

GstPadProbeReturn offer_padded_pool(GstPad *, GstPadProbeInfo *info, gpointer asked) {
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
  GstCaps *caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  const auto size = static_cast<guint>(default_layout(video_from_caps(caps)).size);
  const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
  GstStructure *config = gst_buffer_pool_get_config(pool.get());
  const GstVideoAlignment alignment{.padding_top = 2, .padding_bottom = 2, .padding_left = 4, .padding_right = 26};
  gst_buffer_pool_config_set_params(config, caps, size, 0, 0);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment(config, &alignment);
  *static_cast<bool *>(asked) = gst_buffer_pool_set_config(pool.get(), config);
  gst_query_add_allocation_pool(query, pool.get(), size, 0, 0);
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return GST_PAD_PROBE_HANDLED;
}

TEST_P(EachElement, DownstreamMayOfferPaddedRows) {
  const Case &test_case = GetParam();
  const Picture input = test_case.input({18, 10});
  const Video to = test_case.output({18, 10});
  bool offered = false;
  Harness harness(test_case.operation.launch, input.video.caps(), to.caps());
  gst_pad_add_probe(harness.get()->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_padded_pool, &offered, nullptr);
  gst_pad_push_event(harness.get()->sinkpad, gst_event_new_reconfigure());
  expect_right(test_case.operation, input, to, harness.process(pack(input)));
  EXPECT_TRUE(offered);
}

// A discrete GPU works through large frames in bands, whose seams small frames never reach.
TEST_P(EachElement, LargeFrames) {
  if (small_frames()) GTEST_SKIP() << "needs large frames";
  Case test_case = GetParam();
  for (const Size size : {Size{16384, 3}, Size{3, 16384}, Size{1921, 1083}})
    check(test_case.operation, test_case.input(size), test_case.output(size));
  test_case.from.interlaced = test_case.to.interlaced = true;
  const Picture input = test_case.input({1920, 1080});
  check(test_case.operation, input, test_case.output({1920, 1080}), padded_layout(input.video, 64));
}

TEST_P(EachElement, MixedStreamsFollowTheBufferFlag) {
  const Case &test_case = GetParam();
  Picture input = test_case.input({38, 16});
  Video to = test_case.output({38, 16});
  Harness harness(test_case.operation.launch, input.video.caps() + ",interlace-mode=mixed", to.caps());
  for (const bool fields : {true, false, true}) {
    SCOPED_TRACE(fields ? "interlaced" : "progressive");
    Owned<GstBuffer> buffer = pack(input);
    if (fields) GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
    Output output = harness.process(std::move(buffer));
    EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(output.buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED), fields);
    input.video.interlaced = to.interlaced = output.picture.video.interlaced = fields;
    expect_right(test_case.operation, input, to, output);
  }
}

INSTANTIATE_TEST_SUITE_P(Elements, EachElement, testing::ValuesIn(each_element()), case_name);

std::vector<Case> interlaced_cases() {
  std::vector<Case> cases = each_element();
  const size_t small = cases.size() + 1;
  cases.push_back({converting(), tagged("RGBA"), tagged("NV12", "bt709", "mpeg2")});
  cases.push_back({scaling(), tagged("NV12"), tagged("NV12"), "scale"});
  cases.push_back({converting(), tagged("I420", "", "cosited"), tagged("NV12", "", "mpeg2"), "resited"});
  cases.push_back({converting(), tagged("P010_10LE", "", "cosited"), tagged("UYVY"), "cosited_up"});
  cases.push_back({converting(), tagged("YUY2"), tagged("I420_10LE", "", "cosited"), "cosited_down"});
  cases.push_back({converting(), tagged("A420"), tagged("RGBA")});
  cases.push_back({finding_edges({.black_border = true}), tagged("GRAY8"), tagged("GRAY8"), "black_border"});
  for (Case &test_case : cases) test_case.from.interlaced = test_case.to.interlaced = true;
  return first(cases, small);
}

INSTANTIATE_TEST_SUITE_P(Fields, Accuracy, testing::ValuesIn(interlaced_cases()), case_name);

// Even rows are red and odd rows blue.
Picture red_and_blue(const Video &video) {
  Picture picture(video);
  const bool rgb = video.format->model == Model::Rgb;
  set_field(picture, 0, flat(video, rgb ? Pixel{255, 0, 0, 255} : Pixel{81, 90, 240}));
  set_field(picture, 1, flat(video, rgb ? Pixel{0, 0, 255, 255} : Pixel{41, 240, 110}));
  return picture;
}

using Interlacing = Thorough;

TEST_F(Interlacing, FieldsKeepTheirColours) {
  const Picture input = red_and_blue(interlaced({"I420", 8, 8}));
  for (const Picture &output :
       {run("clcvtcolor", input, input.video.as("RGBA")), run("clconvertscale", input, interlaced({"RGBA", 12, 12}))})
    EXPECT_TRUE(is_accurate(output, red_and_blue(output.video)));
  EXPECT_TRUE(is_exact(run("clmedian", input, input.video), input));
  EXPECT_TRUE(is_exact(run("clsobel", input, input.video), flat(input.video, {16, 128, 128})));
}

// Chroma rises by 6 for each row of the frame, which it does in each field only if both are sited rightly.
TEST_F(Interlacing, AStillRampStaysStraight) {
  Picture half(interlaced({"I420", 8, 24})), full(half.video.as("Y444"));
  for (int y = 0; y < 24; y++)
    for (int x = 0; x < 8; x++) {
      half.planes[1].at(x / 2, y / 2) = 23 + 6 * (y & ~1);
      full.planes[1].at(x, y) = 20 + 6 * y;
    }
  const auto expect_ramp = [](const Picture &output, const Picture &ramp) {
    const Plane &got = output.planes[1];
    for (int y = got.height / 4; y < got.height * 3 / 4; y++) EXPECT_EQ(got.at(0, y), ramp.planes[1].at(0, y)) << y;
  };
  for (const auto &[from, to] : {std::pair(half, full), std::pair(full, half)}) {
    expect_ramp(run("clcvtcolor", from, to.video), to);
    expect_ramp(run("clconvertscale add-borders=false", from, sized(to.video, {4, 24})), to);
  }
}

// With 6 rows, or NTSC's 486, each field has an odd number, and GStreamer gives 4:2:0 an extra chroma row.
TEST_F(Interlacing, BottomFieldHasItsLastChromaRow) {
  const Video rgba = interlaced({"RGBA", 8, 6}), nv12 = rgba.as("NV12", "bt601");
  for (const char *launch : {"clcvtcolor", "clcvtcolor ! video/x-raw,format=NV12,colorimetry=bt601 ! clmedian"}) {
    const Output output = Harness(launch, rgba.caps(), nv12.caps()).process(pack(red_and_blue(rgba)));
    StockFrame frame(output.buffer.get(), nv12, GST_MAP_READ);
    for (int y = 0; y < 6; y++)
      EXPECT_EQ(frame.read_row(y).planes[1].at(0, 0), y % 2 ? 240 : 90) << launch << ", row " << y;
  }
}

// These formats get no such row, and the bottom field must do without.
TEST_F(Interlacing, NothingIsWrittenForAMissingChromaRow) {
  // Each field is flat, so a median changes nothing.
  const Picture input = rounded(red_and_blue(interlaced({"P010_10LE", 4096, 10})));
  for (const int radius : {1, 2, 4})
    EXPECT_TRUE(is_exact(run(MedianOptions{radius}.launch(), input, input.video), input)) << radius;
  for (const char *launch : {"clblur", "clmorphology operation=open"})
    EXPECT_TRUE(is_exact(run(launch, input, input.video), input)) << launch;
}

}  // namespace
}  // namespace pixels
