// SPDX-License-Identifier: LGPL-2.1-or-later
// What the filters share that treat each component by itself, on its own grid.
#pragma once

#include <algorithm>
#include <bitset>

#include "clcore/compose/body.hpp"
#include "clcore/compose/sample.hpp"
#include "clcore/operations/convert.hpp"

namespace clcore {

// A plane whose samples are whole words, seen as a grey picture in which a sample's neighbours are a group apart.
struct WordPlane {
  // For each word of a group: its bits that are filtered, those that are copied, and those that are set to 1.
  struct Masks {
    std::vector<uint32_t> filtered, copied, filled;
  };

  [[nodiscard]] int word_bits() const { return words->components[0].depth; }
  [[nodiscard]] uint32_t sample_mask() const { return std::ranges::max(masks.filtered); }
  // In words, from a sample to the next of its component
  [[nodiscard]] int distance() const { return static_cast<int>(masks.filtered.size()); }

  // A program from this plane to another like it. Each block starts on a pixel, unless a pixel has three words.
  [[nodiscard]] Source begin_source(const Schedule &schedule, BlockShape shape, Lanes lanes) const;
  // The same for one that only compares samples, with kernels/keys.cl. On a CPU, `shape` counts bytes.
  [[nodiscard]] Source begin_comparing(const Schedule &schedule, BlockShape shape) const;
  void append_keys(Source &source) const;
  // A variable with the keys of the samples in `codes`.
  std::string keys(Body &body, const std::string &codes) const;
  // The words of the block's row `row`: their filtered bits from `filtered`, and the others as the masks say.
  Encoded merged(Body &body, int row, const Encoded &filtered) const;

  const Format *words;
  Masks masks;
  bool floats;
  Subsampling grid;
};

// The components that a filter changes if it is asked for `luma_only`, which matters only in YUV.
std::bitset<kComponents> filtered_components(const Format &format, bool luma_only);

// Filters each plane as a WordPlane. A format that packs its samples in any other way is first rearranged into such
// planes, and packed again afterwards.
class PlanewiseOperation : public Operation {
 public:
  void enqueue(Batch &batch, const Frames &frames, Rows rows) final;
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const final;
  [[nodiscard]] std::string describe() const final;

 protected:
  // The components that are not `filtered` are copied.
  PlanewiseOperation(const std::shared_ptr<Context> &context, const Format &format, std::bitset<kComponents> filtered);

  // Those that have something to filter. The next two functions count in this list.
  [[nodiscard]] const std::vector<WordPlane> &planes() const { return planes_; }
  // As enqueue(), but `rows` count in the plane, lie inside it, and may begin at a multiple of 4.
  virtual void enqueue_plane(size_t index, Batch &batch, const Frames &frames, Rows rows) = 0;
  // How many of the plane's rows it reads below the one that it writes.
  [[nodiscard]] virtual int reach(size_t index) const = 0;
  [[nodiscard]] virtual std::string describe_filter() const = 0;

 private:
  void enqueue_planes(Batch &batch, const Frame &in, const Frame &out, Rows rows);

  std::shared_ptr<Context> context_;
  Format filtered_;  // The input's format, or the planar one that it is rearranged into
  Format words_;     // One of its planes, as a grey picture of words
  std::vector<WordPlane> planes_;
  std::map<size_t, Kernel> copies_;  // For each of the format's planes that has nothing to filter
  std::optional<Convert> unpack_, pack_;
  ScratchFrame unpacked_, filtered_unpacked_;
};

}  // namespace clcore
