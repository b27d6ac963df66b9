// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for conversion and scaling: resample each component to the output's sites, then map the colours.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "reference.hpp"

namespace support {
namespace {

using Planes = std::array<Plane, 4>;

struct Tap {
  int index;
  double weight;
};
using Taps = std::vector<Tap>;

// A component's samples along one axis.
struct Grid {
  int count, step;
  bool cosited;
  int fields;

  // Where a sample lies in the frame, in pixels. `index` counts within `field`, and may be out of range.
  // Interlacing only deals the rows out to two fields, and moves none of them (H.262, figure 6-2).
  double site(int index, int field) const { return step * (index * fields + field) + (cosited ? 0.5 : step / 2.0); }
  int spacing() const { return step * fields; }
  // The sample for an index within a field. A 4:2:0 frame of two rows has one chroma row for both fields.
  int sample(int index, int field) const {
    const int last = (count - 1 - field) / fields;
    return std::min(std::clamp(index, 0, last) * fields + field, count - 1);
  }
};

enum Axis { Horizontal, Vertical };

Grid grid_of(const Video &video, int component, Axis axis) {
  const Tags tags(video);
  const int step = axis == Vertical ? video.format->step_y_of(component) : video.format->step_x_of(component);
  const int pixels = axis == Vertical ? video.height : video.width;
  return {(pixels + step - 1) / step, step, axis == Vertical ? tags.cosited_y : tags.cosited_x,
          axis == Vertical && video.interlaced ? 2 : 1};
}

// Gives the taps, as indices within `field` of `from`, for a sample of `to`.
using TapRule = std::function<Taps(Axis axis, const Grid &from, const Grid &to, int index, int field)>;

std::vector<Taps> all_taps(const TapRule &rule, Axis axis, const Grid &from, const Grid &to) {
  std::vector<Taps> table(to.count);
  for (int i = 0; i < to.count; i++) {
    const int field = i % to.fields;
    table[i] = rule(axis, from, to, i / to.fields, field);
    for (Tap &tap : table[i]) tap.index = from.sample(tap.index, field);
  }
  return table;
}

// Resamples one component of `from` to the grid of one component of `to`.
Plane resample(const Plane &input, const Video &from, int from_component, const Video &to, int to_component,
               const TapRule &rule) {
  const auto taps = [&](Axis axis) {
    return all_taps(rule, axis, grid_of(from, from_component, axis), grid_of(to, to_component, axis));
  };
  const std::vector<Taps> columns = taps(Horizontal), rows = taps(Vertical);
  Plane narrowed(static_cast<int>(columns.size()), input.height);
  for (int y = 0; y < narrowed.height; y++)
    for (int x = 0; x < narrowed.width; x++)
      for (const Tap &tap : columns[x]) narrowed.at(x, y) += tap.weight * input.at(tap.index, y);
  Plane output(narrowed.width, static_cast<int>(rows.size()));
  for (int y = 0; y < output.height; y++)
    for (const Tap &tap : rows[y])
      for (int x = 0; x < output.width; x++) output.at(x, y) += tap.weight * narrowed.at(x, tap.index);
  return output;
}

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

// `distance` and the output's `spacing` are in input samples.
double filter_weight(Method method, double distance, double spacing) {
  if (method == Method::Area)
    return std::max(0.0, std::min(distance + 0.5, spacing / 2) - std::max(distance - 0.5, -spacing / 2));
  const double x = std::abs(distance) / (method == Method::BilinearFast ? 1 : std::max(spacing, 1.0));
  if (method == Method::Lanczos) return x < 3 ? sinc(x) * sinc(x / 3) : 0;
  if (method != Method::Bicubic) return std::max(0.0, 1 - x);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

Taps filter_taps(Method method, double position, double spacing) {
  // Positions are ratios of small integers: the margin makes a tie that rounding has missed a tie again.
  if (method == Method::Nearest) return {{static_cast<int>(std::floor(position + 0.5 + 1e-9)), 1}};
  const double reach = 3 * std::max(spacing, 1.0);
  Taps taps;
  double total = 0;
  for (int i = static_cast<int>(std::floor(position - reach)); i <= position + reach; i++) {
    const double weight = filter_weight(method, i - position, spacing);
    if (std::abs(weight) < 1e-12) continue;
    taps.push_back({i, weight});
    total += weight;
  }
  for (Tap &tap : taps) tap.weight /= total;
  return taps;
}

TapRule chroma_rule(ChromaFilter filter) {
  return [nearest = filter == ChromaFilter::Nearest](Axis, const Grid &from, const Grid &to, int i, int field) -> Taps {
    const bool down = from.step < to.step;
    const int ratio = to.step / from.step;
    if (nearest)
      return down ? filter_taps(Method::Area, ratio * i + (ratio - 1) / 2.0, ratio)
                  : Taps{{i * to.step / from.step, 1}};
    const double position = (to.site(i, field) - from.site(0, field)) / from.spacing();
    return down ? filter_taps(Method::Area, position, ratio) : filter_taps(Method::Bilinear, position, 1);
  };
}

TapRule scale_rule(Method method, const Rectangle &crop, const Rectangle &area) {
  return [=](Axis axis, const Grid &from, const Grid &to, int i, int field) {
    const int start = axis == Vertical ? crop.y : crop.x, length = axis == Vertical ? crop.height : crop.width;
    const double ratio = static_cast<double>(length) / (axis == Vertical ? area.height : area.width);
    const double site = start + (to.site(i, field) - (axis == Vertical ? area.y : area.x)) * ratio;
    Taps taps =
        filter_taps(method, (site - from.site(0, field)) / from.spacing(), ratio * to.spacing() / from.spacing());
    const int first = (start - field + from.fields - 1) / from.fields / from.step;
    const int last = std::max(first, (start + length - 1 - field) / from.fields / from.step);
    for (Tap &tap : taps) tap.index = std::clamp(tap.index, first, last);
    return taps;
  };
}

Planes to_values(const Picture &picture) {
  const Coding coding(picture.video);
  Planes planes = picture.planes;
  for (int c = 0; c < 4; c++) {
    planes[c].doubt.clear();
    for (double &sample : planes[c].samples) sample = coding.value(c, sample);
  }
  return planes;
}

Picture to_codes(Planes values, const Video &video) {
  const Coding coding(video);
  Picture picture(video);
  for (int c = 0; c < 4; c++) {
    if (!video.format->has(c)) continue;
    Plane &plane = picture.planes[c] = std::move(values[c]);
    for (double &sample : plane.samples) sample = coding.code(c, sample);
    for (double &doubt : plane.doubt) doubt *= coding.gain(c);
  }
  return picture;
}

// All planes of `values` that are not empty lie on one grid. `gains`, unless empty, says how many times a pixel's
// rounding errors have been magnified.
Planes map_colours(const Planes &values, const ColourMap &map, bool with_doubt, const Plane &gains = {}) {
  Planes result;
  for (Plane &plane : result) {
    plane = Plane(values[0].width, values[0].height);
    if (with_doubt || !gains.samples.empty()) plane.doubt.resize(plane.samples.size());
  }
  for (size_t i = 0; i < values[0].samples.size(); i++) {
    Pixel pixel{};
    for (int c = 0; c < 4; c++)
      if (!values[c].samples.empty()) pixel[c] = values[c].samples[i];
    const Pixel mapped = map(pixel);
    for (int c = 0; c < 4; c++) result[c].samples[i] = mapped[c];
    const double gain = gains.samples.empty() ? 1 : gains.samples[i];
    if (!with_doubt && gain == 1) continue;
    const Pixel doubt = gain < 0x1p20 ? map.doubt(pixel, mapped, gain) : Pixel{INFINITY, INFINITY, INFINITY, 0};
    for (int c = 0; c < 4; c++) result[c].doubt[i] = doubt[c];
  }
  return result;
}

// The mean of a component with its samples weighted by `alpha`, or the plain mean where they are all clear.
// Raises `gains` where a filter's negative lobes have cancelled some of the weight.
Plane resample_by_alpha(const Plane &input, const Plane &alpha, const Video &from, int from_component, const Video &to,
                        int to_component, const TapRule &rule, Plane &gains) {
  const auto resampled = [&](const Plane &plane, const TapRule &by) {
    return resample(plane, from, from_component, to, to_component, by);
  };
  const TapRule magnitudes = [&](Axis axis, const Grid &in, const Grid &out, int index, int field) {
    Taps taps = rule(axis, in, out, index, field);
    for (Tap &tap : taps) tap.weight = std::abs(tap.weight);
    return taps;
  };
  const Plane weights = resample(alpha, from, kAlpha, from, from_component, chroma_rule(ChromaFilter::Nearest));
  Plane products = input, mean = resampled(input, rule);
  for (size_t i = 0; i < products.samples.size(); i++) products.samples[i] *= weights.samples[i];
  const Plane sums = resampled(products, rule), totals = resampled(weights, rule),
              sizes = resampled(weights, magnitudes);
  gains.samples.resize(mean.samples.size(), 1);
  for (size_t i = 0; i < mean.samples.size(); i++) {
    if (sizes.samples[i] == 0) continue;
    mean.samples[i] = totals.samples[i] == 0 ? 0 : sums.samples[i] / totals.samples[i];
    if (const double cancelled = sizes.samples[i] / std::abs(totals.samples[i]); cancelled > 4)
      gains.samples[i] = std::max(gains.samples[i], cancelled * (1 + std::abs(mean.samples[i])));
  }
  return mean;
}

// Resamples each component of the input to the grid of one of the output's, and maps the colours there.
Planes map_at_sites(const Planes &values, const Video &from, const Video &to, int to_component, const TapRule &rule,
                    AlphaMode mode, bool with_doubt) {
  const bool by_alpha = from.format->has(kAlpha) &&
                        (mode == AlphaMode::Premultiply || (mode == AlphaMode::Keep && to.format->has(kAlpha)));
  Planes there;
  Plane gains;
  for (int c = 0; c < 4; c++) {
    if (!from.format->has(c)) continue;
    there[c] = by_alpha && c != kAlpha
                   ? resample_by_alpha(values[c], values[kAlpha], from, c, to, to_component, rule, gains)
                   : resample(values[c], from, c, to, to_component, rule);
  }
  const ColourMap map(from, to, mode);
  return map_colours(there, map, with_doubt && map.is_sensitive(), gains);
}

// Each output sample from the input resampled straight to its site.
Planes map_at_each_site(const Planes &values, const Video &from, const Video &to, const TapRule &rule, AlphaMode mode) {
  Planes result = map_at_sites(values, from, to, 0, rule, mode, true);
  if (to.format->is_subsampled()) {
    Planes chroma = map_at_sites(values, from, to, 1, rule, mode, true);
    for (const int c : {1, 2}) result[c] = std::move(chroma[c]);
  }
  return result;
}

Planes map_at_full_resolution(const Planes &values, const Video &from, const Video &to, const ConvertOptions &options) {
  const TapRule rule = chroma_rule(options.chroma_filter);
  const ColourMap map(from, to, options.alpha_mode);
  // 8-bit RGB is either neutral or a whole code away from it, so its hue is well conditioned.
  const bool coarse =
      from.format->model == Model::Rgb && from.format->bits() <= 8 && options.alpha_mode == AlphaMode::Keep;
  Planes result = from.format->is_subsampled() ? map_at_sites(values, from, to, 0, rule, options.alpha_mode, true)
                                               : map_colours(values, map, map.is_sensitive() && !coarse);
  if (!to.format->is_subsampled()) return result;
  const bool by_alpha =
      from.format->has(kAlpha) && to.format->has(kAlpha) && options.alpha_mode != AlphaMode::Premultiply;
  const auto subsampled = [&](const Plane &full, int c) {
    Plane unused;
    return by_alpha ? resample_by_alpha(full, result[kAlpha], to, 0, to, c, rule, unused)
                    : resample(full, to, 0, to, c, rule);
  };
  for (const int c : {1, 2}) {
    Plane full = std::move(result[c]);
    result[c] = subsampled(full, c);
    if (full.doubt.empty()) continue;
    full.samples = full.doubt;
    result[c].doubt = subsampled(full, c).samples;
  }
  return result;
}

void paint_borders(Picture &picture, const Rectangle &area, uint32_t argb) {
  const auto byte = [&](int shift) { return static_cast<double>(argb >> shift & 255); };
  const Picture border = convert(flat(picture.video.as("RGBA"), {byte(16), byte(8), byte(0), byte(24)}), picture.video);
  for (int c = 0; c < 4; c++) {
    Plane &plane = picture.planes[c];
    for (int y = 0; y < plane.height; y++) {
      for (int x = 0; x < plane.width; x++) {
        const int dx = x * picture.format().step_x_of(c) - area.x, dy = y * picture.format().step_y_of(c) - area.y;
        if (dx >= 0 && dx < area.width && dy >= 0 && dy < area.height) continue;
        plane.at(x, y) = border.planes[c].at(x, y);
        if (!plane.doubt.empty()) plane.doubt[plane.index(x, y)] = 0;
      }
    }
  }
}

Rectangle whole(const Video &video) { return {0, 0, video.width, video.height}; }

Picture resize(const Picture &input, const Video &to, const ScaleOptions &options) {
  const Rectangle crop = options.crop.value_or(whole(input.video)), area = picture_area(input.video, to, options);
  if (crop == whole(input.video) && crop == whole(to) && crop == area) return convert(input, to, options.convert);
  if (input.format().hue_codes > 0)
    return resize(convert(input, input.video.as("RGB_F32LE", input.video.colorimetry)), to, options);
  const TapRule rule = scale_rule(options.method, crop, area);
  Picture output = to_codes(map_at_each_site(to_values(input), input.video, to, rule, options.convert.alpha_mode), to);
  if (area != whole(to)) paint_borders(output, area, options.border_color);
  return output;
}

}  // namespace

Picture convert(const Picture &input, const Video &to, const ConvertOptions &options) {
  const bool alpha_work = input.format().has(kAlpha) && options.alpha_mode != AlphaMode::Keep;
  const bool by_four = std::max(input.format().step_x, to.format->step_x) == 4;
  if (by_four && input.format().hue_codes > 0)
    return convert(convert(input, input.video.as("RGB_F32LE", input.video.colorimetry)), to, options);
  if (by_four || (input.format().model == Model::Yuv && to.format->model == Model::Yuv && !alpha_work))
    return to_codes(
        map_at_each_site(to_values(input), input.video, to, chroma_rule(options.chroma_filter), options.alpha_mode),
        to);
  return to_codes(map_at_full_resolution(to_values(input), input.video, to, options), to);
}

Rectangle picture_area(const Video &from, const Video &to, const ScaleOptions &options) {
  if (!options.add_borders) return whole(to);
  const Rectangle crop = options.crop.value_or(whole(from));
  const double ideal_width = static_cast<double>(to.height) * crop.width / crop.height;
  const double ideal_height = static_cast<double>(to.width) * crop.height / crop.width;
  if (std::max(1L, std::lround(ideal_width)) == to.width || std::max(1L, std::lround(ideal_height)) == to.height)
    return whole(to);
  // Gives the offset and the size along one axis.
  const auto fit = [](int frame, double ideal, int multiple) {
    int size = std::max(1, static_cast<int>(std::lround(ideal)));
    if (size < frame) size = std::max(multiple, size / multiple * multiple);
    size = std::min(size, frame);
    return std::pair((frame - size) / 2 / multiple * multiple, size);
  };
  const auto [x, width] = fit(to.width, ideal_width, to.format->step_x);
  const auto [y, height] = fit(to.height, ideal_height, to.format->step_y * (to.interlaced ? 2 : 1));
  return {x, y, width, height};
}

Picture scale(const Picture &input, const Video &to, const ScaleOptions &options) {
  Picture output = resize(input, to, options);
  if (to.format->is_float && !to.format->is_colour_space())
    for (int c = 0; c < 3; c++)
      for (double &sample : output.planes[c].samples) sample = (sample - options.mean[c]) / options.deviation[c];
  return output;
}

Picture rounded(Picture picture) {
  const Format &format = picture.format();
  for (int c = 0; c < 4; c++) {
    picture.planes[c].doubt.clear();
    for (double &sample : picture.planes[c].samples) {
      sample = format.is_float ? static_cast<float>(sample) : std::nearbyint(sample);
      if (c == 0 && sample == format.hue_codes) sample = 0;
    }
  }
  return picture;
}

}  // namespace support
