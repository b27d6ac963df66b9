// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sliding/extreme.hpp"

#include "kernels/embedded.hpp"

namespace clcore {

Extreme::Extreme(const std::shared_ptr<Context> &context, const Settings &settings)
    : PlanewiseOperation(context, *settings.format, filtered_components(*settings.format, settings.luma_only)),
      settings_(settings),
      most_lines_(schedule_of(*context).extreme_lines) {
  const Schedule schedule = schedule_of(*context);
  for (const WordPlane &plane : planes()) {
    Source source = plane.begin_comparing(schedule, schedule.extreme);
    source.define("EXTREME", settings.takes_greatest ? "MAX" : "MIN");
    const auto read = [&](Body &body, const std::string &words) { return plane.keys(body, words); };
    const auto write = [](Body &body, const std::string &keys) { return body.let("Codes", call("from_key", keys)); };
    windows_.emplace_back(*context, plane, std::move(source),
                          SlidingWindow::Method{kernels::sliding_extremes, read, write});
  }
  adopt(settings);
}

bool Extreme::adopt(const Settings &settings) {
  if (settings.format != settings_.format || settings.takes_greatest != settings_.takes_greatest ||
      settings.luma_only != settings_.luma_only)
    return false;
  const int radius = settings_.radius = settings.radius;
  for (SlidingWindow &window : windows_) window.set_radii(radius, radius, std::min(2 * radius + 1, most_lines_));
  return true;
}

}  // namespace clcore
