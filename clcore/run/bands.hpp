// SPDX-License-Identifier: LGPL-2.1-or-later
// Cuts a frame into bands of rows, so that one is uploaded while another is worked on and a third is downloaded.
#pragma once

#include <climits>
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

// Bands of `band_rows`, rounded up, and one with the rest. There are no more than `most`, and only one if the operation
// or a frame's layout allows no others. Together they have each byte of each frame's memories once.
std::vector<Band> cut_into_bands(const Operation &operation, const Frames &frames, int band_rows, int most = INT_MAX);

// The height of the tallest first band that needs only so many rows of the input, or 0.
int band_rows_within(const Operation &operation, const Frames &frames, int input_rows);

}  // namespace clcore
