// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/writer.hpp"

#include <algorithm>

#include "clcore/compose/vectors.hpp"
#include "clcore/compose/window.hpp"

namespace clcore {
namespace {

// A vector whose lane i belongs at bit offsets[i] of a block's row.
struct BitField {
  std::string vector;
  int bits;
  std::vector<int> offsets;
};

// Packs `fields` into the row that they make up, and returns `count` of its units from `first` on, one in each lane.
// Each unit also gets its entry of `ones`.
std::string interleave(Body &body, const std::vector<BitField> &fields, const std::vector<uint32_t> &ones,
                       int unit_bits, int first, int count) {
  const std::string type = vector_type(unsigned_type(body.source.lane_bytes), count);
  std::vector<std::string> terms;
  for (const BitField &field : fields) {
    // Several of a field's lanes may land in one unit, so they go in rounds: a shuffle, a shift and a mask that bring
    // at most one lane to each unit. Round 0 has the high bits of lanes that began in the unit before.
    struct Round {
      std::vector<int> picks;
      std::vector<uint32_t> shifts, masks;
    };
    std::map<int, Round> rounds;
    for (int unit = 0; unit < count; unit++) {
      int number = 0;
      for (int lane = 0; lane < std::ssize(field.offsets); lane++) {
        const int shift = field.offsets[lane] - (first + unit) * unit_bits;
        if (shift <= -field.bits || shift >= unit_bits) continue;
        const Round empty{run_of(0, count), std::vector<uint32_t>(count, std::abs(shift)),
                          std::vector<uint32_t>(count)};
        Round &round = rounds.try_emplace(shift < 0 ? 0 : ++number, empty).first->second;
        round.picks[unit] = lane;
        round.shifts[unit] = std::abs(shift);
        round.masks[unit] = UINT32_MAX;
      }
    }
    for (auto &[number, round] : rounds) {
      for (int &lane : round.picks) lane %= body.source.lanes;
      terms.push_back(cat("((", picked(field.vector, body.source.lanes, round.picks),
                          applying(number == 0 ? ">>" : "<<", type, round.shifts, 0), ")",
                          applying("&", type, round.masks, UINT32_MAX), ")"));
    }
  }
  return body.let(type, join(terms, " | ") + applying("|", type, ones, 0));
}

// Where each field comes once in a group, joins those that fit in one lane, since they then share their shuffles.
std::vector<BitField> merged(Body &body, const std::vector<BitField> &fields, int group_bits) {
  if (std::ranges::any_of(fields,
                          [&](const BitField &field) { return field.offsets[1] - field.offsets[0] != group_bits; }))
    return fields;
  const int lane_bits = body.source.lane_bytes * 8;
  std::vector<BitField> wholes;
  for (int start = 0; start < group_bits; start += lane_bits) {
    std::vector<std::string> terms;
    for (const BitField &field : fields)
      if (const int shift = field.offsets[0] - start; shift >= 0 && shift < lane_bits)
        terms.push_back(cat(field.vector, " << ", shift));
    BitField &whole =
        wholes.emplace_back(BitField{body.let("Codes", join(terms, " | ")), std::min(lane_bits, group_bits - start)});
    while (whole.offsets.size() < fields[0].offsets.size())
      whole.offsets.push_back(start + static_cast<int>(whole.offsets.size()) * group_bits);
  }
  return wholes;
}

std::vector<BitField> bit_fields_of(Body &body, const Format &format, int p,
                                    const std::function<std::string(int)> &codes) {
  const Plane &plane = format.planes[p];
  std::vector<BitField> fields;
  for (int c = 0; c < kComponents; c++) {
    const Component &component = format.components[c];
    if (!format.has(c) || component.plane != p) continue;
    BitField field{codes(c), component.depth};
    for (int group = 0; group < body.source.step / plane.group_pixels; group++)
      for (const int offset : component.offsets) field.offsets.push_back(group * plane.group_bytes * 8 + offset);
    // A row's last group may have room for more samples than the row has. Those are written as 0.
    if (component.offsets.size() > 1) {
      const std::string existing = where_in_row(body, "Codes", run_of(0, static_cast<int>(field.offsets.size())),
                                                component.subsampling.x, field.vector, "(Codes)0");
      field.vector = body.let("Codes", cat("unchecked ? ", field.vector, " : ", existing));
    }
    fields.push_back(field);
  }
  return body.source.schedule.simd ? merged(body, fields, plane.group_bytes * 8) : fields;
}

void write_row(Body &body, int p, int row, const std::vector<BitField> &fields) {
  Source &source = body.source;
  const PlaneAccess access(body, kOut, p, {source.step});
  const std::vector<int> &offsets = fields[0].offsets;
  const auto [unit_bytes, most_units] = access.pieces(offsets.size() > 1 ? offsets[1] - offsets[0] : 32);
  const int units = ceil_div(access.block_bytes, unit_bytes);

  access.prefetch(row);
  for (int first = 0; first < units; first += most_units) {
    const int count = std::min(most_units, units - first), lanes = power_of_two_from(count);
    std::vector<uint32_t> ones(lanes);
    for (int byte = 0; byte < lanes * unit_bytes; byte++)
      if (std::ranges::count(access.plane.filled_bytes, (first * unit_bytes + byte) % access.plane.group_bytes) > 0)
        ones[byte / unit_bytes] |= 0xffU << (byte % unit_bytes * 8);
    const std::string type = vector_type(unsigned_type(unit_bytes), lanes);
    const std::string packed =
        body.let(type, converted(interleave(body, fields, ones, unit_bytes * 8, first, lanes),
                                 vector_type(unsigned_type(source.lane_bytes), lanes), type, lanes));
    // A store's size is a power of two, so a count such as 12 takes several.
    for (int done = 0, size = lanes; done < count; size /= 2) {
      if (size > count - done) continue;
      body.run(call("store_" + source.access_type(unit_bytes, size), access.address(row, (first + done) * unit_bytes),
                    picked(packed, lanes, run_of(done, size))));
      done += size;
    }
  }
}

}  // namespace

void write_block(Body &body, const std::function<std::string(int, int)> &codes) {
  const Format &format = body.source.format_of(kOut);
  for (int row = 0; row < body.source.rows; row++) {
    for (int p = 0; p < std::ssize(format.planes); p++) {
      const int row_pixels = format.planes[p].row_pixels;
      if ((row + 1) % row_pixels != 0) continue;
      write_row(body, p, row / row_pixels,
                bit_fields_of(body, format, p, [&](int component) { return codes(component, row / row_pixels); }));
    }
  }
}

}  // namespace clcore
