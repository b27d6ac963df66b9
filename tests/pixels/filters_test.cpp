// SPDX-License-Identifier: LGPL-2.1-or-later
// clmedian and clsobel.
#include <cmath>

#include "cases.hpp"
#include "spiral.hpp"

namespace pixels {
namespace {

using enum SobelMode;

Case median_case(const std::string &format, int radius, bool luma_only = false) {
  return {taking_median({radius, luma_only}), tagged(format), tagged(format),
          "radius" + std::to_string(radius) + (luma_only ? "_luma_only" : "")};
}

std::vector<Case> median_formats() {
  std::vector<Case> cases;
  for (const int radius : {1, 2, 3})
    for (const std::string &format : formats_by_kind()) cases.push_back(median_case(format, radius));
  return first(cases, 6, 16);
}

std::vector<Case> median_settings() {
  std::vector<Case> cases = {median_case("GRAY8", 0), median_case("GRAY8", 2), median_case("GRAY8", 7),
                             median_case("NV12", 1, true)};
  for (const int radius : {1, 3, 4, 5, 6}) cases.push_back(median_case("GRAY8", radius));
  cases.insert(cases.end(), {median_case("YUY2", 2, true), median_case("RGB", 1, true), median_case("RGB", 2),
                             median_case("P010_10LE", 3), median_case("GRAY_F32LE", 4), median_case("v308", 1, true)});
  const size_t sample = cases.size();
  for (const char *format : {"NV12", "RGBA", "UYVY", "v210", "RGB16", "Y410", "GRAY16_BE", "RGBP_F16LE", "LAB_F32LE"})
    for (int radius = 4; radius <= 7; radius++) cases.push_back(median_case(format, radius));
  for (const std::string &format : formats_where([](const Format &f) { return f.model == Model::Yuv; }))
    cases.push_back(median_case(format, 3, true));
  return first(cases, 4, sample);
}

INSTANTIATE_TEST_SUITE_P(MedianFormats, Accuracy, testing::ValuesIn(median_formats()), case_name);
INSTANTIATE_TEST_SUITE_P(MedianSettings, Accuracy, testing::ValuesIn(median_settings()), case_name);

using Median = Thorough;

TEST_F(Median, OrdersFloatsOfAnySignAndSize) {
  Picture input = noise({"GRAY_F32LE", 67, 21}, seed());
  Random random(2);
  for (double &sample : input.planes[0].samples) sample = std::ldexp(sample - 0.5, random.between(-20, 20));
  for (const int radius : {1, 4}) check(taking_median({radius}), input, input.video);
}

TEST_F(Median, CountsRepeatedValues) {
  Picture input = noise({"GRAY8", 131, 37}, seed());
  for (double &sample : input.planes[0].samples) sample = sample < 128 ? 0 : 255;
  for (int radius = 1; radius <= 7; radius++) check(taking_median({radius}), input, input.video);
}

// Bit slices take a frame of more than 32 MiB in parts. With level rows, one column says what all must be.
TEST_F(Median, JoinsThePartsOfAHugeFrame) {
  const Operation median = taking_median({4});
  const Picture column = noise({"GRAY_F32LE", 1, 531}, seed()), filtered = median.reference(column, column.video);
  const auto widened = [](const Picture &narrow) {
    Picture wide(sized(narrow.video, {16384, narrow.video.height}));
    for (size_t i = 0; i < wide.planes[0].samples.size(); i++)
      wide.planes[0].samples[i] = narrow.planes[0].samples[i / wide.video.width];
    return wide;
  };
  const Picture input = widened(column);
  EXPECT_TRUE(is_exact(run(median.launch, input, input.video), widened(filtered)));
}

// On a discrete GPU each band of rows is sliced while the next is uploaded.
TEST_F(Median, JoinsBandsOfSlices) {
  const Picture input = noise({"NV12", 1280, 722}, seed());
  check(taking_median({2}), input, input.video);
}

Case sobel_case(const std::string &from, const std::string &to, const SobelOptions &options) {
  const char *modes[] = {"gradient", "x", "y", "edges", "canny"}, *operators[] = {"", "_scharr", "_prewitt"};
  return {finding_edges(options), tagged(from), tagged(to),
          std::string(modes[static_cast<int>(options.mode)]) + operators[static_cast<int>(options.weights)] +
              (options.l2 ? "_l2" : "") + (options.black_border ? "_black" : "")};
}

// The first round gives each format one mode; five rounds give it all.
std::vector<Case> sobel_formats() {
  Names formats = formats_by_kind();
  std::erase_if(formats, [](const std::string &name) { return format_named(name).is_colour_space(); });
  std::vector<Case> cases;
  for (size_t round = 0; round < 5; round++)
    for (size_t i = 0; i < formats.size(); i++)
      cases.push_back(
          sobel_case(formats[i], formats[i], {.mode = static_cast<SobelMode>((i + round) % 5), .scale = 0.75}));
  return first(cases, 4, 12);
}

std::vector<Case> sobel_settings() {
  std::vector<Case> cases = {
      sobel_case("RGB", "GRAY_F32LE", {.mode = X, .weights = Operator::Scharr, .scale = 0.25}),
      sobel_case("NV12", "GRAY16_LE", {.weights = Operator::Prewitt, .l2 = true, .black_border = true, .scale = 1.5}),
      sobel_case("GRAY8", "GRAY8", {.mode = Canny}),
      sobel_case("GRAY8", "GRAY8", {.mode = Canny, .l2 = true, .low_threshold = 120.5, .high_threshold = 30}),
      sobel_case("GRAY8", "GRAY8", {.mode = Edges, .scale = 3, .low_threshold = 100, .high_threshold = 40}),
      sobel_case("GRAY8", "GRAY8", {}),
      sobel_case("GRAY8", "GRAY8", {.mode = X}),
      sobel_case("GRAY8", "GRAY8", {.mode = Y}),
      sobel_case("RGB", "GRAY8", {.mode = Y, .black_border = true}),
      sobel_case("RGB", "GRAY8", {.mode = Canny}),
      sobel_case("RGBA", "RGBA", {.mode = Edges, .black_border = true}),
      sobel_case("RGBA", "RGBA", {.mode = X}),
      sobel_case("RGB", "GRAY16_LE", {.weights = Operator::Scharr, .l2 = true, .scale = 0.2}),
      sobel_case("P010_10LE", "GRAY_F32LE",
                 {.mode = Canny,
                  .weights = Operator::Scharr,
                  .black_border = true,
                  .low_threshold = 200,
                  .high_threshold = 600}),
      sobel_case("I420", "GRAY8", {.mode = Edges, .weights = Operator::Prewitt, .l2 = true})};
  const size_t sample = cases.size();
  const std::pair<const char *, const char *> pairs[] = {
      {"GRAY8", "GRAY8"}, {"RGBA", "RGBA"}, {"NV12", "GRAY8"}, {"RGB", "GRAY16_LE"}, {"P010_10LE", "GRAY_F32LE"}};
  for (const auto &[from, to] : pairs) {
    for (int i = 0; i < 5 * 3 * 2 * 2; i++) {
      cases.push_back(sobel_case(
          from, to, {static_cast<SobelMode>(i / 12), static_cast<Operator>(i / 4 % 3), i / 2 % 2 == 1, i % 2 == 1}));
      cases.back().label += "_each";
    }
  }
  return first(cases, 3, sample);
}

INSTANTIATE_TEST_SUITE_P(SobelFormats, Accuracy, testing::ValuesIn(sobel_formats()), case_name);
INSTANTIATE_TEST_SUITE_P(SobelSettings, Accuracy, testing::ValuesIn(sobel_settings()), case_name);

TEST(Canny, FollowsAWeakEdgeAcrossTheWholeFrame) {
  const Size size = small_frames() ? Size{79, 23} : Size{1279, 721};
  const Operation canny = finding_edges({.mode = SobelMode::Canny});
  const Picture faint = spiral(size.width, size.height, false), input = spiral(size.width, size.height, true);
  EXPECT_TRUE(is_exact(check(canny, faint, faint.video), Picture(faint.video)));

  const Plane edges = check(canny, input, input.video).planes[0];
  for (int y = 0; y < size.height; y++) {
    for (int x = 0; x < size.width; x++) {
      if (input.planes[0].at(x, y) == 0) continue;
      bool found = false;
      for (int i = 0; i < 9; i++) found = found || edges.clamped_at(x + i % 3 - 1, y + i / 3 - 1) == 255;
      ASSERT_TRUE(found) << "no edge beside the line at (" << x << ", " << y << ")";
    }
  }
}

}  // namespace
}  // namespace pixels
