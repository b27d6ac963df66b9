// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>

#include "clcore/compose/body.hpp"

namespace clcore {

// Generates the stores of a block of the output, for any row of the format table. codes(component, row) must give a
// variable of `Codes` with the samples of one of the block's rows, on the component's own grid.
void write_block(Body &body, const std::function<std::string(int component, int row)> &codes);

}  // namespace clcore
