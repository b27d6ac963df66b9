// SPDX-License-Identifier: LGPL-2.1-or-later
// Input that is not a plain frame: tiles, palettes, single fields and other kinds of memory.
#include <algorithm>

#include "cases.hpp"

namespace pixels {
namespace {

std::string replaced(std::string text, const std::string &old, const std::string &fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

// The name of a format, and of the plain one with its samples.
class Indirect : public testing::TestWithParam<std::pair<const char *, const char *>> {};

TEST_P(Indirect, FormatsGiveWhatGStreamerUnpacks) {
  const auto [name, plain] = GetParam();
  if (!gst_video_format_from_string(name)) GTEST_SKIP() << "this GStreamer lacks " << name;
  for (const Size size : first<Size>({{38, 10}, {262, 162}, {132, 70}}, 1)) {
    const Video to(plain, size.width, size.height);
    const std::string caps = replaced(to.caps(), plain, name);
    GstVideoInfo info;
    ASSERT_TRUE(gst_video_info_from_caps(&info, Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()));
    std::vector<uint8_t> bytes(info.size);
    std::ranges::generate(bytes, [random = Random(1)]() mutable { return random.between(0, 255); });
    const Owned<GstBuffer> buffer(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    const auto through = [&](const std::string &launch) {
      return Harness(launch, caps, to.caps()).process(Owned<GstBuffer>(gst_buffer_ref(buffer.get()))).picture;
    };
    const Picture wanted = through("videoconvert dither=none chroma-mode=none");
    EXPECT_TRUE(is_exact(through("clcvtcolor"), wanted));
    EXPECT_TRUE(is_exact(through("cldeinterlace ! clcvtcolor"), wanted));
    EXPECT_TRUE(is_exact(through("clconvertscale video-direction=180"), turned(wanted, 2)));

    Harness harness("clcvtcolor", caps, to.caps());
    EXPECT_EQ(harness.push(Owned<GstBuffer>(gst_buffer_new_memdup(bytes.data(), bytes.size() / 2))), GST_FLOW_ERROR);
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Indirect,
    testing::ValuesIn(first<std::pair<const char *, const char *>>({{"RGB8P", "BGRA"},
                                                                    {"NV12_64Z32", "NV12"},
                                                                    {"NV12_4L4", "NV12"},
                                                                    {"NV12_16L32S", "NV12"},
                                                                    {"NV12_32L32", "NV12"},
                                                                    {"NV12_8L128", "NV12"},
                                                                    {"NV12_10BE_8L128", "P010_10LE"},
                                                                    {"NV12_10LE40_4L4", "P010_10LE"}},
                                                                   2)),
    [](const auto &info) { return info.param.first; });

using SingleFields = Thorough;

TEST_F(SingleFields, ComeOutAsTheFieldsOfAWholeFrameDo) {
  for (const Case &test_case : each_element()) {
    const Picture frame = test_case.operation.test_picture(interlaced(sized(test_case.from, {38, 24})), seed());
    const Video to = interlaced(sized(test_case.to, test_case.operation.resizes ? Size{25, 16} : Size{38, 24}));
    const Picture whole = run(test_case.operation.launch, frame, to);
    Harness harness(test_case.operation.launch, as_single_fields(frame.video), as_single_fields(to));
    for (const int parity : {0, 1}) {
      ASSERT_EQ(harness.push(pack_field(frame, parity)), GST_FLOW_OK) << test_case.label;
      const Owned<GstBuffer> field(gst_harness_pull(harness.get()));
      const Picture wanted = field_of(whole, parity);
      EXPECT_TRUE(is_exact(unpack(field.get(), wanted.video), wanted)) << test_case.label;
      EXPECT_EQ(GST_VIDEO_BUFFER_IS_TOP_FIELD(field.get()), parity == 0);
    }
  }
}

TEST(OtherMemory, PassesThroughWhereNoPixelMustChange) {
  const Video video("NV12", 16, 8);
  const std::string caps = replaced(video.caps(), "x-raw", "x-raw(memory:Elsewhere)");
  for (const char *launch : {"clcvtcolor", "cldeinterlace ! clconvertscale"}) {
    Harness harness(launch, caps, "video/x-raw(ANY)");
    const Owned<GstBuffer> handle(gst_buffer_new_allocate(nullptr, 4, nullptr));
    ASSERT_EQ(harness.push(Owned<GstBuffer>(gst_buffer_ref(handle.get()))), GST_FLOW_OK) << launch;
    EXPECT_EQ(gst_buffer_peek_memory(Owned<GstBuffer>(gst_harness_pull(harness.get())).get(), 0),
              gst_buffer_peek_memory(handle.get(), 0));
  }
  EXPECT_EQ(Harness("clconvertscale video-direction=180", caps, "video/x-raw(ANY)").push(pack(Picture(video))),
            GST_FLOW_NOT_NEGOTIATED);
  Harness converting("clcvtcolor", caps, "video/x-raw(ANY),format=I420");
  EXPECT_EQ(converting.push(pack(Picture(video))), GST_FLOW_NOT_NEGOTIATED);
  const Names errors = converting.errors();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(errors[0].contains("only pass through")) << errors[0];
}

TEST(OtherMemory, DoesNotIncludeFramesThatOnlyCarryOverlays) {
  const Picture input = noise({"NV12", 16, 8}, seed());
  const auto with_feature = [](const Video &video) {
    return replaced(video.caps(), "x-raw", "x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition)");
  };
  const Video to = input.video.as("RGBA");
  EXPECT_TRUE(is_accurate(Harness("clcvtcolor", with_feature(input.video), with_feature(to)).process(input),
                          convert(input, to)));
}

}  // namespace
}  // namespace pixels
