// SPDX-License-Identifier: LGPL-2.1-or-later
// clblur, clmorphology, clinrange and clsobel's overlay.
#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

template <typename Make>
std::vector<Case> for_each_format(size_t small, size_t sample, Make make) {
  std::vector<Case> cases;
  for (const std::string &name : formats_by_kind())
    if (const std::optional<Case> made = make(tagged(name), static_cast<int>(cases.size()))) cases.push_back(*made);
  return first(cases, small, sample);
}

std::optional<Case> blur_case(const Video &video, int index) {
  return Case{blurring({std::array{1.0, 2.3, 0.6, 6.0}[index % 4], index % 3 == 2}), video, video};
}

std::optional<Case> morphology_case(const Video &video, int index) {
  const MorphologyOptions options{static_cast<Morphology>(index % 4), std::array{1, 2, 9}[index % 3], index % 5 == 1};
  return Case{morphing(options), video, video};
}

// About a third of noise passes. A hue wraps around.
std::optional<Case> range_case(const Video &video, int index) {
  const Format &format = *video.format;
  RangeOptions options;
  for (int c = 0; c < (index % 2 == 0 ? 3 : 4) && format.has(c); c++) {
    const Interval span = format.is_float ? float_interval(format.model, c) : Interval{0, format.max_code(c)};
    const bool wraps = c == 0 && format.hue_codes > 0;
    options.low.push_back(span.low + span.span() * (wraps ? 0.5 : 0.125));
    options.high.push_back(std::round((span.low + span.span() * (wraps ? 0.3 : 0.8)) * 16) / 16);
  }
  return Case{masking(options), video, tagged("GRAY8")};
}

std::optional<Case> overlay_case(const Video &video, int index) {
  if (video.format->is_colour_space()) return std::nullopt;
  const SobelOptions options{.mode = static_cast<SobelMode>(index % 5), .scale = 0.75, .overlay_color = 0xd0ff8010};
  return Case{finding_edges(options), video, index % 7 == 3 ? tagged("GRAY16_LE") : video};
}

INSTANTIATE_TEST_SUITE_P(BlurFormats, Accuracy, testing::ValuesIn(for_each_format(1, 7, blur_case)), case_name);
INSTANTIATE_TEST_SUITE_P(MorphologyFormats, Accuracy, testing::ValuesIn(for_each_format(1, 7, morphology_case)),
                         case_name);
INSTANTIATE_TEST_SUITE_P(RangeFormats, Accuracy, testing::ValuesIn(for_each_format(1, 5, range_case)), case_name);
INSTANTIATE_TEST_SUITE_P(OverlayFormats, Accuracy, testing::ValuesIn(for_each_format(1, 3, overlay_case)), case_name);

Size random_size(Random &random) {
  return small_frames() ? Size{random.between(1, 90), random.between(1, 20)}
                        : Size{random.between(1, 700), random.between(1, 90)};
}

// A new number takes no new kernel, so these are quick.
TEST(Blur, AnySigmaAtAnySize) {
  Random random(20);
  for (size_t round = 0; round < by_depth(3, 24, 200) && !HasFailure(); round++) {
    const Picture input = scene(sized(tagged(random.one_in(2) ? "NV12" : "RGB"), random_size(random)), seed());
    const double sigma = round == 0 ? 20 : round == 1 ? 1e-200 : std::pow(random.between(1, 1000) / 1000.0, 2) * 20;
    check(blurring({sigma}), input, input.video, padded_layout(input.video, random.between(0, 9)));
  }
}

TEST(Morphology, AnyRadiusAtAnySize) {
  Random random(21);
  for (int radius = 31; radius >= 0 && !HasFailure(); radius -= small_frames() ? 12 : 1) {
    const Picture input = scene(sized(tagged(random.one_in(2) ? "NV12" : "RGB"), random_size(random)), seed());
    check(morphing({Morphology::Erode, radius}), input, input.video, padded_layout(input.video, random.between(0, 9)));
  }
}

using Vision = Thorough;

TEST_F(Vision, BlurKeepsEveryFlatLevel) {
  for (const double sigma : {1.0, 20.0}) {
    Harness harness(BlurOptions{sigma}.launch(), Video("GRAY8", 9, 7).caps());
    for (int level = 0; level < 256; level++) {
      const Picture input = flat({"GRAY8", 9, 7}, {1.0 * level});
      ASSERT_TRUE(is_exact(harness.process(input), input)) << sigma;
    }
  }
}

// Every tap that is left out then errs the same way.
TEST_F(Vision, BlurIsAccurateOnASquareAsWideAsItsWindow) {
  for (const double sigma : {1.4, 3.0, 12.0}) {
    for (int side = static_cast<int>(6 * sigma); side < 8 * sigma; side += static_cast<int>(sigma)) {
      Picture input({"GRAY8", 3 * side, 3 * side});
      for (int i = 0; i < side * side; i++) input.planes[0].at(side + i % side, side + i / side) = 255;
      check(blurring({sigma}), input, input.video);
    }
  }
}

TEST_F(Vision, TheWidestWindowsJoinTheirStrips) {
  const Picture input = scene({"RGB", 5003, 9}, seed());
  check(blurring({20}), input, input.video);
  check(morphing({Morphology::Erode, 31}), input, input.video);
}

TEST_F(Vision, MorphologyOrdersFloatsOfAnySign) {
  Picture input = noise({"GRAY_F32LE", 67, 21}, seed());
  for (double &sample : input.planes[0].samples) sample = std::ldexp(sample - 0.5, 10);
  check(morphing({Morphology::Close, 2}), input, input.video);
}

TEST_F(Vision, BoundsAreIncludedAndMayLieBeyondTheCodes) {
  const Picture input = noise({"HSV", 203, 43}, seed());
  for (const RangeOptions &options : std::vector<RangeOptions>{{{170, 90, 40}, {9, 255, 255}},
                                                               {{10, 0, 0}, {10, 255, 255}},
                                                               {{9.5, -1e9, 0}, {20.5, 1e9, 1000}},
                                                               {{10.2, 0, 0}, {10.8, 255, 255}},
                                                               {{0, 200, 0}, {179, 100, 255}},
                                                               {{}, {90, 128, 128}},
                                                               {{}, {}}})
    check(masking(options), input, input.video.as("GRAY8"));
}

TEST_F(Vision, AnOverlayOnGreyStartsFromLimitedLuma) {
  const Picture input = noise({"NV12", 32, 16}, seed());
  check(finding_edges({.overlay_color = 0x40ff8010}), input, input.video.as("GRAY16_LE"));
}

TEST_F(Vision, AnOverlayStaysInColourWhereDownstreamAlsoTakesGrey) {
  const Picture input = scene({"NV12", 32, 16}, seed());
  Harness harness("clcvtcolor ! clsobel overlay-color=0xff00ff00", input.video.caps(),
                  "video/x-raw,format={GRAY8,RGB}");
  EXPECT_EQ(harness.process(input).format().name, "RGB");
}

TEST(InRange, NamesABoundWithTheWrongCount) {
  const Picture input = noise({"RGB", 8, 4}, seed());
  expect_one_error("clinrange low=\"<1,2>\"", input, "\"low\" needs three numbers for RGB, and has 2");
  expect_one_error("clinrange high=\"<1,2,3,4>\"", input, "\"high\" needs three numbers for RGB, and has 4");
  expect_one_error("clinrange high=\"<1,two,3>\"", input, "not a finite number");
}

}  // namespace
}  // namespace pixels
