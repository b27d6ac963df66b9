// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/reader.hpp"

#include <algorithm>

#include "clcore/compose/interleaving.hpp"
#include "clcore/compose/vectors.hpp"

namespace clcore {

std::string Reader::codes(int c, int row, int first, int count, int every) {
  Source &source = body_.source;
  const Component &component = format.components[c];
  const PlaneAccess access(body_, frame_, component.plane, origin_, edges_);
  const Plane &plane = access.plane;
  if (origin_.y_in_pixels)
    source.reach = std::max({source.reach, -row * plane.row_pixels, (row + 1) * plane.row_pixels - source.rows});

  const int group_bits = plane.group_bytes * 8;
  const int in_group = static_cast<int>(component.offsets.size()), spacing = group_bits * every / in_group;
  const auto bit_of = [&](int sample) {
    const int group = floor_div(sample, in_group);
    return group * group_bits + component.offsets[sample - group * in_group];
  };
  access.prefetch(row);

  if (access.shuffles_in_pieces(spacing)) {
    // All the samples of a group share the loads, and those in one word the shuffles too.
    const int start = floor_div(bit_of(first), spacing) * spacing, lane_bits = source.lane_bytes * 8;
    const bool is_in_words = spacing % lane_bits == 0;
    const int bit = bit_of(first) - start, shift = bit % (is_in_words ? lane_bits : 8);
    const auto load = [&](int byte, int lanes) {
      const std::string type = source.access_type(source.lane_bytes, lanes);
      return body_.load(type, call("load_" + type, access.address(row, start / 8 + byte), false));
    };
    const int size = is_in_words ? source.lane_bytes : ceil_div(shift + component.depth, 8);
    return bit_field(body_, Interleaving(body_, spacing / 8, count).take_apart(load, (bit - shift) / 8, size),
                     {static_cast<uint32_t>(shift)}, component.depth, lane_bits);
  }

  const auto [unit_bytes, most_units] = access.pieces(spacing);
  const int unit_bits = unit_bytes * 8;

  // A GPU's pieces are aligned to the block's origin. A CPU's start at the first sample, and are no longer than needed.
  int start = 0, size = most_units;
  if (source.schedule.simd) {
    start = floor_div(spacing <= 32 ? bit_of(first) : floor_div(first, in_group) * group_bits, unit_bits);
    const int last = floor_div(bit_of(first + (count - 1) * every), unit_bits);
    size = std::clamp(power_of_two_from(last + 1 - start), 2, most_units);
  }
  const std::string type = source.access_type(unit_bytes, size);

  std::vector<std::string> pieces;
  std::vector<int> picks;
  std::vector<uint32_t> shifts;
  for (int lane = 0; lane < source.lanes; lane++) {
    const int bit = bit_of(first + std::min(lane, count - 1) * every), unit = floor_div(bit, unit_bits);
    const int piece = start + floor_div(unit - start, most_units) * most_units;
    // Only `step` pixels from the origin are known to exist, though a block of chroma may stand for more.
    const bool own = piece >= 0 && piece * unit_bytes < plane.row_bytes(origin_.step);
    pieces.push_back(body_.load(type, call("load_" + type, access.address(row, piece * unit_bytes), own)));
    // Unused lanes take whatever makes the shuffle simplest.
    picks.push_back(lane < count ? unit - piece : std::min(lane, size - 1));
    shifts.push_back(bit - unit * unit_bits);
  }

  const std::string units_type = vector_type(unsigned_type(unit_bytes), source.lanes);
  const std::string units = gathered(source, units_type, pieces, size, picks);
  const std::string words = body_.let(
      "Codes", converted(units, units_type, vector_type(unsigned_type(source.lane_bytes), source.lanes), source.lanes));
  return bit_field(body_, words, shifts, component.depth, unit_bits);
}

}  // namespace clcore
