// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "clcore/run/kernel.hpp"

namespace clcore {

inline constexpr int kBandRowMultiple = 16;

// The kernels that turn one kind of frame into another. For one thread at a time.
//
// For an OperationCache, a subclass also has a type `Settings`, a constructor from a context and those settings, and:
//   bool adopt(const Settings &)   Takes new settings and returns true, if its kernels can serve them.
class Operation {
 public:
  virtual ~Operation() = default;

  // Queues the kernels that write `rows` of the output, which begin at a multiple of kBandRowMultiple. Does not wait,
  // flush or copy.
  virtual void enqueue(Batch &batch, const Frames &frames, Rows rows) = 0;

  // How many rows of `in` it takes to make the output's first `out_rows`. None if a frame cannot be done in parts.
  [[nodiscard]] virtual std::optional<int> rows_read(const Frame &in, int out_rows) const = 0;

  // For the log.
  [[nodiscard]] virtual std::string describe() const = 0;
};

// An operation that is one program from Source::finish_blocks().
class BlockOperation : public Operation {
 public:
  void enqueue(Batch &batch, const Frames &frames, Rows rows) override {
    kernel_.launch(batch, frames, rows, arguments);
  }
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int out_rows) const override {
    return out_rows + kernel_.reach();
  }

 protected:
  explicit BlockOperation(Kernel kernel) : kernel_(std::move(kernel)) {}
  BlockOperation(Context &context, Program program) : kernel_(context, std::move(program)) {}

  Arguments arguments;

 private:
  Kernel kernel_;
};

// A stream's latest operations, so that settings which one of them can serve compose no kernel.
class OperationCache {
 public:
  explicit OperationCache(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  // An operation with these settings. It lives until a few others have been asked for.
  template <class Wanted>
  Wanted &get(const typename Wanted::Settings &settings) {
    const auto serves = [&](const std::unique_ptr<Operation> &operation) {
      auto *const candidate = dynamic_cast<Wanted *>(operation.get());
      return candidate && candidate->adopt(settings);
    };
    if (const auto found = std::ranges::find_if(latest_, serves); found != latest_.end()) {
      latest_.splice(latest_.begin(), latest_, found);
    } else {
      if (latest_.size() == kMostKept) latest_.pop_back();
      latest_.push_front(std::make_unique<Wanted>(context_, settings));
    }
    return static_cast<Wanted &>(*latest_.front());
  }

 private:
  static constexpr size_t kMostKept = 3;

  std::shared_ptr<Context> context_;
  std::list<std::unique_ptr<Operation>> latest_;
};

}  // namespace clcore
