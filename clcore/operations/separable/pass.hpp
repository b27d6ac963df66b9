// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>

#include "clcore/operations/separable/composer.hpp"
#include "clcore/run/kernel.hpp"

namespace clcore::separable {

// One launch of a separable filter, in floats or in fixed point, with its tables and the memory for its lines.
class Pass {
 public:
  using TapsByFilter = std::map<int, AxisTaps>;
  using TapsDown = std::function<const TapsByFilter &()>;

  Pass(std::shared_ptr<Context> context, Recipe recipe, bool fixed_point);

  // Chooses the strips for an output of this `width`, and drops the tables. `across` must last until the next call.
  void set_taps(const TapsByFilter &across, int width);
  // Calls `down` only if it has no table yet for this kind of frame or field.
  void enqueue(Batch &batch, const Frames &frames, Rows rows, Arguments &arguments, const TapsDown &down);

 private:
  struct Built {
    Built(Context &context, Composed its_composed)
        : composed(std::move(its_composed)), kernel(context, composed.program) {}

    Composed composed;
    Kernel kernel;
  };
  struct DeviceTable {
    DeviceArray<int> weights;
    FilterIndex index;
  };

  Built &built() { return lines_are_local_ ? *local_ : *global_; }
  [[nodiscard]] int narrowest_strip() { return built().composed.strip_unit; }
  [[nodiscard]] int widest_strip(int width);
  [[nodiscard]] int line_size_for(int strip_width);
  [[nodiscard]] size_t bytes_in_group();
  [[nodiscard]] DeviceTable make_device_table(const TapsByFilter &down);
  [[nodiscard]] int share_global_lines(Batch &batch, int strips, int height);

  std::shared_ptr<Context> context_;
  Recipe recipe_;
  bool fixed_point_;
  std::optional<Built> local_,
      global_;  // The second is for lines that do not fit local memory, as in an extreme shrink
  DeviceArray<LineByte> global_lines_;

  // These follow from set_taps().
  const TapsByFilter *across_ = nullptr;
  bool lines_are_local_ = true;
  FilterIndex sizes_{};
  PerField<DeviceTable> tables_;
};

}  // namespace clcore::separable
