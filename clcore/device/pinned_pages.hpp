// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <list>
#include <mutex>

#include "clcore/device/opencl.hpp"

namespace clcore {

// A context's pinned pages, which a discrete device copies at the full speed of its link. Pinning a frame's worth takes
// milliseconds, so a few that have been given back are kept for the frames of the next caps. Thread safe.
class PinnedPages {
 public:
  struct Block {
    cl::Buffer buffer;
    uint8_t *bytes;
    size_t size;
  };

  PinnedPages(cl::Context context, cl::CommandQueue queue) : context_(std::move(context)), queue_(std::move(queue)) {}
  PinnedPages(const PinnedPages &) = delete;
  ~PinnedPages();

  // At least `size` bytes, which may hold anything.
  Block take(size_t size);
  void give_back(Block block);

 private:
  void release(const Block &block) const;

  const cl::Context context_;
  const cl::CommandQueue queue_;
  std::mutex mutex_;
  std::list<Block> spare_;  // The latest is first
  size_t spare_bytes_ = 0;
};

}  // namespace clcore
