// SPDX-License-Identifier: LGPL-2.1-or-later
// Every element of the plugin. Each is defined in this folder.
#pragma once

#include <array>

#include "gst/element_kind.hpp"

namespace gstcl {

extern const ElementKind kCvtColor, kConvertScale, kDeinterlace, kMedian, kSobel, kBlur, kMorphology, kInRange,
    kDebayer, kKernel;
inline constexpr std::array kElements{&kCvtColor, &kConvertScale, &kDeinterlace, &kMedian,  &kSobel,
                                      &kBlur,     &kMorphology,   &kInRange,     &kDebayer, &kKernel};

}  // namespace gstcl
