// SPDX-License-Identifier: LGPL-2.1-or-later
#include "sweep.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace pixels {
namespace {

std::string sweep() {
  const char *text = std::getenv("CLVIDEO_TEST_SWEEP");
  std::string name = text ? text : "";
  if (!name.empty() && name != "small" && name != "full" && name != "full-small")
    throw std::invalid_argument("CLVIDEO_TEST_SWEEP must be small, full or full-small, not " + name);
  return name;
}

}  // namespace

size_t by_depth(size_t small, size_t sample, size_t full) {
  return sweep().empty() ? sample : sweep() == "small" ? small : full;
}

bool small_frames() { return sweep().ends_with("small"); }

uint32_t seed() {
  const char *text = std::getenv("CLVIDEO_TEST_SEED");
  return text ? std::stoul(text) : 1;
}

void Thorough::SetUp() {
  if (small_frames()) GTEST_SKIP() << "not part of a sweep on small frames";
}

Names formats_where(const std::function<bool(const Format &)> &wanted) {
  Names names;
  for (const Format &format : all_formats())
    if (wanted(format)) names.push_back(format.name);
  return names;
}

Names format_names() {
  return formats_where([](const Format &) { return true; });
}

Names formats_by_kind() {
  Names names = {"RGB",       "YUY2",      "v210",        "RGB16",     "RGBP_F16LE", "A420",        "P010_10LE",
                 "Y410",      "GRAY16_BE", "RGBA_F32LE",  "BGRx",      "HSV",        "LAB_F32LE",   "ARGB",
                 "I422_10LE", "GBR",       "Y210",        "RGBA64_LE", "BGR10A2_LE", "RGB_16LE",    "Y41B",
                 "UYVP",      "A422_10BE", "NV12_10LE32", "YUV9",      "r210",       "NV12_10LE40", "IYU1"};
  for (const std::string &name : Random(0).shuffled(format_names()))
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  return names;
}

}  // namespace pixels
