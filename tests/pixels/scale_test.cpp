// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale.
#include <gst/clvideo/clvideo.h>

#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

constexpr const char *kMethodNames[] = {"bilinear", "bicubic", "lanczos", "nearest", "area", "bilinear_fast"};

Case scale_case(const Video &from, const Video &to, Method method) {
  return {scaling({.method = method, .add_borders = false}), from, to, kMethodNames[static_cast<int>(method)]};
}

// The first round gives each format one method; six rounds give it all.
std::vector<Case> scale_formats() {
  const Names names = formats_by_kind();
  std::vector<Case> cases;
  for (size_t round = 0; round < 6; round++)
    for (size_t i = 0; i < names.size(); i++)
      cases.push_back(scale_case(tagged(names[i]), tagged(names[(i + round + 1) % names.size()]),
                                 static_cast<Method>((i + round + 1) % 6)));
  return first(cases, 5, 13);
}

const ScaleOptions kTensor{
    .border_color = 0xff727272, .mean = {0.485, 0.456, 0.406}, .deviation = {0.229, 0.224, 0.225}};

std::vector<Case> scale_settings() {
  const Video hd = tagged("NV12", "bt709", "mpeg2");
  return first<Case>(
      {{scaling(kTensor), hd, tagged("RGBP_F32LE"), "tensor"},
       {scaling({.border_color = 0x80ff4010}), tagged("RGB"), tagged("A420"), "border_color"},
       {scaling(kTensor), hd, tagged("RGBP_F16LE"), "tensor"},
       {scaling(kTensor), tagged("RGB"), tagged("BGR_F32LE"), "tensor"},
       {scaling(kTensor), tagged("NV12"), tagged("RGBA"), "integers_ignore_mean"},
       {scaling(kTensor), tagged("NV12"), tagged("GRAY_F32LE"), "tensor"},
       {scaling({}), tagged("A420"), tagged("A420"), "by_alpha"},
       {scaling({}), tagged("NV24"), tagged("NV24"), "planes_of_unlike_pixels"},
       {scaling({.method = Method::Bicubic}), tagged("RGBA"), tagged("RGBA_F32LE"), "by_alpha"},
       {scaling({.method = Method::Lanczos}), hd, hd, "transcode"},
       {scaling({.method = Method::Lanczos}), tagged("RGB"), tagged("LUV"), "overshoot"},
       {scaling({}), tagged("I420", "bt601", "jpeg"), tagged("NV12", "bt709", "cosited"), "resited"},
       {scaling({.convert = {.alpha_mode = AlphaMode::Premultiply}}), tagged("RGBA"), tagged("RGBA"), "premultiply"},
       {scaling({}), interlaced(tagged("NV12")), interlaced(tagged("NV12")), "borders"}},
      2);
}

INSTANTIATE_TEST_SUITE_P(ScaleFormats, Accuracy, testing::ValuesIn(scale_formats()), case_name);
INSTANTIATE_TEST_SUITE_P(ScaleSettings, Accuracy, testing::ValuesIn(scale_settings()), case_name);

class Ratios : public Thorough, public testing::WithParamInterface<Case> {};

TEST_P(Ratios, UpToSixteenTimesEachWay) {
  const Case &test_case = GetParam();
  const std::pair<Size, Size> sizes[] = {{{19, 7}, {304, 112}},  {{21, 11}, {331, 169}}, {{64, 24}, {128, 48}},
                                         {{101, 45}, {102, 44}}, {{45, 61}, {203, 13}},  {{67, 21}, {67, 50}},
                                         {{33, 15}, {99, 45}},   {{1, 1}, {15, 9}}};
  for (const auto &[one, other] : sizes) {
    check(test_case.operation, test_case.input(one), sized(test_case.to, other));
    check(test_case.operation, test_case.input(other), sized(test_case.to, one));
  }
}

TEST_P(Ratios, FlatNeutralsStayExact) {
  const Case &test_case = GetParam();
  for (const double level : {0, 119, 255}) {
    const Picture grey = flat({"GRAY8", 101, 45}, {level});
    const Picture input = rounded(convert(grey, sized(test_case.from, {101, 45})));
    const Picture output = run(test_case.operation.launch, input, sized(test_case.to, {67, 50}));
    EXPECT_TRUE(is_exact(output, test_case.operation.reference(input, output.video))) << level;
  }
}

std::vector<Case> ratio_cases() {
  std::vector<Case> cases;
  for (const auto &[from, to] : {std::pair("NV12", "RGBA"), {"NV12", "NV12"}, {"RGB", "RGB"}, {"P016_LE", "RGB_16LE"}})
    for (int method = 0; method < 6; method++)
      cases.push_back(scale_case(tagged(from), tagged(to), static_cast<Method>(method)));
  return first(cases, 1, 6);
}

INSTANTIATE_TEST_SUITE_P(Scale, Ratios, testing::ValuesIn(ratio_cases()), case_name);

// A CPU picks the samples for `nearest` if they are bytes or words, and filters 10 bits in integers if the taps are
// few.
std::vector<Case> same_format_cases() {
  const std::pair<const char *, Method> chosen[] = {
      {"NV12", Method::Nearest},      {"RGBA", Method::Nearest},       {"P010_10LE", Method::Bicubic},
      {"I420", Method::Nearest},      {"I420_10LE", Method::Lanczos},  {"I420_10LE", Method::Area},
      {"P010_10LE", Method::Nearest}, {"P010_10LE", Method::Bilinear}, {"RGB", Method::Nearest}};
  std::vector<Case> cases;
  for (const auto &[format, method] : chosen) cases.push_back(scale_case(tagged(format), tagged(format), method));
  return first(cases, 3, 7);
}

INSTANTIATE_TEST_SUITE_P(SameFormat, Accuracy, testing::ValuesIn(same_format_cases()), case_name);
INSTANTIATE_TEST_SUITE_P(SameFormat, Ratios, testing::ValuesIn(same_format_cases()), case_name);

using WholeRatios = Thorough;

// Weights that are powers of two make many products end in a half.
TEST_F(WholeRatios, LeaveNoBias) {
  for (const char *format : {"I420_10LE", "I420"})
    for (const Size ratio : {Size{8, 4}, {4, 8}, {8, 8}, {16, 4}, {4, 4}, {2, 2}})
      for (const Method method : {Method::Area, Method::Bilinear}) {
        const Picture input = noise({format, 96 * ratio.width, 64 * ratio.height, "bt709", "jpeg"}, seed());
        check(scaling({.method = method, .add_borders = false}), input, sized(input.video, {96, 64}));
      }
}

TEST(Scale, AtTheSameSizeIsAConversion) {
  const Picture input = noise({"NV12", 37, 15}, seed());
  const Video to = input.video.as("RGBA");
  for (const ChromaFilter filter : {ChromaFilter::Linear, ChromaFilter::Nearest}) {
    const ScaleOptions options{.method = Method::Lanczos, .convert = {filter}};
    EXPECT_TRUE(is_exact(run(options.launch(), input, to), run(options.convert.launch(), input, to)));
  }
}

// On a GPU these take one strip, many narrow ones, and lines too long for local memory.
TEST(Scale, ShrinksAWideFrameByAnyRatio) {
  const Picture input = noise({"NV12", small_frames() ? 1040 : 4000, 4}, seed());
  for (const int width : {2, 7, 24, 60, 600})
    check(scaling({.add_borders = false}), input, sized(input.video.as("RGBA"), {width, 3}));
}

// Three columns of opaque white beside clear `hidden`.
Picture white_beside_clear(const Pixel &hidden) {
  Picture picture = flat({"RGBA", 8, 8}, hidden);
  for (Plane &plane : picture.planes)
    for (int y = 0; y < 8; y++) std::fill_n(&plane.at(0, y), 3, 255);
  return picture;
}

void expect_pixel(const Picture &picture, int x, const Pixel &wanted, double bound = 0.5) {
  for (int c = 0; c < 4; c++)
    if (picture.format().has(c)) {
      EXPECT_NEAR(picture.planes[c].at(x, 1), wanted[c], bound) << "component " << c << " of " << picture.video.caps();
    }
}

using Transparency = Thorough;

TEST_F(Transparency, ClearPixelsLendNoColourToAnEdge) {
  const Video small("RGBA", 4, 4);
  const Picture input = white_beside_clear({0, 0, 0, 0});
  expect_pixel(run("clconvertscale", input, small), 1, {255, 255, 255, 127.5});
  for (const Video &to : {small, small.as("RGB")})
    expect_pixel(run("clconvertscale alpha-mode=premultiply", input, to), 1, {127.5, 127.5, 127.5, 127.5});
}

TEST_F(Transparency, AWhollyClearAreaKeepsItsColours) {
  const Picture input = white_beside_clear({10, 200, 30, 0});
  expect_pixel(run("clconvertscale", input, {"RGBA", 4, 4}), 3, {10, 200, 30, 0});
  EXPECT_EQ(run("clconvertscale method=bicubic", flat(input.video, {1, 2, 3, 0}), {"RGBA_F32LE", 4, 4})
                .planes[kAlpha]
                .at(1, 1),
            0);
}

TEST_F(Transparency, ClearPixelsLendNoColourToSubsampledChroma) {
  const Picture input = white_beside_clear({0, 255, 0, 0});
  const Picture packed = run("clcvtcolor", input, input.video.as("A420", "", "cosited"));
  expect_pixel(run("clcvtcolor", packed, input.video), 2, {255, 255, 255, 255});
  expect_pixel(run("clconvertscale", packed, {"A420", 4, 4}), 0, {235, 128, 128, 255});
}

// Noise has few pixels that are wholly clear or opaque, and cut-outs have little else.
TEST_F(Transparency, CutOutsMatchTheReference) {
  for (const char *format : {"RGBA", "A420"}) {
    Picture input = noise({format, 97, 45}, seed());
    Plane &alpha = input.planes[kAlpha];
    for (int y = 0; y < alpha.height; y++)
      for (int x = 0; x < alpha.width; x++) alpha.at(x, y) = std::hypot(x % 40 - 17, y - 20) < 11 ? 255 : 0;
    for (const Size size : {Size{61, 29}, Size{130, 71}}) check(scaling({}), input, sized(input.video, size));
    check(converting(), input, input.video.as(input.format().is_subsampled() ? "RGBA" : "A420"));
  }
}

using Tensors = Thorough;

TEST_F(Tensors, AreNormalisedEvenWhenTheCapsAreEqual) {
  const Picture input = noise({"RGBP_F32LE", 37, 15}, seed());
  check(scaling(kTensor), input, input.video);
}

Rectangle picture_meta(GstBuffer *buffer) {
  Rectangle area;
  if (GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_CL_PICTURE_META))
    gst_structure_get(gst_custom_meta_get_structure(meta), "x", G_TYPE_INT, &area.x, "y", G_TYPE_INT, &area.y, "width",
                      G_TYPE_INT, &area.width, "height", G_TYPE_INT, &area.height, nullptr);
  return area;
}

std::string text(const Rectangle &area) {
  return testing::PrintToString(std::array{area.x, area.y, area.width, area.height});
}

TEST(Scale, SaysWhereThePictureLies) {
  const auto area = [](const std::string &launch, const Video &from, const std::string &aspect, const Video &to) {
    Harness harness(launch, from.caps() + ",pixel-aspect-ratio=" + aspect, to.caps());
    return text(picture_meta(harness.process(pack(noise(from, seed()))).buffer.get()));
  };
  const Video wide("NV12", 32, 18), tall("NV12", 10, 20), square("RGBA", 23, 23);
  EXPECT_EQ(area("clconvertscale", wide, "1/1", square), text({0, 5, 23, 13}));
  EXPECT_EQ(area("clconvertscale", tall, "3/5", square), text({8, 0, 7, 23}));
  EXPECT_EQ(area("clconvertscale", tall, "2/1", square), text({0, 0, 23, 23}));
  EXPECT_EQ(area("clconvertscale add-borders=false", wide, "1/1", square), text({0, 0, 23, 23}));
  EXPECT_EQ(area("clconvertscale", wide, "1/1", square.as("NV12")), text({0, 4, 23, 12}));
}

void add_crop(GstBuffer *buffer, const Rectangle &area) {
  GstVideoCropMeta *meta = gst_buffer_add_video_crop_meta(buffer);
  meta->x = area.x;
  meta->y = area.y;
  meta->width = area.width;
  meta->height = area.height;
}

// The caps give the size of the whole frame, or, as after videocrop, of the part that is kept.
void check_crop(const Picture &input, const Rectangle &crop, const Video &to, ScaleOptions options,
                bool caps_are_cropped) {
  SCOPED_TRACE("crop " + text(crop) + (caps_are_cropped ? ", in the caps" : ""));
  options.crop = crop;
  const Video stated = caps_are_cropped ? sized(input.video, {crop.width, crop.height}) : input.video;
  Owned<GstBuffer> buffer = pack(input, padded_layout(input.video, 4));
  add_crop(buffer.get(), crop);
  const Output output = Harness(options.launch(), stated.caps(), to.caps()).process(std::move(buffer));
  expect_right(scaling(options), input, to, output);
  EXPECT_EQ(text(picture_meta(output.buffer.get())), text(picture_area(input.video, to, options)));
  EXPECT_EQ(gst_buffer_get_video_crop_meta(output.buffer.get()), nullptr);
}

TEST(Scale, AppliesTheCropMeta) {
  const Picture input = noise({"NV12", 61, 23}, seed());
  for (const Rectangle crop : {Rectangle{2, 2, 40, 16}, Rectangle{7, 3, 33, 13}, Rectangle{60, 22, 1, 1}}) {
    for (const bool caps_are_cropped : {false, true}) {
      check_crop(input, crop, {"RGBA", 25, 19}, {}, caps_are_cropped);
      check_crop(input, crop, {"RGBA", crop.width, crop.height}, {}, caps_are_cropped);
    }
  }
}

using Crop = Thorough;

TEST_F(Crop, TakesNoTapFromOutside) {
  for (const Video &from : {Video("NV12", 161, 83), interlaced({"NV12", 161, 83})})
    for (const Method method : {Method::Lanczos, Method::Area})
      check_crop(noise(from, seed()), {31, 12, 99, 56}, sized(from.as("RGBA"), {45, 31}), {.method = method}, false);
}

TEST_F(Crop, AppliesEvenWhenTheCapsAreEqual) {
  const Picture input = noise({"NV12", 64, 32}, seed());
  check_crop(input, {8, 4, 32, 16}, input.video, {}, false);
}

TEST_F(Crop, MayChangeWithEachFrame) {
  const Picture input = noise({"NV12", 64, 32}, seed());
  const Video to("RGBA", 30, 30);
  Harness harness("clconvertscale", input.video.caps(), to.caps());
  for (const ScaleOptions &options :
       {ScaleOptions{.crop = Rectangle{0, 0, 64, 10}}, {.crop = Rectangle{20, 2, 10, 30}}, {}}) {
    Owned<GstBuffer> buffer = pack(input);
    if (options.crop) add_crop(buffer.get(), *options.crop);
    expect_right(scaling(options), input, to, harness.process(std::move(buffer)));
  }
}

TEST(Scale, MovesRegionsOfInterestWithThePicture) {
  const Video from("NV12", 64, 24), to("RGBA", 20, 20);
  Owned<GstBuffer> buffer = pack(noise(from, seed()));
  add_crop(buffer.get(), {8, 2, 40, 20});
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 16, 6, 12, 8);
  const Output output = Harness("clconvertscale", from.caps(), to.caps()).process(std::move(buffer));
  const auto *region = gst_buffer_get_video_region_of_interest_meta_id(output.buffer.get(), 0);
  ASSERT_NE(region, nullptr);
  EXPECT_EQ((std::array{region->x, region->y, region->w, region->h}), (std::array{4U, 7U, 6U, 4U}));
}

}  // namespace
}  // namespace pixels
