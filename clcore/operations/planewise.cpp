// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/planewise.hpp"

#include <algorithm>
#include <bit>

#include "clcore/compose/reader.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

using Components = std::bitset<kComponents>;

int word_bits(const Format &format) {
  return static_cast<int>(std::bit_ceil(std::max(format.components[0].depth, 8) + 0U));
}

// Whether each sample has a word to itself, and each component comes once in a plane's group. The plane can then be
// filtered as a grey picture of words, in which a sample's neighbours are a group apart.
bool has_plain_words(const Format &format) {
  std::set<std::pair<int, int>> words;
  for (const Component &component : format.components) {
    if (component.depth == 0) continue;
    const int bits = word_bits(format), word = component.offsets[0] / bits;
    if (component.offsets.size() > 1 || (component.offsets[0] + component.depth - 1) / bits != word ||
        !words.emplace(component.plane, word).second)
      return false;
  }
  return format.coding != Coding::kBigEndian;
}

// The same samples, each component in a plane of its own.
Format planar_twin(const Format &format) {
  std::vector<std::string> planes;
  for (int c = 0; c < kComponents; c++)
    if (const int depth = format.components[c].depth; depth > 0)
      planes.push_back(cat("abcA"[c] + std::string(), depth, " x", word_bits(format) - depth));
  return {"planar " + format.name, format.model, join(planes, " | "), format.chroma};
}

WordPlane::Masks masks_of(const Format &format, int p, Components filtered) {
  const int bits = word_bits(format), words = format.planes[p].group_bytes * 8 / bits;
  WordPlane::Masks masks{std::vector<uint32_t>(words), std::vector<uint32_t>(words), std::vector<uint32_t>(words)};
  for (int c = 0; c < kComponents; c++) {
    const Component &component = format.components[c];
    if (!format.has(c) || component.plane != p) continue;
    (filtered[c] ? masks.filtered : masks.copied)[component.offsets[0] / bits] = low_bits(component.depth)
                                                                                 << component.offsets[0] % bits;
  }
  for (const Filler &filler : format.planes[p].fillers) masks.filled[filler.offset / bits] = low_bits(bits);
  return masks;
}

// Whether one vector of masks serves every block. Blocks are a power of two wide, so a group of 3 words must be
// uniform.
bool masks_repeat(const Format &format, Components filtered) {
  for (int p = 0; p < std::ssize(format.planes); p++) {
    const std::vector<uint32_t> masks = masks_of(format, p, filtered).filtered;
    if (!std::has_single_bit(masks.size()) && std::ranges::min(masks) != std::ranges::max(masks)) return false;
  }
  return true;
}

bool needs_unpacking(const Format &format, Components filtered) {
  return !has_plain_words(format) || !masks_repeat(format, filtered);
}

Program copying(const Schedule &schedule, const WordPlane &plane) {
  Source source = plane.begin_comparing(schedule, schedule.median[0].shape);
  Body body(source);
  write_block(body, [&](int, int row) { return plane.merged(body, row, {"(Codes)0"}); });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

Source WordPlane::begin_source(const Schedule &schedule, BlockShape shape, Lanes lanes) const {
  if (distance() == 4) shape.lanes = std::max(shape.lanes, 4);
  return {schedule, shape, lanes, {{kIn, words}, {kOut, words}}};
}

Source WordPlane::begin_comparing(const Schedule &schedule, BlockShape shape) const {
  // A CPU fills a register with words, and a GPU gives each word a register.
  const int lane_bytes = schedule.simd ? word_bits() / 8 : 4;
  if (schedule.simd) shape.lanes /= lane_bytes;
  Source source = begin_source(schedule, shape, Lanes::codes(lane_bytes));
  append_keys(source);
  return source;
}

void WordPlane::append_keys(Source &source) const {
  source.define("SAMPLE_BITS", word_bits());
  source.define("ALL_BITS", cat("((Code)", low_bits(word_bits()), "u)"));
  source.define("SAMPLES_ARE_FLOATS", floats);
  source.append(kernels::keys);
}

// Whatever a producer left in a word's spare bits must not affect the order.
std::string WordPlane::keys(Body &body, const std::string &codes) const {
  return body.let("Codes", cat("to_key(", codes, " & (Codes)(Code)", sample_mask(), "u)"));
}

Encoded WordPlane::merged(Body &body, int row, const Encoded &filtered) const {
  if (std::ranges::min(masks.filtered) == low_bits(word_bits())) return filtered;
  const Source &source = body.source;
  const auto in_lanes = [&](const std::vector<uint32_t> &pattern) {
    std::vector<std::string> lanes(source.lanes);
    for (size_t lane = 0; lane < lanes.size(); lane++) lanes[lane] = cat(pattern[lane % pattern.size()], "u");
    return source.literal("Codes", lanes);
  };
  const std::string own = Reader(body, kIn).codes(0, row, 0, source.lanes);
  return body.let("Codes", cat("(", filtered.codes, " & ", in_lanes(masks.filtered), ") | (", own, " & ",
                               in_lanes(masks.copied), ") | ", in_lanes(masks.filled)));
}

Components filtered_components(const Format &format, bool luma_only) {
  return luma_only && format.model == Model::kYuv ? Components().set(0) : Components().set();
}

PlanewiseOperation::PlanewiseOperation(const std::shared_ptr<Context> &context, const Format &format,
                                       Components filtered)
    : context_(context),
      filtered_(needs_unpacking(format, filtered) ? planar_twin(format) : format),
      words_("words", Model::kGrey, cat("Y", word_bits(filtered_))) {
  for (int p = 0; p < std::ssize(filtered_.planes); p++) {
    const Plane &layout = filtered_.planes[p];
    const WordPlane plane{
        &words_, masks_of(filtered_, p, filtered), filtered_.is_float(), {layout.group_pixels, layout.row_pixels}};
    if (plane.sample_mask() == 0)
      copies_.try_emplace(p, *context, copying(schedule_of(*context), plane));
    else
      planes_.push_back(plane);
  }
  if (!needs_unpacking(format, filtered)) return;
  unpack_.emplace(context, Convert::Settings{{&format}, {&filtered_}});
  pack_.emplace(context, Convert::Settings{{&filtered_}, {&format}});
}

void PlanewiseOperation::enqueue_planes(Batch &batch, const Frame &in, const Frame &out, Rows rows) {
  for (size_t p = 0, index = 0; p < filtered_.planes.size(); p++) {
    const Plane &plane = filtered_.planes[p];
    const Frames frames{in.plane_as(p, words_), out.plane_as(p, words_)};
    // A frame may have no room for its second field's last row of chroma.
    const Rows own{plane.rows(rows.begin), std::min(plane.rows(rows.end), out.planes[p].rows)};
    if (const auto copy = copies_.find(p); copy != copies_.end())
      copy->second.launch(batch, frames, own);
    else
      enqueue_plane(index++, batch, frames, own);
  }
}

void PlanewiseOperation::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  const Frame &in = frames.in();
  if (!unpack_ || !pack_) return enqueue_planes(batch, in, frames.out, rows);
  const Frame before = unpacked_.like(in, context_, filtered_),
              after = filtered_unpacked_.like(in, context_, filtered_);
  unpack_->enqueue(batch, {in, before}, rows);
  enqueue_planes(batch, before, after, rows);
  pack_->enqueue(batch, {after, frames.out}, rows);
}

std::optional<int> PlanewiseOperation::rows_read(const Frame &, int out_rows) const {
  if (unpack_) return std::nullopt;
  int most = 0;
  for (size_t index = 0; index < planes_.size(); index++) most = std::max(most, reach(index) * planes_[index].grid.y);
  return out_rows + most;
}

std::string PlanewiseOperation::describe() const {
  return cat(unpack_ ? "unpack, " : "", describe_filter(), " on ", filtered_.planes.size(), " planes of ",
             words_.components[0].depth, "-bit words", pack_ ? ", pack" : "");
}

}  // namespace clcore
