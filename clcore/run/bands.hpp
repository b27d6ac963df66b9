// SPDX-License-Identifier: LGPL-2.1-or-later
// Cuts a frame into bands of rows, so that one is uploaded while another is worked on and a third is downloaded.
#pragma once

#include <vector>

#include "clcore/device/memory.hpp"
#include "clcore/run/operation.hpp"

namespace clcore {

struct MemoryPart {
  Memory *memory;
  ByteRange range;
};

struct Band {
  std::vector<MemoryPart> inputs;  // What its rows need beyond what the earlier bands did
  Rows rows;
  std::vector<MemoryPart> outputs;
};

// Up to `count` bands of about equal height, or a single one if the operation or a frame's layout allows no others.
// Together they have each byte of each frame's memories once.
std::vector<Band> cut_into_bands(const Operation &operation, const Frames &frames, int count);

}  // namespace clcore
