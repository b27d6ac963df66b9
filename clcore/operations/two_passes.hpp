// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"

namespace clcore {

// For the second of TwoPasses: the input of the first.
inline constexpr FrameParameter kOriginal{"original", -1};

// One operation after another, through a frame of the input's size that stays on the device.
template <class First, class Second>
class TwoPasses final : public Operation {
 public:
  struct Settings {
    typename First::Settings first;
    const Format *between;
    typename Second::Settings second;
  };

  TwoPasses(const std::shared_ptr<Context> &context, const Settings &settings)
      : context_(context),
        first_(context, settings.first),
        format_(settings.between),
        second_(context, settings.second) {}
  bool adopt(const Settings &settings) {
    return settings.between == format_ && first_.adopt(settings.first) && second_.adopt(settings.second);
  }

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override {
    const Frame &in = frames.in(), between = between_.like(in, context_, *format_);
    const Rows ahead{rows.begin == 0 ? 0 : rows_between(in, rows.begin).value_or(0),
                     rows_between(in, rows.end).value_or(in.height)};
    if (ahead.end > ahead.begin) first_.enqueue(batch, {in, between}, ahead);
    second_.enqueue(batch, {{in, between}, 1, frames.out}, rows);
  }
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override {
    const std::optional<int> rows = rows_between(in, out_rows);
    return rows ? first_.rows_read(in, *rows) : std::nullopt;
  }
  [[nodiscard]] std::string describe() const override { return cat(first_.describe(), "; ", second_.describe()); }

 private:
  // How many rows the first pass must have made for the output's first `out_rows`.
  [[nodiscard]] std::optional<int> rows_between(const Frame &in, int out_rows) const {
    const std::optional<int> rows = second_.rows_read({format_, in.width, in.height, {}, in.parity}, out_rows);
    return rows ? std::optional(std::min(round_up(*rows, kBandRowMultiple), in.height)) : std::nullopt;
  }

  std::shared_ptr<Context> context_;
  First first_;
  const Format *format_;
  Second second_;
  ScratchFrame between_;
};

}  // namespace clcore
