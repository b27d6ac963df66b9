// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/operation.hpp"
#include "clcore/video/encoding.hpp"

namespace clcore {

enum class SobelMode { kGradient, kX, kY, kEdges, kCanny };
enum class SobelOperator { kSobel, kScharr, kPrewitt };
enum class SobelNorm { kL1, kL2 };
enum class SobelBorder { kReplicate, kBlack };

struct SobelSettings {
  SobelMode mode = SobelMode::kGradient;
  SobelOperator weights = SobelOperator::kSobel;
  SobelNorm norm = SobelNorm::kL1;
  SobelBorder border = SobelBorder::kReplicate;
  // These are on a scale where white is 255, and a change of them compiles nothing.
  double low_threshold = 50, high_threshold = 150, scale = 1;

  bool operator==(const SobelSettings &) const = default;
};

// Gradients and edges of YUV, RGB or grey. `out` has the format of `in`, or is grey.
std::unique_ptr<Operation> make_sobel(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
                                      const SobelSettings &settings = {});

// Gives what make_sobel() returned new thresholds and a new scale. False if `settings` differ in more than those.
bool retune_sobel(Operation &sobel, const SobelSettings &settings);

}  // namespace clcore
