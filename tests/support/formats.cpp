// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <stdexcept>

namespace support {
namespace {

// `cells` lists each plane's fields from the lowest bit up, with a space between planes. A field is a letter and its
// bits (8 if left out). R, Y and a name component 0; G, U and b 1; B, V and c 2; x is 255 and _ is zero.
struct Row {
  const char *name;
  Model model;
  const char *cells;
  int step_x = 1, step_y = 1;
};

void add_field(Format &format, char letter, int position, int bits) {
  Cell &cell = format.planes.back();
  cell.bytes = (position + bits) / 8;
  if (letter == 'x') cell.ones.emplace_back(position, bits);
  const size_t index = std::string_view("RYaGUbBVcA").find(letter);
  if (index == std::string_view::npos) return;
  cell.component = static_cast<int>(index / 3);
  Component &component = format.components[cell.component];
  component.plane = static_cast<int>(format.planes.size()) - 1;
  component.bits = bits;
  component.positions.push_back(position);
}

Format parse(const Row &row, Group group) {
  Format format{row.name, group, row.model, row.step_x, row.step_y};
  format.is_float = format.name.ends_with("F32LE") || format.name.ends_with("F16LE");
  if (row.model == Model::Hsv || row.model == Model::Hls)
    format.hue_codes = format.is_float ? 360 : format.name.ends_with("_FULL") ? 256 : 180;
  format.components.resize(4);
  format.planes.emplace_back();
  int position = 0;
  for (const char *text = row.cells; *text != '\0';) {
    const char letter = *text++;
    if (letter == ' ') {
      format.planes.emplace_back();
      position = 0;
      continue;
    }
    int bits = 0;
    while (*text >= '0' && *text <= '9') bits = bits * 10 + (*text++ - '0');
    if (bits == 0) bits = 8;
    add_field(format, letter, position, bits);
    position += bits;
  }
  if (format.name == "UYVP" || format.name == "r210") {
    format.word_bytes = format.planes[0].bytes;
    std::ranges::reverse(format.components[0].positions);  // The first pixel has the highest bits.
  }
  return format;
}

using enum Model;

// clang-format off
constexpr Row kCore[] = {
    {"NV12", Yuv, "Y UV", 2, 2}, {"NV21", Yuv, "Y VU", 2, 2}, {"I420", Yuv, "Y U V", 2, 2}, {"YV12", Yuv, "Y V U", 2, 2},
    {"YUY2", Yuv, "YUYV", 2}, {"UYVY", Yuv, "UYVY", 2}, {"YVYU", Yuv, "YVYU", 2},
    {"RGB", Rgb, "RGB"}, {"BGR", Rgb, "BGR"},
    {"RGBA", Rgb, "RGBA"}, {"BGRA", Rgb, "BGRA"}, {"ARGB", Rgb, "ARGB"}, {"ABGR", Rgb, "ABGR"},
    {"RGBx", Rgb, "RGBx"}, {"BGRx", Rgb, "BGRx"}, {"xRGB", Rgb, "xRGB"}, {"xBGR", Rgb, "xBGR"},
    {"GRAY8", Gray, "Y"}};
constexpr Row kMore8Bit[] = {
    {"VYUY", Yuv, "VYUY", 2}, {"NV16", Yuv, "Y UV", 2}, {"NV61", Yuv, "Y VU", 2}, {"NV24", Yuv, "Y UV"},
    {"Y42B", Yuv, "Y U V", 2}, {"Y444", Yuv, "Y U V"}, {"A420", Yuv, "Y U V A", 2, 2},
    {"AYUV", Yuv, "AYUV"}, {"VUYA", Yuv, "VUYA"}, {"v308", Yuv, "YUV"},
    {"GBR", Rgb, "G B R"}, {"GBRA", Rgb, "G B R A"}, {"RGBP", Rgb, "R G B"}, {"BGRP", Rgb, "B G R"},
    {"IYU2", Yuv, "UYV"}, {"AV12", Yuv, "Y UV A", 2, 2}, {"A422", Yuv, "Y U V A", 2}, {"A444", Yuv, "Y U V A"},
    {"RBGA", Rgb, "RBGA"}, {"Y41B", Yuv, "Y U V", 4}, {"IYU1", Yuv, "UYYVYY", 4},
    {"YUV9", Yuv, "Y U V", 4, 4}, {"YVU9", Yuv, "Y V U", 4, 4}};
constexpr Row kFiveAndSixBits[] = {
    {"RGB16", Rgb, "B5G6R5"}, {"BGR16", Rgb, "R5G6B5"}, {"RGB15", Rgb, "B5G5R5_1"}, {"BGR15", Rgb, "R5G5B5_1"}};
constexpr Row kDeep[] = {
    {"P010_10LE", Yuv, "_6Y10 _6U10_6V10", 2, 2}, {"P012_LE", Yuv, "_4Y12 _4U12_4V12", 2, 2},
    {"P016_LE", Yuv, "Y16 U16V16", 2, 2},
    {"I420_10LE", Yuv, "Y10_6 U10_6 V10_6", 2, 2}, {"I422_10LE", Yuv, "Y10_6 U10_6 V10_6", 2},
    {"Y444_10LE", Yuv, "Y10_6 U10_6 V10_6"},
    {"I420_12LE", Yuv, "Y12_4 U12_4 V12_4", 2, 2}, {"I422_12LE", Yuv, "Y12_4 U12_4 V12_4", 2},
    {"Y444_12LE", Yuv, "Y12_4 U12_4 V12_4"}, {"Y444_16LE", Yuv, "Y16 U16 V16"},
    {"Y210", Yuv, "_6Y10_6U10_6Y10_6V10", 2}, {"Y410", Yuv, "U10Y10V10A2"},
    {"v210", Yuv, "U10Y10V10_2Y10U10Y10_2V10Y10U10_2Y10V10Y10_2", 2},
    {"GBR_10LE", Rgb, "G10_6 B10_6 R10_6"}, {"GBR_12LE", Rgb, "G12_4 B12_4 R12_4"},
    {"RGB10A2_LE", Rgb, "R10G10B10A2"}, {"BGR10A2_LE", Rgb, "B10G10R10A2"},
    {"RGBA64_LE", Rgb, "R16G16B16A16"}, {"BGRA64_LE", Rgb, "B16G16R16A16"}, {"ARGB64", Rgb, "A16R16G16B16"},
    {"AYUV64", Yuv, "A16Y16U16V16"}, {"GRAY16_LE", Gray, "Y16"},
    {"A420_10LE", Yuv, "Y10_6 U10_6 V10_6 A10_6", 2, 2}, {"A422_10LE", Yuv, "Y10_6 U10_6 V10_6 A10_6", 2},
    {"A444_10LE", Yuv, "Y10_6 U10_6 V10_6 A10_6"},
    {"A420_12LE", Yuv, "Y12_4 U12_4 V12_4 A12_4", 2, 2}, {"A422_12LE", Yuv, "Y12_4 U12_4 V12_4 A12_4", 2},
    {"A444_12LE", Yuv, "Y12_4 U12_4 V12_4 A12_4"},
    {"A420_16LE", Yuv, "Y16 U16 V16 A16", 2, 2}, {"A422_16LE", Yuv, "Y16 U16 V16 A16", 2},
    {"A444_16LE", Yuv, "Y16 U16 V16 A16"},
    {"Y212_LE", Yuv, "_4Y12_4U12_4Y12_4V12", 2}, {"Y216_LE", Yuv, "Y16U16Y16V16", 2}, {"v216", Yuv, "U16Y16V16Y16", 2},
    {"Y412_LE", Yuv, "_4U12_4Y12_4V12_4A12"}, {"Y416_LE", Yuv, "U16Y16V16A16"}, {"UYVP", Yuv, "Y10V10Y10U10", 2},
    {"NV12_10LE32", Yuv, "Y10Y10Y10_2 U10V10U10_2V10U10V10_2", 2, 2},
    {"NV16_10LE32", Yuv, "Y10Y10Y10_2 U10V10U10_2V10U10V10_2", 2},
    {"NV12_10LE40", Yuv, "Y10Y10Y10Y10 U10V10U10V10", 2, 2}, {"NV16_10LE40", Yuv, "Y10Y10Y10Y10 U10V10U10V10", 2},
    {"GBR_16LE", Rgb, "G16 B16 R16"}, {"GBRA_10LE", Rgb, "G10_6 B10_6 R10_6 A10_6"},
    {"GBRA_12LE", Rgb, "G12_4 B12_4 R12_4 A12_4"}, {"ARGB64_LE", Rgb, "A16R16G16B16"}, {"ABGR64_LE", Rgb, "A16B16G16R16"},
    {"RGB10x2_LE", Rgb, "R10G10B10x2"}, {"BGR10x2_LE", Rgb, "B10G10R10x2"}, {"r210", Rgb, "B10G10R10_2"},
    {"GRAY10_LE16", Gray, "Y10_6"}, {"GRAY10_LE32", Gray, "Y10Y10Y10_2"}};
constexpr Row kArrays[] = {
    {"RGB_16LE", Rgb, "R16G16B16"}, {"BGR_16LE", Rgb, "B16G16R16"},
    {"RGB_F32LE", Rgb, "R32G32B32"}, {"BGR_F32LE", Rgb, "B32G32R32"}, {"RGBA_F32LE", Rgb, "R32G32B32A32"},
    {"RGBP_F32LE", Rgb, "R32 G32 B32"}, {"RGBP_F16LE", Rgb, "R16 G16 B16"}, {"GRAY_F32LE", Gray, "Y32"},
    {"BGRP_F32LE", Rgb, "B32 G32 R32"}, {"BGRP_F16LE", Rgb, "B16 G16 R16"}, {"RGB_F16LE", Rgb, "R16G16B16"},
    {"YUV", AnalogYuv, "abc"}, {"YUV_16LE", AnalogYuv, "a16b16c16"}, {"YUV_F32LE", AnalogYuv, "a32b32c32"},
    {"YCRCB", YCrCb, "abc"}, {"YCRCB_16LE", YCrCb, "a16b16c16"}, {"YCRCB_F32LE", YCrCb, "a32b32c32"},
    {"XYZ", Xyz, "abc"}, {"XYZ_16LE", Xyz, "a16b16c16"}, {"XYZ_F32LE", Xyz, "a32b32c32"},
    {"HSV", Hsv, "abc"}, {"HSV_FULL", Hsv, "abc"}, {"HSV_F32LE", Hsv, "a32b32c32"},
    {"HLS", Hls, "abc"}, {"HLS_FULL", Hls, "abc"}, {"HLS_F32LE", Hls, "a32b32c32"},
    {"LAB", Lab, "abc"}, {"LAB_F32LE", Lab, "a32b32c32"}, {"LUV", Luv, "abc"}, {"LUV_F32LE", Luv, "a32b32c32"}};
// clang-format on

}  // namespace

const std::vector<Format> &all_formats() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> list;
    const auto add = [&](const auto &rows, Group group) {
      for (const Row &row : rows) list.push_back(parse(row, group));
    };
    add(kCore, Group::Core);
    add(kMore8Bit, Group::More8Bit);
    add(kFiveAndSixBits, Group::FiveAndSixBits);
    add(kDeep, Group::Deep);
    for (Format format : std::vector(list)) {
      if (!format.name.ends_with("LE")) continue;
      format.name[format.name.size() - 2] = 'B';
      format.word_bytes = 2;
      list.push_back(format);
    }
    std::erase_if(list, [](const Format &format) { return !gst_video_format_from_string(format.name.c_str()); });
    add(kArrays, Group::Array);
    return list;
  }();
  return formats;
}

const std::vector<Format> &all_mosaics() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> list;
    for (const Row &words : {Row{"", Gray, "Y8"},
                             {"10", Gray, "Y10_6"},
                             {"12", Gray, "Y12_4"},
                             {"14", Gray, "Y14_2"},
                             {"16", Gray, "Y16"}}) {
      for (const std::string pattern : {"rggb", "bggr", "grbg", "gbrg"}) {
        Format format = parse(words, Group::Mosaic);
        format.name = pattern + words.name + (format.bits() > 8 ? "le" : "");
        list.push_back(format);
        format.name = pattern + words.name + "be";
        format.word_bytes = 2;
        if (format.bits() > 8) list.push_back(format);
      }
    }
    return list;
  }();
  return formats;
}

const Format &format_named(std::string_view name) {
  for (const auto *formats : {&all_formats(), &all_mosaics()})
    for (const Format &format : *formats)
      if (format.name == name) return format;
  throw std::invalid_argument("unknown format " + std::string(name));
}

Interval float_interval(Model model, int component) {
  if ((model == Hsv || model == Hls) && component == 0) return {0, 360};
  if ((model == Lab || model == Luv) && component == 0) return {0, 100};
  if (model == Lab) return {-128, 127};
  if (model == Luv) return component == 1 ? Interval{-134, 220} : Interval{-140, 122};
  return {0, 1};
}

}  // namespace support
