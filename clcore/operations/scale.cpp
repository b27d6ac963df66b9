// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/scale.hpp"

namespace clcore {

SeparableFilter::Kind Scale::kind_of(const Settings &settings) {
  using enum ScaleMethod;
  const ScaleMethod method = settings.geometry.method;
  return {settings.in,
          settings.out,
          settings.pixels,
          method == kNearest        ? 1
          : method == kBilinearFast ? 2
                                    : 4,
          method == kBicubic || method == kLanczos,
          settings.geometry.placement.orientation.transposes};
}

Scale::Scale(const std::shared_ptr<Context> &context, const Settings &settings)
    : SeparableFilter(context, kind_of(settings)) {
  adopt(settings);
}

bool Scale::adopt(const Settings &settings) {
  if (!adopt_kind(kind_of(settings))) return false;
  set_border_colour(settings.border_argb);
  const Geometry &geometry = settings.geometry;
  if (geometry_ == geometry) return true;
  geometry_.reset();  // In case the next call throws
  set_weights(geometry.in, geometry.out, geometry.placement.picture,
              [geometry](Axis axis, const Grid &from, const Grid &to) {
                const Placement &placement = geometry.placement;
                return resampling_taps(geometry.method, from, to,
                                       axis == Axis::kAcross ? placement.across() : placement.down());
              });
  geometry_ = geometry;
  return true;
}

}  // namespace clcore
