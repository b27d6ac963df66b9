// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference and the elements against zimg: chroma siting, fields, the filters of a change of size, and light.
#include <zimg.h>

#include <algorithm>
#include <cmath>
#include <zimg++.hpp>

#include "cases.hpp"
#include "tests/support/light.hpp"

namespace pixels {
namespace {

// zimg wants rows that start at multiples of 64 bytes.
struct alignas(64) Chunk {
  std::array<float, 16> samples;
};

struct FloatPlane {
  explicit FloatPlane(const Plane &plane)
      : chunks_in_row((plane.width + 15) / 16), chunks(chunks_in_row * plane.height) {
    for (int y = 0; y < plane.height; y++)
      for (int x = 0; x < plane.width; x++) at(x, y) = static_cast<float>(plane.at(x, y));
  }
  float &at(int x, int y) { return chunks[y * chunks_in_row + x / 16].samples[x % 16]; }

  int chunks_in_row;
  std::vector<Chunk> chunks;
};

zimgxx::zimage_format describe(const Video &video, zimg_field_parity_e parity) {
  const Tags tags(video);
  zimgxx::zimage_format format;
  format.width = video.width;
  format.height = video.height;
  format.pixel_type = ZIMG_PIXEL_FLOAT;
  format.color_family = ZIMG_COLOR_YUV;
  format.subsample_w = video.format->step_x - 1;
  format.subsample_h = video.format->step_y - 1;
  format.field_parity = parity;
  format.chroma_location = tags.cosited_y ? (tags.cosited_x ? ZIMG_CHROMA_TOP_LEFT : ZIMG_CHROMA_TOP)
                                          : (tags.cosited_x ? ZIMG_CHROMA_LEFT : ZIMG_CHROMA_CENTER);
  return format;
}

Picture run_graph(const zimgxx::FilterGraph &graph, const Picture &input, const Video &to, float highest) {
  Picture output(to);
  std::vector<FloatPlane> sources, targets;
  zimgxx::zimage_buffer source, target;
  const auto attach = [](zimgxx::zimage_buffer &buffer, int c, FloatPlane &plane) {
    buffer.plane[c] = {plane.chunks.data(), static_cast<ptrdiff_t>(plane.chunks_in_row * sizeof(Chunk)),
                       ZIMG_BUFFER_MAX};
  };
  for (int c = 0; c < 3; c++) {
    attach(source, c, sources.emplace_back(input.planes[c]));
    attach(target, c, targets.emplace_back(output.planes[c]));
  }
  std::vector<Chunk> scratch(graph.get_tmp_size() / sizeof(Chunk) + 1);
  graph.process(source.as_const(), target, scratch.data());
  for (int c = 0; c < 3; c++)
    for (int y = 0; y < output.planes[c].height; y++)
      for (int x = 0; x < output.planes[c].width; x++)
        output.planes[c].at(x, y) = std::clamp(targets[c].at(x, y), 0.0F, highest);
  return output;
}

// Resamples the codes of one progressive picture or one field.
Picture resample_with_zimg(const Picture &input, const Video &to, Method method, zimg_field_parity_e parity) {
  zimgxx::zfilter_graph_builder_params settings;
  settings.resample_filter = settings.resample_filter_uv = method == Method::Lanczos   ? ZIMG_RESIZE_LANCZOS
                                                           : method == Method::Bicubic ? ZIMG_RESIZE_BICUBIC
                                                                                       : ZIMG_RESIZE_BILINEAR;
  // The lobes of Lanczos, or B and C of Catmull-Rom.
  settings.filter_param_a = settings.filter_param_a_uv = method == Method::Lanczos ? 3 : 0;
  settings.filter_param_b = settings.filter_param_b_uv = 0.5;
  const zimgxx::FilterGraph graph(
      zimgxx::FilterGraph::build(describe(input.video, parity), describe(to, parity), &settings));
  return run_graph(graph, input, to, 255);
}

Picture through_zimg(const Picture &input, const Video &to, Method method) {
  if (!to.interlaced) return resample_with_zimg(input, to, method, ZIMG_FIELD_PROGRESSIVE);
  Picture output(to);
  for (const int parity : {0, 1})
    set_field(output, parity,
              resample_with_zimg(field_of(input, parity), field_of(output, parity).video, method,
                                 parity == 0 ? ZIMG_FIELD_TOP : ZIMG_FIELD_BOTTOM));
  return output;
}

// zimg mirrors a picture's edges where we repeat them, so only the middle half of each side counts.
double largest_difference(const Picture &one, const Picture &other) {
  double largest = 0;
  for (int c = 0; c < 3; c++) {
    const Plane &plane = one.planes[c];
    for (int y = plane.height / 4; y < plane.height * 3 / 4; y++)
      for (int x = plane.width / 4; x < plane.width * 3 / 4; x++)
        largest = std::max(largest, std::abs(plane.at(x, y) - other.planes[c].at(x, y)));
  }
  return largest;
}

void expect_as_zimg(const Operation &operation, Method method, const Picture &input, const Video &to) {
  SCOPED_TRACE(input.video.caps() + " ! " + operation.launch + " ! " + to.caps());
  const Picture theirs = through_zimg(input, to, method);
  EXPECT_LT(largest_difference(operation.reference(input, to), theirs), 0.01) << "the reference is wrong";
  EXPECT_LT(largest_difference(run(operation.launch, input, to), theirs), 0.6);
}

// Each siting, progressive and interlaced.
class Zimg : public testing::TestWithParam<std::tuple<const char *, bool>> {
 protected:
  Video video(const char *format, Size size) const {
    Video made(format, size.width, size.height, "bt709",
               format_named(format).is_subsampled() ? std::get<0>(GetParam()) : "");
    made.interlaced = std::get<1>(GetParam());
    return made;
  }
};

constexpr Size kSize{96, 120};

TEST_P(Zimg, InterpolatesChromaAlike) {
  expect_as_zimg(converting(), Method::Bilinear, noise(video("I420", kSize), seed()), video("Y444", kSize));
}

// The filters differ going down, but on a slope any two agree if they have the same centre.
TEST_P(Zimg, SitesSubsampledChromaAlike) {
  Picture slope(video("Y444", {32, 32}));
  for (int y = 0; y < 32; y++)
    for (int x = 0; x < 32; x++) slope.planes[1].at(x, y) = 8 * x, slope.planes[2].at(x, y) = 8 * y;
  expect_as_zimg(converting(), Method::Bilinear, slope, video("I420", {32, 32}));
}

TEST_P(Zimg, ScalesAlike) {
  const Picture input = noise(video("I420", kSize), seed());
  for (const Method method : {Method::Bilinear, Method::Bicubic, Method::Lanczos})
    for (const Video &to : {video("I420", {62, 76}), video("I420", {214, 164}), video("Y444", {70, 200})})
      expect_as_zimg(scaling({.method = method, .add_borders = false}), method, input, to);
}

INSTANTIATE_TEST_SUITE_P(, Zimg, testing::Combine(testing::Values("jpeg", "mpeg2", "cosited"), testing::Bool()));

struct NamedLight {
  const char *colorimetry;
  zimg_transfer_characteristics_e curve;
  zimg_color_primaries_e primaries;
};

Picture relit_by_zimg(const Picture &input, const NamedLight &from, const NamedLight &to) {
  const auto describe_rgb = [&](const NamedLight &light) {
    zimgxx::zimage_format format;
    format.width = input.video.width;
    format.height = input.video.height;
    format.pixel_type = ZIMG_PIXEL_FLOAT;
    format.color_family = ZIMG_COLOR_RGB;
    format.matrix_coefficients = ZIMG_MATRIX_RGB;
    format.transfer_characteristics = light.curve;
    format.color_primaries = light.primaries;
    return format;
  };
  zimgxx::zfilter_graph_builder_params settings;
  settings.nominal_peak_luminance = 203;
  settings.allow_approximate_gamma = 0;
  const zimgxx::FilterGraph graph(zimgxx::FilterGraph::build(describe_rgb(from), describe_rgb(to), &settings));
  return run_graph(graph, input, input.video.as("RGB_F32LE", to.colorimetry), 1);
}

TEST(ZimgLight, CurvesAndPrimariesAreAlike) {
  constexpr NamedLight kSdr{"1:1:5:1", ZIMG_TRANSFER_BT709, ZIMG_PRIMARIES_BT709},
      kWide{"1:1:5:7", ZIMG_TRANSFER_BT709, ZIMG_PRIMARIES_BT2020},
      kSrgb{"1:1:7:1", ZIMG_TRANSFER_IEC_61966_2_1, ZIMG_PRIMARIES_BT709},
      kDisplayP3{"1:1:7:11", ZIMG_TRANSFER_IEC_61966_2_1, ZIMG_PRIMARIES_ST432_1},
      kLinear{"1:1:1:1", ZIMG_TRANSFER_LINEAR, ZIMG_PRIMARIES_BT709},
      kLinearDci{"1:1:1:10", ZIMG_TRANSFER_LINEAR, ZIMG_PRIMARIES_ST431_2},
      kPq{"1:1:14:7", ZIMG_TRANSFER_ST2084, ZIMG_PRIMARIES_BT2020},
      kHlg{"1:1:15:7", ZIMG_TRANSFER_ARIB_B67, ZIMG_PRIMARIES_BT2020};
  const std::pair<NamedLight, NamedLight> changes[] = {{kWide, kSdr},         {kDisplayP3, kSrgb}, {kSrgb, kLinear},
                                                       {kLinearDci, kLinear}, {kSdr, kPq},         {kSdr, kHlg},
                                                       {kHlg, kPq},           {kPq, kSdr}};
  // zimg maps no tones.
  const LightOptions clipping{ToneMapping::Clip, 1000};
  for (const auto &[from, to] : changes) {
    SCOPED_TRACE(std::string(from.colorimetry) + " to " + to.colorimetry);
    Picture input = noise({"RGB_F32LE", 64, 16, from.colorimetry}, seed());
    if (from.curve == ZIMG_TRANSFER_ST2084)
      for (int c = 0; c < 3; c++)
        for (auto &sample : input.planes[c].samples) sample *= pq_signal(clipping.peak);
    input = rounded(input);
    const Picture theirs = relit_by_zimg(input, from, to);
    EXPECT_LT(largest_delta_e_itp(relit(input, to.colorimetry, clipping), theirs), 0.1) << "the reference is wrong";
    EXPECT_LT(largest_delta_e_itp(run(clipping.launch(), input, theirs.video), theirs), 1);
  }
}

}  // namespace
}  // namespace pixels
