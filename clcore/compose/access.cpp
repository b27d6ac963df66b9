// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/access.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clcore {
namespace {

constexpr std::string_view kLaneNames = "0123456789abcdef";

int power_of_two_from(int count) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))); }

template <class Value>
bool all_equal(const std::vector<Value> &values) {
  return std::ranges::count(values, values.front()) == std::ssize(values);
}

// An expression for lanes `picks` of a vector of `lanes`.
std::string picked(const std::string &vector, int lanes, const std::vector<int> &picks) {
  if (picks == run_of(0, lanes)) return vector;
  if (std::max<size_t>(lanes, picks.size()) > kLaneNames.size())
    return picks.size() == 1 ? cat(vector, "[", picks[0], "]")
                             : cat("__builtin_shufflevector(", vector, ", ", vector, ", ", join(picks), ")");
  std::string expression = vector + ".s";
  for (const int lane : picks) expression += kLaneNames[lane];
  return expression;
}

// An expression whose lane i is lane picks[i] of pieces[i], each of which has `size` lanes.
std::string gathered(const Source &source, const std::string &type, const std::vector<std::string> &pieces, int size,
                     std::vector<int> picks) {
  const std::set<std::string> distinct(pieces.begin(), pieces.end());
  if (distinct.size() == 1 && size > 1) return picked(pieces[0], size, picks);
  if (distinct.size() == 2 && source.schedule.wide_vectors) {
    for (size_t lane = 0; lane < picks.size(); lane++) picks[lane] += pieces[lane] == *distinct.begin() ? 0 : size;
    return cat("__builtin_shufflevector(", join(distinct), ", ", join(picks), ")");
  }
  std::vector<std::string> lanes(picks.size());
  for (size_t lane = 0; lane < picks.size(); lane++) lanes[lane] = picked(pieces[lane], size, {picks[lane]});
  return source.literal(type, lanes);
}

// " >> 8", say, or the same with a vector. Nothing if all of `values` are `neutral`.
std::string applying(const char *operation, const std::string &type, const std::vector<uint32_t> &values,
                     uint32_t neutral) {
  if (all_equal(values) && values[0] == neutral) return "";
  return cat(" ", operation, " (", type, ")(", all_equal(values) ? cat(values[0]) : join(values, "u, "), "u)");
}

std::string converted(const std::string &expression, const std::string &from, const std::string &to, int lanes) {
  return from == to   ? expression
         : lanes == 1 ? cat("(", to, ")(", expression, ")")
                      : cat("CONVERT(", to, ", ", expression, ")");
}

// The size of the aligned loads or stores that a GPU covers a block's row with.
int aligned_piece_bytes(const Schedule &schedule, int block_bytes) {
  return std::gcd(block_bytes, schedule.alignment());
}

// A SIMD device widens and narrows whole vectors of bytes or shorts in one instruction. Anything else is in whole
// lanes.
int simd_unit_bytes(const Source &source, int bits_between_samples) {
  return bits_between_samples == 8 ? 1 : bits_between_samples == 16 ? 2 : source.sample_bytes;
}

enum class Side { kIn, kOut };

int block_bytes_of(const Plane &plane, const Reader::Origin &origin) {
  return plane.row_bytes(origin.step * origin.x_pixels);
}

std::string address(Body &body, Side side, int p, const Plane &plane, const Reader::Origin &origin, int row, int byte) {
  const int block_bytes = block_bytes_of(plane, origin);
  if (!body.source.schedule.simd) {
    int &alignment = (side == Side::kIn ? body.source.input_alignment : body.source.output_alignment)[p];
    alignment = std::max(alignment, aligned_piece_bytes(body.source.schedule, block_bytes));
  }
  return cat(side == Side::kIn ? "in" : "out", ".plane[", p, "], ",
             origin.y_in_pixels && plane.row_pixels > 1 ? "(y >> 1)" : "y", " + ", row, ", (long)((ulong)(uint)x / ",
             origin.step, " * ", block_bytes, ") + ", byte, ", sure");
}

void fetch_ahead(Body &body, Side side, int p, const Plane &plane, const Reader::Origin &origin, int row) {
  constexpr int kCacheLine = 64;
  for (int byte = 0; body.source.schedule.wide_vectors && byte < block_bytes_of(plane, origin); byte += kCacheLine)
    body.run(cat("fetch_ahead(", address(body, side, p, plane, origin, row, byte), ")"));
}

// A vector whose lane i belongs at bit offsets[i] of a block's row.
struct Field {
  std::string vector;
  int bits;
  std::vector<int> offsets;
};

// Units `first` on of the row that `fields` make up, one in each of `count` lanes.
std::string interleave(Body &body, const std::vector<Field> &fields, const std::vector<uint32_t> &ones, int unit_bits,
                       int first, int count) {
  const std::string type = vector_type(unsigned_type(body.source.sample_bytes), count);
  std::vector<std::string> terms;
  for (const Field &field : fields) {
    // A round brings at most one of the field's lanes to each unit. Round 0 is the rest of a lane begun earlier.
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

// Fields that share a lane's worth of a group take fewer shuffles together than one by one.
std::vector<Field> merged(Body &body, const std::vector<Field> &fields, int group_bits) {
  if (std::ranges::any_of(fields,
                          [&](const Field &field) { return field.offsets[1] - field.offsets[0] != group_bits; }))
    return fields;
  const int lane_bits = body.source.sample_bytes * 8;
  std::vector<Field> wholes;
  for (int start = 0; start < group_bits; start += lane_bits) {
    std::vector<std::string> terms;
    for (const Field &field : fields)
      if (const int shift = field.offsets[0] - start; shift >= 0 && shift < lane_bits)
        terms.push_back(cat(field.vector, " << ", shift));
    Field &whole =
        wholes.emplace_back(Field{body.let("vs", join(terms, " | ")), std::min(lane_bits, group_bits - start)});
    while (whole.offsets.size() < fields[0].offsets.size())
      whole.offsets.push_back(start + static_cast<int>(whole.offsets.size()) * group_bits);
  }
  return wholes;
}

std::vector<Field> fields_of(Body &body, const Format &format, int p, const std::function<std::string(int)> &codes) {
  const Plane &plane = format.planes[p];
  std::vector<Field> fields;
  for (int c = 0; c < kComponents; c++) {
    const Component &component = format.components[c];
    if (!format.has(c) || component.plane != p) continue;
    Field field{codes(c), component.depth};
    for (int group = 0; group < body.source.step / plane.group_pixels; group++)
      for (const int offset : component.offsets) field.offsets.push_back(group * plane.group_bytes * 8 + offset);
    // A row's last group may have room for more samples than there are. They must not depend on the input's padding.
    if (component.offsets.size() > 1) {
      const std::string existing = where_in_row(body, "vs", run_of(0, static_cast<int>(field.offsets.size())),
                                                component.subsampling.x, field.vector, "(vs)0");
      field.vector = body.let("vs", cat("sure ? ", field.vector, " : ", existing));
    }
    fields.push_back(field);
  }
  return body.source.schedule.simd ? merged(body, fields, plane.group_bytes * 8) : fields;
}

void write_row(Body &body, const Format &format, int p, int row, const std::vector<Field> &fields) {
  Source &source = body.source;
  const Plane &plane = format.planes[p];
  const int block_bytes = plane.row_bytes(source.step);
  const int aligned_bytes = aligned_piece_bytes(source.schedule, block_bytes);
  const int closest = fields[0].offsets.size() > 1 ? fields[0].offsets[1] - fields[0].offsets[0] : 32;
  const int unit = source.schedule.simd ? simd_unit_bytes(source, closest) : std::min(aligned_bytes, 4);
  const int units = ceil_div(block_bytes, unit), most = source.schedule.simd ? source.lanes : aligned_bytes / unit;

  fetch_ahead(body, Side::kOut, p, plane, {source.step}, row);
  for (int first = 0; first < units; first += most) {
    const int count = std::min(most, units - first), lanes = power_of_two_from(count);
    std::vector<uint32_t> ones(lanes);
    for (int byte = 0; byte < lanes * unit; byte++)
      if (std::ranges::count(plane.filled_bytes, (first * unit + byte) % plane.group_bytes) > 0)
        ones[byte / unit] |= 0xffU << (byte % unit * 8);
    const std::string type = vector_type(unsigned_type(unit), lanes);
    const std::string packed =
        body.let(type, converted(interleave(body, fields, ones, unit * 8, first, lanes),
                                 vector_type(unsigned_type(source.sample_bytes), lanes), type, lanes));
    for (int done = 0, size = lanes; done < count; size /= 2) {
      if (size > count - done) continue;
      body.run(cat("store_", source.access_type(unit, size), "(",
                   address(body, Side::kOut, p, plane, {source.step}, row, (first + done) * unit), ", ",
                   picked(packed, lanes, run_of(done, size)), ")"));
      done += size;
    }
  }
}

}  // namespace

std::vector<int> run_of(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::string swizzle(Body &body, const std::string &type, const std::string &vector, const std::vector<int> &picks) {
  std::vector<int> all = run_of(0, body.source.lanes);
  std::ranges::copy(picks, all.begin());
  const std::string expression = picked(vector, body.source.lanes, all);
  return expression == vector ? vector : body.let(type, expression);
}

std::string where_in_row(Body &body, const std::string &type, const std::vector<int> &offsets, int spacing,
                         const std::string &inside, const std::string &outside) {
  const std::string where = cat(body.source.literal("vm", offsets), ", (uint)x / ", spacing);
  std::vector<std::string> tests;
  if (std::ranges::min(offsets) < 0) tests.push_back(cat("after_start(", where, ")"));
  // A lane that repeats an earlier sample is past the end only if it is not stored.
  if (offsets[0] >= 0 || spacing > 1)
    tests.push_back(cat("before_end(", where, ", (uint)(out.width + ", spacing - 1, ") / ", spacing, ", sure ? ",
                        body.source.step / spacing, " : 0)"));
  return body.let(type, cat(body.let("vm", join(tests, " & ")), " ? ", inside, " : ", outside));
}

std::string where_in_frame(Body &body, int row, const std::string &inside, const std::string &outside) {
  return body.let("vf", cat("(SIMD && sure) || (uint)(y + ", row, ") < (uint)out.height ? ", inside, " : ", outside));
}

std::string shifted(Body &body, const std::string &type, int shift, int distance,
                    const std::function<std::string(int)> &read) {
  if (shift == 0) return read(0);
  const std::string nearer = shifted(body, type, shift < 0 ? shift + 1 : shift - 1, distance, read);
  return where_in_row(body, type, run_of(shift * distance, body.source.step), 1, read(shift * distance), nearer);
}

std::string Reader::codes(int c, int row, int first, int count, int every) {
  Source &source = body_.source;
  const Component &component = format_.components[c];
  const Plane &plane = format_.planes[component.plane];
  const int in_group = static_cast<int>(component.offsets.size()), spacing = plane.group_bytes * 8 / in_group;
  const auto bit_of = [&](int sample) {
    const int group = floor_div(sample, in_group);
    return group * plane.group_bytes * 8 + component.offsets[sample - group * in_group];
  };

  // The row is read in pieces of `most` units from unit `start`.
  const int aligned_bytes = aligned_piece_bytes(source.schedule, block_bytes_of(plane, origin_));
  const bool simd = source.schedule.simd;
  const int unit = simd ? simd_unit_bytes(source, spacing) : std::min(aligned_bytes, 4), unit_bits = unit * 8;
  const int most = simd ? source.lanes : aligned_bytes / unit;
  const int first_bit = spacing <= 32 ? bit_of(first) : floor_div(first, in_group) * plane.group_bytes * 8;
  const int start = simd ? floor_div(first_bit, unit_bits) : 0,
            last = floor_div(bit_of(first + (count - 1) * every), unit_bits);

  const int size = simd ? std::clamp(power_of_two_from(last + 1 - start), 2, most) : most;
  const std::string type = source.access_type(unit, size);

  fetch_ahead(body_, Side::kIn, component.plane, plane, origin_, row);
  std::vector<std::string> pieces;
  std::vector<int> picks;
  std::vector<uint32_t> shifts;
  for (int lane = 0; lane < source.lanes; lane++) {
    const int bit = bit_of(first + std::min(lane, count - 1) * every), index = floor_div(bit, unit_bits);
    const int piece = start + floor_div(index - start, most) * most;

    // Only `step` pixels from the origin are known to exist, though a block of chroma may stand for more.
    const bool own = simd || (piece >= 0 && piece * unit < plane.row_bytes(origin_.step));
    pieces.push_back(body_.load(
        type, cat("load_", type, "(", address(body_, Side::kIn, component.plane, plane, origin_, row, piece * unit),
                  ", ", own, ")")));
    // Unused lanes take whatever makes the shuffle simplest.
    picks.push_back(lane < count ? index - piece : std::min(lane, size - 1));

    shifts.push_back(bit - index * unit_bits);
  }

  const std::string units_type = vector_type(unsigned_type(unit), source.lanes);
  const std::string units = gathered(source, units_type, pieces, size, picks);
  const std::string words = body_.let(
      "vs", converted(units, units_type, vector_type(unsigned_type(source.sample_bytes), source.lanes), source.lanes));
  return body_.let("vs", cat("(", words, applying(">>", "vs", shifts, 0), ")",
                             applying("&", "vs", {low_bits(component.depth)}, low_bits(unit_bits))));
}

void write_block(Body &body, const Format &format, const std::function<std::string(int, int)> &codes) {
  for (int row = 0; row < body.source.rows; row++) {
    for (int p = 0; p < std::ssize(format.planes); p++) {
      const int row_pixels = format.planes[p].row_pixels;
      if ((row + 1) % row_pixels != 0) continue;
      write_row(body, format, p, row / row_pixels,
                fields_of(body, format, p, [&](int component) { return codes(component, row / row_pixels); }));
    }
  }
}

}  // namespace clcore
