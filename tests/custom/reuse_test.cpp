// SPDX-License-Identifier: LGPL-2.1-or-later
// What may change on every frame changes a kernel's arguments or its table, and composes nothing.
#include <functional>
#include <utility>

#include "clcore/log.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/reference.hpp"

namespace {

using namespace support;

int kernels_composed = 0;

// `frame` must put one frame through. The first two may compose kernels.
void expect_no_new_kernels(const std::function<void(int index)> &frame) {
  const auto log = std::exchange(clcore::log_line, [](clcore::LogLevel, const std::string &line) {
    kernels_composed += line.starts_with("compose ");
  });
  kernels_composed = 0;
  frame(0);
  frame(1);
  EXPECT_GT(std::exchange(kernels_composed, 0), 0);
  for (int index = 2; index < 8; index++) frame(index);
  EXPECT_EQ(kernels_composed, 0);
  clcore::log_line = log;
}

const Video kVideo("NV12", 64, 48, "bt709", "mpeg2");

TEST(ComposesNothing, ForAMovingCropAndAChangingBorderColour) {
  const Video to("RGBA", 40, 40, "sRGB");
  Harness harness("clconvertscale", kVideo.caps(), to.caps());
  expect_no_new_kernels([&](int index) {
    const ScaleOptions options{.border_color = 0xff102030 + 0x151515U * index,
                               .crop = Rectangle{index, 2 * index, 50 - index, 20 + index}};
    g_object_set(harness.element("clconvertscale").get(), "border-color", options.border_color, nullptr);
    const Picture input = noise(kVideo, index);
    Owned<GstBuffer> buffer = pack(input);
    GstVideoCropMeta &crop = *gst_buffer_add_video_crop_meta(buffer.get());
    crop.x = options.crop->x;
    crop.y = options.crop->y;
    crop.width = options.crop->width;
    crop.height = options.crop->height;
    const Picture output = harness.process(std::move(buffer)).picture;
    EXPECT_TRUE(is_accurate(output, scale(input, output.video, options), nullptr, 0));
  });
}

TEST(ComposesNothing, ForAChangingMean) {
  const Video to = kVideo.as("RGBP_F32LE");
  Harness harness("clconvertscale", kVideo.caps(), to.caps());
  expect_no_new_kernels([&](int index) {
    const double mean = 0.125 * (index + 1);
    const std::string text = std::to_string(mean);
    gst_util_set_object_arg(G_OBJECT(harness.element("clconvertscale").get()), "mean",
                            ("<" + text + "," + text + "," + text + ">").c_str());
    const Picture input = noise(kVideo, index), output = harness.process(input);
    EXPECT_TRUE(is_accurate(output, scale(input, output.video, {.mean = {mean, mean, mean}})));
  });
}

TEST(ComposesNothing, ForAChangingThreshold) {
  Harness harness("clsobel mode=canny", kVideo.caps(), kVideo.caps());
  expect_no_new_kernels([&](int index) {
    const SobelOptions options{.mode = SobelMode::Canny, .high_threshold = 300.0 + 50 * index};
    g_object_set(harness.element("clsobel").get(), "high-threshold", options.high_threshold, nullptr);
    const Picture input = noise(kVideo, index);
    EXPECT_TRUE(is_exact(harness.process(input), sobel(input, kVideo, options)));
  });
}

TEST(ComposesNothing, ForATogglingInterlaceFlag) {
  const std::string mixed = ",interlace-mode=mixed";
  for (const auto &[element, to] :
       {std::pair("clcvtcolor", kVideo.as("RGBA")), std::pair("clconvertscale", Video("RGBA", 32, 24))}) {
    Harness harness(element, kVideo.caps() + mixed, to.caps() + mixed);
    expect_no_new_kernels([&harness](int index) {
      Video video = kVideo;
      video.interlaced = index % 2 != 0;
      const Picture input = noise(video, index);
      Owned<GstBuffer> buffer = pack(input);
      if (video.interlaced) GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
      Picture output = harness.process(std::move(buffer)).picture;
      output.video.interlaced = video.interlaced;
      EXPECT_TRUE(is_accurate(
          output, output.video.width == video.width ? convert(input, output.video) : scale(input, output.video, {}),
          nullptr, 0));
    });
  }
}

}  // namespace
