// SPDX-License-Identifier: LGPL-2.1-or-later
#include "light.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "matrix.hpp"

namespace support {
namespace {

constexpr int kSrgb = GST_VIDEO_TRANSFER_SRGB, kPq = GST_VIDEO_TRANSFER_SMPTE2084,
              kHlg = GST_VIDEO_TRANSFER_ARIB_STD_B67, kBt1886 = GST_VIDEO_TRANSFER_BT709,
              kBt2020 = GST_VIDEO_COLOR_PRIMARIES_BT2020;
constexpr double kM1 = 0.1593017578125, kM2 = 78.84375, kC1 = 0.8359375, kC2 = 18.8515625, kC3 = 18.6875;
constexpr double kA = 0.17883277, kB = 1 - 4 * kA, kC = 0.55991073;

template <typename Function>
Pixel each(const Pixel &p, Function function) {
  return {function(p[0]), function(p[1]), function(p[2])};
}
Pixel scaled(const Pixel &p, double gain) {
  return each(p, [&](double v) { return v * gain; });
}
Pixel clipped(const Pixel &p, double most) {
  return each(p, [&](double v) { return std::clamp(v, 0.0, most); });
}

double pq_nits(double signal) {
  const double root = std::pow(signal, 1 / kM2);
  return 10000 * std::pow(std::max(root - kC1, 0.0) / (kC2 - kC3 * root), 1 / kM1);
}

// H.273's x and y of red, green, blue and white.
Matrix rgb_to_xyz_d65(int primaries) {
  static const std::map<int, std::array<double, 8>> kTable{
      {GST_VIDEO_COLOR_PRIMARIES_BT709, {.64, .33, .3, .6, .15, .06, .3127, .329}},
      {kBt2020, {.708, .292, .17, .797, .131, .046, .3127, .329}},
      {GST_VIDEO_COLOR_PRIMARIES_FILM, {.681, .319, .243, .692, .145, .049, .31, .316}},
      {GST_VIDEO_COLOR_PRIMARIES_ADOBERGB, {.64, .33, .21, .71, .15, .06, .3127, .329}},
      {GST_VIDEO_COLOR_PRIMARIES_SMPTEST428, {1, 0, 0, 1, 0, 0, 1 / 3.0, 1 / 3.0}},
      {GST_VIDEO_COLOR_PRIMARIES_SMPTERP431, {.68, .32, .265, .69, .15, .06, .314, .351}},
      {GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432, {.68, .32, .265, .69, .15, .06, .3127, .329}}};
  constexpr Matrix kBradford{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
  const auto &p = kTable.at(primaries);
  const auto white = [](double x, double y) { return Pixel{x / y, 1, (1 - x - y) / y}; };
  const Matrix xyz{{{p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1 - p[0] - p[1], 1 - p[2] - p[3], 1 - p[4] - p[5]}}};
  const Pixel shares = times(inverse(xyz), white(p[6], p[7]));
  const Pixel own = times(kBradford, white(p[6], p[7])), d65 = times(kBradford, white(.3127, .329));
  Matrix result{};
  for (int c = 0; c < 3; c++) {
    Pixel cones = times(kBradford, scaled({xyz[0][c], xyz[1][c], xyz[2][c]}, shares[c]));
    for (int i = 0; i < 3; i++) cones[i] *= d65[i] / own[i];
    for (int i = 0; i < 3; i++) result[i][c] = times(inverse(kBradford), cones)[i];
  }
  return result;
}

Pixel in_primaries(const Pixel &light, int from, int to) {
  return from == to ? light : times(inverse(rgb_to_xyz_d65(to)), times(rgb_to_xyz_d65(from), light));
}

bool is_hdr(int curve) { return curve == kPq || curve == kHlg; }
double decades(int curve) {
  return curve == GST_VIDEO_TRANSFER_LOG100 ? 2 : curve == GST_VIDEO_TRANSFER_LOG316 ? 2.5 : 0;
}
double exponent(int curve) {
  static const std::map<int, double> kPowers{{GST_VIDEO_TRANSFER_GAMMA10, 1},
                                             {GST_VIDEO_TRANSFER_GAMMA18, 1.8},
                                             {GST_VIDEO_TRANSFER_GAMMA20, 2},
                                             {GST_VIDEO_TRANSFER_ADOBERGB, 2.19921875}};
  return kPowers.contains(curve) ? kPowers.at(curve) : 2.4;
}
bool is_sdr_family(int curve) { return !is_hdr(curve) && decades(curve) == 0 && exponent(curve) == 2.4; }

Pixel to_nits(const Pixel &signal, int curve, int primaries) {
  if (curve == kPq) return each(signal, pq_nits);
  if (curve == kHlg) {
    const Pixel scene =
        each(signal, [](double v) { return v <= 0.5 ? v * v / 3 : (std::exp((v - kC) / kA) + kB) / 12; });
    return scaled(scene, 1000 * std::pow(times(rgb_to_xyz_d65(primaries), scene)[1], 0.2));
  }
  return each(signal, [&](double v) {
    if (curve == kSrgb) return 203 * (v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
    return 203 * (decades(curve) > 0 && v > 0 ? std::pow(10, decades(curve) * (v - 1)) : std::pow(v, exponent(curve)));
  });
}

Pixel from_nits(const Pixel &nits, int curve, int primaries) {
  if (curve == kPq) return each(clipped(nits, 10000), pq_signal);
  if (curve == kHlg) {
    const Pixel display = scaled(clipped(nits, 1000), 1e-3);
    const double luminance = times(rgb_to_xyz_d65(primaries), display)[1];
    return each(scaled(display, luminance > 0 ? std::pow(luminance, -0.2 / 1.2) : 0), [](double v) {
      return v <= 1 / 12.0 ? std::sqrt(3 * v) : std::min(kA * std::log(12 * v - kB) + kC, 1.0);
    });
  }
  return each(scaled(clipped(nits, 203), 1 / 203.0), [&](double v) {
    if (curve == kSrgb) return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    return decades(curve) > 0 ? std::max(1 + std::log10(v) / decades(curve), 0.0) : std::pow(v, 1 / exponent(curve));
  });
}

// BT.2390's Hermite spline, on max(R, G, B).
Pixel eetf(const Pixel &nits, double source, double target) {
  const double top = std::max({nits[0], nits[1], nits[2]});
  if (source <= target) return top > target ? scaled(nits, target / top) : nits;
  const double most = pq_signal(target) / pq_signal(source), knee = 1.5 * most - 0.5;
  const double t = (std::min(pq_signal(top) / pq_signal(source), 1.0) - knee) / (1 - knee);
  if (t <= 0) return nits;
  const double bent = (2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
                      (-2 * t * t * t + 3 * t * t) * most;
  return scaled(nits, pq_nits(bent * pq_signal(source)) / top);
}

// To an SDR signal.
Pixel bt2446a(const Pixel &nits) {
  const Pixel p = each(clipped(nits, 1000), [](double v) { return std::pow(v / 1000, 1 / 2.4); });
  const double y = 0.2627 * p[0] + 0.678 * p[1] + 0.0593 * p[2];
  if (y == 0) return {};
  const double rho_hdr = 1 + 32 * std::pow(0.1, 1 / 2.4), rho_sdr = 1 + 32 * std::pow(0.01, 1 / 2.4);
  const double yp = std::log(1 + (rho_hdr - 1) * y) / std::log(rho_hdr);
  const double yc = yp <= 0.7399 ? 1.077 * yp : yp < 0.9909 ? -1.151 * yp * yp + 2.7811 * yp - 0.6302 : 0.5 * yp + 0.5;
  const double y_sdr = (std::pow(rho_sdr, yc) - 1) / (rho_sdr - 1), f = y_sdr / (1.1 * y);
  const double cb = f * (p[2] - y) / 1.8814, cr = f * (p[0] - y) / 1.4746, luma = y_sdr - std::max(0.1 * cr, 0.0);
  const double red = luma + 1.4746 * cr, blue = luma + 1.8814 * cb;
  return clipped({red, (luma - 0.2627 * red - 0.0593 * blue) / 0.678, blue}, 1);
}

std::pair<int, int> curve_and_primaries(const std::string &colorimetry) {
  GstVideoColorimetry tags{};
  gst_video_colorimetry_from_string(&tags, colorimetry.c_str());
  return {tags.transfer, tags.primaries};
}

Pixel pixel_at(const Picture &rgb, size_t i) {
  return clipped({rgb.planes[0].samples[i], rgb.planes[1].samples[i], rgb.planes[2].samples[i]}, 1);
}

}  // namespace

double pq_signal(double nits) {
  const double root = std::pow(nits / 10000, kM1);
  return std::pow((kC1 + kC2 * root) / (1 + kC3 * root), kM2);
}

std::string LightOptions::launch(const std::string &element) const {
  return element + " source-peak=" + std::to_string(static_cast<int>(peak)) +
         " tone-mapping=" + std::array{"bt2446a", "bt2390", "clip"}[static_cast<int>(tone_mapping)];
}

Picture relit(const Picture &rgb, const std::string &colorimetry, const LightOptions &options) {
  const auto [to_curve, to_primaries] = curve_and_primaries(colorimetry);
  const auto from = curve_and_primaries(rgb.video.colorimetry);
  Picture result(rgb.video.as("RGB_F32LE", colorimetry));
  for (size_t i = 0; i < rgb.planes[0].samples.size(); i++) {
    auto [curve, primaries] = from;
    Pixel nits = to_nits(pixel_at(rgb, i), curve, primaries);
    if (curve == kPq && to_curve != kPq) nits = eetf(nits, options.peak, 1000);
    if (is_hdr(curve) && !is_hdr(to_curve) && options.tone_mapping == ToneMapping::Bt2390) nits = eetf(nits, 1000, 203);
    if (is_hdr(curve) && !is_hdr(to_curve) && options.tone_mapping == ToneMapping::Bt2446a) {
      nits = to_nits(bt2446a(in_primaries(nits, primaries, kBt2020)), kBt1886, kBt2020);
      curve = kBt1886;
      primaries = kBt2020;
    }
    const Pixel signal = from_nits(in_primaries(nits, primaries, to_primaries),
                                   is_sdr_family(curve) && is_sdr_family(to_curve) ? curve : to_curve, to_primaries);
    for (int c = 0; c < 3; c++) result.planes[c].samples[i] = signal[c];
  }
  return result;
}

double largest_delta_e_itp(const Picture &one, const Picture &other) {
  constexpr Matrix kToLms{{{1688, 2146, 262}, {683, 2951, 462}, {99, 309, 3688}}},
      kToItp{{{2048, 2048, 0}, {3305, -6806.5, 3501.5}, {17933, -17390, -543}}};
  const auto tags = curve_and_primaries(one.video.colorimetry);
  const auto itp = [&](const Picture &picture, size_t i) {
    const Pixel nits = in_primaries(to_nits(pixel_at(picture, i), tags.first, tags.second), tags.second, kBt2020);
    return scaled(times(kToItp, each(clipped(scaled(times(kToLms, nits), 1 / 4096.0), 1e5), pq_signal)), 720 / 4096.0);
  };
  double largest = 0;
  for (size_t i = 0; i < one.planes[0].samples.size(); i++) {
    const Pixel a = itp(one, i), b = itp(other, i);
    const double difference = std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace support
