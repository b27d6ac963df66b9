// SPDX-License-Identifier: LGPL-2.1-or-later
// What a CPU works out in 16-bit integers: the edges of their range, and the hand-over to floats.
#include <algorithm>

#include "cases.hpp"

namespace pixels {
namespace {

constexpr Method kMethods[] = {Method::Bilinear, Method::Bicubic, Method::Lanczos,
                               Method::Nearest,  Method::Area,    Method::BilinearFast};

Picture opaque_noise(const Video &video, uint32_t its_seed) {
  Picture picture = noise(video, its_seed);
  std::ranges::fill(picture.planes[kAlpha].samples, 255);
  return picture;
}

// Noise of only 0 and 255, which makes the largest overshoots and gradients.
Picture extremes(const Video &video, uint32_t its_seed) {
  Picture picture = noise(video, its_seed);
  for (Plane &plane : picture.planes)
    for (double &sample : plane.samples) sample = sample < 128 ? 0 : 255;
  return picture;
}

// The first frame is opaque. Each later one has a single clear pixel, which must lend its neighbours no colour.
TEST(Opacity, OneClearPixelCountsWhereverItLies) {
  const Video from("RGBA", small_frames() ? 41 : 1301, 70), to = sized(from, {from.width * 2 / 3, 51});
  const Operation operation = scaling();
  Harness harness(operation.launch, from.caps(), to.caps());
  Random random(31);
  const int right = from.width - 1, bottom = from.height - 1;
  const std::vector<std::optional<Size>> places{
      {}, Size{0, 0}, Size{right, bottom}, Size{right, 21}, Size{random.between(1, right), 22}, {}};
  for (const std::optional<Size> &place : first(places, 3)) {
    Picture input = opaque_noise(from, seed());
    if (place) input.planes[kAlpha].at(place->width, place->height) = 0;
    expect_right(operation, input, to, harness.process(pack(input, padded_layout(from, 12))));
  }
}

// Enlarged three times, every third row has a single tap, and the row after it reaches further back.
TEST(Opacity, ATranslucentRowCountsWhereverItLies) {
  const Video from("RGBA", 32, 16), to = sized(from, {96, 48});
  const Operation operation = scaling({.method = Method::Lanczos});
  Harness harness(operation.launch, from.caps(), to.caps());
  for (int row = 0; row < from.height; row += small_frames() ? 11 : 1) {
    Picture input = opaque_noise(from, seed());
    std::fill_n(&input.planes[kAlpha].at(0, row), from.width, 100);
    expect_right(operation, input, to, harness.process(pack(input)));
  }
}

using Integers = Thorough;

// Wide frames take several strips, and the ratios lie on both sides of the most taps that integers serve.
TEST_F(Integers, ScaleAtRandomRatios) {
  Random random(32);
  for (const auto &[from, to] : {std::pair("RGBA", "RGBA"), {"NV12", "NV12"}, {"I420", "BGRx"}, {"P010_10LE", "I420"}})
    for (size_t round = 0; round < by_depth(0, 6, 120) && !HasFailure(); round++) {
      const Size size{random.between(1, 4500), random.between(1, 70)};
      const int percent = random.pick<int>({7, 11, 26, 34, 50, 67, 150});
      const Size scaled{size.width * percent / 100 + 1, random.between(size.height / 8 + 1, 80)};
      const ScaleOptions options{
          .method = kMethods[round % 6], .add_borders = random.one_in(3), .border_color = 0x7fc01240};
      check(scaling(options), opaque_noise(sized(tagged(from), size), seed() + round), sized(tagged(to), scaled));
    }
}

TEST_F(Integers, HoldTheLargestOvershoots) {
  const Picture input = extremes({"NV12", 400, 90}, seed());
  for (const Method method : {Method::Bicubic, Method::Lanczos})
    for (const Size size : {Size{801, 181}, Size{399, 89}, Size{123, 28}})
      check(scaling({.method = method, .add_borders = false}), input, sized(input.video, size));
}

// A shrink of 3.2 gives Lanczos 20 taps, and one of 9.9 gives the default method as many.
TEST_F(Integers, KeepEveryFlatLevelWithTheMostTaps) {
  for (const auto &[method, size] : {std::pair(Method::Lanczos, Size{62, 31}), {Method::Bilinear, Size{20, 10}}}) {
    const Video from("NV12", 198, 99), to = sized(from, size);
    Harness harness(scaling({.method = method, .add_borders = false}).launch, from.caps(), to.caps());
    for (int code = 0; code < 256 && !HasFailure(); code++) {
      const Pixel level{1.0 * code, 255.0 - code, 128};
      EXPECT_TRUE(is_exact(harness.process(flat(from, level)), flat(to, level))) << code;
    }
  }
}

TEST_F(Integers, AmplifyGradientsByAnyScale) {
  for (const Video &video : {Video("NV12", 90, 40), Video("RGB", 90, 40)})
    for (const SobelMode mode : {SobelMode::Gradient, SobelMode::X})
      for (const double scale : {0.0, 0.001, 1 / 16.0, 0.3, 0.5, 7.0, 200.0, 1000.0})
        for (const Picture &input : {extremes(video, seed()), scene(video, seed())})
          check(finding_edges({.mode = mode, .weights = Operator::Scharr, .scale = scale}), input, video);
}

// As floats, many of these words would be NaNs or denormals.
TEST(Nearest, MovesEveryBitOfAPixel) {
  const Picture input = noise({"ARGB", small_frames() ? 37 : 301, 33}, seed());
  const Operation operation = scaling({.method = Method::Nearest, .border_color = 0x0100817f});
  const Picture output = run(operation.launch, input, sized(input.video, {40, 50}));
  EXPECT_TRUE(is_exact(output, operation.reference(input, output.video)));
}

}  // namespace
}  // namespace pixels
