// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>

#include "clcore/compose/body.hpp"
#include "clcore/compose/sample.hpp"

namespace clcore {

// Generates the stores of a block of the output, for any row of the format table. codes(component, row) must give the
// samples of one of the block's rows, on the component's own grid.
void write_block(Body &body, const std::function<Encoded(int component, int row)> &codes);

// With 2 `phases`, a full-size component comes as its even pixels (phase 0) and its odd ones (phase 1).
void write_block(Body &body, int phases, const std::function<Encoded(int component, int row, int phase)> &codes);

}  // namespace clcore
