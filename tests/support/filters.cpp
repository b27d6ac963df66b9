// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for the median, Sobel and Canny filters.
#include <algorithm>
#include <cmath>

#include "reference.hpp"

namespace support {
namespace {

Plane median_of(const Plane &input, int radius) {
  Plane output(input.width, input.height);
  std::vector<double> window;
  for (int y = 0; y < input.height; y++) {
    for (int x = 0; x < input.width; x++) {
      window.clear();
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) window.push_back(input.clamped_at(x + dx, y + dy));
      const auto middle = window.begin() + std::ssize(window) / 2;
      std::nth_element(window.begin(), middle, window.end());
      output.at(x, y) = *middle;
    }
  }
  return output;
}

// On the scale where white is 255.
struct Gradients {
  Gradients(const Picture &input, const SobelOptions &options);

  struct Channel {
    Plane x, y, size;
  };
  std::vector<Channel> channels;
  Plane size;  // The mean over the channels
  // Sizes closer than this cannot be told apart in single precision. It is 0 where the arithmetic is on integers.
  double margin;
};

Gradients::Gradients(const Picture &input, const SobelOptions &options) : size(input.video.width, input.video.height) {
  const double side = options.weights == Operator::Scharr ? 3 : 1;
  const double centre = options.weights == Operator::Scharr ? 10 : options.weights == Operator::Sobel ? 2 : 1;
  const Coding coding(input.video);
  const int count = input.format().model == Model::Rgb ? 3 : 1;
  const bool integers = coding.gain(0) == 255 && (!options.l2 || count == 1);
  margin = integers ? 0 : 255 * (2 * side + centre) * 0x1p-20;
  for (int c = 0; c < count; c++) {
    const Plane blank(size.width, size.height);
    Channel channel{blank, blank, blank};
    for (int y = 0; y < size.height; y++) {
      for (int x = 0; x < size.width; x++) {
        const auto p = [&](int dx, int dy) { return input.planes[c].clamped_at(x + dx, y + dy); };
        const auto weigh = [&](double a, double b, double d) {
          return (side * (a + d) + centre * b) * (coding.gain(0) / coding.gain(c));
        };
        const double gx = channel.x.at(x, y) = weigh(p(1, -1) - p(-1, -1), p(1, 0) - p(-1, 0), p(1, 1) - p(-1, 1));
        const double gy = channel.y.at(x, y) = weigh(p(-1, 1) - p(-1, -1), p(0, 1) - p(0, -1), p(1, 1) - p(1, -1));
        size.at(x, y) += channel.size.at(x, y) =
            options.l2 ? std::sqrt(gx * gx + gy * gy) : std::abs(gx) + std::abs(gy);
      }
    }
    channels.push_back(std::move(channel));
  }
  // Scaling last keeps equal sums of codes equal.
  for (double &sample : size.samples) sample = sample * 255 / (coding.gain(0) * count);
  for (Channel &channel : channels)
    for (Plane *plane : {&channel.x, &channel.y, &channel.size})
      for (double &sample : plane->samples) sample = sample * 255 / coding.gain(0);
}

// Below, a `lean` of -1 settles each close call against an edge, 1 for an edge, and 0 by the exact values.

Plane edge_levels(const Gradients &gradients, double low, double high, int lean) {
  Plane levels = gradients.size;
  for (double &sample : levels.samples) {
    const double size = sample + lean * gradients.margin;
    sample = size > high ? 255 : size > low ? 125 : 0;
  }
  return levels;
}

// OpenCV's rule: along an axis, a tie goes to the earlier pixel; along a diagonal, to neither.
bool is_peak_along(const Plane &sizes, int x, int y, double gx, double gy, double size) {
  constexpr double kTan22 = 13573.0 / 32768;
  const auto neighbour = [&](int dx, int dy) {
    return x + dx < 0 || x + dx >= sizes.width || y + dy < 0 || y + dy >= sizes.height ? 0 : sizes.at(x + dx, y + dy);
  };
  if (std::abs(gy) < std::abs(gx) * kTan22) return size > neighbour(-1, 0) && size >= neighbour(1, 0);
  if (std::abs(gy) > std::abs(gx) * (kTan22 + 2)) return size > neighbour(0, -1) && size >= neighbour(0, 1);
  const int slope = (gx < 0) != (gy < 0) ? -1 : 1;
  return size > neighbour(-slope, -1) && size > neighbour(slope, 1);
}

bool is_peak(const Gradients &gradients, int x, int y, int lean) {
  const double margin = std::abs(lean) * gradients.margin, size = gradients.size.at(x, y) + lean * margin;
  double largest = 0;
  for (const auto &channel : gradients.channels) largest = std::max(largest, channel.size.at(x, y));
  bool always = true, sometimes = false;
  for (const auto &channel : gradients.channels) {
    if (channel.size.at(x, y) < largest - margin) continue;
    for (const double turn : {-margin, margin}) {
      const double gx = channel.x.at(x, y), gy = channel.y.at(x, y);
      const bool peak =
          is_peak_along(gradients.size, x, y, gx + std::copysign(1, gx) * turn, gy - std::copysign(1, gy) * turn, size);
      always = always && peak;
      sometimes = sometimes || peak;
    }
    if (margin == 0) break;
  }
  return lean < 0 ? always : sometimes;
}

Plane canny_levels(const Gradients &gradients, double low, double high, int lean) {
  Plane levels = edge_levels(gradients, low, high, lean);
  std::vector<std::pair<int, int>> strong;
  for (int y = 0; y < levels.height; y++) {
    for (int x = 0; x < levels.width; x++) {
      if (!is_peak(gradients, x, y, lean)) levels.at(x, y) = 0;
      if (levels.at(x, y) == 255) strong.emplace_back(x, y);
    }
  }
  while (!strong.empty()) {
    const auto [centre_x, centre_y] = strong.back();
    strong.pop_back();
    for (int y = std::max(centre_y - 1, 0); y <= std::min(centre_y + 1, levels.height - 1); y++) {
      for (int x = std::max(centre_x - 1, 0); x <= std::min(centre_x + 1, levels.width - 1); x++) {
        if (levels.at(x, y) != 125) continue;
        levels.at(x, y) = 255;
        strong.emplace_back(x, y);
      }
    }
  }
  std::replace(levels.samples.begin(), levels.samples.end(), 125.0, 0.0);
  return levels;
}

Plane classify(const Gradients &gradients, const SobelOptions &options) {
  const auto [low, high] = std::minmax(options.low_threshold, options.high_threshold);
  const auto levels = options.mode == SobelMode::Canny ? canny_levels : edge_levels;
  const Plane least = levels(gradients, low, high, -1), most = levels(gradients, low, high, 1);
  Plane exact = levels(gradients, low, high, 0);
  for (size_t i = 0; i < exact.samples.size(); i++) exact.doubt.push_back(most.samples[i] - least.samples[i]);
  return exact;
}

// One output channel on the scale where white is 255.
Plane sobel_channel(const Gradients &gradients, const Format &to, int component, const SobelOptions &options) {
  if (options.mode == SobelMode::Edges || options.mode == SobelMode::Canny) return classify(gradients, options);
  Plane result = gradients.size;
  for (size_t i = 0; i < result.samples.size(); i++) {
    const auto slope = [&](int c) {
      return (options.mode == SobelMode::X ? gradients.channels[c].x : gradients.channels[c].y).samples[i];
    };
    if (options.mode == SobelMode::Gradient) {
      result.samples[i] *= options.scale;
      continue;
    }
    const bool mean = gradients.channels.size() == 3 && to.model == Model::Gray;
    result.samples[i] =
        (mean ? (slope(0) + slope(1) + slope(2)) / 3 : slope(component)) * options.scale + (to.is_float ? 0 : 128);
  }
  return result;
}

void blacken_border(Plane &plane) {
  for (int y = 0; y < plane.height; y++) {
    for (int x = 0; x < plane.width; x++) {
      if (x > 0 && y > 0 && x < plane.width - 1 && y < plane.height - 1) continue;
      plane.at(x, y) = 0;
      if (!plane.doubt.empty()) plane.doubt[plane.index(x, y)] = 0;
    }
  }
}

}  // namespace

Picture median(const Picture &input, const MedianOptions &options) {
  const int filtered = options.luma_only && input.format().model == Model::Yuv ? 1 : 3;
  return field_by_field(input, input.video, [&](const Picture &from, Picture &to) {
    for (int c = 0; c < 4; c++) to.planes[c] = median_of(from.planes[c], c < filtered ? options.radius : 0);
  });
}

Picture sobel(const Picture &input, const Video &to, const SobelOptions &options) {
  if (options.overlay_color != 0) return with_edges_drawn(input, to, options);
  const Coding coding(to);
  const Format &format = *to.format;
  return field_by_field(input, to, [&](const Picture &from, Picture &output) {
    const Gradients gradients(from, options);
    for (int c = 0; c < 4; c++) {
      Plane &plane = output.planes[c];
      if (c >= (format.model == Model::Rgb ? 3 : 1)) {
        plane.samples.assign(plane.samples.size(), coding.code(c, c == kAlpha ? 1 : 0));
        continue;
      }
      plane = sobel_channel(gradients, format, c, options);
      if (options.black_border) blacken_border(plane);
      for (double &sample : plane.samples)
        sample = coding.code(c, (format.is_float ? sample : std::clamp(sample, 0.0, 255.0)) / 255);
      for (double &doubt : plane.doubt) doubt *= coding.gain(c) / 255;
    }
  });
}

}  // namespace support
