// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference's options as launch lines.
#include <glib.h>

#include <span>

#include "reference.hpp"

namespace support {
namespace {

template <typename Enum>
std::string nick(Enum value, std::initializer_list<const char *> nicks) {
  return nicks.begin()[static_cast<int>(value)];
}

std::string number(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_ascii_dtostr(text, sizeof text, value);
}

// As people type them: whole numbers have no point.
std::string numbers(std::span<const double> values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "" : ",") + number(value);
  return "\"<" + text + ">\"";
}

}  // namespace

std::string ConvertOptions::launch(const std::string &element) const {
  return element + " chroma-filter=" + nick(chroma_filter, {"linear", "nearest"}) +
         " alpha-mode=" + nick(alpha_mode, {"keep", "premultiply", "unpremultiply"});
}

std::string MedianOptions::launch() const {
  return "clmedian radius=" + std::to_string(radius) + " luma-only=" + nick(luma_only, {"false", "true"});
}

std::string SobelOptions::launch() const {
  return "clsobel mode=" + nick(mode, {"gradient", "x", "y", "edges", "canny"}) +
         " operator=" + nick(weights, {"sobel", "scharr", "prewitt"}) + " norm=" + nick(l2, {"l1", "l2"}) +
         " border=" + nick(black_border, {"replicate", "black"}) + " scale=" + number(scale) +
         " low-threshold=" + number(low_threshold) + " high-threshold=" + number(high_threshold) +
         " overlay-color=" + std::to_string(overlay_color);
}

std::string BlurOptions::launch() const {
  return "clblur sigma=" + number(sigma) + " luma-only=" + nick(luma_only, {"false", "true"});
}

std::string MorphologyOptions::launch() const {
  return "clmorphology operation=" + nick(operation, {"erode", "dilate", "open", "close"}) +
         " radius=" + std::to_string(radius) + " luma-only=" + nick(luma_only, {"false", "true"});
}

std::string RangeOptions::launch() const { return "clinrange low=" + numbers(low) + " high=" + numbers(high); }

std::string DebayerOptions::launch() const {
  return "cldebayer black-level=" + std::to_string(black_level) + " white-balance=" + numbers(gains) +
         " color-matrix=" + numbers(matrix) + " gamma=" + nick(gamma, {"none", "srgb", "bt709"});
}

std::string ScaleOptions::launch() const {
  return convert.launch("clconvertscale") +
         " method=" + nick(method, {"bilinear", "bicubic", "lanczos", "nearest", "area", "bilinear-fast"}) +
         " add-borders=" + nick(add_borders, {"false", "true"}) + " border-color=" + std::to_string(border_color) +
         " mean=" + numbers(mean) + " std=" + numbers(deviation);
}

}  // namespace support
