// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"
#include "clcore/video/affine.hpp"

namespace clcore {

// A GRAY8 mask of the pixels whose components all lie between two bounds. Subsampled chroma is repeated.
class InRange final : public BlockOperation {
 public:
  struct Settings {
    const Format *format;
    Vector low, high;  // In the format's codes, and included. They may be infinite.
  };

  InRange(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  [[nodiscard]] std::string describe() const override { return "load, compare, store"; }

 private:
  const Format *format_;
};

}  // namespace clcore
