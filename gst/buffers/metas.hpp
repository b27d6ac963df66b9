// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <optional>
#include <vector>

#include "clcore/video/geometry.hpp"

namespace gstcl {

// How an output frame stands to its input, apart from places.
struct Likeness {
  bool same_colours, same_curve, applied_crop_meta, is_first_output, is_a_region;
};

// Gives `to` the timestamps and flags of `from`, and those of its metas that still hold, with their places moved.
void carry_over(GstBuffer *from, GstBuffer *to, const clcore::Placement &placement, const Likeness &likeness);

struct Region {
  clcore::Rect box;
  int id;

  bool operator==(const Region &) const = default;
};

// A buffer's regions of interest, in the order in which they were added, each cut to a frame of this size.
std::vector<Region> regions_of(GstBuffer *buffer, clcore::Size frame);

// Of a frame that an earlier scaler has cut out.
std::optional<int> region_id_of(GstBuffer *buffer);

// Says which part of the input is shown and where it lies between the borders, in place of any earlier scaler's word.
void set_picture_meta(GstBuffer *buffer, const clcore::Placement &placement, std::optional<int> region_id);

}  // namespace gstcl
