// SPDX-License-Identifier: LGPL-2.1-or-later
// The check that every case gets, and a seeded sample of cases for all the elements.
#include <algorithm>

#include "cases.hpp"

namespace pixels {
namespace {

// Frames narrower than a vector, frames with a tail, and one of whole vectors.
std::vector<Size> test_sizes() {
  std::vector<Size> sizes = {{1, 1}, {2, 1}, {3, 3}, {5, 3}, {17, 9}};
  if (small_frames())
    sizes.insert(sizes.end(), {{71, 19}, {48, 11}, {24, 8}});
  else
    sizes.insert(sizes.end(), {{203, 43}, {192, 48}});
  return sizes;
}

bool is_cie(const Format &format) { return format.model == Model::Lab || format.model == Model::Luv; }

// Whether a component changes along the axis from black to white.
bool follows_level(const Format &format, int component) {
  if (format.model == Model::Rgb || format.model == Model::Xyz) return component < 3;
  return component == (format.model == Model::Hsv ? 2 : format.model == Model::Hls ? 1 : 0);
}

Picture grey_ramp(const Video &video, int levels) {
  Picture ramp(sized(video.as("GRAY16_LE", "1:0:0:0"), {levels, 4}));
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < levels; x++) ramp.planes[0].at(x, y) = 65535.0 * x / (levels - 1);
  const Video target = sized(video, {levels, 4});
  return unpack(pack(convert(ramp, target)).get(), target);
}

void check_neutrals(const Case &test_case) {
  const Format &from = *test_case.from.format, &to = *test_case.to.format;
  // These have no code for white, and float XYZ holds only the nearest number to it.
  if (from.model == Model::Xyz || from.name == "LUV" || to.name == "XYZ_F32LE") return;
  const bool has_greys = from.model != Model::Rgb || from.bits(0) == from.bits(1);
  const int levels = !has_greys ? 2 : small_frames() ? 52 : 256;
  const Picture ramp = grey_ramp(test_case.from, levels);
  const Picture output = check(test_case.operation, ramp, sized(test_case.to, {levels, 4}));
  Picture wanted = test_case.operation.reference(ramp, output.video);

  // Single precision cannot always find the nearest of 2^16 codes, or the nearest code through a curve. There a grey's
  // level has the ordinary bound, checked above, but it must still be neutral, and black and white exact.
  if (to.bits() > 12 || is_cie(from) != is_cie(to)) {
    for (int c = 0; c < 3; c++) {
      if (!follows_level(to, c)) continue;
      const Plane &level = output.planes[to.model == Model::Rgb && to.bits(c) == to.bits(0) ? 0 : c];
      for (int y = 0; y < 4; y++)
        for (int x = 1; x < levels - 1; x++) wanted.planes[c].at(x, y) = level.at(x, y);
    }
  }
  EXPECT_TRUE(is_exact(output, wanted)) << "black, white and greys from " << ramp.video.caps();
}

TEST_P(Accuracy, MatchesReference) {
  const Case &test_case = GetParam();
  for (const Size size : test_sizes()) {
    const Picture input = test_case.input(size);
    check(test_case.operation, input, test_case.output(size));
    if (test_case.operation.resizes && size.width < 20)
      check(test_case.operation, input, sized(test_case.to, {37, 15}));
    if (size.width == 17 && !input.format().is_array())
      check(test_case.operation, input, test_case.output(size), padded_layout(input.video, 12, 8));
    if (HasFailure()) return;
  }
  if (test_case.operation.keeps_neutrals) check_neutrals(test_case);
}

Video random_video(Random &random, const std::string &name) {
  Video video = tagged(name);
  const Format &format = *video.format;
  if (!format.is_array() && !random.one_in(5)) {
    const int range = random.between(0, 2),
              matrix = format.model == Model::Yuv ? random.pick<int>({0, 2, 3, 4, 5, 6}) : 0;
    video.colorimetry = std::to_string(range) + ":" + std::to_string(matrix) + (random.one_in(2) ? ":5:1" : ":0:0");
  }
  if (format.is_subsampled())
    video.chroma_site = random.pick<std::string>({"", "jpeg", "mpeg2", "cosited", "dv", "v-cosited"});
  return video;
}

template <typename Enum>
Enum up_to(Random &random, Enum last) {
  return static_cast<Enum>(random.between(0, static_cast<int>(last)));
}

Case random_case(Random &random, int index) {
  const Names names = format_names();
  const Video from = random_video(random, random.pick(names)), to = random_video(random, random.pick(names));
  const ConvertOptions conversion{up_to(random, ChromaFilter::Nearest), up_to(random, AlphaMode::Unpremultiply)};
  if (index % 6 == 1) {
    const ScaleOptions options{
        .method = up_to(random, Method::BilinearFast), .add_borders = random.one_in(2), .convert = conversion};
    return {scaling(options), from, to};
  }
  if (index % 6 == 3) return {taking_median({random.between(1, 3), random.one_in(2)}), from, from};
  if (index % 6 != 5) return {converting(conversion), from, to};
  const Video source =
      random_video(random, random.pick(formats_where([](const Format &f) { return !f.is_colour_space(); })));
  const SobelOptions options{up_to(random, SobelMode::Canny),
                             up_to(random, Operator::Prewitt),
                             random.one_in(2),
                             random.one_in(2),
                             random.between(1, 20) / 10.0,
                             random.between(0, 400) / 2.0,
                             random.between(0, 400) / 2.0};
  return {finding_edges(options), source,
          random.one_in(2) ? source : tagged(random.pick<std::string>({"GRAY8", "GRAY16_LE", "GRAY_F32LE"}))};
}

Size random_size(Random &random, bool interlaced) {
  const bool tiny = random.one_in(4);
  Size size{random.between(1, tiny             ? 12
                              : small_frames() ? 80
                                               : 400),
            random.between(1, tiny             ? 8
                              : small_frames() ? 23
                                               : 70)};
  // At these heights 4:2:0 has a chroma row more than Picture holds. The interlacing tests cover them.
  if (interlaced && size.height % 4 == 2) size.height++;
  return size;
}

class Seeded : public testing::TestWithParam<int> {};

TEST_P(Seeded, MatchesReference) {
  Random random(100 + GetParam());
  Case test_case = random_case(random, GetParam());
  const bool fields = test_case.from.interlaced = test_case.to.interlaced = random.one_in(4);
  for (int frame = 0; frame < (small_frames() ? 2 : 6) && !HasFailure(); frame++) {
    const Size size = random_size(random, fields);
    const Picture input = test_case.input(size);
    Layout layout = default_layout(input.video);
    if (!input.format().is_array() && !random.one_in(3)) {
      const int extra = random.between(0, 40), gap = random.between(0, 40);
      layout = padded_layout(input.video, extra, gap);
      layout.memory_per_plane = random.one_in(2);
    }
    check(test_case.operation, input,
          sized(test_case.to, test_case.operation.resizes ? random_size(random, fields) : size), layout);
  }
}

INSTANTIATE_TEST_SUITE_P(Sample, Seeded, testing::Range(0, static_cast<int>(by_depth(2, 24, 1200))));

}  // namespace
}  // namespace pixels
