// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <memory>
#include <span>

#include "clcore/compose/source.hpp"
#include "clcore/frame.hpp"

namespace cl {
class Kernel;
}

namespace clcore {

struct Batch;

// What an operation gives its kernel beyond the frames.
struct Extras {
  std::array<float, 16> knobs{};
  Memory *scratch = nullptr, *table = nullptr;
  size_t local_bytes = 0;  // Each work-group's own scratch, in place of the other
};

// The kernel of a finished source, whose parameters are KERNEL_PARAMETERS. For one thread at a time.
class Kernel {
 public:
  // A block reads at most `reach` rows of pixels above and below its own.
  Kernel(std::shared_ptr<Context> context, const Source &source, int reach);

  // A work-item for each block of `rows`, or on a SIMD device for each share of the rows.
  void launch(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras = {});
  // `across` by `down` work-groups, each one row of work-items.
  void launch_groups(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras, int across,
                     int down);
  [[nodiscard]] int group_size() const { return group_size_; }

 private:
  struct Size {
    size_t x, y;
  };

  [[nodiscard]] bool is_all_sure(const Frame &in, const Frame &out) const;
  [[nodiscard]] Rows sure_rows(const Frame &in) const;
  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows, const Extras &extras, Size all, Size group);

  std::shared_ptr<Context> context_;
  std::shared_ptr<cl::Kernel> guarded_, sure_;  // The second may be null
  Tile block_;
  std::array<int, kMostPlanes> input_alignment_, output_alignment_;
  bool is_sure_of_rows_;
  int reach_, units_, group_size_;
};

// These spare operations the OpenCL headers.
const Schedule &schedule_of(const Context &context);
int compute_units(const Context &context);
// Zeroed device memory for an operation's own use.
std::shared_ptr<Memory> make_scratch(const std::shared_ptr<Context> &context, size_t bytes);
// Device memory that holds `bytes`.
std::shared_ptr<Memory> make_table(const std::shared_ptr<Context> &context, std::span<const std::byte> bytes);

}  // namespace clcore
