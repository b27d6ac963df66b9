// SPDX-License-Identifier: LGPL-2.1-or-later
// Plans and weights, with no device and no pixels.
#include "clcore/video/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "clcore/compose/fixed_point.hpp"
#include "clcore/video/resampling.hpp"

namespace {

using namespace clcore;

Encoding tagged(const char *name) {
  const Format *const format = find_format(name);
  return {.format = format, .limited_range = format->model == Model::kYuv};
}

std::string steps(const char *from, const char *to) { return plan_conversion(tagged(from), tagged(to)).describe(); }

TEST(Plan, OfARearrangementHasNoArithmetic) {
  EXPECT_EQ(steps("NV12", "YUY2"), "load, store");
  EXPECT_EQ(steps("RGBA", "ARGB"), "load, store");
  EXPECT_EQ(steps("RGB_F32LE", "RGBP_F32LE"), "load, store");
}

TEST(Plan, FoldsRangeDepthAndMatrixIntoOneMap) {
  const Plan plan = plan_conversion(tagged("P010_10LE"), tagged("RGB"));
  ASSERT_EQ(plan.describe(), "load, affine, store");
  const Affine &map = std::get<AffineStep>(plan.steps[0]).map;
  EXPECT_EQ(map({64, 512, 512, 1}), (Vector{0, 0, 0, 1}));
  EXPECT_EQ(map({940, 512, 512, 1}), (Vector{255, 255, 255, 1}));
}

TEST(Plan, GoesFromYuvToLabWithNoRoundingBetween) {
  EXPECT_EQ(steps("NV12", "LAB"), "load, affine, clamp, linearise, affine, bend_to_lightness, affine, store");
}

TEST(Plan, KeepsChromaOnItsGridThroughAChangeOfMatrix) {
  Encoding hd = tagged("I420");
  hd.kr = 0.2126;
  hd.kb = 0.0722;
  EXPECT_TRUE(plan_conversion(tagged("I420"), hd).keeps_chroma_apart());
  EXPECT_FALSE(plan_conversion(tagged("I420"), tagged("RGB")).keeps_chroma_apart());
}

// Falling back to floats would be silent, and would halve the speed of the commonest conversions.
TEST(Plan, OfEveryUsualMatrixAndRangeFitsSixteenBits) {
  for (const auto &[kr, kb] : {std::pair{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}}) {
    for (const bool limited : {true, false}) {
      const Encoding yuv{find_format("NV12"), kr, kb, limited}, rgb = tagged("RGBA");
      EXPECT_TRUE(fixed_point::can_convert(*yuv.format, plan_conversion(yuv, rgb), *rgb.format)) << kr << limited;
      EXPECT_TRUE(fixed_point::can_convert(*rgb.format, plan_conversion(rgb, yuv), *yuv.format)) << kr << limited;
    }
  }
}

TEST(Taps, SumToOneAndStayInsideTheCrop) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 600; trial++) {
    const auto method = static_cast<ScaleMethod>(trial % 6);
    const Span crop{up_to(9) - 1, up_to(200)}, picture{up_to(9) - 1, up_to(200)};
    const Grid from{crop.end() + 3, 1, 1, 0, 0.5}, to{picture.end() + 3, 1, 1, 0, 0.5};
    const AxisTaps taps = resampling_taps(method, from, to, {crop, picture});
    const std::span<const Taps> all = taps.all();
    for (int sample = 0; sample < to.count; sample++) {
      const auto &[first, weights] = all[sample];
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", sample " << sample);
      ASSERT_EQ(weights.empty(), sample < picture.start || sample >= picture.end());
      if (weights.empty()) continue;
      ASSERT_NEAR(std::ranges::fold_left(weights, 0.0, std::plus()), 1, 1e-6);
      ASSERT_GE(first, crop.start);
      ASSERT_LE(first + std::ssize(weights), crop.end());
    }
  }
}

}  // namespace
