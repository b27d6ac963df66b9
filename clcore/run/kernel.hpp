// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>

#include "clcore/compose/source.hpp"
#include "clcore/run/arguments.hpp"
#include "clcore/run/frame.hpp"

namespace cl {
class Kernel;
}

namespace clcore {

// These spare operations the OpenCL headers, which are slow to compile.
const Hardware &hardware_of(const Context &context);
inline Schedule schedule_of(const Context &context) { return Schedule(hardware_of(context)); }

// A program, built for a device. For one thread at a time.
class Kernel {
 public:
  Kernel(Context &context, Program program);

  // For a program from Source::finish_blocks(): queues the blocks of `rows`.
  void launch(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments = {});
  // For any other: queues `across` by `down` work-groups, each one row of group_size() work-items.
  void launch_groups(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments, int across, int down);

  [[nodiscard]] int group_size() const { return group_size_; }
  [[nodiscard]] int reach() const { return program_.reach; }

 private:
  struct Size {
    size_t x, y;
  };

  [[nodiscard]] bool can_run_unchecked(const Frames &frames) const;
  [[nodiscard]] LaunchRows launch_rows(const Frames &frames, Rows rows) const;
  void enqueue(Batch &batch, const Frames &frames, Rows rows, const Arguments &arguments, Size all, Size group);

  Program program_;
  Schedule schedule_;
  int compute_units_, group_size_;
  std::shared_ptr<cl::Kernel> checked_, unchecked_;  // The second may be null
};

}  // namespace clcore
