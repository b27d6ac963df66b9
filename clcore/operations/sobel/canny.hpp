// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/sobel/settings.hpp"
#include "clcore/run/operation.hpp"
#include "kernels/shared/canny_tile.h"

namespace clcore {

// Canny's edges, in three launches whatever the picture. kernels/canny.cl explains them.
class Canny final : public Operation {
 public:
  using Settings = SobelSettings;

  Canny(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  // An edge can be joined to a strong pixel anywhere in the frame.
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int) const override { return std::nullopt; }
  [[nodiscard]] std::string describe() const override { return "load, gradients, thin, join, store"; }

 private:
  struct Tiles {
    int width = 0, height = 0;  // Of the frame
    DeviceArray<TileMarks> marks;
    DeviceArray<TileVerdict> verdicts;
    DeviceArray<TileNodes> nodes;
  };

  std::shared_ptr<Context> context_;
  Settings::Recipe recipe_;
  Kernel thin_, join_, write_;
  Arguments arguments_;
  PerField<Tiles> tiles_;
};

}  // namespace clcore
