// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/video/plan.hpp"

namespace clcore {

// The steps from the R, G and B of one light to those of another. Both run from 0 to 1.
std::vector<Step> light_steps(const LightChange &change);

}  // namespace clcore
