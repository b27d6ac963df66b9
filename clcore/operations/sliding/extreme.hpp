// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/sliding/window.hpp"

namespace clcore {

// Erosion or dilation: the least or the greatest of each component in a square, on the component's own grid.
class Extreme final : public PlanewiseOperation {
 public:
  static constexpr int kMostRadius = 31;

  struct Settings {
    const Format *format = nullptr;
    bool takes_greatest = false;
    int radius = 1;
    bool luma_only = false;
  };

  Extreme(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

 private:
  void enqueue_plane(size_t index, Batch &batch, const Frames &frames, Rows rows) override {
    windows_[index].enqueue(batch, frames, rows);
  }
  [[nodiscard]] int reach(size_t) const override { return settings_.radius; }
  [[nodiscard]] std::string describe_filter() const override { return settings_.takes_greatest ? "dilate" : "erode"; }

  Settings settings_;
  int most_lines_;
  std::vector<SlidingWindow> windows_;
};

}  // namespace clcore
