// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/median/plane.hpp"

namespace clcore {

// The exact median of each component on its own grid. Alpha is copied.
class Median final : public PlanewiseOperation {
 public:
  static constexpr int kMostRadius = 7;

  struct Settings {
    const Format *format = nullptr;
    int radius = 1;
    bool luma_only = false;

    bool operator==(const Settings &) const = default;
  };

  Median(const std::shared_ptr<Context> &context, const Settings &settings);
  [[nodiscard]] bool adopt(const Settings &settings) const { return settings == settings_; }

 private:
  void enqueue_plane(size_t index, Batch &batch, const Frames &frames, Rows rows) override {
    medians_[index]->enqueue(batch, frames, rows);
  }
  [[nodiscard]] int reach(size_t) const override { return settings_.radius; }
  [[nodiscard]] std::string describe_filter() const override;

  Settings settings_;
  bool by_slices_;
  std::vector<std::unique_ptr<PlaneMedian>> medians_;
};

}  // namespace clcore
