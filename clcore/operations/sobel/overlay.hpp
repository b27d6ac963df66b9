// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"

namespace clcore {

// The second of TwoPasses: draws a colour over the original picture, as strongly as the first has found an edge.
class Overlay final : public BlockOperation {
 public:
  struct Settings {
    Encoding picture, out;  // `out` is the picture's own, or grey
    const Format *edges;    // GRAY8 or GRAY_F32LE, whose white is a full edge. A float's sign is ignored.
    uint32_t argb;
  };

  Overlay(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  [[nodiscard]] std::string describe() const override { return "overlay"; }

 private:
  Settings settings_;
};

}  // namespace clcore
