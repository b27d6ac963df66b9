// SPDX-License-Identifier: LGPL-2.1-or-later
// Results that are known without the reference, so these tests check it too.
#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

using Row = std::vector<double>;

Row first_pixel(const Picture &picture) {
  return {picture.planes[0].at(0, 0), picture.planes[1].at(0, 0), picture.planes[2].at(0, 0)};
}

Row converted(const Video &from, const Pixel &codes, const Video &to, const ConvertOptions &options = {}) {
  return first_pixel(check(converting(options), flat(sized(from, {8, 2}), codes), sized(to, {8, 2})));
}

using KnownValues = Thorough;

TEST_F(KnownValues, MatrixAndRangeComeFromTheCaps) {
  const auto rgb = [](const char *colorimetry) {
    return converted(tagged("Y444", colorimetry), {128, 100, 180}, tagged("RGB"));
  };
  EXPECT_EQ(rgb("bt601"), (Row{213, 99, 74}));
  EXPECT_EQ(rgb("bt709"), (Row{224, 109, 71}));
  EXPECT_EQ(rgb("BT709"), (Row{224, 109, 71}));
  EXPECT_EQ(rgb("2:6:5:1"), (Row{218, 102, 70})) << "BT.2020's matrix, without its primaries";
  for (const char *full_range : {"1:4:0:0", "1:0:0:0"}) {
    const Row pixel = rgb(full_range);
    EXPECT_TRUE(pixel == (Row{201, 100, 78}) || pixel == (Row{201, 101, 78})) << testing::PrintToString(pixel);
  }
}

TEST_F(KnownValues, UntaggedVideoIsBt709Above576Rows) {
  const auto rgb = [](int height) {
    return first_pixel(check(converting(), flat({"Y444", 4, height}, {128, 100, 180}), {"RGB", 4, height}));
  };
  EXPECT_EQ(rgb(576), (Row{213, 99, 74}));
  EXPECT_EQ(rgb(577), (Row{224, 109, 71}));
}

TEST_F(KnownValues, RedIsRedInEveryByteOrder) {
  const std::pair<const char *, std::vector<uint8_t>> reds[] = {{"RGB", {255, 0, 0, 0}},
                                                                {"BGR", {0, 0, 255, 0}},
                                                                {"RGBA", {255, 0, 0, 255}},
                                                                {"BGRx", {0, 0, 255, 0}},
                                                                {"ARGB", {255, 255, 0, 0}}};
  for (const auto &[format, bytes] : reds) {
    Harness harness("clcvtcolor", Video(format, 1, 1).caps(), Video("Y444", 1, 1, "bt601").caps());
    const Output output = harness.process(Owned<GstBuffer>(gst_buffer_new_memdup(bytes.data(), bytes.size())));
    EXPECT_EQ(first_pixel(output.picture), (Row{81, 90, 240})) << format;
  }
}

TEST_F(KnownValues, ChromaIsInterpolatedAtItsSite) {
  const auto middle_of_u = [](const char *site) {
    Picture input = flat({"I420", 8, 2, "", site}, {128, 128, 128});
    input.planes[1].samples = {64, 64, 192, 192};
    const Plane u = check(converting(), input, input.video.as("Y444")).planes[1];
    return Row{u.at(2, 0), u.at(3, 0), u.at(4, 0)};
  };
  EXPECT_EQ(middle_of_u("mpeg2"), (Row{64, 128, 192}));
  EXPECT_EQ(middle_of_u("jpeg"), (Row{64, 96, 160}));
}

TEST_F(KnownValues, LabSaturatesOutsideTheGamut) {
  const Row rgb = converted(tagged("LAB"), {3, 196, 192}, tagged("RGB"));
  EXPECT_NEAR(rgb[0], 85, 1);
  EXPECT_EQ(rgb[1], 0);
  EXPECT_EQ(rgb[2], 0);
  EXPECT_EQ(converted(tagged("RGB"), {255, 0, 0}, tagged("LAB")), (Row{136, 208, 195}));
}

TEST_F(KnownValues, BlackInLuvIsZero) {
  EXPECT_EQ(converted(tagged("RGB_F32LE"), {}, tagged("LUV_F32LE")), (Row{0, 0, 0}));
}

TEST_F(KnownValues, HueWrapsToZero) {
  EXPECT_EQ(converted(tagged("RGB"), {255, 0, 1}, tagged("HSV")), (Row{0, 255, 255}));
  EXPECT_EQ(converted(tagged("RGB"), {255, 0, 1}, tagged("HSV_FULL")), (Row{0, 255, 255}));
}

TEST_F(KnownValues, UnpremultiplyGivesZeroOrSaturates) {
  const ConvertOptions divide{.alpha_mode = AlphaMode::Unpremultiply};
  EXPECT_EQ(converted(tagged("RGBA"), {10, 20, 30, 0}, tagged("RGBA"), divide), (Row{0, 0, 0}));
  EXPECT_EQ(converted(tagged("RGBA"), {10, 51, 200, 51}, tagged("RGBA"), divide), (Row{50, 255, 255}));
}

TEST_F(KnownValues, SobelIsRightMinusLeftAndBelowMinusAbove) {
  Picture slope(Video("GRAY8", 5, 5));
  for (int y = 0; y < 5; y++)
    for (int x = 0; x < 5; x++) slope.planes[0].at(x, y) = 100 + 3 * x - 5 * y;
  const auto centre = [&](SobelMode mode) {
    return check(finding_edges({.mode = mode}), slope, slope.video).planes[0].at(2, 2);
  };
  EXPECT_EQ(centre(SobelMode::X), 128 + 24);
  EXPECT_EQ(centre(SobelMode::Y), 128 - 40);
  EXPECT_EQ(centre(SobelMode::Gradient), 64);
  EXPECT_EQ(centre(SobelMode::Edges), 125);
}

TEST_F(KnownValues, FloatRgbIsClampedOnlyOnItsWayToAnotherKind) {
  const Pixel wild = {-0.5, 2, NAN};
  EXPECT_EQ(converted(tagged("RGB_F32LE"), wild, tagged("RGB")), (Row{0, 255, 0}));
  EXPECT_EQ(converted(tagged("RGB_F32LE"), {INFINITY, -INFINITY, 0.2F}, tagged("RGB")), (Row{255, 0, 51}));
  EXPECT_EQ(converted(tagged("RGB_F32LE"), {-0.5, 2, 0.25}, tagged("RGBP_F32LE")), (Row{-0.5, 2, 0.25}));
}

TEST_F(KnownValues, HueSurvivesBetweenHlsAndHsvNextToGrey) {
  EXPECT_NEAR(converted(tagged("HLS_F32LE"), {77, 0.5, 0x1p-20}, tagged("HSV_F32LE"))[0], 77, 0.036);
  EXPECT_NEAR(converted(tagged("HSV_F32LE"), {77, 0x1p-20, 0.5}, tagged("HLS_F32LE"))[0], 77, 0.036);
  EXPECT_EQ(converted(tagged("HLS_F32LE"), {77, 0.5, 0}, tagged("HSV_F32LE")), (Row{0, 0, 0.5}));
}

class NonFinite : public testing::TestWithParam<Case> {};

TEST_P(NonFinite, SpoilsOnlyItsNeighbourhood) {
  const Case &test_case = GetParam();
  constexpr Size kSize{70, 20};
  constexpr int kRow = 10, kColumns[] = {10, 30, 50};
  const Picture clean = test_case.input(kSize);
  Picture input = clean;
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < 3 && input.format().has(c); i++)
      input.planes[c].at(kColumns[i], kRow) = std::array{NAN, INFINITY, -INFINITY}[(i + c) % 3];

  const Picture output = run(test_case.operation.launch, input, test_case.output(kSize));
  Picture wanted = test_case.operation.reference(clean, output.video);
  // A conversion reads one pixel. The filters read up to two more each way, and the scaler's taps may be padded.
  const int reach = test_case.operation.keeps_neutrals ? 0 : test_case.operation.resizes ? 4 : 2;
  const int row = kRow * output.video.height / kSize.height;
  for (const int input_column : kColumns) {
    const int column = input_column * output.video.width / kSize.width;
    for (int c = 0; c < 3 && output.format().has(c); c++)
      for (int y = row - reach; y <= row + reach; y++)
        for (int x = column - reach; x <= column + reach; x++) wanted.planes[c].at(x, y) = output.planes[c].at(x, y);
  }
  EXPECT_TRUE(is_accurate(output, wanted));
}

std::vector<Case> non_finite_cases() {
  const Video grey = tagged("GRAY_F32LE"), rgb = tagged("RGB");
  // Equal thresholds leave no weak edges, along which a change could travel.
  const SobelOptions canny{.mode = SobelMode::Canny, .low_threshold = 80, .high_threshold = 80};
  return first<Case>({{converting(), tagged("HSV_F32LE"), rgb},
                      {converting(), tagged("LAB_F32LE"), rgb},
                      {converting(), tagged("RGB_F32LE"), tagged("LAB_F32LE")},
                      {taking_median(), grey, grey, "median"},
                      {finding_edges(), grey, grey, "sobel"},
                      {finding_edges(canny), grey, tagged("GRAY8"), "canny"},
                      {scaling(), grey, grey, "scale"}},
                     1);
}

INSTANTIATE_TEST_SUITE_P(Floats, NonFinite, testing::ValuesIn(non_finite_cases()), case_name);

}  // namespace
}  // namespace pixels
