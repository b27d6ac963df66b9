// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes of curve and primaries, and HDR to SDR.
#include "tests/support/light.hpp"

#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

using enum ToneMapping;

constexpr const char *kPq = "1:1:14:7", *kHlg = "1:1:15:7", *kSdr = "1:1:5:1";

struct Change {
  const char *name, *from, *to;
  LightOptions options = {};
};
void PrintTo(const Change &change, std::ostream *stream) { *stream << change.name; }

class Lights : public testing::TestWithParam<Change> {};

// A row of greys from black to white, then colours that are ever darker.
Picture greys_and_colours(const std::string &colorimetry) {
  Picture picture = noise({"RGB_F32LE", small_frames() ? 41 : 1021, 8, colorimetry}, seed());
  for (int c = 0; c < 3; c++) {
    Plane &plane = picture.planes[c];
    for (int x = 0; x < plane.width; x++) {
      plane.at(x, 0) = x / (plane.width - 1.0);
      for (int y = 4; y < 8; y++) plane.at(x, y) = std::ldexp(plane.at(x, y), 3 - y);
    }
  }
  return rounded(picture);
}

TEST_P(Lights, AreWithinOneCodeForGreysAndOneDeltaEForColours) {
  const auto &[name, from, to, options] = GetParam();
  const Picture input = greys_and_colours(from), wanted = relit(input, to, options);
  const Picture output = run(options.launch(), input, wanted.video);
  EXPECT_LT(largest_delta_e_itp(output, wanted), 1);
  for (int x = 0; x < input.video.width; x++) {
    ASSERT_NEAR(output.planes[0].at(x, 0), wanted.planes[0].at(x, 0), 1.0 / 1023) << x;
    for (const int c : {1, 2})
      ASSERT_NEAR(output.planes[c].at(x, 0), output.planes[0].at(x, 0), 1e-5) << "a grey is tinted";
  }
}

INSTANTIATE_TEST_SUITE_P(, Lights,
                         testing::ValuesIn(first<Change>({{"pq_to_sdr", kPq, kSdr},
                                                          {"pq_4000_to_sdr", kPq, kSdr, {.peak = 4000}},
                                                          {"pq_600_to_srgb", kPq, "sRGB", {.peak = 600}},
                                                          {"hlg_by_bt2390", kHlg, kSdr, {Bt2390}},
                                                          {"sdr_to_hlg", "sRGB", kHlg},
                                                          {"hlg_to_sdr", kHlg, kSdr},
                                                          {"pq_clipped_to_srgb", kPq, "sRGB", {Clip}},
                                                          {"pq_to_hlg", kPq, kHlg, {.peak = 2000}},
                                                          {"hlg_to_pq", kHlg, kPq},
                                                          {"display_p3_to_bt709", "1:1:7:11", kSdr},
                                                          {"dci_p3_to_linear", "1:1:2:10", "1:1:1:1"},
                                                          {"log_to_adobe", "1:1:9:6", "1:1:12:8"},
                                                          {"xyz_to_log", "1:1:3:9", "1:1:10:7"},
                                                          {"p3_pq_to_wide_sdr", "1:1:14:11", "1:1:5:7"},
                                                          {"pq_to_linear", kPq, "1:1:1:7", {Bt2390}}},
                                                         5)),
                         testing::PrintToStringParamName());

Picture pq_light(const Pixel &nits) {
  return rounded(flat({"RGB_F32LE", 4, 2, kPq}, {pq_signal(nits[0]), pq_signal(nits[1]), pq_signal(nits[2])}));
}

// As unrounded 8-bit luma. `fields` are added to the input's caps.
double sdr_luma(const std::string &launch, double nits, const std::string &fields = "") {
  const Picture input = pq_light({nits, nits, nits});
  return 16 + 219 * Harness(launch, input.video.caps() + fields, input.video.as("RGB_F32LE", kSdr).caps())
                        .process(input)
                        .planes[0]
                        .at(0, 0);
}

std::string mastered_at(const std::string &peak) {
  return ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:" + peak + ":1";
}

using ToneMaps = Thorough;

TEST_F(ToneMaps, GiveThePublishedGreys) {
  const std::pair<const char *, std::array<double, 5>> rows[] = {
      {"clcvtcolor source-peak=1000", {37.6, 89.3, 134.0, 166.4, 235.0}},
      {"clcvtcolor source-peak=4000", {37.6, 89.3, 134.0, 166.4, 227.8}},
      {"clcvtcolor", {37.6, 89.3, 134.0, 166.4, 222.8}},
      {"clcvtcolor source-peak=1000 tone-mapping=bt2390", {39.9, 109.0, 178.6, 213.8, 235.0}}};
  for (const auto &[launch, lumas] : rows)
    for (size_t i = 0; i < lumas.size(); i++)
      EXPECT_NEAR(sdr_luma(launch, std::array{1, 26, 100, 203, 1000}[i]), lumas[i], 0.06) << launch;
}

TEST_F(ToneMaps, GiveThePublishedColours) {
  const auto expect = [](const Picture &input, const Pixel &wanted) {
    const Picture output = Harness("clcvtcolor", input.video.caps(), "video/x-raw,format=RGB").process(input);
    for (int c = 0; c < 3; c++) EXPECT_NEAR(output.planes[c].at(0, 0), wanted[c], 0.56);
  };
  expect(pq_light({120, 60, 30}), {165.8, 107.3, 81.6});
  expect(flat({"BGR", 4, 2, "1:1:13:7"}, {160, 120, 80}), {181.4, 113.8, 71.2});
  expect(flat({"P010_10LE", 4, 2, "bt2100-hlg"}, {721, 512, 512}), {175.2, 175.2, 175.2});
}

TEST_F(ToneMaps, TakeThePeakFromThePropertyThenMaxCllThenTheMasteringDisplay) {
  constexpr double kAt1000 = 235, kAt4000 = 227.8, kAt10000 = 222.8;
  const std::string at_1000 = mastered_at("10000000");
  EXPECT_NEAR(sdr_luma("clcvtcolor", 1000, at_1000), kAt1000, 0.06);
  EXPECT_NEAR(sdr_luma("clcvtcolor", 1000, at_1000 + ",content-light-level=(string)4000:400"), kAt4000, 0.06);
  EXPECT_NEAR(sdr_luma("clcvtcolor source-peak=4000", 1000, ",content-light-level=(string)1000:400"), kAt4000, 0.06);
  const std::string with_level = at_1000 + ",content-light-level=(string)";
  for (const char *nonsense : {"0:0", "99:1", "70000:1", "-5:1", "nan:1", "words", "\"\""})
    EXPECT_NEAR(sdr_luma("clcvtcolor source-peak=5", 1000, with_level + nonsense), kAt1000, 0.06);
  for (const std::string &nonsense :
       {mastered_at("1000"), mastered_at("999999999999"), std::string(",mastering-display-info=7")})
    EXPECT_NEAR(sdr_luma("clcvtcolor", 1000, nonsense), kAt10000, 0.06);
}

// Pale HLG, which lies inside BT.709's gamut. On the gamut's edge a code is too little to ask of a 2.4 root.
Picture pale_hlg(const Video &video) {
  Picture picture = noise(video, seed());
  for (double &luma : picture.planes[0].samples) luma = std::floor(300 + luma * 0.45);
  for (const int c : {1, 2})
    for (double &chroma : picture.planes[c].samples) chroma = std::floor(496 + chroma / 32);
  return picture;
}

TEST_F(ToneMaps, RunInOnePassWithAnyFormatsAndAfterAResize) {
  const Picture input = pale_hlg({"P010_10LE", 134, 70, "bt2100-hlg", "mpeg2"});
  const Video rgb = input.video.as("RGB_F32LE", kHlg);
  const Picture sdr = relit(convert(input, rgb), kSdr);
  for (const Video &to : {input.video.as("YUY2", "bt709", "mpeg2"), input.video.as("LAB")})
    EXPECT_TRUE(is_accurate(run("clcvtcolor", input, to), convert(sdr, to)));

  // Where the subsampling stays, chroma comes from the luma as it is at each chroma sample.
  Picture at_chroma({"Y444_10LE", 67, 35, "bt2100-hlg"}), luma(input.video.as("Y444_10LE", "bt2100-hlg"));
  luma.planes[1] = input.planes[0];
  at_chroma.planes = {convert(luma, input.video).planes[1], input.planes[1], input.planes[2]};
  Picture wanted = convert(sdr, input.video.as("I420", "bt709", "mpeg2"));
  const Picture chroma =
      convert(relit(convert(at_chroma, sized(rgb, {67, 35})), kSdr), at_chroma.video.as("Y444", "bt709"));
  for (const int c : {1, 2}) wanted.planes[c] = chroma.planes[c];
  EXPECT_TRUE(is_accurate(run("clcvtcolor", input, wanted.video), wanted));

  const Video small = sized(input.video.as("RGB"), {67, 35});
  EXPECT_TRUE(is_accurate(run("clconvertscale", input, small),
                          convert(relit(scale(input, sized(rgb, {67, 35})), kSdr), small)));
}

GstStructure *structure_of(const Output &output) { return gst_caps_get_structure(output.caps.get(), 0); }

TEST_F(ToneMaps, ApplyUnlessTheOutputCanCarryHdr) {
  const Video from("P010_10LE", 4, 2, "bt2100-pq");
  const std::string caps = from.caps() + mastered_at("10000000") + ",content-light-level=(string)1000:400";
  const std::pair<const char *, const char *> choices[] = {{"P010_10LE", "bt2100-pq"},
                                                           {"I420_10LE", "bt2100-pq"},
                                                           {"RGBA64_LE", kPq},
                                                           {"I420", "bt709"},
                                                           {"RGBP_F32LE", kSdr},
                                                           {"I420,colorimetry=bt2100-pq", "bt2100-pq"},
                                                           {"I420,colorimetry=(string)1:4:0:0", "1:4:0:0"}};
  for (const auto &[fields, colorimetry] : choices) {
    const Output output = Harness("clcvtcolor", caps, std::string("video/x-raw,format=") + fields)
                              .process(pack(flat(from, {502, 512, 512})));
    EXPECT_EQ(output.picture.video.colorimetry, colorimetry);
    const bool is_hdr = colorimetry == std::string("bt2100-pq") || colorimetry == kPq;
    for (const char *field : {"mastering-display-info", "content-light-level"})
      EXPECT_EQ(gst_structure_has_field(structure_of(output), field), is_hdr) << fields;
    // The input is a PQ signal of 0.5, which is 92 nits.
    EXPECT_NEAR(Coding(output.picture.video).value(0, output.picture.planes[0].at(0, 0)), is_hdr ? 0.5 : 0.524, 0.005)
        << fields;
  }
}

}  // namespace
}  // namespace pixels
