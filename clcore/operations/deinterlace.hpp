// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/convert.hpp"

namespace clcore {

// Makes a whole frame of one field. kernels/deinterlace.cl has the method.
//
// The inputs are either interlaced frames, with one before and one after, or single fields, with two of each.
class Deinterlace final : public Operation {
 public:
  struct Settings {
    const Format *in, *out;  // With the same samples
    int parity;              // Of the field that is kept
    bool is_second;          // Of its frame, in time
  };

  Deinterlace(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override;
  [[nodiscard]] std::string describe() const override { return "bwdif"; }

 private:
  [[nodiscard]] std::optional<Frame> field_at(const Frames &frames, int time) const;

  Settings settings_;
  // If all samples are stored alike, each plane is filtered as a grey picture of this format, with none taken apart.
  std::optional<Format> words_;
  Kernel filter_;
  Convert copy_;
  Arguments arguments_;
};

}  // namespace clcore
