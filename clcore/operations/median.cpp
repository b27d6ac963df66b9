// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median.hpp"

#include <algorithm>
#include <bit>

#include "clcore/compose/access.hpp"
#include "clcore/compose/kernel.hpp"
#include "clcore/operations/convert.hpp"
#include "clcore/video/median_network.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kMostNetworkRadius = 3;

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

// What becomes of the bits of each word in a plane's group.
struct WordMasks {
  std::vector<uint32_t> filtered, copied, filled;
};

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

class Composer {
 public:
  Composer(Source &source, const Format &words, const WordMasks &masks, int radius, bool floats)
      : source_(source), words_(words), masks_(masks), radius_(radius), floats_(floats) {}

  void compose() {
    const int bits = words_.components[0].depth;
    const uint32_t filtered = std::ranges::max(masks_.filtered);
    source_.define("SAMPLE_BITS", bits);
    source_.define("ALL_BITS", cat("((sample)", low_bits(bits), "u)"));
    source_.define("BY_BITS", radius_ > kMostNetworkRadius);
    source_.define("ADDS", adds());
    source_.append(kernels::median);
    if (radius_ > kMostNetworkRadius) {
      source_.define("RADIUS", radius_);
      source_.define("HIGHEST_BIT", std::bit_width(filtered) - 1);
      source_.define("LOWEST_BIT", std::countr_zero(filtered));
      compose_count_row();
    }

    Body body(source_);
    const bool by_network = radius_ <= kMostNetworkRadius;
    const Network sorter = sorting_network(size()), selector = by_network ? median_network(size()) : Network();
    const auto combine = [&](const Network::Node &node, const std::string &a, const std::string &b) {
      return compare(body, node, a, b);
    };
    write_block(body, words_, [&](int, int row) {
      std::vector<std::string> sorted;
      for (int line = row - radius_; by_network && line <= row + radius_; line++)
        std::ranges::copy(sorter.evaluate(window_row(body, line), combine), std::back_inserter(sorted));
      std::string median = by_network ? selector.evaluate(sorted, combine)[0]
                                      : body.let("vs", cat("median_by_bits(in, out, x, y + ", row, ", sure)"));
      if (floats_) median = cat("key_to_float(", median, ")");
      return body.let("vs", cat("(", median, " & ", mask(masks_.filtered), ") | (", read(body, row, 0), " & ",
                                mask(masks_.copied), ") | ", mask(masks_.filled)));
    });
    body.finish();
  }

 private:
  [[nodiscard]] int size() const { return 2 * radius_ + 1; }

  [[nodiscard]] bool adds() const {
    return source_.schedule.added_comparators_percent > 0 && !floats_ && radius_ <= kMostNetworkRadius;
  }

  std::string compare(Body &body, const Network::Node &node, const std::string &a, const std::string &b) {
    const std::string pair = cat(a, ", ", b);
    if (adds() && node.has_twin) {
      const int percent = source_.schedule.added_comparators_percent;
      if (is_added_.try_emplace(pair, is_added_.size() * percent % 100 < static_cast<size_t>(percent)).first->second)
        return body.let("vs", cat(node.is_max ? "raise_by(" + b : "lower_by(" + a, ", ",
                                  body.let("vf", cat("gap_between(", pair, ")")), ")"));
    }
    return body.let("vs", cat(node.is_max ? "MAX(" : "MIN(", pair, ")"));
  }

  [[nodiscard]] std::string mask(const std::vector<uint32_t> &pattern) const {
    std::vector<std::string> lanes(source_.lanes);
    for (size_t lane = 0; lane < lanes.size(); lane++) lanes[lane] = cat(pattern[lane % pattern.size()], "u");
    return source_.literal("vs", lanes);
  }

  std::string read(Body &body, int row, int first) const {
    return Reader(body, words_).codes(0, row, first, source_.lanes);
  }

  std::vector<std::string> window_row(Body &body, int row) const {
    const auto key = [&](int first) {
      const std::string word = read(body, row, first);
      if (floats_) return body.let("vs", cat("float_to_key(", word, ")"));
      // Whatever a producer left in the spare bits must not affect the order.
      return body.let(
          "vs", cat(adds() ? "with_exponent(" : "(", word, " & (vs)(sample)", std::ranges::max(masks_.filtered), "u)"));
    };
    std::vector<std::string> samples;
    for (int shift = -radius_; shift <= radius_; shift++)
      samples.push_back(shifted(body, "vs", shift, static_cast<int>(masks_.filtered.size()), key));
    return samples;
  }

  void compose_count_row() {
    Body body(source_);
    std::string count = "count";
    for (const std::string &sample : window_row(body, 0))
      count = body.let("vs", cat("count_if_below(", count, ", ", sample, ", limit)"));
    body.run("return " + count);
    body.finish("vs count_row(COUNT_PARAMETERS)");
  }

  Source &source_;
  const Format &words_;
  const WordMasks &masks_;
  int radius_;
  bool floats_;
  std::map<std::string, bool> is_added_;
};

// Filters each plane where it lies.
class PlainMedian final : public Operation {
 public:
  PlainMedian(const std::shared_ptr<Context> &context, const Format &format, const MedianSettings &settings)
      : words_("words", Model::kGrey, cat("Y", word_bits(format))), settings_(settings) {
    const Schedule &schedule = schedule_of(*context);
    for (int p = 0; p < std::ssize(format.planes); p++) {
      const WordMasks masks = masks_of(format, p, settings);
      const int radius = std::ranges::max(masks.filtered) == 0 ? 0 : settings.radius;
      const int bytes = schedule.simd ? word_bits(format) / 8 : 4;
      Tile tile = schedule.median[std::clamp(radius, 1, kMostNetworkRadius + 1) - 1];
      if (schedule.simd) tile.lanes /= bytes;
      if (masks.filtered.size() == 4) tile.lanes = std::max(tile.lanes, 4);  // Each block must start on a pixel.
      Source source(schedule, tile, {&words_}, bytes);
      Composer(source, words_, masks, radius, format.is_float()).compose();
      source.append(kernels::blocks);
      kernels_.emplace_back(context, source, radius);
    }
  }

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    for (size_t p = 0; p < kernels_.size(); p++) {
      const Plane &plane = in.format->planes[p];
      const auto as_words = [&](const Frame &frame) {
        return Frame{&words_,
                     plane.row_bytes(frame.width) / words_.planes[0].group_bytes,
                     frame.planes[p].rows,
                     {frame.planes[p]}};
      };
      kernels_[p].launch(batch, as_words(in), as_words(out), {plane.rows(rows.begin), plane.rows(rows.end)});
    }
  }

  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override {
    return out_rows + settings_.radius * in.format->chroma.y;
  }

  [[nodiscard]] std::string describe() const override {
    return cat("median of radius ", settings_.radius,
               settings_.radius > kMostNetworkRadius ? " bit by bit" : " by a network", " on ", kernels_.size(),
               " planes of ", words_.components[0].depth, "-bit words");
  }

 private:
  Format words_;
  MedianSettings settings_;
  std::vector<Kernel> kernels_;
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
