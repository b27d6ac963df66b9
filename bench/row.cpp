// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/row.hpp"

#include <gst/video/video.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;

std::string step_name(const Step &step) {
  const std::string mode = step.mode.empty() ? "" : " " + step.mode;
  const std::string output = step.output.empty() ? "" : " to " + step.output;
  switch (step.task) {
    case Task::kConvert: return output + mode;
    case Task::kMedian: return cat(" median ", 2 * step.radius + 1, "x", 2 * step.radius + 1);
    case Task::kSobel: return " sobel" + mode + output;
    case Task::kScale: return cat(" scale", output, " ", step.size.name(), mode, step.tensor ? " tensor" : "");
    case Task::kToneMap: return mode + output + " SDR";
    case Task::kTurn: return " turn" + (step.size.width > 0 ? " and scale " + step.size.name() : "") + mode;
    case Task::kDeinterlace: return " deinterlace";
    case Task::kBlur: return cat(" blur sigma ", step.sigma);
    case Task::kMorphology: return cat(mode, " ", 2 * step.radius + 1, "x", 2 * step.radius + 1);
    case Task::kInRange: return " in range";
    case Task::kDebayer: return " debayer" + output + mode;
    case Task::kKernel: return " 3x3 clkernel";
    case Task::kRegions: return cat(" 16 regions", output, " ", step.size.name());
  }
  return {};
}

}  // namespace

std::vector<clcore::Rect> regions_in(Size frame) {
  std::vector<clcore::Rect> regions;
  for (int i = 0; i < 16; i++) {
    const int side = frame.height * (5 + i) / 120 * 2;
    regions.push_back(
        {{(frame.width - side) * (i % 4) / 6 * 2, side}, {(frame.height - side) * (i / 4) / 6 * 2, side}});
  }
  return regions;
}

Size Size::parse(const std::string &text) {
  std::istringstream words(text);
  int first = 0, second = 0;
  char letter = 0;
  words >> first >> letter >> second;
  const Size size = letter == 'p' ? Size{first * 16 / 9, first} : Size{first, second};
  if (size.width < 1 || size.height < 1) throw std::runtime_error(text + " is not a size such as 720p or 1366x768");
  return size;
}

std::string Size::name() const {
  return height >= 720 && height % 360 == 0 && width * 9 == height * 16 ? cat(height, "p") : cat(width, "x", height);
}

std::string Row::name() const {
  std::string text = input;
  for (const Step &step : steps) text += (&step == steps.data() ? "" : " !") + step_name(step);
  text += ", " + size.name();
  if (baseline && *baseline != size) text += " against " + baseline->name();
  if (streams > 1) text += cat(", ", streams, " streams");
  if (interface != Interface::kPush) text += cat(", ", kInterfaceNames.at(static_cast<int>(interface)));
  if (plain_memory && interface == Interface::kPush) text += ", plain";
  if (natural) text += ", picture";
  if (translucent) text += ", translucent";
  if (first_frame) text += ", first frame";
  return text;
}

int Row::output_count() const {
  constexpr int kHeldByApplication = 4;
  return interface == Interface::kKernel ? input_count() : interface == Interface::kDevice ? kHeldByApplication : 1;
}

Picture::Picture(const std::string &format_name, Size size) : format(clcore::find_format(format_name)), size(size) {
  for (const clcore::Format &mosaic : clcore::mosaic_formats())
    if (mosaic.name == format_name) format = &mosaic;
  if (!format) throw std::runtime_error("there is no format " + format_name);
  GstVideoInfo info{};
  if (!format->is_array)
    gst_video_info_set_format(&info, gst_video_format_from_string(name().c_str()), size.width, size.height);
  bytes = info.size;
  for (size_t p = 0; p < format->planes.size(); p++) {
    stride[p] = format->is_array ? format->planes[p].row_bytes(size.width) : info.stride[p];
    offset[p] = format->is_array ? bytes : info.offset[p];
    if (format->is_array) bytes += static_cast<size_t>(stride[p]) * size.height;
  }
}

std::string Picture::caps() const {
  return cat(format->mosaic ? "video/x-bayer" : "video/x-raw", ",format=", name(), ",width=", size.width,
             ",height=", size.height, ",pixel-aspect-ratio=1/1,framerate=30/1,interlace-mode=",
             interlaced ? "interleaved,field-order=top-field-first" : "progressive",
             format->model == clcore::Model::kYuv ? ",colorimetry=" + colorimetry : "",
             format->is_subsampled() ? ",chroma-site=mpeg2" : "");
}

bool Stage::allows_nearest_chroma() const {
  const clcore::Format &from = *in.format, &to = *out.format;
  const bool same_grid = from.chroma.x == to.chroma.x && from.chroma.y == to.chroma.y;
  return mode == "nearest" || same_grid || !from.has(1) || !to.has(1);
}

clcore::Rect Stage::placed() const {
  const int height =
      tensor ? static_cast<int>(std::lround(1. * size.width * in.size.height / in.size.width)) : size.height;
  return {{0, size.width}, {(size.height - height) / 2, height}};
}

std::vector<Stage> stages_of(const Row &row) {
  std::vector<Stage> stages;
  Picture in(row.input, row.size);
  for (const Step &step : row.steps) {
    Size size = step.size.width > 0 ? step.size : in.size;
    if (step.task == Task::kTurn) std::swap(size.width, size.height);
    const Picture out(step.output.empty() ? in.name() : step.output, size);
    if (step.task == Task::kToneMap) in.colorimetry = "bt2100-" + step.mode;
    in.interlaced = step.task == Task::kDeinterlace;
    stages.push_back({step, in, out});
    in = out;
  }
  return stages;
}

}  // namespace bench
