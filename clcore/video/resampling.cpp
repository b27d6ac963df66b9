// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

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

Taps taps_at(ScaleMethod method, double site, double step, Span samples) {
  const double reach = resampling_reach(method, step);
  const int begin = static_cast<int>(std::floor(site - reach)), end = static_cast<int>(std::ceil(site + reach)) + 1;
  const auto inside = [&](int sample) { return std::clamp(sample, samples.start, samples.end() - 1); };
  std::vector<double> weights(inside(end) - inside(begin) + 1);
  for (int sample = begin; sample < end; sample++)
    weights[inside(sample) - inside(begin)] += weight_at(method, sample - site, step);

  const auto matters = [](double weight) { return std::abs(weight) > 1e-9; };
  const auto first = std::ranges::find_if(weights, matters);
  const auto last = std::find_if(weights.rbegin(), weights.rend(), matters).base();
  const double total = std::accumulate(first, last, 0.0);
  Taps taps{inside(begin) + static_cast<int>(first - weights.begin())};
  for (auto weight = first; weight != last; ++weight) taps.weights.push_back(static_cast<float>(*weight / total));
  return taps;
}

}  // namespace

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

std::vector<Taps> resampling_taps(ScaleMethod method, const Grid &from, const Grid &to, const AxisMap &map) {
  const Span crop = map.crop, picture = map.picture;
  if (picture.size == 0) return std::vector<Taps>(to.count);
  // A resize follows the turn, so a tie goes to the sample that is the later one once mirrored.
  const double nudge = method == ScaleMethod::kNearest && map.mirrors && crop.size != picture.size ? -1e-7 : 0;
  const double step = static_cast<double>(crop.size) * to.spacing / (static_cast<double>(picture.size) * from.spacing);
  std::vector<Taps> all(to.count);
  for (int sample = 0; sample < to.count; sample++) {
    if (!to.lies_in(sample, picture)) continue;
    const double pixel = map.to_input(to.first_site + sample * to.spacing) + nudge;
    all[sample] = taps_at(method, (pixel - from.first_site) / from.spacing, step, from.covering(crop));
  }
  return all;
}

}  // namespace clcore
