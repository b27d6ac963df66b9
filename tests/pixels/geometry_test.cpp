// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale's crops, turns and alignment.
#include <gst/clvideo/clvideo.h>

#include "cases.hpp"

namespace pixels {
namespace {

std::string turning(int direction, const std::string &element = "clconvertscale") {
  return element + " video-direction=" + std::to_string(direction);
}

class Directions : public testing::TestWithParam<Video> {};

TEST_P(Directions, EqualVideoflip) {
  for (const Size size : first<Size>({{22, 12}, {37, 21}, {202, 140}, {2, 2}}, 2)) {
    if (GetParam().interlaced && size.height % 4 != 0) continue;  // videoflip then gives each field the other's chroma.
    const Picture input = noise(sized(GetParam(), size), seed());
    for (int direction = 0; direction < 8; direction++) {
      SCOPED_TRACE(turning(direction));
      EXPECT_TRUE(is_exact(Harness(turning(direction), input.video.caps()).process(input), turned(input, direction)));
      EXPECT_TRUE(is_exact(Harness(turning(direction, "videoflip"), input.video.caps()).process(input),
                           turned(input, direction)))
          << "the reference is wrong";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Directions,
                         testing::ValuesIn(first<Video>({tagged("NV12", "bt709", "mpeg2"), tagged("RGBA"),
                                                         interlaced(tagged("I420")), tagged("RGB"),
                                                         tagged("GRAY16_LE")},
                                                        2)));

// Square and centred chroma turns exactly, so turning first is a reference.
Case turning_case(const std::string &from, const std::string &to, int direction, ScaleOptions options = {}) {
  Operation operation = scaling(options);
  operation.launch = turning(direction, operation.launch);
  operation.reference = [=](const Picture &input, const Video &out) {
    return scale(turned(input, direction), out, options);
  };
  return {operation, tagged(from, format_named(from).model == Model::Yuv ? "bt601" : "", "jpeg"), tagged(to),
          std::to_string(direction)};
}

class Turns : public testing::TestWithParam<Case> {};

TEST_P(Turns, ComeBeforeTheResizeAndTheBorders) {
  const Case &test_case = GetParam();
  const std::vector<std::pair<Size, Size>> sizes = {
      {{20, 12}, {17, 40}}, {{148, 76}, {50, 71}}, {{68, 100}, {301, 140}}, {{1200, 8}, {5, 9}}};
  for (const auto &[from, to] : first(sizes, 1))
    check(test_case.operation, test_case.input(from), sized(test_case.to, to));
}

std::vector<Case> turn_cases() {
  std::vector<Case> cases = {turning_case("NV12", "I420", 1, {.method = Method::Lanczos}),
                             turning_case("RGBA", "RGBA", 3),
                             turning_case("NV12", "RGBP_F32LE", 7),
                             turning_case("NV12", "RGBA", 2),
                             turning_case("I420", "YUY2", 6, {.method = Method::Nearest}),
                             turning_case("P010_10LE", "v210", 1),
                             turning_case("RGB", "Y41B", 3)};
  Names outputs = formats_by_kind();
  for (size_t i = 0; i < outputs.size(); i++) {
    cases.push_back(turning_case(i % 2 ? "A420" : "RGB", outputs[i], std::array{1, 3, 6, 7}[i % 4]));
    cases.back().label += "_each";
  }
  return first(cases, 2, 7);
}

INSTANTIATE_TEST_SUITE_P(, Turns, testing::ValuesIn(turn_cases()), case_name);

using Geometry = Thorough;

TEST_F(Geometry, ChromaThatIsResampledIsTakenFromWhereItLies) {
  for (const char *format : {"NV12", "YUY2", "v210", "Y41B"}) {
    const Picture input = noise({format, 36, 20, "bt709", "mpeg2"}, seed());
    const Picture wanted = turned(convert(input, input.video.as("RGBA")), 3);
    EXPECT_TRUE(is_accurate(run(turning(3), input, wanted.video), wanted)) << format;
  }
}

TEST_F(Geometry, AutoFollowsTheTagAndSaysThatThePictureIsUpright) {
  const Picture input = noise({"RGBA", 10, 6}, seed());
  Harness harness("clconvertscale video-direction=auto", input.video.caps());
  const std::array tags{"rotate-0",      "rotate-90",       "rotate-180",      "ROTATE-270",
                        "flip-rotate-0", "flip-rotate-180", "flip-rotate-270", "flip-rotate-90"};
  for (int direction = 7; direction >= 0; direction--) {
    gst_harness_push_event(harness.get(),
                           gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, tags[direction], nullptr)));
    EXPECT_TRUE(is_exact(harness.process(input), turned(input, direction))) << tags[direction];
    g_autoptr(GstEvent) sent = gst_pad_get_sticky_event(harness.get()->sinkpad, GST_EVENT_TAG, 0);
    g_autofree gchar *text = gst_structure_to_string(gst_event_get_structure(sent));
    EXPECT_TRUE(std::string_view(text).contains("rotate-0"));
  }
  const Owned<GstElement> element = harness.element("clconvertscale");
  EXPECT_TRUE(GST_IS_VIDEO_DIRECTION(element.get()));
}

TEST_F(Geometry, AnUntaggedPictureKeepsItsSamplesThoughItsNewHeightHasOtherDefaults) {
  const Picture input = noise({"NV12", 640, 8}, seed());
  const Picture output = Harness(turning(1), input.video.caps()).process(input);
  EXPECT_TRUE(is_exact(output, turned(input, 1)));
  EXPECT_EQ(Tags(output.video), Tags(input.video));
}

TEST_F(Geometry, TurningOverExchangesTheFieldsAndSaysSo) {
  const Picture input = noise(interlaced({"I420", 8, 8}), seed());
  const Output output = Harness(turning(5), input.video.caps() + ",field-order=top-field-first").process(pack(input));
  EXPECT_STREQ(gst_structure_get_string(gst_caps_get_structure(output.caps.get(), 0), "field-order"),
               "bottom-field-first");
  EXPECT_FALSE(GST_BUFFER_FLAG_IS_SET(output.buffer.get(), GST_VIDEO_BUFFER_FLAG_TFF));
  EXPECT_FALSE(Harness(turning(1), input.video.caps()).process(input).video.interlaced);
}

TEST_F(Geometry, TheSizeFollowsTheCropWhilePlaying) {
  const Picture input = noise({"NV12", 40, 30}, seed());
  Harness harness("clconvertscale crop-left=3 crop-right=8 crop-top=5", input.video.caps(), "video/x-raw,format=RGBA");
  EXPECT_TRUE(is_accurate(harness.process(input), scale(input, {"RGBA", 29, 25}, {.crop = Rectangle{3, 5, 29, 25}})));
  g_object_set(harness.element("clconvertscale").get(), "crop-bottom", 7, "video-direction", 1, nullptr);
  EXPECT_TRUE(is_accurate(harness.process(input),
                          turned(scale(input, {"RGBA", 29, 18}, {.crop = Rectangle{3, 5, 29, 18}}), 1)));
}

TEST_F(Geometry, ACropThatLeavesNothingIsOneError) {
  const Picture input({"NV12", 40, 30});
  Harness harness("clconvertscale crop-left=20 crop-right=20", input.video.caps());
  EXPECT_EQ(harness.push(pack(input)), GST_FLOW_ERROR);
  const Names errors = harness.errors();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(errors[0].contains("leaves nothing"));
}

// The picture's place, and then the part of the input that it shows.
std::array<int, 8> picture_meta(const Output &output) {
  const GstStructure *meta =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(output.buffer.get(), GST_CL_PICTURE_META));
  const std::array names{"x", "y", "width", "height", "source-x", "source-y", "source-width", "source-height"};
  std::array<int, 8> numbers{};
  for (size_t i = 0; i < names.size(); i++) gst_structure_get_int(meta, names[i], &numbers[i]);
  return numbers;
}

TEST_F(Geometry, AlignmentPlacesThePictureOrChoosesThePartThatFills) {
  const Picture input = noise({"RGBA", 40, 20}, seed());
  const Video square("RGBA", 10, 10);
  const auto through = [&](const std::string &properties) {
    return Harness("clconvertscale " + properties, input.video.caps(), square.caps()).process(pack(input));
  };
  EXPECT_EQ(picture_meta(through("yalign=1")), (std::array{0, 5, 10, 5, 0, 0, 40, 20}));
  EXPECT_EQ(picture_meta(through("crop-to-fill=true")), (std::array{0, 0, 10, 10, 10, 0, 20, 20}));
  const Output top = through("crop-to-fill=true yalign=0 video-direction=90l crop-right=4");
  EXPECT_EQ(picture_meta(top), (std::array{0, 0, 10, 10, 16, 0, 20, 20}));
  EXPECT_TRUE(is_accurate(top.picture, turned(scale(input, square, {.crop = Rectangle{16, 0, 20, 20}}), 3)));
}

TEST_F(Geometry, RegionsOverlaysAndThePointerFollowTheTurn) {
  const Picture input = noise({"RGBA", 40, 20}, seed()), logo = noise({"BGRA", 6, 4}, seed());
  Owned<GstBuffer> buffer = pack(input);
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 4, 2, 6, 4);
  g_autoptr(GstVideoOverlayRectangle) overlay =
      gst_video_overlay_rectangle_new_raw(pack(logo, padded_layout(logo.video, 8)).get(), 4, 2, 6, 4, {});
  g_autoptr(GstVideoOverlayComposition) overlays = gst_video_overlay_composition_new(overlay);
  gst_buffer_add_video_overlay_composition_meta(buffer.get(), overlays);
  Harness harness(turning(1), input.video.caps());
  const Output output = harness.process(std::move(buffer));

  const auto &face = *gst_buffer_get_video_region_of_interest_meta(output.buffer.get());
  EXPECT_EQ((std::array{face.x, face.y, face.w, face.h}), (std::array{14U, 4U, 4U, 6U}));
  GstVideoOverlayRectangle *moved = gst_video_overlay_composition_get_rectangle(
      gst_buffer_get_video_overlay_composition_meta(output.buffer.get())->overlay, 0);
  EXPECT_TRUE(is_exact(unpack(gst_video_overlay_rectangle_get_pixels_raw(moved, {}), {"BGRA", 4, 6}), turned(logo, 1)));

  gst_harness_push_upstream_event(harness.get(), gst_navigation_event_new_mouse_move(15, 5, {}));
  std::array<double, 2> place{};
  while (g_autoptr(GstEvent) event = gst_harness_try_pull_upstream_event(harness.get()))
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates(event, &place[0], &place[1]);
  EXPECT_EQ(place, (std::array{5.0, 5.0}));
}

}  // namespace
}  // namespace pixels
