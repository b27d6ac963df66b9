// SPDX-License-Identifier: LGPL-2.1-or-later
// clcvtcolor: pairs of formats, tags, alpha, and every 8-bit colour.
#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

const ConvertOptions kNearest{.chroma_filter = ChromaFilter::Nearest};

std::vector<Case> all_pairs(const Names &names, const ConvertOptions &options, const std::string &label) {
  std::vector<Case> cases;
  for (const std::string &from : names)
    for (const std::string &to : names) cases.push_back({converting(options), tagged(from), tagged(to), label});
  return cases;
}

std::vector<Case> core_pairs() {
  const Names core = formats_where([](const Format &format) { return format.group == Group::Core; });
  std::vector<Case> cases = all_pairs(core, {}, "linear");
  for (const Case &nearest : all_pairs(core, kNearest, "nearest")) cases.push_back(nearest);
  return first(Random(1).shuffled(cases), 1, 8);
}

// Each format of a sample once as input and once as output. Each goes to one with the same components, so none is left
// unchecked.
std::vector<Case> each_format() {
  const auto components = [](const std::string &name) {
    return format_named(name).has(1) + format_named(name).has(kAlpha);
  };
  const Names names = first(formats_by_kind(), 13, 60);
  std::vector<Case> cases;
  for (size_t i = 0; i < names.size(); i++) {
    size_t next = (i + 1) % names.size();
    while (components(names[next]) != components(names[i])) next = (next + 1) % names.size();
    cases.push_back({converting(), tagged(names[i]), tagged(next == i ? "GRAY8" : names[next])});
  }
  return cases;
}

std::vector<Case> chroma_cases() {
  return first<Case>(
      {{converting(), tagged("RGBA"), tagged("NV12", "bt709", "mpeg2"), "cosited_down"},
       {converting(kNearest), tagged("NV12"), tagged("RGBA"), "nearest_up"},
       {converting(), tagged("NV12"), tagged("I420"), "rearranged"},
       {converting(), tagged("RGB"), tagged("BGRA"), "rearranged"},
       {converting(), tagged("YUY2"), tagged("UYVY"), "rearranged"},
       {converting(), tagged("P010_10LE"), tagged("I420_10LE"), "rearranged"},
       {converting(kNearest), tagged("RGB"), tagged("I420", "", "cosited"), "nearest_down"},
       {converting(), tagged("NV12", "", "cosited"), tagged("BGR"), "cosited_up"},
       {converting(), tagged("YUY2", "", "mpeg2"), tagged("I420", "", "cosited"), "vertical_down"},
       {converting(), tagged("I420", "bt601", "jpeg"), tagged("UYVY", "bt709", "mpeg2"), "resited_with_matrix"},
       {converting(kNearest), tagged("I420", "", "jpeg"), tagged("NV21", "", "cosited"), "nearest_resited"},
       {converting(), tagged("NV12"), tagged("GRAY8"), "luma"},
       {converting(), tagged("GRAY8"), tagged("YUY2"), "neutral"},
       {converting(), tagged("P010_10LE", "bt709", "mpeg2"), tagged("LAB"), "one_pass"},
       {converting(), tagged("P010_10LE", "bt709", "mpeg2"), tagged("HSV_F32LE"), "one_pass"},
       {converting(), tagged("RGB", "1:1:1:1"), tagged("LAB"), "linear"},
       {converting(), tagged("LUV_F32LE"), tagged("RGB_F32LE", "1:1:1:1"), "linear"},
       {converting(), tagged("RGB16", "2:1:0:0"), tagged("RGB16", "1:1:0:0"), "limited"},
       {converting(), tagged("HSV"), tagged("HSV_FULL"), "rescaled"},
       {converting(), tagged("LAB"), tagged("RGB_16LE"), "curve_at_16_bits"},
       {converting(), tagged("GRAY_F32LE"), tagged("HLS_F32LE"), "no_hue"}},
      3);
}

std::vector<Case> alpha_cases() {
  const Operation multiply = converting({.alpha_mode = AlphaMode::Premultiply});
  const Operation divide = converting({.alpha_mode = AlphaMode::Unpremultiply});
  std::vector<Case> cases = {
      {multiply, tagged("RGBA"), tagged("RGBA"), "premultiply"},
      {divide, tagged("A420"), tagged("A420"), "unpremultiply"},
      {divide, tagged("RGBA"), tagged("RGBA"), "unpremultiply"},
      {multiply, tagged("AYUV"), tagged("NV12"), "premultiply"},
      {divide, tagged("RGBA_F32LE"), tagged("RGBA64_LE"), "unpremultiply"},
      {multiply, tagged("RGB"), tagged("BGRA"), "opaque"},
      {converting(), tagged("RGBA"), tagged("A420", "", "cosited"), "weighted_down"},
      {converting(), tagged("A420"), tagged("RGBA"), "weighted_up"},
      {converting(), tagged("A422_10LE", "", "jpeg"), tagged("A420", "", "cosited"), "weighted_rows"},
      {converting(), tagged("A420", "", "cosited"), tagged("A420", "", "jpeg"), "weighted_resited"}};
  for (const std::string &name : formats_where([](const Format &format) { return format.has(kAlpha); })) {
    cases.push_back({multiply, tagged(name), tagged("AYUV64"), "premultiply_each"});
    cases.push_back({divide, tagged(name), tagged("ARGB64"), "unpremultiply_each"});
  }
  return first(cases, 2, 9);
}

INSTANTIATE_TEST_SUITE_P(CorePairs, Accuracy, testing::ValuesIn(core_pairs()), case_name);
INSTANTIATE_TEST_SUITE_P(AllPairs, Accuracy, testing::ValuesIn(first(all_pairs(format_names(), {}, ""), 0, 0)),
                         case_name);
INSTANTIATE_TEST_SUITE_P(EachFormat, Accuracy, testing::ValuesIn(each_format()), case_name);
INSTANTIATE_TEST_SUITE_P(Chroma, Accuracy, testing::ValuesIn(chroma_cases()), case_name);
INSTANTIATE_TEST_SUITE_P(Alpha, Accuracy, testing::ValuesIn(alpha_cases()), case_name);

std::vector<Case> exhaustive_cases() {
  const Names spaces =
      formats_where([](const Format &format) { return format.is_colour_space() && format.bits() == 8; });
  std::vector<Case> cases = {{converting(), tagged("Y444", "bt601"), tagged("RGB"), "bt601"},
                             {converting(), tagged("RGB"), tagged("GRAY8")}};
  for (const std::string &space : spaces) cases.push_back({converting(), tagged("RGB"), tagged(space)});
  const size_t sample = cases.size();
  for (const std::string &space : spaces) cases.push_back({converting(), tagged(space), tagged("RGB")});
  for (const std::string range : {"1", "2"}) {
    for (const std::string matrix : {"2", "3", "4", "5", "6"}) {
      const Video yuv = tagged("Y444", std::string(range).append(":").append(matrix).append(":0:0"));
      const std::string label = std::string("range").append(range).append("_matrix").append(matrix);
      cases.push_back({converting(), yuv, tagged("RGB"), label});
      cases.push_back({converting(), tagged("RGB"), yuv, label});
    }
  }
  return first(cases, 1, sample);
}

class EveryColour : public Thorough, public testing::WithParamInterface<Case> {};

TEST_P(EveryColour, MatchesReference) {
  const Case &test_case = GetParam();
  Picture slice(sized(test_case.from, {256, 256}));
  const Video to = test_case.output({256, 256});
  for (int y = 0; y < 256; y++) {
    for (int x = 0; x < 256; x++) {
      slice.planes[1].at(x, y) = y;
      slice.planes[2].at(x, y) = x;
    }
  }
  Harness harness(test_case.operation.launch, slice.video.caps(), to.caps());
  Errors errors;
  for (int code = 0; code < 256; code++) {
    slice.planes[0].samples.assign(slice.planes[0].samples.size(), code);
    const Picture output = harness.process(slice);
    ASSERT_TRUE(is_accurate(output, convert(slice, output.video), &errors)) << "first component " << code;
  }
  EXPECT_LT(std::abs(errors.mean()), 0.05);
  record("all 2^24, " + case_name({test_case, 0}), errors);
}

INSTANTIATE_TEST_SUITE_P(Exhaustive, EveryColour, testing::ValuesIn(exhaustive_cases()), case_name);

}  // namespace
}  // namespace pixels
