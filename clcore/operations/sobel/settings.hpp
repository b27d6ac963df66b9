// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/video/encoding.hpp"

namespace clcore {

enum class SobelMode { kGradient, kX, kY, kEdges, kCanny };
enum class SobelOperator { kSobel, kScharr, kPrewitt };
enum class SobelNorm { kL1, kL2 };
enum class SobelBorder { kReplicate, kBlack };

// For Sobel and for Canny. `in` is YUV, RGB or grey, and `out` has the same format or is grey.
struct SobelSettings {
  // What the kernels' text follows from.
  struct Recipe {
    Encoding in, out;
    SobelMode mode = SobelMode::kGradient;
    SobelOperator weights = SobelOperator::kSobel;
    SobelNorm norm = SobelNorm::kL1;
    SobelBorder border = SobelBorder::kReplicate;

    bool operator==(const Recipe &) const = default;
  } recipe;
  // These are on a scale where white is 255.
  double low_threshold = 50, high_threshold = 150, scale = 1;
};

}  // namespace clcore
