// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "clcore/frame.hpp"

namespace clcore {

struct Batch;

// The kernels that turn one kind of frame into another. For one thread at a time.
class Operation {
 public:
  virtual ~Operation() = default;

  // Queues the kernels that write `rows` of `out`, which begin at a multiple of 16. Does not wait, flush or copy.
  virtual void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) = 0;

  // How many rows of `in` it takes to make the first `out_rows` of `out`. None if the frame cannot be done in parts.
  [[nodiscard]] virtual std::optional<int> rows_read(const Frame &in, int out_rows) const = 0;

  [[nodiscard]] virtual std::string describe() const = 0;
};

}  // namespace clcore
