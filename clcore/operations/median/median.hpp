// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/convert.hpp"

namespace clcore {

class PlaneMedian;

// The exact median of each component on its own grid. Alpha is copied.
//
// A plane whose samples are whole words is filtered where it lies. A format that packs its samples in any other way is
// first rearranged into such planes, and packed again afterwards.
class Median final : public Operation {
 public:
  static constexpr int kMostRadius = 7;

  struct Settings {
    const Format *format = nullptr;
    int radius = 1;
    bool luma_only = false;

    bool operator==(const Settings &) const = default;
  };

  Median(const std::shared_ptr<Context> &context, const Settings &settings);
  ~Median() override;
  [[nodiscard]] bool adopt(const Settings &settings) const { return settings == settings_; }

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  struct Unpacked {
    Frame before, after;
  };

  void enqueue_planes(Batch &batch, const Frame &in, const Frame &out, Rows rows);

  std::shared_ptr<Context> context_;
  Settings settings_;
  Format filtered_;  // The input's format, or the planar one that it is rearranged into
  Format words_;     // One of its planes, as a grey picture of words
  bool by_slices_;
  std::vector<std::unique_ptr<PlaneMedian>> planes_;
  std::optional<Convert> unpack_, pack_;
  PerField<Unpacked> unpacked_;
};

}  // namespace clcore
