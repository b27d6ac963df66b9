// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>

#include "clcore/operations/separable/pass.hpp"
#include "clcore/run/operation.hpp"

namespace clcore {

// Filters down the columns and along the rows with any weights, converts, and paints borders, in one pass.
// Each component goes from its own grid straight to the output's. A subclass gives the weights.
class SeparableFilter : public Operation {
 public:
  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override;
  [[nodiscard]] std::string describe() const override { return "resample, " + recipe_.after.describe(); }

 protected:
  // What decides the kernel.
  struct Kind {
    Encoding in, out;
    PixelSettings pixels = {};
    // How many a GPU loads at once: 1, 2 or 4. With 1 nothing is averaged, so alpha weights nothing.
    int usual_taps = 4;
    bool has_negative_weights = false;
    bool transposes = false;  // The input's rows become the output's columns. Both must be whole frames.
  };

  enum class Axis { kAcross, kDown };  // Of the input
  // Gives the taps of each sample of `to`. Those of a sample in a border are empty.
  using TapRule = std::function<AxisTaps(Axis axis, const Grid &from, const Grid &to)>;

  // Call set_weights() before the first frame.
  SeparableFilter(std::shared_ptr<Context> context, const Kind &kind);

  // As Operation describes adopt().
  bool adopt_kind(const Kind &kind);
  // For frames of these sizes, with borders around `picture`. It builds a new table.
  void set_weights(Size in, Size out, Rect picture, TapRule rule);
  void set_border_colour(uint32_t argb);

 private:
  using TapsByFilter = separable::Pass::TapsByFilter;

  separable::Pass &pass(bool fixed_point);
  [[nodiscard]] TapsByFilter taps_of_field(const Frames &frames) const;
  void next_mark(Batch &batch);

  std::shared_ptr<Context> context_;
  Kind kind_;
  bool moves_words_;
  separable::Recipe recipe_;
  bool has_fixed_point_, has_two_passes_;
  std::bitset<kGridFilters> filters_;                          // Those that the output needs
  std::optional<separable::Pass> in_floats_, in_fixed_point_;  // Each is built when it is first needed
  Arguments arguments_;
  DeviceArray<unsigned> marks_;
  unsigned mark_ = 0;

  // These follow from set_weights().
  Size filtered_size_;  // The output's, along the input's axes
  Rect picture_;
  TapRule rule_;
  TapsByFilter taps_across_, taps_down_;  // The second are for whole frames
  bool takes_fixed_point_ = false;
  std::vector<separable::Pass *> passes_;
  std::vector<int> rows_read_;  // For each number of the output's rows
};

}  // namespace clcore
