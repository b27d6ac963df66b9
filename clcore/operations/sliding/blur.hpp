// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/sliding/window.hpp"

namespace clcore {

// A Gaussian of each component, with the weights of OpenCV's GaussianBlur.
class Blur final : public PlanewiseOperation {
 public:
  static constexpr double kMostSigma = 20;

  struct Settings {
    const Format *format = nullptr;
    double sigma = 1;  // In pixels, whatever a component's grid
    bool luma_only = false;
  };

  Blur(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

 private:
  void enqueue_plane(size_t index, Batch &batch, const Frames &frames, Rows rows) override {
    windows_[index].enqueue(batch, frames, rows);
  }
  [[nodiscard]] int reach(size_t index) const override { return windows_[index].radius_down(); }
  [[nodiscard]] std::string describe_filter() const override { return "Gaussian"; }
  void set_weights();

  std::shared_ptr<Context> context_;
  Settings settings_;
  std::vector<SlidingWindow> windows_;
};

}  // namespace clcore
