// SPDX-License-Identifier: LGPL-2.1-or-later
// `input-range` and `dither`.
#include <algorithm>
#include <numeric>

#include "cases.hpp"

namespace pixels {
namespace {

using Depth = Thorough;

TEST_F(Depth, InputRangeSetsBlackAndWhite) {
  Picture input = noise({"GRAY16_LE", 67, 64}, seed());
  for (double &code : input.planes[0].samples) code = static_cast<int>(code) % 4300;
  for (const char *format : {"GRAY8", "GRAY16_LE"}) {
    Picture wanted(input.video.as(format));
    std::ranges::transform(input.planes[0].samples, wanted.planes[0].samples.begin(), [&](double code) {
      return std::clamp((code - 64) / (4095 - 64), 0.0, 1.0) * wanted.format().max_code(0);
    });
    for (const char *range : {"<64,4095>", "<64.0, 4095>"})
      EXPECT_TRUE(
          is_accurate(run(std::string("clcvtcolor input-range=\"") + range + '"', input, wanted.video), wanted));
  }
  const Picture white = run("clconvertscale input-range=<0,4095>", flat(input.video, {4095}), {"RGB", 67 * 2, 128});
  EXPECT_TRUE(is_exact(white, flat(white.video, {255, 255, 255})));
}

TEST_F(Depth, InputRangeNeedsTwoDifferentNumbers) {
  const Picture input({"GRAY16_LE", 4, 4});
  for (const std::string range : {"<7>", "<7,7>", "<1,2,3>", "<black,white>"}) {
    Harness harness("clcvtcolor input-range=" + range, input.video.caps());
    EXPECT_EQ(harness.push(pack(input)), GST_FLOW_ERROR);
    const Names errors = harness.errors();
    ASSERT_EQ(errors.size(), 1U) << range;
    EXPECT_TRUE(errors[0].contains("two different numbers"));
  }
}

TEST_F(Depth, DitherKeepsTheMeanOfAFlatArea) {
  const Video from("P010_10LE", 64, 32, "bt709");
  for (const Video &to : {from.as("NV12", "bt709"), from.as("RGB16"), sized(from.as("I420", "bt709"), {32, 16})}) {
    for (const double luma : {64, 301, 502, 503, 940}) {
      const Picture input = flat(from, {luma, 513, 515}), output = run("clconvertscale dither=ordered", input, to);
      const Picture exact = scale(input, to);
      for (int c = 0; c < 3; c++) {
        const std::vector<double> &codes = output.planes[c].samples;
        EXPECT_NEAR(std::reduce(codes.begin(), codes.end()) / codes.size(), exact.planes[c].at(0, 0), 0.05)
            << to.caps();
        EXPECT_LE(std::ranges::max(codes) - std::ranges::min(codes), 1);
      }
    }
  }
}

TEST_F(Depth, DitherDoesNothingWhereNoneIsLost) {
  const Picture input = noise({"NV12", 38, 12}, seed());
  const Video to = input.video.as("RGBA");
  EXPECT_TRUE(is_exact(run("clcvtcolor dither=ordered", input, to), run("clcvtcolor", input, to)));
}

}  // namespace
}  // namespace pixels
