// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median/median.hpp"

namespace clcore {
namespace {

bool goes_by_slices(const Schedule &schedule, const Format &format, int radius) {
  if (radius > std::ssize(schedule.median)) return true;
  return radius > 0 && format.components[0].depth <= schedule.median[radius - 1].most_sliced_depth;
}

}  // namespace

Median::Median(const std::shared_ptr<Context> &context, const Settings &settings)
    : PlanewiseOperation(
          context, *settings.format,
          settings.radius > 0 ? filtered_components(*settings.format, settings.luma_only).reset(kAlpha) : 0),
      settings_(settings),
      by_slices_(goes_by_slices(schedule_of(*context), *settings.format, settings.radius)) {
  for (const WordPlane &plane : planes())
    medians_.push_back((by_slices_ ? median_by_slices : median_by_network)(context, {plane, settings.radius}));
}

std::string Median::describe_filter() const {
  return cat("median of radius ", settings_.radius, by_slices_ ? " by bit slices" : " by a network");
}

}  // namespace clcore
