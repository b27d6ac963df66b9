// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <stdexcept>
#include <utility>

#include "clcore/arithmetic.hpp"

namespace clcore {
namespace {

// sinc(x) times sinc(x / 3). One sine gives both, since sin 3a is 3 sin a - 4 sin³ a.
double lanczos(double x) {
  const double angle = std::numbers::pi * x / 3, sine = std::sin(angle);
  return x == 0 ? 1 : (1 - sine * sine * 4 / 3) * (sine / angle) * (sine / angle);
}

// The weight of the sample that lies `offset` after the site.
double weight_at(ScaleMethod method, double offset, double step) {
  const double x = std::abs(offset) / std::max(step, 1.0);
  switch (method) {
    case ScaleMethod::kNearest: return offset > -0.5 && offset <= 0.5 ? 1 : 0;
    case ScaleMethod::kBilinear: return std::max(1 - x, 0.0);
    case ScaleMethod::kBilinearFast: return std::max(1 - std::abs(offset), 0.0);
    case ScaleMethod::kArea: return std::max(std::min(offset + 0.5, step / 2) - std::max(offset - 0.5, -step / 2), 0.0);
    case ScaleMethod::kLinearChroma: return weight_at(ScaleMethod::kArea, offset, std::max(step, 1.0));
    case ScaleMethod::kBicubic:  // Catmull-Rom
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
    case ScaleMethod::kLanczos: return x < 3 ? lanczos(x) : 0;
  }
  return 0;
}

// How far, in input samples, a method reads to each side when an output sample spans `step` of them.
double resampling_reach(ScaleMethod method, double step) {
  if (method == ScaleMethod::kNearest || method == ScaleMethod::kBilinearFast) return 1;
  return std::max(step, 1.0) * (method == ScaleMethod::kLanczos ? 3 : method == ScaleMethod::kBicubic ? 2 : 1);
}

// The method is a constant, since each region of a frame brings a thousand new sets of taps.
template <ScaleMethod kMethod>
AxisTaps taps_by(const Grid &from, const Grid &to, const AxisMap &map) {
  const Span crop = map.crop, picture = map.picture, samples = from.covering(crop);
  // A resize follows the turn, so a tie goes to the sample that is the later one once mirrored.
  const double nudge = kMethod == ScaleMethod::kNearest && map.mirrors && crop.size != picture.size ? -1e-7 : 0;
  const double step = static_cast<double>(crop.size) * to.spacing / (static_cast<double>(picture.size) * from.spacing),
               reach = resampling_reach(kMethod, step);
  // Truncation rounds down, and is quicker than floor(), once the number is positive.
  const auto rounded_down = [offset = static_cast<int>(reach + step) + 4](double x) {
    return static_cast<int>(x + offset) - offset;
  };
  std::vector<double> weights(std::min(static_cast<int>(2 * reach) + 2, samples.size));
  AxisTaps all(to.count, weights.size() * (picture.size / to.spacing + 1));
  for (int sample = 0; sample < to.count; sample++) {
    if (!to.lies_in(sample, picture)) continue;
    const double site = (map.to_input(to.first_site + sample * to.spacing) + nudge - from.first_site) / from.spacing;
    int first = 0, count = 0;
    for (int tap = rounded_down(site - reach) + 1, last = rounded_down(site + reach); tap <= last; tap++) {
      const double weight = weight_at(kMethod, tap - site, step);
      if (std::abs(weight) <= 1e-9) continue;
      const int inside = std::clamp(tap, samples.start, samples.end() - 1);
      if (count == 0) first = inside;
      while (first + count <= inside) weights[count++] = 0;
      weights[count - 1] += weight;
    }
    all.set(sample, first, std::span(weights).first(count));
  }
  return all;
}

}  // namespace

void AxisTaps::set(int sample, int first, std::span<const double> weights) {
  if (weights_.size() + weights.size() > weights_.capacity())
    throw std::logic_error("there is no room for the weights");
  const double scale = 1 / std::ranges::fold_left(weights, 0.0, std::plus());
  for (const double weight : weights) weights_.push_back(static_cast<float>(weight * scale));
  taps_[sample] = {first, std::span(weights_).last(weights.size())};
}

Grid Grid::of(int pixels, int subsampling, bool cosited, std::optional<int> parity) {
  const int pixel_spacing = parity ? 2 : 1, first_pixel = parity.value_or(0);
  // A field's samples lie where the same rows of a progressive frame do.
  const double lean = cosited ? 0 : (subsampling - 1) / 2.0;
  return {ceil_div(pixels, subsampling), subsampling * pixel_spacing, pixel_spacing, first_pixel,
          first_pixel * subsampling + 0.5 + lean};
}

Span Grid::covering(Span pixels) const {
  const int first = std::clamp(floor_div(pixels.start - first_pixel + pixel_spacing - 1, spacing), 0, count - 1);
  const int last = std::clamp(floor_div(pixels.end() - 1 - first_pixel, spacing), first, count - 1);
  return {first, last + 1 - first};
}

bool Grid::lies_in(int sample, Span pixels) const {
  const int pixel = first_pixel + sample * spacing;
  return pixel >= pixels.start && pixel < pixels.end();
}

AxisTaps resampling_taps(ScaleMethod method, const Grid &from, const Grid &to, const AxisMap &map) {
  if (map.picture.size == 0) return {to.count, 0};
  switch (method) {
    using enum ScaleMethod;
    case kNearest: return taps_by<kNearest>(from, to, map);
    case kBilinear: return taps_by<kBilinear>(from, to, map);
    case kBicubic: return taps_by<kBicubic>(from, to, map);
    case kLanczos: return taps_by<kLanczos>(from, to, map);
    case kArea: return taps_by<kArea>(from, to, map);
    case kBilinearFast: return taps_by<kBilinearFast>(from, to, map);
    case kLinearChroma: return taps_by<kLinearChroma>(from, to, map);
  }
  std::unreachable();
}

}  // namespace clcore
