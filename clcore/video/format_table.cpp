// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>

#include "clcore/text.hpp"
#include "clcore/video/format.hpp"

namespace clcore {
namespace {

using enum Model;

constexpr Subsampling k420{2, 2}, k422{2, 1}, k411{4, 1}, k410{4, 4};

Format array(const std::string &name, Model model, std::string_view layout, Coding coding = Coding::kInteger,
             int hue_period = 0) {
  Format format(name, model, layout, {}, coding);
  format.is_array = true;
  format.hue_period = hue_period;
  return format;
}

Format floats(const std::string &name, Model model, std::string_view layout = "a32 b32 c32") {
  return array(name, model, layout, Coding::kFloat, 360);
}

// The layout lists each plane's group from its highest bit down, and the group is stored from its highest byte down.
Format highest_first(const std::string &name, Model model, std::string_view layout, Subsampling chroma = {}) {
  Format format(name, model, layout, chroma, Coding::kBigEndian);
  format.word_bytes = format.planes[0].group_bytes;
  for (Component &component : format.components)
    for (int &offset : component.offsets) offset = 8 * format.word_bytes - offset - component.depth;
  return format;
}

Format bytes(const std::string &name, Model model, int hue_period = 0) {
  return array(name, model, "a8 b8 c8", Coding::kInteger, hue_period);
}

std::vector<Format> byte_formats() {
  return {
      {"NV12", kYuv, "Y8 | U8 V8", k420},
      {"I420", kYuv, "Y8 | U8 | V8", k420},
      {"NV21", kYuv, "Y8 | V8 U8", k420},
      {"YV12", kYuv, "Y8 | V8 | U8", k420},
      {"YUY2", kYuv, "Y8 U8 Y8 V8", k422},
      {"UYVY", kYuv, "U8 Y8 V8 Y8", k422},
      {"YVYU", kYuv, "Y8 V8 Y8 U8", k422},
      {"RGBA", kRgb, "R8 G8 B8 A8"},
      {"BGRA", kRgb, "B8 G8 R8 A8"},
      {"ARGB", kRgb, "A8 R8 G8 B8"},
      {"ABGR", kRgb, "A8 B8 G8 R8"},
      {"RGBx", kRgb, "R8 G8 B8 X8"},
      {"BGRx", kRgb, "B8 G8 R8 X8"},
      {"xRGB", kRgb, "X8 R8 G8 B8"},
      {"xBGR", kRgb, "X8 B8 G8 R8"},
      {"RGB", kRgb, "R8 G8 B8"},
      {"BGR", kRgb, "B8 G8 R8"},
      {"GRAY8", kGrey, "Y8"},

      {"VYUY", kYuv, "V8 Y8 U8 Y8", k422},
      {"NV16", kYuv, "Y8 | U8 V8", k422},
      {"NV61", kYuv, "Y8 | V8 U8", k422},
      {"NV24", kYuv, "Y8 | U8 V8"},
      {"Y42B", kYuv, "Y8 | U8 | V8", k422},
      {"Y444", kYuv, "Y8 | U8 | V8"},
      {"A420", kYuv, "Y8 | U8 | V8 | A8", k420},
      {"AYUV", kYuv, "A8 Y8 U8 V8"},
      {"VUYA", kYuv, "V8 U8 Y8 A8"},
      {"v308", kYuv, "Y8 U8 V8"},
      {"IYU2", kYuv, "U8 Y8 V8"},
      {"A422", kYuv, "Y8 | U8 | V8 | A8", k422},
      {"A444", kYuv, "Y8 | U8 | V8 | A8"},
      {"AV12", kYuv, "Y8 | U8 V8 | A8", k420},
      {"Y41B", kYuv, "Y8 | U8 | V8", k411},
      {"IYU1", kYuv, "U8 Y8 Y8 V8 Y8 Y8", k411},
      {"YUV9", kYuv, "Y8 | U8 | V8", k410},
      {"YVU9", kYuv, "Y8 | V8 | U8", k410},
      {"RBGA", kRgb, "R8 B8 G8 A8"},
      {"GBR", kRgb, "G8 | B8 | R8"},
      {"GBRA", kRgb, "G8 | B8 | R8 | A8"},
      {"RGBP", kRgb, "R8 | G8 | B8"},
      {"BGRP", kRgb, "B8 | G8 | R8"},

      {"RGB16", kRgb, "B5 G6 R5"},
      {"BGR16", kRgb, "R5 G6 B5"},
      {"RGB15", kRgb, "B5 G5 R5 x1"},
      {"BGR15", kRgb, "R5 G5 B5 x1"},
  };
}

// Each also comes with BE for its LE, and with the two bytes of each word exchanged.
std::vector<Format> little_endian_formats() {
  return {
      {"P010_10LE", kYuv, "x6 Y10 | x6 U10 x6 V10", k420},
      {"P012_LE", kYuv, "x4 Y12 | x4 U12 x4 V12", k420},
      {"P016_LE", kYuv, "Y16 | U16 V16", k420},
      {"I420_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6", k420},
      {"I422_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6", k422},
      {"Y444_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6"},
      {"I420_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4", k420},
      {"I422_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4", k422},
      {"Y444_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4"},
      {"Y444_16LE", kYuv, "Y16 | U16 | V16"},
      {"A420_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6 | A10 x6", k420},
      {"A422_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6 | A10 x6", k422},
      {"A444_10LE", kYuv, "Y10 x6 | U10 x6 | V10 x6 | A10 x6"},
      {"A420_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4 | A12 x4", k420},
      {"A422_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4 | A12 x4", k422},
      {"A444_12LE", kYuv, "Y12 x4 | U12 x4 | V12 x4 | A12 x4"},
      {"A420_16LE", kYuv, "Y16 | U16 | V16 | A16", k420},
      {"A422_16LE", kYuv, "Y16 | U16 | V16 | A16", k422},
      {"A444_16LE", kYuv, "Y16 | U16 | V16 | A16"},
      {"Y212_LE", kYuv, "x4 Y12 x4 U12 x4 Y12 x4 V12", k422},
      {"Y216_LE", kYuv, "Y16 U16 Y16 V16", k422},
      {"Y412_LE", kYuv, "x4 U12 x4 Y12 x4 V12 x4 A12"},
      {"Y416_LE", kYuv, "U16 Y16 V16 A16"},
      {"GBR_10LE", kRgb, "G10 x6 | B10 x6 | R10 x6"},
      {"GBR_12LE", kRgb, "G12 x4 | B12 x4 | R12 x4"},
      {"GBR_16LE", kRgb, "G16 | B16 | R16"},
      {"GBRA_10LE", kRgb, "G10 x6 | B10 x6 | R10 x6 | A10 x6"},
      {"GBRA_12LE", kRgb, "G12 x4 | B12 x4 | R12 x4 | A12 x4"},
      {"RGBA64_LE", kRgb, "R16 G16 B16 A16"},
      {"BGRA64_LE", kRgb, "B16 G16 R16 A16"},
      {"ARGB64_LE", kRgb, "A16 R16 G16 B16"},
      {"ABGR64_LE", kRgb, "A16 B16 G16 R16"},
      {"GRAY16_LE", kGrey, "Y16"},
  };
}

std::vector<Format> other_deep_formats() {
  constexpr std::string_view kThreeInAWord = "Y10 Y10 Y10 x2 / Y10 Y10 Y10 x2 | U10 V10 U10 x2 / V10 U10 V10 x2",
                             kFourInFiveBytes = "Y10 Y10 Y10 Y10 | U10 V10 U10 V10";
  return {
      {"Y210", kYuv, "x6 Y10 x6 U10 x6 Y10 x6 V10", k422},
      {"Y410", kYuv, "U10 Y10 V10 A2"},
      {"v210", kYuv, "U10 Y10 V10 x2  Y10 U10 Y10 x2  V10 Y10 U10 x2  Y10 V10 Y10 x2", k422},
      {"v216", kYuv, "U16 Y16 V16 Y16", k422},
      {"AYUV64", kYuv, "A16 Y16 U16 V16"},
      highest_first("UYVP", kYuv, "U10 Y10 V10 Y10", k422),
      {"NV12_10LE32", kYuv, kThreeInAWord, k420},
      {"NV16_10LE32", kYuv, kThreeInAWord, k422},
      {"NV12_10LE40", kYuv, kFourInFiveBytes, k420},
      {"NV16_10LE40", kYuv, kFourInFiveBytes, k422},
      {"RGB10A2_LE", kRgb, "R10 G10 B10 A2"},
      {"BGR10A2_LE", kRgb, "B10 G10 R10 A2"},
      {"RGB10x2_LE", kRgb, "R10 G10 B10 X2"},
      {"BGR10x2_LE", kRgb, "B10 G10 R10 X2"},
      highest_first("r210", kRgb, "x2 R10 G10 B10"),
      {"ARGB64", kRgb, "A16 R16 G16 B16"},
      {"GRAY10_LE16", kGrey, "Y10 x6"},
      {"GRAY10_LE32", kGrey, "Y10 Y10 Y10 x2 / Y10 Y10 Y10 x2"},
  };
}

std::vector<Format> array_formats() {
  return {
      array("RGB_16LE", kRgb, "R16 G16 B16"),
      array("BGR_16LE", kRgb, "B16 G16 R16"),
      floats("RGB_F32LE", kRgb, "R32 G32 B32"),
      floats("BGR_F32LE", kRgb, "B32 G32 R32"),
      floats("RGBA_F32LE", kRgb, "R32 G32 B32 A32"),
      floats("RGBP_F32LE", kRgb, "R32 | G32 | B32"),
      floats("RGBP_F16LE", kRgb, "R16 | G16 | B16"),
      floats("BGRP_F32LE", kRgb, "B32 | G32 | R32"),
      floats("BGRP_F16LE", kRgb, "B16 | G16 | R16"),
      floats("RGB_F16LE", kRgb, "R16 G16 B16"),
      floats("GRAY_F32LE", kGrey, "Y32"),

      bytes("YUV", kAnalogYuv),
      array("YUV_16LE", kAnalogYuv, "a16 b16 c16"),
      floats("YUV_F32LE", kAnalogYuv),
      bytes("YCRCB", kYcrcb),
      array("YCRCB_16LE", kYcrcb, "a16 b16 c16"),
      floats("YCRCB_F32LE", kYcrcb),
      bytes("XYZ", kXyz),
      array("XYZ_16LE", kXyz, "a16 b16 c16"),
      floats("XYZ_F32LE", kXyz),
      bytes("HSV", kHsv, 180),
      bytes("HSV_FULL", kHsv, 256),
      floats("HSV_F32LE", kHsv),
      bytes("HLS", kHls, 180),
      bytes("HLS_FULL", kHls, 256),
      floats("HLS_F32LE", kHls),
      bytes("LAB", kLab),
      floats("LAB_F32LE", kLab),
      bytes("LUV", kLuv),
      floats("LUV_F32LE", kLuv),
  };
}

std::vector<Format> big_endian_formats() {
  std::vector<Format> twins = little_endian_formats();
  for (Format &format : twins) {
    format.name.replace(format.name.size() - 2, 2, "BE");
    format.coding = Coding::kBigEndian;
    format.word_bytes = 2;
  }
  return twins;
}

}  // namespace

// These tables are never destroyed: streaming threads may still be running when the process exits.

const std::vector<Format> &formats() {
  static const auto &table = *[] {
    auto *const all = new std::vector<Format>;
    for (const auto group :
         {byte_formats, little_endian_formats, other_deep_formats, big_endian_formats, array_formats})
      all->append_range(group());
    return all;
  }();
  return table;
}

const std::vector<Format> &mosaic_formats() {
  static const auto &table = *[] {
    auto *const all = new std::vector<Format>;
    for (const std::string words : {"", "10le", "10be", "12le", "12be", "14le", "14be", "16le", "16be"}) {
      for (const std::string pattern : {"bggr", "gbrg", "grbg", "rggb"}) {
        const int depth = words.empty() ? 8 : std::stoi(words), red = static_cast<int>(pattern.find('r'));
        const bool is_big_endian = words.ends_with("be");
        Format &format =
            all->emplace_back(array(pattern + words, kRgb, cat("R", depth, " x", round_up(depth, 8) - depth),
                                    is_big_endian ? Coding::kBigEndian : Coding::kInteger));
        format.word_bytes = is_big_endian ? 2 : 1;
        format.components[1] = format.components[2] = format.components[0];
        format.mosaic = {red % 2, red / 2};
      }
    }
    return all;
  }();
  return table;
}

const std::vector<IndirectFormat> &indirect_formats() {
  static const auto &table = *[] {
    const auto over = [](const char *name, const char *plain) {
      return IndirectFormat{name, find_format(plain), find_format(plain)};
    };
    static const auto &bit_stream =
        *new Format(highest_first("NV12_10BE_8L128", kYuv, "Y10 Y10 Y10 Y10 | U10 V10 U10 V10", k420));
    return new std::vector{over("NV12_4L4", "NV12"),
                           over("NV12_8L128", "NV12"),
                           over("NV12_16L32S", "NV12"),
                           over("NV12_32L32", "NV12"),
                           over("NV12_64Z32", "NV12"),
                           over("NV12_10LE40_4L4", "NV12_10LE40"),
                           IndirectFormat{"NV12_10BE_8L128", &bit_stream, find_format("P010_10LE")},
                           over("RGB8P", "BGRA")};
  }();
  return table;
}

}  // namespace clcore
