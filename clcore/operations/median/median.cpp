// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median/median.hpp"

#include <algorithm>
#include <bit>

#include "clcore/operations/median/plane.hpp"

namespace clcore {
namespace {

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

WordMasks masks_of(const Format &format, int p, const Median::Settings &settings) {
  const int bits = word_bits(format), words = format.planes[p].group_bytes * 8 / bits;
  WordMasks masks{std::vector<uint32_t>(words), std::vector<uint32_t>(words), std::vector<uint32_t>(words)};
  for (int c = 0; c < kComponents; c++) {
    const Component &component = format.components[c];
    if (!format.has(c) || component.plane != p) continue;
    const bool copied =
        settings.radius == 0 || c == kAlpha || (c > 0 && settings.luma_only && format.model == Model::kYuv);
    (copied ? masks.copied : masks.filtered)[component.offsets[0] / bits] = low_bits(component.depth)
                                                                            << component.offsets[0] % bits;
  }
  for (const Filler &filler : format.planes[p].fillers) masks.filled[filler.offset / bits] = low_bits(bits);
  return masks;
}

// Whether one vector of masks serves every block. Blocks are a power of two wide, so a group of 3 words must be
// uniform.
bool masks_repeat(const Format &format, const Median::Settings &settings) {
  for (int p = 0; p < std::ssize(format.planes); p++) {
    const std::vector<uint32_t> filtered = masks_of(format, p, settings).filtered;
    if (!std::has_single_bit(filtered.size()) && std::ranges::min(filtered) != std::ranges::max(filtered)) return false;
  }
  return true;
}

bool goes_by_slices(const Schedule &schedule, const Format &format, int radius) {
  if (radius > std::ssize(schedule.median)) return true;
  return radius > 0 && format.components[0].depth <= schedule.median[radius - 1].most_sliced_depth;
}

bool needs_unpacking(const Median::Settings &settings) {
  return !has_plain_words(*settings.format) || !masks_repeat(*settings.format, settings);
}

}  // namespace

Median::Median(const std::shared_ptr<Context> &context, const Settings &settings)
    : context_(context),
      settings_(settings),
      filtered_(needs_unpacking(settings) ? planar_twin(*settings.format) : *settings.format),
      words_("words", Model::kGrey, cat("Y", word_bits(filtered_))),
      by_slices_(goes_by_slices(schedule_of(*context), filtered_, settings.radius)) {
  for (int p = 0; p < std::ssize(filtered_.planes); p++) {
    PlaneRecipe recipe{&words_, masks_of(filtered_, p, settings), settings.radius, filtered_.is_float()};
    if (recipe.sample_mask() == 0) recipe.radius = 0;  // The plane is only copied.
    planes_.push_back(recipe.radius > 0 && by_slices_ ? median_by_slices(context, recipe)
                                                      : median_by_network(context, recipe));
  }
  if (!needs_unpacking(settings)) return;
  unpack_.emplace(context, Convert::Settings{{settings.format}, {&filtered_}});
  pack_.emplace(context, Convert::Settings{{&filtered_}, {settings.format}});
}

Median::~Median() = default;

void Median::enqueue_planes(Batch &batch, const Frame &in, const Frame &out, Rows rows) {
  for (size_t p = 0; p < planes_.size(); p++) {
    const Plane &plane = filtered_.planes[p];
    // A frame may have no room for its second field's last row of chroma.
    const int end = std::min(plane.rows(rows.end), out.planes[p].rows);
    planes_[p]->enqueue(batch, {in.plane_as(p, words_), out.plane_as(p, words_)}, {plane.rows(rows.begin), end});
  }
}

void Median::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  const Frame &in = frames.in();
  if (!unpack_ || !pack_) return enqueue_planes(batch, in, frames.out, rows);
  auto &[before, after] = unpacked_[in];
  if (before.width != in.width || before.height != in.height)
    for (Frame *frame : {&before, &after}) *frame = Frame::allocate(context_, filtered_, in.width, in.height);
  unpack_->enqueue(batch, {in, before}, rows);
  enqueue_planes(batch, before, after, rows);
  pack_->enqueue(batch, {after, frames.out}, rows);
}

std::optional<int> Median::rows_read(const Frame &in, int out_rows) const {
  return unpack_ ? std::nullopt : std::optional(out_rows + settings_.radius * in.format->chroma.y);
}

std::string Median::describe() const {
  return cat(unpack_ ? "unpack, " : "", "median of radius ", settings_.radius,
             by_slices_ ? " by bit slices" : " by a network", " on ", planes_.size(), " planes of ",
             words_.components[0].depth, "-bit words", pack_ ? ", pack" : "");
}

}  // namespace clcore
