// SPDX-License-Identifier: LGPL-2.1-or-later
#include "colour.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>

#include "handles.hpp"
#include "matrix.hpp"

namespace support {
namespace {

using enum Model;

// sRGB primaries and D65, with OpenCV's digits.
constexpr Matrix kRgbToXyz = {
    {{0.412453, 0.357580, 0.180423}, {0.212671, 0.715160, 0.072169}, {0.019334, 0.119193, 0.950227}}};

constexpr Matrix kXyzToRgb = inverse(kRgbToXyz);
constexpr Pixel kWhite = times(kRgbToXyz, {1, 1, 1});

// NaN becomes 0.
double saturate(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

template <typename Function>
Pixel each_colour(const Pixel &p, Function function) {
  return {function(p[0]), function(p[1]), function(p[2]), p[3]};
}

// IEC 61966-2-1
double srgb_to_linear(double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }
double linear_to_srgb(double v) { return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055; }

// Luma, and the blue and red differences times their gains.
struct LumaChroma {
  double kr, kb, blue_gain, red_gain;

  Pixel from_rgb(const Pixel &p) const {
    const double y = p[1] + kr * (p[0] - p[1]) + kb * (p[2] - p[1]);
    return {y, (p[2] - y) * blue_gain, (p[0] - y) * red_gain};
  }
  Pixel to_rgb(const Pixel &p) const {
    const double blue = p[1] / blue_gain, red = p[2] / red_gain;
    return {p[0] + red, p[0] - (kr * red + kb * blue) / (1 - kr - kb), p[0] + blue};
  }
};

constexpr LumaChroma kAnalogYuv{0.299, 0.114, 0.492, 0.877}, kYCbCr{0.299, 0.114, 0.564, 0.713};
LumaChroma video_matrix(const Tags &t) { return {t.kr, t.kb, 0.5 / (1 - t.kb), 0.5 / (1 - t.kr)}; }
Pixel swap_chroma(const Pixel &p) { return {p[0], p[2], p[1]}; }

double wrap(double value, double turn) { return value - turn * std::floor(value / turn); }

Pixel rgb_to_hue_model(Model model, const Pixel &p) {
  const double high = std::max({p[0], p[1], p[2]}), low = std::min({p[0], p[1], p[2]}), chroma = high - low;
  const double lightness = (high + low) / 2;
  // The margin absorbs double-precision rounding, as in a neutral that comes from Lab.
  if (chroma < 1e-12) return model == Hsv ? Pixel{0, 0, high} : Pixel{0, lightness, 0};
  const double sextant = high == p[0]   ? (p[1] - p[2]) / chroma
                         : high == p[1] ? 2 + (p[2] - p[0]) / chroma
                                        : 4 + (p[0] - p[1]) / chroma;
  const double hue = wrap(60 * sextant, 360);
  return model == Hsv ? Pixel{hue, chroma / high, high}
                      : Pixel{hue, lightness, chroma / (1 - std::abs(2 * lightness - 1))};
}

Pixel hue_model_to_rgb(Model model, const Pixel &p) {
  const double chroma = model == Hsv ? p[2] * p[1] : p[2] * (1 - std::abs(2 * p[1] - 1));
  const double high = model == Hsv ? p[2] : p[1] + chroma / 2;
  // A primary is at its highest within 60 degrees of its own hue, and at its lowest beyond 120.
  return each_colour({0, 120, 240}, [&](double own_hue) {
    const double distance = std::abs(wrap(p[0] - own_hue + 180, 360) - 180);
    return high - chroma * saturate(distance / 60 - 1);
  });
}

// CIE 15
constexpr double kKnee = 6.0 / 29;
double cie_curve(double t) { return t > kKnee * kKnee * kKnee ? std::cbrt(t) : t / (3 * kKnee * kKnee) + 4.0 / 29; }
double cie_inverse(double f) { return f > kKnee ? f * f * f : 3 * kKnee * kKnee * (f - 4.0 / 29); }

constexpr double chromaticity_divisor(const Pixel &xyz) { return xyz[0] + 15 * xyz[1] + 3 * xyz[2]; }
constexpr double kWhiteU = 4 * kWhite[0] / chromaticity_divisor(kWhite),
                 kWhiteV = 9 * kWhite[1] / chromaticity_divisor(kWhite);

Pixel xyz_to_cie(Model model, const Pixel &xyz) {
  const double fy = cie_curve(xyz[1] / kWhite[1]), l = 116 * fy - 16;
  if (model == Lab) return {l, 500 * (cie_curve(xyz[0] / kWhite[0]) - fy), 200 * (fy - cie_curve(xyz[2] / kWhite[2]))};
  const double divisor = chromaticity_divisor(xyz);
  if (divisor == 0) return {};
  return {l, 13 * l * (4 * xyz[0] / divisor - kWhiteU), 13 * l * (9 * xyz[1] / divisor - kWhiteV)};
}

Pixel cie_to_xyz(Model model, const Pixel &p) {
  const double fy = (p[0] + 16) / 116, y = kWhite[1] * cie_inverse(fy);
  if (model == Lab) return {kWhite[0] * cie_inverse(fy + p[1] / 500), y, kWhite[2] * cie_inverse(fy - p[2] / 200)};
  if (p[0] <= 0) return {};
  const double u = p[1] / (13 * p[0]) + kWhiteU, v = p[2] / (13 * p[0]) + kWhiteV;
  return {y * 9 * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)};
}

bool is_float_rgb_or_gray(const Format &format) { return format.is_float && !format.is_colour_space(); }

// Kr and Kb from ITU-T H.273.
std::pair<double, double> luma_weights(GstVideoColorMatrix matrix, bool high_definition) {
  switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_FCC: return {0.30, 0.11};
    case GST_VIDEO_COLOR_MATRIX_BT709: return {0.2126, 0.0722};
    case GST_VIDEO_COLOR_MATRIX_BT601: return {0.299, 0.114};
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M: return {0.212, 0.087};
    case GST_VIDEO_COLOR_MATRIX_BT2020: return {0.2627, 0.0593};
    default: return luma_weights(high_definition ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601, false);
  }
}

std::string lower_case(const std::string &text) { return Owned<gchar>(g_ascii_strdown(text.c_str(), -1)).get(); }

}  // namespace

Tags::Tags(const Video &video) {
  const Format &format = *video.format;
  const bool high_definition = video.height > 576;
  GstVideoColorimetry given{};
  const std::string colorimetry = lower_case(video.colorimetry), site = lower_case(video.chroma_site);
  if (!colorimetry.empty())
    gst_video_colorimetry_from_string(&given, colorimetry == "srgb" ? "sRGB" : colorimetry.c_str());
  if (!format.is_float && !format.is_colour_space())
    limited = given.range == GST_VIDEO_COLOR_RANGE_UNKNOWN ? format.model == Yuv
                                                           : given.range == GST_VIDEO_COLOR_RANGE_16_235;
  linear = given.transfer == GST_VIDEO_TRANSFER_GAMMA10;
  if (format.model == Yuv) std::tie(kr, kb) = luma_weights(given.matrix, high_definition);

  int flags = site.empty() ? 0 : gst_video_chroma_site_from_string(site.c_str());
  if (flags == 0 && high_definition) flags = GST_VIDEO_CHROMA_SITE_H_COSITED;
  cosited_x = format.step_x > 1 && (flags & GST_VIDEO_CHROMA_SITE_H_COSITED);
  cosited_y = format.step_y > 1 && (flags & GST_VIDEO_CHROMA_SITE_V_COSITED);
}

Coding::Coding(const Video &video) : format_(video.format) {
  const Format &format = *format_;
  const bool limited = Tags(video).limited;
  const bool has_chroma = format.model == Yuv || format.model == AnalogYuv || format.model == YCrCb;
  for (int c = 0; c < 4; c++) {
    const bool chroma = has_chroma && (c == 1 || c == 2);
    if (!format.has(c)) continue;
    if (format.is_float) {
      zero_[c] = chroma ? 0.5 : 0;
      continue;
    }
    const Interval interval = float_interval(format.model, c);
    gain_[c] = (c == 0 && format.hue_codes > 0 ? format.hue_codes : format.max_code(c)) / interval.span();
    zero_[c] = -interval.low * gain_[c];
    if (limited && c != kAlpha) {
      gain_[c] = std::ldexp(chroma ? 224 : 219, format.bits(c) - 8);
      zero_[c] = std::ldexp(16, format.bits(c) - 8);
    }
    if (chroma) zero_[c] = std::ldexp(1, format.bits(c) - 1);
  }
}

double Coding::code(int component, double value) const {
  const double code = value * gain_[component] + zero_[component];
  if (component == 0 && format_->hue_codes > 0) return wrap(code, format_->hue_codes);
  return format_->is_float ? code : std::clamp(code, 0.0, format_->max_code(component));
}

ColourMap::ColourMap(const Video &from, const Video &to, AlphaMode alpha_mode)
    : from_(*from.format),
      to_(*to.format),
      from_tags_(from),
      to_tags_(to),
      alpha_mode_(from_.has(kAlpha) ? alpha_mode : AlphaMode::Keep) {}

Pixel ColourMap::operator()(Pixel pixel) const {
  if (!from_.has(kAlpha)) pixel[kAlpha] = 1;
  if (from_.is_colour_space() && from_.model == to_.model) return pixel;
  if (is_float_rgb_or_gray(from_) && !is_float_rgb_or_gray(to_))
    for (double &value : pixel) value = saturate(value);
  pixel = with_alpha_mode(pixel);

  Pixel result = pixel;
  if (from_.model != Yuv || to_.model != Gray) {
    const Pixel rgb = to_rgb(pixel);
    result = from_rgb(from_.is_colour_space() || to_.is_colour_space() ? each_colour(rgb, saturate) : rgb);
  }
  result[kAlpha] = pixel[kAlpha];
  if (is_float_rgb_or_gray(to_) && !from_.is_float)
    for (double &value : result) value = saturate(value);
  return result;
}

Pixel ColourMap::with_alpha_mode(Pixel pixel) const {
  if (alpha_mode_ == AlphaMode::Keep) return pixel;
  const double alpha = pixel[kAlpha];
  for (int c = 0; c < 3; c++) {
    const double low = from_.model == Yuv && c > 0 ? -0.5 : 0;
    if (alpha_mode_ == AlphaMode::Premultiply)
      pixel[c] *= alpha;
    else
      pixel[c] = alpha > 0 ? std::clamp(pixel[c] / alpha, low, low + 1) : 0;
  }
  return pixel;
}

Pixel ColourMap::to_rgb(const Pixel &pixel) const {
  switch (from_.model) {
    case Rgb: return pixel;
    case Gray: return {pixel[0], pixel[0], pixel[0]};
    case Yuv: return video_matrix(from_tags_).to_rgb(pixel);
    case AnalogYuv: return kAnalogYuv.to_rgb(pixel);
    case YCrCb: return kYCbCr.to_rgb(swap_chroma(pixel));
    case Xyz: return times(kXyzToRgb, pixel);
    case Hsv:
    case Hls: return hue_model_to_rgb(from_.model, pixel);
    case Lab:
    case Luv: break;
  }
  const Pixel linear = each_colour(times(kXyzToRgb, cie_to_xyz(from_.model, pixel)), saturate);
  return to_tags_.linear || to_.model == Lab || to_.model == Luv ? linear : each_colour(linear, linear_to_srgb);
}

Pixel ColourMap::from_rgb(const Pixel &rgb) const {
  switch (to_.model) {
    case Rgb: return rgb;
    case Yuv: return video_matrix(to_tags_).from_rgb(rgb);
    case Gray:
    case AnalogYuv: return kAnalogYuv.from_rgb(rgb);
    case YCrCb: return swap_chroma(kYCbCr.from_rgb(rgb));
    case Xyz: return times(kRgbToXyz, rgb);
    case Hsv:
    case Hls: return rgb_to_hue_model(to_.model, rgb);
    case Lab:
    case Luv: break;
  }
  const bool linear = from_tags_.linear || from_.model == Lab || from_.model == Luv;
  return xyz_to_cie(to_.model, times(kRgbToXyz, linear ? rgb : each_colour(rgb, srgb_to_linear)));
}

bool ColourMap::is_sensitive() const {
  if (alpha_mode_ == AlphaMode::Unpremultiply) return true;
  return from_.model != to_.model && (to_.hue_codes > 0 || from_.model == Luv);
}

Pixel ColourMap::doubt(const Pixel &pixel, const Pixel &result, double gain) const {
  constexpr double kRounding = 0x1p-22;
  // These have exact answers by definition, so no doubt is allowed.
  const bool neutral = to_.hue_codes > 0 && result[to_.model == Hsv ? 1 : 2] == 0;
  const bool transparent = alpha_mode_ == AlphaMode::Unpremultiply && pixel[kAlpha] == 0;
  const bool black = from_.model == Luv && pixel[0] == 0;
  Pixel doubt{};
  if (neutral || transparent || black) return doubt;
  for (int moved = 0; moved < 4; moved++) {
    if (!from_.has(moved)) continue;
    Pixel largest{};
    for (const double step : {-kRounding * gain, kRounding * gain}) {
      Pixel nearby = pixel;
      nearby[moved] += step * float_interval(from_.model, moved).span();
      const Pixel other = (*this)(nearby);
      for (int c = 0; c < 4; c++) {
        const double distance = std::abs(other[c] - result[c]);
        largest[c] = std::max(largest[c], c == 0 && to_.hue_codes > 0 ? std::min(distance, 360 - distance) : distance);
      }
    }
    for (int c = 0; c < 4; c++) doubt[c] += largest[c];
  }
  return doubt;
}

}  // namespace support
