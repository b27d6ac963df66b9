// SPDX-License-Identifier: LGPL-2.1-or-later
// A separable filter of one plane that is the same at every place. kernels/sliding/strips.cl has the method.
#pragma once

#include <functional>

#include "clcore/operations/planewise.hpp"
#include "kernels/shared/sliding.h"

namespace clcore {

class SlidingWindow {
 public:
  struct Method {
    std::string_view functions;  // A file from kernels/sliding/
    // From a variable with the plane's words to one with what the functions work on, and back.
    std::function<std::string(Body &, const std::string &words)> read;
    std::function<Encoded(Body &, const std::string &values)> write;
  };

  // `source` comes from `plane`, and its blocks have one row. The functions work on its `Numbers` if it has any, and
  // otherwise on its `Codes`.
  SlidingWindow(Context &context, const WordPlane &plane, Source source, const Method &method);

  // The method makes up to `most_lines` rows at a time, and has one more line to spare.
  void set_radii(int across, int down, int most_lines);
  [[nodiscard]] int radius_down() const { return window_.radius_down; }
  void enqueue(Batch &batch, const Frames &frames, Rows rows);

  Arguments arguments;  // For the method's own parameters

 private:
  Schedule schedule_;
  int compute_units_, distance_, lanes_, stored_bytes_, most_lines_ = 1;
  Kernel kernel_;
  Sliding window_{};
};

}  // namespace clcore
