// SPDX-License-Identifier: LGPL-2.1-or-later
// What Canny's passes keep for each tile of 8 rows. A mask has a byte for each row, and a bit for each pixel.
#ifndef CLVIDEO_SHARED_CANNY_TILE_H
#define CLVIDEO_SHARED_CANNY_TILE_H

#ifndef __OPENCL_C_VERSION__
#include "kernels/shared/arguments.h"
#endif

enum { kTileRows = 8, kNodesInTile = 16 };

// The pixels that thinning kept.
typedef struct {
  Uint64 weak, strong;
} TileMarks;

// What is known of the weak pixels from the tile and its neighbours alone. It is written only if there are any.
// A connected group is in doubt if one of its pixels is.
typedef struct {
  Uint64 kept, in_doubt;
} TileVerdict;

// The tile's part of the union-find forest: a node for each square of 2 by 2 pixels.
typedef struct {
  unsigned parent[kNodesInTile];
} TileNodes;

#endif
