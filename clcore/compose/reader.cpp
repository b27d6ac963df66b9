// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/reader.hpp"

#include <algorithm>

#include "clcore/compose/interleaving.hpp"
#include "clcore/compose/vectors.hpp"

namespace clcore {

std::string Reader::codes(int c, int row, int first, int count, int every) {
  std::string &known = known_codes_[{c, row, first, count, every}];
  if (known.empty()) known = new_codes(c, row, first, count, every);
  return known;
}

std::string Reader::new_codes(int c, int row, int first, int count, int every) {
  Source &source = body_.source;
  const Component &component = format.components[c];
  const PlaneAccess access(body_, frame_, component.plane, origin_, edges_);
  const Plane &plane = access.plane;
  if (origin_.y_in_pixels)
    source.reach = std::max({source.reach, -row * plane.row_pixels, (row + 1) * plane.row_pixels - source.rows});
  // One prefetch for each row is enough, so the rows above and below a block are left to the blocks that own them.
  if (row >= 0 && row * plane.row_pixels < source.rows) access.prefetch(row);

  const int group_bits = plane.group_bytes * 8;
  const int in_group = static_cast<int>(component.offsets.size()), spacing = group_bits * every / in_group;
  std::vector<int> offsets = run_of(first, count, every);
  for (int &sample : offsets)
    sample = floor_div(sample, in_group) * group_bits + component.offsets[floor_mod(sample, in_group)];
  if (format.word_bytes == 1 && !format.has_split_samples())
    return fields(access, row, offsets, spacing, component.depth);

  // Each sample lies within two bytes, which are put in order first.
  const int unit_bits = format.has_split_samples() ? 8 : 16;
  const auto units = [&](int next) {
    std::vector<int> starts = offsets;
    for (int &bit : starts)
      bit = unit_bits == 8 ? 8 * format.stored_byte(floor_div(bit, 8) + next) : floor_div(bit, 16) * 16;
    return fields(access, row, starts, spacing, unit_bits);
  };
  const std::string words = unit_bits == 8 ? cat(units(0), " | ", units(1), " << 8") : call("swap_bytes", units(0));
  std::vector<uint32_t> shifts(source.lanes);
  for (int lane = 0; lane < source.lanes; lane++)
    shifts[lane] = floor_mod(offsets[std::min(lane, count - 1)], unit_bits);
  return bit_field(body_, body_.let("Codes", words), shifts, component.depth, 16);
}

// Lane i gets `bits` from bit offsets[i] of the row on. The offsets are `spacing` apart on average.
std::string Reader::fields(const PlaneAccess &access, int row, const std::vector<int> &offsets, int spacing, int bits) {
  Source &source = body_.source;
  const Plane &plane = access.plane;
  const int count = static_cast<int>(offsets.size());
  if (access.shuffles_in_pieces(spacing)) {
    // All the samples of a group share the loads, and those in one word the shuffles too.
    const int start = floor_div(offsets[0], spacing) * spacing, lane_bits = source.lane_bytes * 8;
    const bool is_in_words = spacing % lane_bits == 0;
    const int bit = offsets[0] - start, shift = bit % (is_in_words ? lane_bits : 8);
    const auto load = [&](int byte, int lanes) {
      const std::string type = source.access_type(source.lane_bytes, lanes);
      return body_.load(type, call("load_" + type, access.address(row, start / 8 + byte), false));
    };
    const int size = is_in_words ? source.lane_bytes : ceil_div(shift + bits, 8);
    return bit_field(body_, Interleaving(body_, spacing / 8, count).take_apart(load, (bit - shift) / 8, size),
                     {static_cast<uint32_t>(shift)}, bits, lane_bits);
  }

  auto [unit_bytes, most_units] = access.pieces(spacing);
  const int unit_bits = unit_bytes * 8;

  // A GPU's pieces are aligned to the block's origin. A CPU's start at the first sample, and are no longer than needed.
  int start = 0, size = most_units;
  if (source.schedule.simd) {
    const int group_bits = plane.group_bytes * 8;
    const bool starts_at_group = spacing > 32 || format.has_split_samples();
    if (format.has_split_samples() && source.schedule.clang_vectors) most_units = 64;  // So that two pieces are enough
    start = floor_div(starts_at_group ? floor_div(offsets[0], group_bits) * group_bits : offsets[0], unit_bits);
    size = std::clamp(power_of_two_from(floor_div(std::ranges::max(offsets), unit_bits) + 1 - start), 2, most_units);
  }
  const std::string type = source.access_type(unit_bytes, size);

  std::vector<std::string> pieces;
  std::vector<int> picks;
  std::vector<uint32_t> shifts;
  for (int lane = 0; lane < source.lanes; lane++) {
    const int bit = offsets[std::min(lane, count - 1)], unit = floor_div(bit, unit_bits);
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
  return bit_field(body_, words, shifts, bits, unit_bits);
}

}  // namespace clcore
