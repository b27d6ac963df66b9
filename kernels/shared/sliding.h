// SPDX-License-Identifier: LGPL-2.1-or-later
// How a sliding window is cut up. kernels/sliding/strips.cl explains it.
#ifndef CLVIDEO_SHARED_SLIDING_H
#define CLVIDEO_SHARED_SLIDING_H

typedef struct {
  int radius_across, radius_down;  // In samples of one component
  // The next three are in words, and multiples of LANES.
  int strip_width;
  int margin;  // Of a line, on either side of the strip
  int line_size;
  int lines_at_once, rows_in_group;
} Sliding;

#endif
