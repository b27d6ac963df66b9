// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference's options as launch lines.
#include <glib.h>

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

std::string triple(const std::array<double, 3> &values) {
  return "\"<(double)" + number(values[0]) + ",(double)" + number(values[1]) + ",(double)" + number(values[2]) + ">\"";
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
         " low-threshold=" + number(low_threshold) + " high-threshold=" + number(high_threshold);
}

std::string ScaleOptions::launch() const {
  return convert.launch("clconvertscale") +
         " method=" + nick(method, {"bilinear", "bicubic", "lanczos", "nearest", "area", "bilinear-fast"}) +
         " add-borders=" + nick(add_borders, {"false", "true"}) + " border-color=" + std::to_string(border_color) +
         " mean=" + triple(mean) + " std=" + triple(deviation);
}

}  // namespace support
