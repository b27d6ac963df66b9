// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median.hpp"

#include <algorithm>
#include <bit>

#include "clcore/operations/convert.hpp"
#include "clcore/operations/median_plane.hpp"

namespace clcore {
namespace {

int word_bits(const Format &format) {
  return static_cast<int>(std::bit_ceil(std::max(format.components[0].depth, 8) + 0U));
}

// Whether each sample has a word to itself and recurs once a group. A plane is then a grey picture in which
// neighbours are a group apart, and needs no unpacking.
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

WordMasks masks_of(const Format &format, int p, const MedianSettings &settings) {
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
  for (const int byte : format.planes[p].filled_bytes) masks.filled[byte] = low_bits(bits);
  return masks;
}

// Whether every block of a row can have the same masks. Blocks are a power of two wide.
bool masks_repeat(const Format &format, const MedianSettings &settings) {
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

// Filters each plane where it lies.
class PlainMedian final : public Operation {
 public:
  PlainMedian(const std::shared_ptr<Context> &context, const Format &format, const MedianSettings &settings)
      : words_("words", Model::kGrey, cat("Y", word_bits(format))),
        settings_(settings),
        by_slices_(goes_by_slices(schedule_of(*context), format, settings.radius)) {
    for (int p = 0; p < std::ssize(format.planes); p++) {
      PlaneRecipe recipe{&words_, masks_of(format, p, settings), settings.radius, format.is_float()};
      if (recipe.sample_mask() == 0) recipe.radius = 0;
      planes_.push_back(recipe.radius > 0 && by_slices_ ? median_by_slices(context, recipe)
                                                        : median_by_network(context, recipe));
    }
  }

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    for (size_t p = 0; p < planes_.size(); p++) {
      const Plane &plane = in.format->planes[p];
      const auto as_words = [&](const Frame &frame) {
        return Frame{&words_,
                     plane.row_bytes(frame.width) / words_.planes[0].group_bytes,
                     frame.planes[p].rows,
                     {frame.planes[p]}};
      };
      // A frame may have no room for its second field's last row of chroma.
      const int end = std::min(plane.rows(rows.end), out.planes[p].rows);
      planes_[p]->enqueue(batch, as_words(in), as_words(out), {plane.rows(rows.begin), end});
    }
  }

  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override {
    return out_rows + settings_.radius * in.format->chroma.y;
  }

  [[nodiscard]] std::string describe() const override {
    return cat("median of radius ", settings_.radius, by_slices_ ? " by bit slices" : " by a network", " on ",
               planes_.size(), " planes of ", words_.components[0].depth, "-bit words");
  }

 private:
  Format words_;
  MedianSettings settings_;
  bool by_slices_;
  std::vector<std::unique_ptr<PlaneMedian>> planes_;
};

// For formats that pack their samples irregularly: rearranges them into planes, filters those, and packs them again.
class UnpackingMedian final : public Operation {
 public:
  UnpackingMedian(const std::shared_ptr<Context> &context, const Format &format, const MedianSettings &settings)
      : context_(context),
        planar_(planar_twin(format)),
        unpack_(make_convert(context, {&format}, {&planar_})),
        pack_(make_convert(context, {&planar_}, {&format})),
        median_(context, planar_, settings) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    auto &[unpacked, filtered] = scratch_[in.parity.value_or(0)];
    if (unpacked.width != in.width || unpacked.height != in.height)
      for (Frame *frame : {&unpacked, &filtered}) *frame = Frame::allocate(context_, planar_, in.width, in.height);
    unpack_->enqueue(batch, in, unpacked, rows);
    median_.enqueue(batch, unpacked, filtered, rows);
    pack_->enqueue(batch, filtered, out, rows);
  }

  [[nodiscard]] std::optional<int> rows_read(const Frame &, int) const override { return std::nullopt; }
  [[nodiscard]] std::string describe() const override { return cat("unpack, ", median_.describe(), ", pack"); }

 private:
  std::shared_ptr<Context> context_;
  Format planar_;
  std::unique_ptr<Operation> unpack_, pack_;
  PlainMedian median_;
  std::array<std::pair<Frame, Frame>, 2> scratch_;  // For each field
};

}  // namespace

std::unique_ptr<Operation> make_median(const std::shared_ptr<Context> &context, const Format &format,
                                       const MedianSettings &settings) {
  if (has_plain_words(format) && masks_repeat(format, settings))
    return std::make_unique<PlainMedian>(context, format, settings);
  return std::make_unique<UnpackingMedian>(context, format, settings);
}

}  // namespace clcore
