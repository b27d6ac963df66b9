// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cases.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

namespace pixels {
namespace {

class ErrorTable : public testing::Environment {
 public:
  void TearDown() override {
    std::printf("Seed %u. Errors are in codes, or for floats a share of the span.\n", seed());
    std::printf("%-44s %10s %10s %12s %s\n", "Output", "Largest", "Mean", "Samples", "Ill-conditioned");
    for (const auto &[row, errors] : rows)
      std::printf("%-44s %10.4g %10.2g %12zu %zu\n", row.c_str(), errors.largest, errors.mean(), errors.samples,
                  errors.ill_conditioned);
  }

  std::map<std::string, Errors> rows;
};

const auto *const kDevice = testing::AddGlobalTestEnvironment(new DeviceEnvironment);
auto *const kTable = static_cast<ErrorTable *>(testing::AddGlobalTestEnvironment(new ErrorTable));

std::string class_of(const Format &format) {
  if (format.is_colour_space()) return format.name;
  if (format.is_float) return format.bits() == 16 ? "half float" : "float";
  return format.bits() < 8    ? "5 and 6 bits"
         : format.bits() == 8 ? "8 bits"
         : format.bits() < 16 ? "10 and 12 bits"
                              : "16 bits";
}

bool is_rearrangement(const Video &from, const Video &to) {
  const Format &a = *from.format, &b = *to.format;
  for (int c = 0; c < 4; c++)
    if (a.has(c) && b.has(c) && a.bits(c) != b.bits(c)) return false;
  return a.model == b.model && a.is_float == b.is_float && a.hue_codes == b.hue_codes && a.step_x == b.step_x &&
         a.step_y == b.step_y && Tags(from) == Tags(to);
}

}  // namespace

Operation converting(const ConvertOptions &options) {
  return {.launch = options.launch(),
          .reference = [=](const Picture &input, const Video &to) { return convert(input, to, options); },
          .keeps_neutrals = options.alpha_mode == AlphaMode::Keep};
}

Operation taking_median(const MedianOptions &options) {
  return {.launch = options.launch(),
          .reference = [=](const Picture &input, const Video &) { return median(input, options); },
          .exact = true};
}

Operation finding_edges(const SobelOptions &options) {
  return {
      .launch = options.launch(),
      .reference = [=](const Picture &input, const Video &to) { return sobel(input, to, options); },
      .test_picture = scene,
      .exact = options.overlay_color == 0 && (options.mode == SobelMode::Edges || options.mode == SobelMode::Canny)};
}

Operation blurring(const BlurOptions &options) {
  return {options.launch(), [=](const Picture &input, const Video &) { return blur(input, options); }};
}

Operation morphing(const MorphologyOptions &options) {
  return {.launch = options.launch(),
          .reference = [=](const Picture &input, const Video &) { return morphology(input, options); },
          // In a large square of plain noise, the extreme is always black or white.
          .test_picture = scene,
          .exact = true};
}

Operation masking(const RangeOptions &options) {
  return {.launch = options.launch(),
          .reference = [=](const Picture &input, const Video &to) { return in_range(input, to, options); },
          .exact = true};
}

Operation debayering(const DebayerOptions &options) {
  return {options.launch(), [=](const Picture &input, const Video &to) { return debayer(input, to, options); }};
}

Operation running_kernel(bool calls_a_built_in) {
  return {sample_kernel_launch(calls_a_built_in),
          [](const Picture &input, const Video &) { return sample_kernel(input); }};
}

Operation scaling(const ScaleOptions &options) {
  return {.launch = options.launch(),
          .reference = [=](const Picture &input, const Video &to) { return scale(input, to, options); },
          .resizes = true};
}

Picture scene(const Video &video, uint32_t seed) {
  const Picture slopes =
      scale(noise(sized(video, {video.width / 9 + 1, video.height / 9 + 1}), seed), video, {.add_borders = false});
  Picture picture = noise(video, seed + 1);
  for (int c = 0; c < 4; c++) {
    Plane &plane = picture.planes[c];
    for (int y = 0; y < plane.height; y++)
      for (int x = 0; x < plane.width - plane.width / 6; x++)
        plane.at(x, y) = 0.92 * slopes.planes[c].at(x, y) + 0.08 * plane.at(x, y);
  }
  // The default layout of some formats has no room for their rows.
  return unpack(pack(picture, has_whole_rows(video) ? default_layout(video) : padded_layout(video, 0)).get(), video);
}

Video sized(Video video, Size size) {
  video.width = size.width;
  video.height = size.height;
  return video;
}

Video tagged(const std::string &format, const std::string &colorimetry, const std::string &chroma_site) {
  return {format, 0, 0, colorimetry, chroma_site};
}

Video interlaced(Video video) {
  video.interlaced = true;
  return video;
}

Video Case::output(Size size) const {
  return sized(to, operation.resizes ? Size{size.width * 2 / 3 + 1, size.height / 6 * 4 + 3} : size);
}

void PrintTo(const Case &test_case, std::ostream *stream) { *stream << test_case.operation.launch; }

std::string case_name(const testing::TestParamInfo<Case> &info) {
  const Case &test_case = info.param;
  std::string name = test_case.from.format->name + "_to_" + test_case.to.format->name;
  if (!test_case.label.empty()) name += "_" + test_case.label;
  if (test_case.from.interlaced) name += "_interlaced";
  return name;
}

std::vector<Case> each_element() {
  // The tags are those of a small untagged frame, spelt out so that a large one uses the same kernels.
  const Video nv12 = tagged("NV12", "bt601", "jpeg");
  return {{converting(), nv12, tagged("RGBA"), "convert"},
          {taking_median(), nv12, nv12, "median"},
          {finding_edges(), nv12, nv12, "sobel"},
          {finding_edges({.mode = SobelMode::Canny}), nv12, nv12, "canny"},
          {scaling(), nv12, tagged("RGBA"), "scale"},
          {blurring({2.5}), nv12, nv12, "blur"},
          {morphing({Morphology::Open, 3}), nv12, nv12, "open"},
          {masking({{40, 30, 60}, {220, 200, 240}}), nv12, tagged("GRAY8"), "mask"},
          {finding_edges({.mode = SobelMode::Canny, .overlay_color = 0xc020ff40}), nv12, nv12, "overlay"}};
}

void expect_right(const Operation &operation, const Picture &input, const Video &to, const Output &output) {
  if (!input.format().has_room_for(input.video.width) || !to.format->has_room_for(to.width)) return;
  SCOPED_TRACE(input.video.caps() + " ! " + operation.launch);
  const Video &stated = output.picture.video;
  Video wanted = to;
  if (to.colorimetry.empty()) wanted.colorimetry = stated.colorimetry;
  if (to.chroma_site.empty()) wanted.chroma_site = stated.chroma_site;
  ASSERT_EQ(stated.caps(), wanted.caps());
  EXPECT_TRUE(has_clean_padding(output.buffer.get(), stated));

  const Picture reference = operation.reference(input, stated);
  Errors errors;
  ASSERT_TRUE(is_accurate(output.picture, reference, &errors, input.planes[0].samples.size()));
  // Gradients of 5 and 6 bits tie about eight times as often as those of 8, and their mean is not exact in float.
  const size_t close_calls = (2 + errors.samples / 200) * (input.format().bits() < 8 ? 8 : 1);
  EXPECT_LE(errors.ill_conditioned, close_calls) << "too many samples rely on being ill-conditioned";
  record(operation.launch.substr(0, operation.launch.find(' ')) + ", " + class_of(*stated.format), errors);
  if (operation.exact || (operation.keeps_neutrals && is_rearrangement(input.video, stated))) {
    EXPECT_TRUE(is_exact(output.picture, reference));
  }
}

Picture check(const Operation &operation, const Picture &input, const Video &to, const std::optional<Layout> &layout) {
  // The tests of refusals have these.
  if (!has_whole_rows(input.video) || !has_whole_rows(to)) return Picture(to);
  if (input.format().is_mosaic() && std::min(to.width, to.height) < 4) return Picture(to);
  SCOPED_TRACE(layout
                   ? "stride " + std::to_string(layout->strides[0]) + ", offset " + std::to_string(layout->offsets[0])
                   : "default layout");
  Harness harness(operation.launch, input.video.caps(), to.caps());
  Output output = harness.process(pack(input, layout.value_or(default_layout(input.video))));
  expect_right(operation, input, to, output);
  return std::move(output.picture);
}

void expect_one_error(const std::string &launch, const Picture &input, const std::string &words,
                      const std::string &out_caps) {
  Harness harness(launch, input.video.caps(), out_caps);
  EXPECT_LT(harness.push(pack(input)), GST_FLOW_EOS) << launch;
  EXPECT_EQ(gst_harness_buffers_in_queue(harness.get()), 0) << launch;
  const std::vector<std::string> errors = harness.errors();
  ASSERT_EQ(errors.size(), 1) << launch;
  EXPECT_TRUE(errors[0].contains(words)) << errors[0];
}

void record(const std::string &row, const Errors &errors) { kTable->rows[row].add(errors); }

}  // namespace pixels
