// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"
#include "clcore/video/chroma.hpp"

namespace clcore {

// Any encoding to any other at the same size, in one pass. Chroma that is subsampled by 4 can only be rearranged.
// The input may be a mosaic.
class Convert final : public BlockOperation {
 public:
  struct Settings {
    Encoding in, out;
    PixelSettings pixels = {};
    ChromaFilter chroma_filter = ChromaFilter::kLinear;
    bool may_be_interlaced = false;  // Fields site their chroma differently, which takes a more general kernel
  };

  // What the kernel's text follows from.
  struct Recipe {
    Recipe(const Schedule &schedule, const Settings &settings);
    bool operator==(const Recipe &) const = default;

    const Format *in, *out;
    Plan plan;
    bool changes_light, dithers, develops;
    ChromaAxis across{}, down{};
    bool weighs_input, weighs_output;  // By alpha, where chroma is blended before the plan and after it
  };

  Convert(const std::shared_ptr<Context> &context, const Settings &settings)
      : Convert(context, Recipe(schedule_of(*context), settings)) {}
  bool adopt(const Settings &settings);

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::string describe() const override { return recipe_.plan.describe(); }

 private:
  Convert(const std::shared_ptr<Context> &context, const Recipe &recipe);

  std::shared_ptr<Context> context_;
  Recipe recipe_;
};

}  // namespace clcore
