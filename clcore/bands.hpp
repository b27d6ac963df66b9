// SPDX-License-Identifier: LGPL-2.1-or-later
// Cuts a frame into bands of rows, so that one is uploaded while another is worked on and a third downloaded.
#pragma once

#include <vector>

#include "clcore/device/memory.hpp"
#include "clcore/operations/operation.hpp"

namespace clcore {

struct Transfer {
  Memory *memory;
  ByteRange range;
};

struct Band {
  std::vector<Transfer> uploads;  // What the rows need beyond the earlier bands'
  Rows rows;
  std::vector<Transfer> downloads;
};

// At most `most` bands. Between them they transfer each byte of the frames' memories once.
std::vector<Band> cut_into_bands(const Operation &operation, const Frame &in, const Frame &out, int most);

}  // namespace clcore
