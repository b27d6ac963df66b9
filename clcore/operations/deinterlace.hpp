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

  // If all samples are stored alike, each plane is filtered as a grey picture, with none taken apart.
  struct Words {
    Format field;
    Format both_fields;  // The missing field, and as its alpha the kept one, which the same kernel then copies
  };

  Deinterlace(const std::shared_ptr<Context> &context, const Settings &settings);
  bool adopt(const Settings &settings);

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::optional<int> rows_read(const Frame &in, int out_rows) const override;
  [[nodiscard]] std::string describe() const override { return "bwdif"; }

 private:
  [[nodiscard]] std::optional<Frame> field_at(const Frames &frames, int time) const;
  void filter_planes(Batch &batch, const Frames &fields, const Frame &kept_out, Rows rows);
  Convert &copy();

  std::shared_ptr<Context> context_;
  Settings settings_;
  std::optional<Words> words_;
  Kernel filter_;
  std::optional<Convert> copy_;
  Arguments arguments_;
};

}  // namespace clcore
