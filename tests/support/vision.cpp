// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for blur, morphology, masks, drawn edges and the tests' own kernel.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference.hpp"

namespace support {
namespace {

// Gives reduce(samples) for the run of 2 * radius + 1 around each sample, along one axis.
template <typename Reduce>
Plane along_axis(const Plane &input, int radius, bool vertical, Reduce reduce) {
  Plane output(input.width, input.height);
  std::vector<double> run(2 * radius + 1);
  for (int y = 0; y < input.height; y++) {
    for (int x = 0; x < input.width; x++) {
      for (int i = -radius; i <= radius; i++)
        run[i + radius] = vertical ? input.clamped_at(x, y + i) : input.clamped_at(x + i, y);
      output.at(x, y) = reduce(run);
    }
  }
  return output;
}

// OpenCV's window for float pictures.
Plane gaussian(const Plane &input, double sigma, bool vertical) {
  const int radius = (static_cast<int>(std::rint(sigma * 8 + 1)) | 1) / 2;
  std::vector<double> weights;
  for (int i = -radius; i <= radius; i++) weights.push_back(i == 0 ? 1 : std::exp(-0.5 * std::pow(i / sigma, 2)));
  const double total = std::ranges::fold_left(weights, 0.0, std::plus());
  return along_axis(input, radius, vertical, [&](const std::vector<double> &run) {
    return std::inner_product(run.begin(), run.end(), weights.begin(), 0.0) / total;
  });
}

Plane extreme(const Plane &input, int radius, bool greatest) {
  const auto pick = [&](const std::vector<double> &run) {
    return greatest ? std::ranges::max(run) : std::ranges::min(run);
  };
  return along_axis(along_axis(input, radius, false, pick), radius, true, pick);
}

template <typename Filter>
Picture each_component(const Picture &input, bool luma_only, Filter filter) {
  const int filtered = luma_only && input.format().model == Model::Yuv ? 1 : 4;
  return field_by_field(input, input.video, [&](const Picture &from, Picture &to) {
    for (int c = 0; c < 4; c++) to.planes[c] = c < filtered ? filter(from.planes[c], c) : from.planes[c];
  });
}

}  // namespace

Picture blur(const Picture &input, const BlurOptions &options) {
  const Format &format = input.format();
  return each_component(input, options.luma_only, [&](const Plane &plane, int c) {
    return gaussian(gaussian(plane, options.sigma / format.step_x_of(c), false), options.sigma / format.step_y_of(c),
                    true);
  });
}

Picture morphology(const Picture &input, const MorphologyOptions &options) {
  using enum Morphology;
  return each_component(input, options.luma_only, [&](const Plane &plane, int) {
    const bool dilates_first = options.operation == Dilate || options.operation == Close;
    const Plane first = extreme(plane, options.radius, dilates_first);
    return options.operation >= Open ? extreme(first, options.radius, !dilates_first) : first;
  });
}

Picture in_range(const Picture &input, const Video &to, const RangeOptions &options) {
  const Format &format = input.format();
  const auto is_inside = [&](double value, size_t c) {
    const auto bound = [&](const std::vector<double> &given, double otherwise) -> double {
      return c >= given.size() ? otherwise : format.is_float ? static_cast<float>(given[c]) : given[c];
    };
    const double low = bound(options.low, -HUGE_VAL), high = bound(options.high, HUGE_VAL);
    return c == 0 && format.hue_codes > 0 && low > high ? value >= low || value <= high : value >= low && value <= high;
  };
  return field_by_field(input, to, [&](const Picture &from, Picture &mask) {
    for (int y = 0; y < from.video.height; y++) {
      for (int x = 0; x < from.video.width; x++) {
        bool inside = true;
        for (int c = 0; c < 4; c++)
          if (format.has(c))
            inside =
                inside && is_inside(from.planes[c].clamped_at(x / format.step_x_of(c), y / format.step_y_of(c)), c);
        mask.planes[0].at(x, y) = inside ? 255 : 0;
      }
    }
  });
}

Picture with_edges_drawn(const Picture &input, const Video &to, const SobelOptions &options) {
  SobelOptions plain = options;
  plain.overlay_color = 0;
  const auto byte = [&](int shift) { return static_cast<double>(options.overlay_color >> shift & 255); };
  const Picture colour = convert(flat(to.as("RGB"), {byte(16), byte(8), byte(0)}), to);
  return field_by_field(input, to, [&](const Picture &from, Picture &output) {
    const Plane edges = sobel(from, from.video.as("GRAY_F32LE"), plain).planes[0];
    if (from.video.format == to.format)
      output.planes = from.planes;
    else
      output.planes = convert(from, output.video).planes;
    for (int c = 0; c < 4; c++) {
      Plane &plane = output.planes[c];
      const int across = to.format->step_x_of(c), down = to.format->step_y_of(c);
      plane.doubt.assign(plane.samples.size(), 0);
      for (int y = 0; y < plane.height; y++) {
        for (int x = 0; x < plane.width; x++) {
          double strength = 0, doubt = 0;
          for (int i = 0; i < across * down; i++) {
            const size_t at = edges.index(std::min(x * across + i % across, edges.width - 1),
                                          std::min(y * down + i / across, edges.height - 1));
            strength += std::min(std::abs(edges.samples[at]), 1.0);
            doubt += edges.doubt.empty() ? 0 : edges.doubt[at];
          }
          const double full = (colour.planes[c].at(0, 0) - plane.at(x, y)) * byte(24) / 255 / (across * down);
          plane.at(x, y) += full * strength;
          plane.doubt[plane.index(x, y)] = std::abs(full) * doubt;
        }
      }
    }
  });
}

std::string sample_kernel_launch(bool calls_a_built_in) {
  return std::string(
             "clkernel parameters=\"<1,0.25>\" source=\""
             "float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {"
             "  float4 far = read_pixel(in, in.width - 1 - 2 * x, in.height - y), near = 0;"
             "  for (int i = -1; i < 1; i++) near += read_pixel(in, x - 1, y + 1) * 0.5f;"
             "  return near * ") +
         (calls_a_built_in ? "fabs" : "") +
         "(parameters.s0) + parameters.s1 * (far.yzxw - read_pixel(in, x + 2, y));}\"";
}

Picture sample_kernel(const Picture &input) {
  const Coding coding(input.video);
  const Format &format = input.format();
  return field_by_field(input, input.video, [&](const Picture &from, Picture &to) {
    const auto value = [&](int c, int x, int y) {
      if (!format.has(c)) c = 0;
      return coding.value(c, from.planes[c].clamped_at(x, y));
    };
    for (int c = 0; c < 4; c++) {
      Plane &plane = to.planes[c];
      for (int y = 0; y < plane.height; y++) {
        for (int x = 0; x < plane.width; x++) {
          const double far = value(c == kAlpha ? c : (c + 1) % 3, plane.width - 1 - 2 * x, plane.height - y);
          const double result = value(c, x - 1, y + 1) + (far - value(c, x + 2, y)) / 4;
          plane.at(x, y) = coding.code(c, format.is_float ? result : std::clamp(result, 0.0, 1.0));
        }
      }
    }
  });
}

}  // namespace support
