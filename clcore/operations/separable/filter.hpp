// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>

#include "clcore/operations/separable/composer.hpp"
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
    int usual_taps =
        4;  // How many are loaded at once: 1, 2 or 4. With 1 nothing is averaged, so alpha weights nothing.
    bool has_negative_weights = false;
  };

  enum class Axis { kAcross, kDown };
  // Gives the taps of each sample of `to`. Those of a sample in a border are empty.
  using TapRule = std::function<std::vector<Taps>(Axis axis, const Grid &from, const Grid &to)>;

  // Call set_weights() before the first frame.
  SeparableFilter(std::shared_ptr<Context> context, const Kind &kind);

  // As Operation describes adopt().
  bool adopt_kind(const Kind &kind);
  // For frames of these sizes, with borders around `picture`. It builds a new table.
  void set_weights(Size in, Size out, Rect picture, TapRule rule);
  void set_border_colour(uint32_t argb);

 private:
  struct Variant {
    Variant(Context &context, separable::Composed its_composed)
        : composed(std::move(its_composed)), kernel(context, std::move(composed.program)) {}

    separable::Composed composed;
    Kernel kernel;
  };
  struct DeviceTable {
    DeviceArray<int> weights;
    FilterIndex index;
  };

  Variant &variant(bool lines_are_local);
  void choose_strips();
  [[nodiscard]] std::vector<Taps> taps_down(int filter, const Frames &frames) const;
  [[nodiscard]] DeviceTable make_device_table(const Frames &frames) const;
  [[nodiscard]] int share_global_lines(Batch &batch, const DeviceTable &table, int strips, int height);

  std::shared_ptr<Context> context_;
  Kind kind_;
  separable::Recipe recipe_;
  std::optional<Variant> with_local_lines_, with_global_lines_;
  Arguments arguments_;
  DeviceArray<float> global_lines_;

  // These follow from set_weights().
  Size out_size_;
  Rect picture_;
  TapRule rule_;
  std::map<int, std::vector<Taps>> taps_across_;  // By grid filter
  Variant *variant_ = nullptr;
  int strip_width_ = 0;
  std::vector<int> rows_read_;  // For each number of the output's rows
  PerField<DeviceTable> tables_;
};

}  // namespace clcore
