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

// The rows at which `count` bands of about equal height end.
std::vector<int> even_band_ends(int height, int count);

// The ends of bands that each need no more than one further band of an input that arrives in `input_band_ends`.
std::vector<int> following_band_ends(const Operation &operation, const Frames &frames,
                                     const std::vector<int> &input_band_ends);

// Bands that end at `ends`, or a single one if the operation or a frame's layout allows no others. Together they have
// each byte of each frame's memories once.
std::vector<Band> cut_into_bands(const Operation &operation, const Frames &frames, std::vector<int> ends);

}  // namespace clcore
