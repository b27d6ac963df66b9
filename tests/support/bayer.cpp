// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for cldebayer: a whole plane of green first, and then red and blue from their differences to it.
#include <algorithm>
#include <cmath>

#include "reference.hpp"

namespace support {
namespace {

int colour_at(const Format &format, int x, int y) {
  return static_cast<int>(std::string_view("rgb").find(format.name[(y & 1) * 2 + (x & 1)]));
}

double mirrored_at(const Plane &plane, int x, int y) {
  const auto inside = [](int index, int count) { return std::min(std::abs(index), 2 * (count - 1) - std::abs(index)); };
  return plane.at(inside(x, plane.width), inside(y, plane.height));
}

double green_at(const Plane &samples, int x, int y) {
  std::array<double, 2> estimate{}, activity{};
  for (const int vertical : {0, 1}) {
    const auto at = [&](int step) { return mirrored_at(samples, x + step * (1 - vertical), y + step * vertical); };
    const double curvature = 2 * at(0) - at(-2) - at(2);
    estimate[vertical] = (at(-1) + at(1)) / 2 + curvature / 4;
    activity[vertical] = std::abs(at(-1) - at(1)) + std::abs(curvature);
  }
  if (2 * activity[0] < activity[1]) return estimate[0];
  if (2 * activity[1] < activity[0]) return estimate[1];
  return (estimate[0] + estimate[1]) / 2;
}

Pixel demosaiced(const Format &format, const Plane &samples, const Plane &green, int x, int y) {
  Pixel sums{}, counts{};
  for (int row = y - 1; row <= y + 1; row++) {
    for (int column = x - 1; column <= x + 1; column++) {
      sums[colour_at(format, column, row)] += mirrored_at(samples, column, row) - mirrored_at(green, column, row);
      counts[colour_at(format, column, row)]++;
    }
  }
  return {green.at(x, y) + sums[0] / counts[0], green.at(x, y), green.at(x, y) + sums[2] / counts[2]};
}

double with_gamma(double light, Gamma gamma) {
  if (gamma == Gamma::Srgb) return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
  constexpr double kAlpha709 = 1.09929682680944, kBeta709 = 0.018053968510807;  // ITU-T H.273
  if (gamma == Gamma::Bt709)
    return light < kBeta709 ? 4.5 * light : kAlpha709 * std::pow(light, 0.45) - (kAlpha709 - 1);
  return light;
}

Pixel developed(Pixel balanced, const DebayerOptions &options) {
  const double clipping = std::min(std::ranges::min(options.gains), 1.0);
  const double exposure = std::min({balanced[0], balanced[1], balanced[2]}) / clipping;
  for (double &value : balanced) value = std::clamp(std::max(value, 1 - 16 * (1 - exposure)), 0.0, 1.0);
  Pixel result{};
  for (int c = 0; c < 3; c++) {
    for (int from = 0; from < 3; from++) result[c] += options.matrix[3 * c + from] * balanced[from];
    result[c] = with_gamma(std::clamp(result[c], 0.0, 1.0), options.gamma);
  }
  return result;
}

}  // namespace

Picture debayer(const Picture &mosaic, const Video &to, const DebayerOptions &options) {
  const Format &format = mosaic.format();
  Plane samples = mosaic.planes[0];
  const auto for_each_pixel = [&](auto visit) {
    for (int y = 0; y < samples.height; y++)
      for (int x = 0; x < samples.width; x++) visit(x, y, colour_at(format, x, y));
  };
  for_each_pixel(
      [&](int x, int y, int c) { samples.at(x, y) = (samples.at(x, y) - options.black_level) * options.gains[c]; });
  Plane green = samples;
  for_each_pixel([&](int x, int y, int c) { green.at(x, y) = c == 1 ? samples.at(x, y) : green_at(samples, x, y); });
  Picture rgb(mosaic.video.as("RGB_F32LE"));
  for_each_pixel([&](int x, int y, int) {
    Pixel pixel = demosaiced(format, samples, green, x, y);
    for (double &value : pixel) value /= format.max_code(0) - options.black_level;
    pixel = developed(pixel, options);
    for (int c = 0; c < 3; c++) rgb.planes[c].at(x, y) = pixel[c];
  });
  return convert(rgb, to);
}

Picture mosaic_of(const Picture &rgb, const std::string &format) {
  Picture mosaic(rgb.video.as(format));
  for (int y = 0; y < rgb.video.height; y++)
    for (int x = 0; x < rgb.video.width; x++)
      mosaic.planes[0].at(x, y) = rgb.planes[colour_at(mosaic.format(), x, y)].at(x, y);
  return mosaic;
}

}  // namespace support
