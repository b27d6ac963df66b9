// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/operations/operation.hpp"
#include "clcore/video/encoding.hpp"

namespace clcore {

struct ConvertSettings {
  ChromaFilter chroma_filter = ChromaFilter::kLinear;
  AlphaMode alpha_mode = AlphaMode::kKeep;
  Normalisation normalisation;
  bool may_be_interlaced = false;  // Fields site their chroma differently, which takes a more general kernel

  bool operator==(const ConvertSettings &) const = default;
};

// Any encoding to any other at the same size, in one pass.
std::unique_ptr<Operation> make_convert(const std::shared_ptr<Context> &context, const Encoding &in,
                                        const Encoding &out, const ConvertSettings &settings = {});

}  // namespace clcore
