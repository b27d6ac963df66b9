// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements against the OpenCV functions that they replace.
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "cases.hpp"
#include "spiral.hpp"

namespace pixels {
namespace {

// Applies an OpenCV function to a picture with interleaved components.
Picture through_opencv(const Picture &input, const Video &to,
                       const std::function<void(const cv::Mat &, cv::Mat &)> &function) {
  const Format &format = input.format();
  const int depth = format.is_float ? CV_32F : format.bits() == 16 ? CV_16U : CV_8U;
  std::vector<uint8_t> bytes = pack_bytes(input, padded_layout(input.video, 0));
  cv::Mat result;
  function(cv::Mat(input.video.height, input.video.width, CV_MAKETYPE(depth, format.has(1) ? 3 : 1), bytes.data()),
           result);
  result.convertTo(result, CV_64F);
  Picture output(to);
  for (int c = 0; c < result.channels(); c++)
    for (int y = 0; y < result.rows; y++)
      for (int x = 0; x < result.cols; x++) output.planes[c].at(x, y) = result.ptr<double>(y, x)[c];
  return output;
}

Errors differences(const Picture &one, const Picture &other) {
  const Format &format = one.format();
  Errors errors;
  for (int c = 0; c < 3; c++) {
    for (size_t i = 0; i < one.planes[c].samples.size(); i++) {
      double difference = one.planes[c].samples[i] - other.planes[c].samples[i];
      if (c == 0 && format.hue_codes > 0) difference = std::remainder(difference, format.hue_codes);
      if (format.is_float) difference /= float_interval(format.model, c).span();
      errors.add({std::isnan(difference) ? INFINITY : std::abs(difference), difference, 1});
    }
  }
  return errors;
}

void expect_within(double bound, const Picture &ours, const Picture &theirs, const std::string &row) {
  const Errors errors = differences(ours, theirs);
  EXPECT_LE(errors.largest, bound) << row << ", " << ours.video.caps();
  record("against OpenCV, " + row, errors);
}

using OpenCv = Thorough;

TEST_F(OpenCv, MedianIsIdentical) {
  for (const char *format : {"GRAY8", "RGB"}) {
    const int largest_radius = format_named(format).has(1) ? static_cast<int>(by_depth(1, 2, 7)) : 7;
    for (int radius = 1; radius <= largest_radius; radius++) {
      for (const Size size : {Size{5, 3}, Size{211, 67}}) {
        const Picture input = noise(sized(tagged(format), size), seed());
        const Picture theirs =
            through_opencv(input, input.video, [&](auto &in, auto &out) { cv::medianBlur(in, out, 2 * radius + 1); });
        expect_within(0, run(MedianOptions{radius}.launch(), input, input.video), theirs, "medianBlur");
      }
    }
  }
}

// The formats that are one matrix to OpenCV.
Names matrix_formats() {
  return first<std::string>({"GRAY8", "RGB", "GRAY16_LE", "RGB_F32LE", "HSV", "RGB_16LE"}, 1, 2);
}

TEST_F(OpenCv, BlurIsWithinOneCodeOfItsFloats) {
  for (const std::string &format : matrix_formats()) {
    for (const double sigma : {0.3, 1.0, 1.4, 5.0, 20.0}) {
      const Picture input = scene({format, 211, 67}, seed());
      const Picture theirs = through_opencv(input, input.video, [&](const cv::Mat &in, cv::Mat &out) {
        in.convertTo(out, CV_32F);
        cv::GaussianBlur(out, out, {}, sigma, sigma, cv::BORDER_REPLICATE);
      });
      const double code = input.format().is_float ? 1e-4 : 1;
      expect_within(code, run(BlurOptions{sigma}.launch(), input, input.video), theirs, "GaussianBlur");
      expect_within(code / 20, blur(input, {sigma}), theirs, "GaussianBlur and the reference");
    }
  }
}

TEST_F(OpenCv, MorphologyIsIdentical) {
  for (const std::string &format : matrix_formats()) {
    for (const int operation : {cv::MORPH_ERODE, cv::MORPH_DILATE, cv::MORPH_OPEN, cv::MORPH_CLOSE}) {
      for (const int radius : {1, 4, 31}) {
        const Picture input = scene({format, 211, 67}, seed());
        const Picture theirs = through_opencv(input, input.video, [&](auto &in, auto &out) {
          cv::morphologyEx(in, out, operation, cv::Mat::ones(2 * radius + 1, 2 * radius + 1, CV_8U));
        });
        const MorphologyOptions options{static_cast<Morphology>(operation), radius};
        expect_within(0, run(options.launch(), input, input.video), theirs, "morphologyEx");
      }
    }
  }
}

TEST_F(OpenCv, InRangeIsIdentical) {
  const Picture input = noise({"HSV", 211, 67}, seed());
  const Picture theirs = through_opencv(input, input.video.as("GRAY8"), [](auto &in, auto &out) {
    cv::inRange(in, cv::Scalar(20, 90, 40), cv::Scalar(120, 255, 200), out);
  });
  expect_within(0, run("clinrange low=<20,90,40> high=<120,255,200>", input, theirs.video), theirs, "inRange");
}

// The methods differ, but not on slopes. OpenCV names a pattern by the second row's second and third pixels.
TEST_F(OpenCv, DebayerAgreesOnEachPattern) {
  Picture slopes({"RGB", 40, 20});
  for (int c = 0; c < 3; c++)
    for (int y = 0; y < 20; y++)
      for (int x = 0; x < 40; x++) slopes.planes[c].at(x, y) = 50 * c + 2 * (c == 1 ? y : x);
  for (const auto &[pattern, code] : first<std::pair<const char *, int>>({{"bggr", cv::COLOR_BayerRG2RGB},
                                                                          {"grbg", cv::COLOR_BayerGB2RGB},
                                                                          {"rggb", cv::COLOR_BayerBG2RGB},
                                                                          {"gbrg", cv::COLOR_BayerGR2RGB}},
                                                                         1, 2)) {
    const Picture mosaic = mosaic_of(slopes, pattern);
    const Picture theirs =
        through_opencv(mosaic, slopes.video, [code = code](auto &in, auto &out) { cv::cvtColor(in, out, code); });
    const Rectangle inner{4, 4, 32, 12};
    expect_within(0, cropped(run("cldebayer", mosaic, slopes.video), inner), cropped(theirs, inner), "Bayer");
  }
}

TEST_F(OpenCv, SobelIsIdentical) {
  const Picture input = scene({"GRAY8", 211, 67}, seed());
  for (const int dx : {0, 1}) {
    const Picture theirs = through_opencv(input, input.video, [&](auto &in, auto &out) {
      cv::Sobel(in, out, CV_8U, dx, 1 - dx, 3, 1, 128, cv::BORDER_REPLICATE);
    });
    expect_within(0, run(SobelOptions{dx == 1 ? SobelMode::X : SobelMode::Y}.launch(), input, input.video), theirs,
                  "Sobel");
  }
}

TEST_F(OpenCv, CannyIsIdentical) {
  // Few levels give many ties between neighbours.
  Picture terraces = scene({"GRAY8", 320, 121}, seed());
  for (double &sample : terraces.planes[0].samples) sample = std::floor(sample / 25) * 25;
  const std::pair<double, double> thresholds[] = {{50, 150}, {0, 0}, {100, 100}, {200.7, 20.3}, {1, 900}};
  for (const Picture &input : {scene({"GRAY8", 641, 363}, seed()), noise({"GRAY8", 211, 67}, seed()),
                               noise({"GRAY8", 3, 2}, seed()), terraces, spiral(1920, 1080, true)}) {
    for (const auto &[low, high] : thresholds) {
      for (const bool l2 : {false, true}) {
        const SobelOptions options{.mode = SobelMode::Canny, .l2 = l2, .low_threshold = low, .high_threshold = high};
        SCOPED_TRACE(options.launch());
        const Picture theirs = through_opencv(input, input.video, [&](auto &in, auto &out) {
          cv::Canny(in, out, options.low_threshold, options.high_threshold, 3, l2);
        });
        expect_within(0, run(options.launch(), input, input.video), theirs, "Canny");
      }
    }
  }
}

TEST_F(OpenCv, ShrinkingAgreesWithResize) {
  const Picture input = noise({"RGB", 336, 144}, seed());
  for (const Method method : {Method::Area, Method::BilinearFast}) {
    for (const Size size : {Size{168, 72}, Size{112, 48}, Size{333, 141}, Size{203, 55}, Size{47, 31}, Size{21, 9}}) {
      const Video to = sized(input.video, size);
      const Picture theirs = through_opencv(input, to, [&](auto &in, auto &out) {
        cv::resize(in, out, {size.width, size.height}, 0, 0,
                   method == Method::Area ? cv::INTER_AREA : cv::INTER_LINEAR);
      });
      expect_within(1, run(ScaleOptions{.method = method, .add_borders = false}.launch(), input, to), theirs,
                    method == Method::Area ? "INTER_AREA" : "INTER_LINEAR");
    }
  }
}

struct Conversion {
  std::string from, to;
  int code;
  double own_error;  // How far OpenCV's fixed point, tables and short constants leave it from the formulas
};

void PrintTo(const Conversion &conversion, std::ostream *stream) {
  *stream << conversion.from << "_to_" << conversion.to;
}

class CvtColor : public Thorough, public testing::WithParamInterface<Conversion> {};

TEST_P(CvtColor, AgreesWithinItsOwnError) {
  const Conversion &conversion = GetParam();
  // Colours inside the RGB gamut: outside it, OpenCV's results are not those of any formula.
  const Video from(conversion.from, 509, 256), to = from.as(conversion.to);
  const Picture input = rounded(convert(noise(from.as("RGB"), seed()), from));
  const Picture theirs =
      through_opencv(input, to, [&](auto &in, auto &out) { cv::cvtColor(in, out, conversion.code); });
  const std::string name = testing::PrintToString(conversion);

  const Errors own = differences(theirs, convert(input, to));
  EXPECT_LE(own.largest, conversion.own_error) << "OpenCV and the reference disagree on the definition";
  record("OpenCV's own, " + name, own);
  const double our_rounding = to.format->is_float ? 1e-4 : 1;
  expect_within(own.largest + our_rounding, run("clcvtcolor", input, to), theirs, name);
}

// With the same full turn on both sides, the large differences go.
TEST_F(OpenCv, FullHueDiffersOnlyByItsTurn) {
  for (const auto &[space, code] : {std::pair("HSV", cv::COLOR_HSV2RGB), {"HLS", cv::COLOR_HLS2RGB}}) {
    const Picture input = noise({std::string(space) + "_FULL", 211, 67}, seed());
    const Video to = input.video.as("RGB");
    const Picture theirs = through_opencv(input, to, [&, code = code](const cv::Mat &in, cv::Mat &out) {
      in.convertTo(out, CV_32F);
      cv::multiply(out, cv::Scalar(360.0 / 256, 1 / 255.0, 1 / 255.0), out);
      cv::cvtColor(out, out, code);
      out *= 255;
    });
    expect_within(0.51, run("clcvtcolor", input, to), theirs, std::string(space) + "_FULL by 256");
  }
}

std::vector<Conversion> conversions() {
  return first<Conversion>({{"RGB", "GRAY8", cv::COLOR_RGB2GRAY, 1},
                            {"RGB", "YUV", cv::COLOR_RGB2YUV, 1},
                            {"RGB", "YCRCB", cv::COLOR_RGB2YCrCb, 1},
                            {"RGB", "XYZ", cv::COLOR_RGB2XYZ, 1},
                            {"RGB", "HSV", cv::COLOR_RGB2HSV, 1},
                            {"RGB", "HSV_FULL", cv::COLOR_RGB2HSV_FULL, 1},
                            {"RGB", "HLS", cv::COLOR_RGB2HLS, 1},
                            {"RGB", "HLS_FULL", cv::COLOR_RGB2HLS_FULL, 1},
                            {"RGB", "LAB", cv::COLOR_RGB2Lab, 3},
                            {"RGB", "LUV", cv::COLOR_RGB2Luv, 3},
                            {"LAB", "RGB", cv::COLOR_Lab2RGB, 3},
                            {"LUV", "RGB", cv::COLOR_Luv2RGB, 2.5},
                            // OpenCV writes a full turn of hue as 256 codes, and reads it as 255.
                            {"HSV_FULL", "RGB", cv::COLOR_HSV2RGB_FULL, 7},
                            {"HLS_FULL", "RGB", cv::COLOR_HLS2RGB_FULL, 7},
                            {"RGB_F32LE", "LAB_F32LE", cv::COLOR_RGB2Lab, 5e-3},
                            {"RGB_F32LE", "LUV_F32LE", cv::COLOR_RGB2Luv, 1e-3},
                            {"RGB_F32LE", "HSV_F32LE", cv::COLOR_RGB2HSV, 1e-4},
                            {"RGB_F32LE", "HLS_F32LE", cv::COLOR_RGB2HLS, 1e-4},
                            {"RGB_F32LE", "YUV_F32LE", cv::COLOR_RGB2YUV, 1e-4},
                            {"RGB_F32LE", "YCRCB_F32LE", cv::COLOR_RGB2YCrCb, 1e-4},
                            {"RGB_F32LE", "XYZ_F32LE", cv::COLOR_RGB2XYZ, 1e-4},
                            {"RGB_16LE", "YUV_16LE", cv::COLOR_RGB2YUV, 4},
                            {"RGB_16LE", "YCRCB_16LE", cv::COLOR_RGB2YCrCb, 4},
                            {"RGB_16LE", "XYZ_16LE", cv::COLOR_RGB2XYZ, 16},
                            {"YUV", "RGB", cv::COLOR_YUV2RGB, 1},
                            {"YCRCB", "RGB", cv::COLOR_YCrCb2RGB, 1},
                            {"XYZ", "RGB", cv::COLOR_XYZ2RGB, 1},
                            {"HSV", "RGB", cv::COLOR_HSV2RGB, 1.001},  // It truncates
                            {"HLS", "RGB", cv::COLOR_HLS2RGB, 1},
                            {"HSV_F32LE", "RGB_F32LE", cv::COLOR_HSV2RGB, 1e-4},
                            {"HLS_F32LE", "RGB_F32LE", cv::COLOR_HLS2RGB, 1e-4},
                            {"LAB_F32LE", "RGB_F32LE", cv::COLOR_Lab2RGB, 1e-3},
                            {"LUV_F32LE", "RGB_F32LE", cv::COLOR_Luv2RGB, 1e-3}},
                           1, 17);
}

INSTANTIATE_TEST_SUITE_P(OpenCv, CvtColor, testing::ValuesIn(conversions()), testing::PrintToStringParamName());

}  // namespace
}  // namespace pixels
