// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/sobel/settings.hpp"
#include "clcore/run/operation.hpp"

namespace clcore {

// Gradients and thresholded edges: every mode but Canny.
class Sobel final : public BlockOperation {
 public:
  using Settings = SobelSettings;

  Sobel(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  [[nodiscard]] std::string describe() const override { return "load, gradients, store"; }

 private:
  Settings::Recipe recipe_;
  Lanes lanes_;
};

}  // namespace clcore
