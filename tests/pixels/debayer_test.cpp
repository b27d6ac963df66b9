// SPDX-License-Identifier: LGPL-2.1-or-later
// cldebayer.
#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

// The gains are exact in floats, so the method's choices of direction are too.
const DebayerOptions kDeveloping{
    16, {1.75, 1, 0.75}, {1.5, -0.25, -0.25, -0.125, 1.25, -0.125, 0, -0.5, 1.5}, Gamma::Srgb};

std::vector<Case> debayer_cases() {
  DebayerOptions for_video = kDeveloping;
  for_video.gamma = Gamma::Bt709;
  std::vector<Case> cases{{debayering(), tagged("bggr"), tagged("RGB"), "plain"},
                          {debayering(kDeveloping), tagged("grbg12le"), tagged("RGBA"), "developed"},
                          {debayering(), tagged("gbrg"), tagged("NV12", "bt709", "mpeg2"), "plain"},
                          {debayering(for_video), tagged("rggb14be"), tagged("RGB_16LE"), "developed"},
                          {debayering(), tagged("rggb10le"), tagged("Y41B"), "plain"}};
  const size_t sample = cases.size();
  const Names outputs = format_names();
  for (size_t i = 0; i < outputs.size(); i++) {
    cases.push_back({debayering(i % 3 == 0 ? kDeveloping : DebayerOptions()),
                     tagged(all_mosaics()[i % all_mosaics().size()].name), tagged(outputs[i])});
  }
  return first(cases, 2, sample);
}

INSTANTIATE_TEST_SUITE_P(DebayerFormats, Accuracy, testing::ValuesIn(debayer_cases()), case_name);

using Debayer = Thorough;

TEST_F(Debayer, TakesTheSmallestAndLargeFrames) {
  const Case test_case = debayer_cases()[0];
  for (const Size size : {Size{4, 4}, Size{5, 7}, Size{1283, 723}})
    check(test_case.operation, test_case.input(size), test_case.output(size));
}

// These two do not rest on the reference.
TEST_F(Debayer, RestoresAFlatColourAndAGreyEdgeExactly) {
  Picture edge({"RGB", 24, 16});
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < 24 * 16; i++) edge.planes[c].samples[i] = i % 24 < 11 ? 30 : 220;
  for (const Picture &rgb : {flat({"RGB", 17, 9}, {200, 100, 30}), edge, turned(edge, 1)})
    EXPECT_TRUE(is_exact(run("cldebayer", mosaic_of(rgb, "bggr"), rgb.video), rgb));
}

TEST_F(Debayer, ClippedHighlightsStayWhite) {
  const Picture clipped = flat({"grbg12le", 8, 8}, {4095}), white = flat({"RGBA", 8, 8}, {255, 255, 255, 255});
  for (const char *gains : {"<2,1,1.5>", "<0.5,1,0.7>"})
    EXPECT_TRUE(is_exact(run(std::string("cldebayer gamma=srgb white-balance=") + gains, clipped, white.video), white))
        << gains;
}

// Under this light red clips first, and blue last.
TEST_F(Debayer, ALampThatClipsOneColourIsWhite) {
  const Picture lamp = mosaic_of(flat({"RGB_16LE", 8, 8}, {4095, 3500, 1400}), "grbg12le");
  const Picture white = flat({"RGBA", 8, 8}, {255, 255, 255, 255});
  EXPECT_TRUE(is_exact(run("cldebayer gamma=srgb white-balance=<0.7,1,2.5>", lamp, white.video), white));
}

TEST_F(Debayer, IgnoresAVideoMetaWithNoPlanes) {
  const Picture input = noise({"bggr", 18, 9}, seed());
  const Video to = input.video.as("RGB");
  Owned<GstBuffer> buffer = pack(input);
  Layout nothing;
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_ENCODED, 18, 9, 0,
                                 nothing.offsets.data(), nothing.strides.data());
  expect_right(debayering(), input, to, Harness("cldebayer", input.video.caps(), to.caps()).process(std::move(buffer)));
}

// GStreamer 1.24's own elements pad deep rows to four pixels, with no video meta.
TEST_F(Debayer, ReadsRowsPaddedToFourPixels) {
  const Picture input = noise({"grbg12le", 18, 9}, seed());
  Layout layout = strided_layout(input.video, {40});
  layout.video_meta = false;
  layout.size = 40 * 9;
  check(debayering(kDeveloping), input, input.video.as("RGBA"), layout);
}

std::vector<double> gains_of(const Harness &harness) {
  g_auto(GValue) array = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(harness.element("cldebayer").get()), "white-balance", &array);
  std::vector<double> gains(gst_value_array_get_size(&array));
  for (guint i = 0; i < gains.size(); i++) gains[i] = g_value_get_double(gst_value_array_get_value(&array, i));
  return gains;
}

TEST(AutomaticWhiteBalance, MakesTheSceneGreyAndFollowsItSmoothly) {
  const Video rgb("RGB_16LE", 24, 12), out = rgb.as("RGBA");
  const auto scene_of = [&](const Pixel &codes) { return mosaic_of(flat(rgb, codes), "grbg12le"); };
  Harness harness("cldebayer auto-white-balance=true black-level=100 gamma=srgb", rgb.as("grbg12le").caps(),
                  out.caps());
  Picture warm = scene_of({2100, 1100, 600});
  warm.planes[0].at(23, 11) = 4095;  // A clipped cell does not count.
  const Picture first = harness.process(warm);
  EXPECT_EQ(gains_of(harness), (std::vector{1.0, 2.0, 4.0}));
  EXPECT_TRUE(is_accurate(first, debayer(warm, out, {.black_level = 100, .gains = {1, 2, 4}, .gamma = Gamma::Srgb})));
  for (int c = 0; c < 3; c++) EXPECT_EQ(first.planes[c].at(3, 3), 188);

  harness.process(scene_of({0, 0, 0}));
  EXPECT_EQ(gains_of(harness), (std::vector{1.0, 2.0, 4.0})) << "darkness says nothing";
  const Picture neutral = scene_of({1100, 1100, 1100});
  harness.process(neutral);
  EXPECT_GT(gains_of(harness)[2], 3.5);
  EXPECT_LT(gains_of(harness)[2], 4);
  if (small_frames()) return;
  for (int frame = 0; frame < 70; frame++) harness.process(neutral);
  EXPECT_NEAR(gains_of(harness)[2], 1, 0.001);
}

TEST(AutomaticWhiteBalance, KeepsTheLeastGainAtOneAndOverrulesOneSetByHand) {
  const Video rgb("RGB_16LE", 24, 12), bayer = rgb.as("grbg12le");
  Harness harness("cldebayer auto-white-balance=true gamma=srgb", bayer.caps(), rgb.as("RGBA").caps());
  const Picture warm = mosaic_of(flat(rgb, {2000, 1000, 500}), "grbg12le"),
                cold = mosaic_of(flat(rgb, {500, 1000, 2000}), "grbg12le");
  harness.process(warm);
  gst_util_set_object_arg(G_OBJECT(harness.element("cldebayer").get()), "white-balance", "<3,3,3>");
  harness.process(warm);
  EXPECT_EQ(gains_of(harness), (std::vector{1.0, 2.0, 4.0}));
  for (int frame = 0; frame < 8; frame++) {
    harness.process(cold);
    EXPECT_EQ(std::ranges::min(gains_of(harness)), 1);
  }
}

TEST(BayerRefusals, NameTheirCause) {
  const Picture input = noise({"bggr", 8, 4}, seed());
  expect_one_error("cldebayer", noise({"bggr", 8, 3}, seed()), "at least 4x4");
  expect_one_error("cldebayer black-level=255", input, "must be below 255");
  expect_one_error("cldebayer white-balance=<1,1>", input, "needs three numbers");
  expect_one_error("cldebayer white-balance=<1,-1,1>", input, "gains from 0");
  expect_one_error("cldebayer color-matrix=<1,0,0>", input, "needs nine numbers");
}

}  // namespace
}  // namespace pixels
