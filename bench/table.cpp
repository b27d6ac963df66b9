// SPDX-License-Identifier: LGPL-2.1-or-later
// The rows. Each feature is timed once, and each other dimension is varied on a few representative rows.
#include <gst/video/video.h>

#include <algorithm>

#include "bench/row.hpp"

namespace bench {
namespace {

using Rows = std::vector<Row>;
using clcore::Model;

constexpr Size k240p{320, 240}, k720p{1280, 720}, k1080p{1920, 1080}, k2160p{3840, 2160}, k4320p{7680, 4320};
constexpr Size kLaptop{1366, 768}, kOdd{1919, 1079}, kTenTimes1080p{6080, 3420};

Step to(const std::string &output, const std::string &mode = "") { return {Task::kConvert, output, mode}; }
Step nearest(const std::string &output) { return to(output, "nearest"); }
Step median(int radius) { return {Task::kMedian, "", "", radius}; }
Step sobel(const std::string &mode = "", const std::string &output = "") { return {Task::kSobel, output, mode}; }
Step scale(const std::string &output, Size size, const std::string &method = "") {
  return {Task::kScale, output, method, 0, size};
}
Step tensor(const std::string &method = "") { return {Task::kScale, "RGBP_F32LE", method, 0, {640, 640}, true}; }

Goal times(double factor, const std::string &peers) { return {Goal::Kind::kTimesPeer, factor, peers}; }
Row aiming(Row row, const Goal &goal) {
  row.goals.push_back(goal);
  return row;
}
Row on_picture(Row row) {
  row.natural = true;
  return row;
}

Rows representatives() { return {{"NV12", {nearest("RGBA")}}, {"GRAY8", {median(1)}}, {"GRAY8", {sobel()}}}; }

Rows cpu_headlines() {
  return {
      aiming({"NV12", {to("RGBA")}}, times(2, "videoconvert")),
      aiming({"YUY2", {to("RGB")}}, times(2, "videoconvert")),
      aiming({"RGBA", {to("NV12")}}, times(2, "videoconvert")),
      {"NV12", {nearest("RGBA")}},
      aiming({"GRAY8", {median(1)}}, times(2, "OpenCV")),
      {"GRAY8", {median(2)}},
      {"GRAY8", {median(3)}},
      aiming({"GRAY8", {sobel()}}, times(2, "OpenCV")),
      on_picture({"GRAY8", {sobel("canny")}}),
      {"RGB", {to("HSV")}},
      {"RGB", {to("LAB")}},
      aiming({"NV12", {tensor()}}, times(3, "OpenCV")),
      aiming({"NV12", {scale("RGB", {640, 360})}}, times(2, "videoconvertscale")),
  };
}

Rows gpu_headlines() {
  Rows rows{
      aiming({"NV12", {to("RGBA")}}, times(2, "glcolorconvert|cudaconvert")),
      aiming({"NV12", {median(1), sobel()}}, times(8, "gleffects_sobel")),
      {"NV12", {tensor()}},
      {"NV12", {scale("RGB", {640, 360})}},
  };
  // Microseconds that an H100 should reach.
  const auto kernel = [&rows](const char *input, const Step &step, double microseconds) {
    rows.push_back(aiming({input, {step}, k2160p, Interface::kKernel}, {Goal::Kind::kMicroseconds, microseconds}));
  };
  kernel("NV12", nearest("RGB"), 16);
  kernel("RGB", nearest("I420"), 16);
  kernel("RGB", to("HSV"), 21);
  kernel("RGB", to("LAB"), 21);
  kernel("GRAY8", median(1), 11);
  kernel("GRAY8", median(2), 50);
  kernel("GRAY8", median(3), 200);
  kernel("GRAY8", sobel(), 10);
  return rows;
}

Rows formats() {
  Rows rows;
  for (const clcore::Format &format : clcore::formats()) {
    // The big-endian formats all go one way, so the grey stands for them.
    const bool is_known =
        format.is_array || gst_video_format_from_string(format.name.c_str()) != GST_VIDEO_FORMAT_UNKNOWN;
    if (format.is_colour_space() || !is_known || (format.word_bytes == 2 && format.has(1))) continue;
    const std::string partner = format.model == Model::kRgb ? "NV12" : "RGBA";
    rows.push_back({format.name, {to(partner)}});
    rows.push_back({partner, {to(format.name)}});
  }
  using Pairs = std::initializer_list<std::pair<const char *, const char *>>;
  for (const auto &[in, out] : Pairs{{"NV12", "RGB"},
                                     {"I420", "RGB"},
                                     {"I420", "BGRA"},
                                     {"YUY2", "RGB"},
                                     {"YUY2", "BGRA"},
                                     {"YUY2", "I420"},
                                     {"RGB", "I420"},
                                     {"RGBA", "NV12"},
                                     {"P010_10LE", "BGRA"}})
    rows.push_back({in, {nearest(out)}});
  for (const auto &[in, out] : Pairs{{"NV12", "I420"},
                                     {"I420", "NV12"},
                                     {"YUY2", "Y42B"},
                                     {"RGB", "BGR"},
                                     {"RGB", "BGRA"},
                                     {"RGBA", "BGRA"},
                                     {"RGBA", "RGB"}})
    rows.push_back(aiming({in, {to(out)}}, times(1, "videoconvert")));
  rows.push_back({"P010_10LE", {to("NV12")}});
  return rows;
}

Rows spaces() {
  Rows rows;
  for (const clcore::Format &format : clcore::formats()) {
    if (!format.is_colour_space()) continue;
    const char *rgb = format.is_float() ? "RGB_F32LE" : format.components[0].depth == 16 ? "RGB_16LE" : "RGB";
    rows.push_back({rgb, {to(format.name)}});
    rows.push_back({format.name, {to(rgb)}});
  }
  rows.insert(rows.end(), {{"RGB", {to("GRAY8")}},
                           {"RGBA", {to("RGBA", "premultiply")}},
                           {"RGBA", {to("RGBA", "unpremultiply")}},
                           {"NV12", {nearest("HSV")}},
                           {"NV12", {nearest("LAB")}},
                           {"P010_10LE", {to("LAB")}}});
  return rows;
}

Rows medians() {
  Rows rows;
  for (int radius = 1; radius <= 7; radius++) rows.push_back({"GRAY8", {median(radius)}});
  for (const char *format : {"RGB", "RGBA", "NV12", "I420", "GRAY16_LE", "GRAY_F32LE"})
    for (const int radius : {1, 2}) rows.push_back({format, {median(radius)}});
  rows.push_back({"RGB", {median(3)}});
  for (const int radius : {3, 7}) rows.push_back(on_picture({"GRAY8", {median(radius)}}));
  return rows;
}

Rows sobels() {
  Rows rows;
  for (const char *mode : {"", "x", "y", "edges", "canny"}) rows.push_back({"GRAY8", {sobel(mode)}});
  rows.insert(rows.end(), {on_picture({"GRAY8", {sobel("canny")}}),
                           on_picture({"RGB", {sobel("canny", "GRAY8")}}),
                           {"RGB", {sobel("x")}},
                           {"RGBA", {sobel()}},
                           {"NV12", {sobel()}}});
  return rows;
}

Rows scalings() {
  Rows rows;
  for (const char *method : {"nearest", "bilinear", "bicubic", "lanczos", "area", "bilinear-fast"}) {
    rows.push_back({"NV12", {scale("", k720p, method)}, k2160p});
    rows.push_back({"I420", {scale("", k720p, method)}});
    rows.push_back({"RGBA", {scale("", k720p, method)}});
  }
  for (const char *format : {"RGBA", "I420"})
    for (const char *method : {"bilinear", "bicubic"}) rows.push_back({format, {scale("", k1080p, method)}, k720p});
  rows.push_back({"I420_10LE", {scale("", k1080p, "bicubic")}, k2160p});
  rows.push_back({"NV12", {scale("BGRx", k1080p)}, k720p});
  rows.push_back({.input = "RGBA", .steps = {scale("", k720p, "bilinear")}, .translucent = true});
  rows.push_back({"NV12", {tensor("bilinear-fast")}});
  return rows;
}

Rows footage() {
  const Step turn{Task::kTurn}, deinterlace{Task::kDeinterlace};
  Rows rows;
  for (const Size size : {k1080p, k2160p}) {
    for (const char *curve : {"hlg", "pq"})
      rows.push_back(on_picture(aiming({"I420_10LE", {{Task::kToneMap, "I420", curve}}, size}, times(4, "FFmpeg"))));
    for (const char *format : {"I420", "NV12", "RGBA"}) rows.push_back({format, {turn}, size});
    // Each is followed by the same resize with no turn.
    for (const char *format : {"I420", "RGBA"}) {
      for (const Task task : {Task::kTurn, Task::kScale})
        rows.push_back({format, {{.task = task, .mode = "bicubic", .size = {1024, 576}}}, size});
    }
  }
  for (const char *format : {"I420", "I422_10LE", "UYVY"}) rows.push_back({format, {deinterlace}});
  rows.push_back({"I420", {deinterlace}, {720, 576}});
  return rows;
}

Rows vision_filters() {
  Rows rows;
  for (const char *format : {"GRAY8", "RGB"}) {
    for (const double sigma : {1., 3., 10.}) rows.push_back({format, {{.task = Task::kBlur, .sigma = sigma}}});
    for (const int radius : {1, 3, 10, 31}) rows.push_back({format, {{Task::kMorphology, "", "erode", radius}}});
    rows.push_back({format, {{Task::kInRange, "GRAY8"}}});
  }
  rows.insert(rows.end(), {{"NV12", {{.task = Task::kBlur, .sigma = 1.4}}},
                           {"GRAY_F32LE", {{.task = Task::kBlur, .sigma = 3}}},
                           {"GRAY8", {{Task::kMorphology, "", "open", 2}}},
                           {"rggb", {{Task::kDebayer, "RGB"}}}});
  return rows;
}

Rows vision_pipelines() {
  const Step debayer{Task::kDebayer, "RGBA"};
  return {aiming({"rggb", {debayer}}, times(1, "bayer2rgb")),
          aiming({"rggb", {debayer}, {640, 480}}, times(1, "bayer2rgb")),
          {"rggb12le", {{Task::kDebayer, "NV12", "srgb"}}},
          {"RGBA", {{Task::kKernel}}},
          {"GRAY8", {{Task::kKernel}}},
          {"NV12", {{.task = Task::kRegions, .output = "RGBP_F32LE", .size = {224, 224}, .tensor = true}}}};
}

Rows chains() {
  const std::vector four{to("RGBA"), median(1), sobel(), to("NV12")};
  return {{"NV12", {sobel()}},
          {"NV12", four},
          {"NV12", {sobel()}, k2160p},
          {"NV12", four, k2160p},
          {"NV12", {nearest("RGBA"), median(1), sobel("x")}},
          {"NV12", {to("RGBA"), median(1), sobel("edges")}},
          on_picture({"RGB", {to("GRAY8"), median(2), sobel("canny")}}),
          {"RGB", {scale("", k720p, "bilinear-fast"), median(1), to("HSV")}}};
}

Rows sizes() {
  Rows rows;
  for (Row row : representatives())
    for (const Size size : {k240p, k720p, kLaptop, kOdd, k1080p, k2160p, k4320p}) {
      row.size = size;
      rows.push_back(row);
    }
  return rows;
}

Rows variants(bool gpu) {
  Rows rows;
  for (const Row &row : representatives()) {
    rows.push_back(on_picture(row));
    for (const Interface interface : {Interface::kPush, Interface::kApp, Interface::kDevice})
      rows.push_back({row.input, row.steps, k1080p, interface, interface != Interface::kDevice});
    if (!gpu) rows.push_back({row.input, row.steps, k1080p, Interface::kKernel});
  }
  for (const Size size : {k1080p, k2160p})
    for (const bool plain : {false, true}) rows.push_back({"NV12", {to("RGBA")}, size, Interface::kPush, plain});
  return rows;
}

Rows pixel_costs(bool gpu) {
  Rows rows;
  for (const Row &row : representatives()) {
    const auto compare = [&](Size size, Size baseline, const Goal &goal) {
      rows.push_back(aiming({.input = row.input, .steps = row.steps, .size = size, .baseline = baseline}, goal));
    };
    compare(kLaptop, k720p, {Goal::Kind::kPixelCost, 1.15});
    compare(kOdd, k1080p, {Goal::Kind::kPixelCost, 1.15});
    compare(kTenTimes1080p, k1080p, {Goal::Kind::kPixelCost, 0});
    if (!gpu) compare(k240p, k1080p, {Goal::Kind::kFixedCost, 40});
  }
  return rows;
}

Rows streams() {
  Rows rows = representatives();
  for (Row &row : rows) {
    row.streams = 8;
    row.baseline = row.size;
    row.goals = {{Goal::Kind::kPixelCost, 1}};
  }
  return rows;
}

// The usual case, and the elements' largest programs.
Rows first_frames() {
  Rows rows{{"NV12", {to("RGBA")}},      {"NV12", {median(3)}},     {"NV12", {median(7)}},
            {"GRAY8", {sobel("canny")}}, {"RGB", {sobel("canny")}}, {"NV12", {tensor()}}};
  for (Row &row : rows) row.first_frame = row.plain_memory = true;
  return rows;
}

}  // namespace

std::vector<Row> all_rows(bool gpu) {
  Rows all;
  const auto add = [&all](const char *section, const Rows &rows) {
    for (const Row &row : rows) all.emplace_back(row).section = section;
  };
  // In a GPU's pipeline the link would hide the kernel, so features are timed there as kernels alone.
  const auto add_features = [&](const char *section, Rows rows) {
    for (Row &row : rows) {
      if (!gpu) break;
      row.interface = Interface::kKernel;
      row.goals.clear();
      if (row.steps[0].task != Task::kScale) row.size = k2160p;
    }
    add(section, rows);
  };
  add("headline", gpu ? gpu_headlines() : cpu_headlines());
  add_features("median", medians());
  add_features("sobel", sobels());
  add_features("scale", scalings());
  add("footage", footage());
  add_features("vision", vision_filters());
  add("vision", vision_pipelines());
  add("chains", chains());
  add("sizes", sizes());
  add("variants", variants(gpu));
  add("pixel-cost", pixel_costs(gpu));
  add("streams", streams());
  add("first-frame", first_frames());
  add_features("spaces", spaces());
  add_features("formats", formats());
  if (gpu)
    std::stable_partition(all.begin(), all.end(), [](const Row &row) { return row.interface != Interface::kKernel; });
  return all;
}

}  // namespace bench
