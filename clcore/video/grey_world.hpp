// SPDX-License-Identifier: LGPL-2.1-or-later
// White balance by the grey-world rule: a scene is grey on average.
#pragma once

#include <cstdint>

#include "clcore/video/format.hpp"
#include "clcore/video/geometry.hpp"

namespace clcore {

// The gains for R, G and B that make a mosaic's mean grey, of which the least is 1. It reads a grid of a few thousand
// cells, and leaves out those that are clipped. None if the rest lack a colour, as in the dark.
std::optional<std::array<double, 3>> grey_world_gains(const Format &format, Size size, const uint8_t *first_row,
                                                      int stride, double black_level);

}  // namespace clcore
