// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"

namespace clcore {

// Calls a user's OpenCL C function pixel() for each pixel of RGB or grey. kernels/user/ has what surrounds it.
class UserKernel final : public BlockOperation {
 public:
  struct Settings {
    Encoding encoding;
    std::shared_ptr<const std::string> text;
    float seconds = 0;
    Float16 parameters{};
  };

  // If the text does not build, this throws Error::Kind::kBadSetting with the compiler's words.
  UserKernel(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  // The text may read any pixel.
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int) const override { return std::nullopt; }
  [[nodiscard]] std::string describe() const override { return "the user's pixel()"; }

 private:
  Settings settings_;
};

}  // namespace clcore
