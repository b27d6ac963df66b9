// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/writer.hpp"

#include <algorithm>

#include "clcore/compose/interleaving.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/window.hpp"

namespace clcore {
namespace {

// A vector whose lane i belongs at bit offsets[i] of a block's row.
struct BitField {
  [[nodiscard]] int spacing() const { return offsets.size() > 1 ? offsets[1] - offsets[0] : 32; }

  Encoded vector;
  int bits;
  std::vector<int> offsets;
};

// Packs `fields` into the row that they make up, and returns `count` of its units from `first` on, one in each lane.
std::string interleave(Body &body, const std::vector<BitField> &fields, int unit_bits, int first, int count) {
  const std::string type = vector_type(unsigned_type(body.source.lane_bytes), count);
  const Format &format = body.source.format_of(kOut);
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
      const int place = format.has_split_samples() ? format.stored_byte(first + unit) : first + unit;
      int number = 0;
      for (int lane = 0; lane < std::ssize(field.offsets); lane++) {
        const int shift = field.offsets[lane] - place * unit_bits;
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
      terms.push_back(cat("((", picked(field.vector.codes, body.source.lanes, round.picks),
                          applying(number == 0 ? ">>" : "<<", type, round.shifts, 0), ")",
                          applying("&", type, round.masks, UINT32_MAX), ")"));
    }
  }
  return body.let(type, join(terms, " | "));
}

// The fields that lie in the lane-sized word from bit `start` on, as one.
std::string word_of(Body &body, const std::vector<BitField> &fields, int start) {
  const int lane_bytes = body.source.lane_bytes;
  std::vector<std::string> terms, bytes(lane_bytes, "(Ints)0");
  bool all_are_bytes = true, any_is_unlimited = false;
  for (const auto &[vector, bits, offsets] : fields) {
    const int shift = offsets[0] - start;
    if (shift < 0 || shift >= lane_bytes * 8) continue;
    terms.push_back(cat(vector.codes, " << ", shift));
    bytes[shift / 8] = vector.unlimited.empty() ? call("CONVERT", "Ints", vector.codes) : vector.unlimited;
    all_are_bytes = all_are_bytes && bits == 8;
    any_is_unlimited = any_is_unlimited || !vector.unlimited.empty();
  }
  return terms.size() > 1 && all_are_bytes && any_is_unlimited ? saturated_bytes(body, bytes)
                                                               : body.let("Codes", join(terms, " | "));
}

bool are_spaced_alike(const std::vector<BitField> &fields) {
  const int spacing = fields[0].spacing();
  return std::ranges::all_of(fields, [&](const BitField &field) {
    return field.spacing() == spacing && field.offsets[0] < spacing &&
           field.offsets.back() - field.offsets[0] == spacing * (std::ssize(field.offsets) - 1);
  });
}

// Joins the fields that fit in one lane, since they then share their shuffles. They must be spaced alike.
std::vector<BitField> merged(Body &body, const std::vector<BitField> &fields) {
  const int lane_bits = body.source.lane_bytes * 8, spacing = fields[0].spacing();
  std::vector<BitField> words;
  for (int start = 0; start < spacing; start += lane_bits)
    words.push_back({word_of(body, fields, start), std::min(lane_bits, spacing - start),
                     run_of(start, static_cast<int>(fields[0].offsets.size()), spacing)});
  return words;
}

// Adds a field for each of the `phases` of samples that lie at `offsets` in each of the block's groups.
void add_fields(std::vector<BitField> &fields, const Source &source, const Plane &plane,
                const std::vector<int> &offsets, int bits, int phases,
                const std::function<Encoded(int phase, int count)> &codes) {
  const int in_group = static_cast<int>(offsets.size()), count = source.step / plane.group_pixels * in_group / phases;
  for (int phase = 0; phase < phases; phase++) {
    BitField &field = fields.emplace_back(BitField{codes(phase, count), bits});
    for (const int sample : run_of(phase, count, phases))
      field.offsets.push_back(sample / in_group * plane.group_bytes * 8 + offsets[sample % in_group]);
  }
}

std::vector<BitField> bit_fields_of(Body &body, const Format &format, int p, int phases,
                                    const std::function<Encoded(int component, int phase)> &codes) {
  const Plane &plane = format.planes[p];
  std::vector<BitField> fields;
  for (int c = 0; c < kComponents; c++) {
    const Component &component = format.components[c];
    if (!format.has(c) || component.plane != p) continue;
    const int own_phases = component.subsampling.x > 1 ? 1 : phases;
    // A sample of a big-endian word is stored as the whole word.
    const bool swaps = format.word_bytes == 2;
    const int shift = swaps ? component.offsets[0] % 16 : 0;
    std::vector<int> offsets = component.offsets;
    for (int &offset : offsets) offset -= shift;
    add_fields(fields, body.source, plane, offsets, swaps ? 16 : component.depth, own_phases,
               [&](int phase, int count) {
                 Encoded encoded = codes(c, phase);
                 if (swaps) encoded = body.let("Codes", call("swap_bytes", cat(encoded.codes, " << ", shift)));
                 if (component.offsets.size() == 1) return encoded;
                 // A row's last group may have room for more samples than the row has. Those are written as 0.
                 const auto or_zero = [&](const char *type, const std::string &vector) {
                   const std::string existing = where_in_row(body, type, run_of(phase, count, own_phases),
                                                             component.subsampling.x, vector, cat("(", type, ")0"));
                   return body.let(type, cat("unchecked ? ", vector, " : ", existing));
                 };
                 encoded.codes = or_zero("Codes", encoded.codes);
                 if (!encoded.unlimited.empty()) encoded.unlimited = or_zero("Ints", encoded.unlimited);
                 return encoded;
               });
  }
  for (const Filler &filler : plane.fillers)
    add_fields(fields, body.source, plane, {filler.offset}, filler.bits, phases,
               [&](int, int) { return body.let("Codes", cat("(Codes)", low_bits(filler.bits))); });
  return fields;
}

void write_row(Body &body, int p, int row, std::vector<BitField> fields) {
  Source &source = body.source;
  const PlaneAccess access(body, kOut, p, {source.step});
  const int spacing = fields[0].spacing();
  const bool can_merge =
      source.schedule.simd && !source.format_of(kOut).has_split_samples() && are_spaced_alike(fields);
  if (can_merge) fields = merged(body, fields);
  access.prefetch(row);

  if (can_merge && access.shuffles_in_pieces(spacing)) {
    std::vector<std::string> words(fields.size());
    std::ranges::transform(fields, words.begin(), [](const BitField &field) { return field.vector.codes; });
    Interleaving(body, spacing / 8, static_cast<int>(fields[0].offsets.size()))
        .put_together(words, [&](int byte, int size, const std::string &bytes) {
          body.run(call("store_" + source.access_type(1, size), access.address(row, byte), bytes));
        });
    return;
  }

  const auto [unit_bytes, most_units] = access.pieces(spacing);
  const int units = ceil_div(access.block_bytes, unit_bytes);
  for (int first = 0; first < units; first += most_units) {
    const int count = std::min(most_units, units - first), lanes = power_of_two_from(count);
    const std::string type = vector_type(unsigned_type(unit_bytes), lanes);
    const std::string packed =
        body.let(type, converted(interleave(body, fields, unit_bytes * 8, first, lanes),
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

void write_block(Body &body, int phases, const std::function<Encoded(int, int, int)> &codes) {
  const Format &format = body.source.format_of(kOut);
  for (int row = 0; row < body.source.rows; row++) {
    for (int p = 0; p < std::ssize(format.planes); p++) {
      const int row_pixels = format.planes[p].row_pixels;
      if ((row + 1) % row_pixels != 0) continue;
      write_row(body, p, row / row_pixels, bit_fields_of(body, format, p, phases, [&](int component, int phase) {
                  return codes(component, row / row_pixels, phase);
                }));
    }
  }
}

void write_block(Body &body, const std::function<Encoded(int, int)> &codes) {
  write_block(body, 1, [&](int component, int row, int) { return codes(component, row); });
}

}  // namespace clcore
