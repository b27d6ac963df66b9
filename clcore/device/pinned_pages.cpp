// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/pinned_pages.hpp"

#include <algorithm>
#include <bit>

namespace clcore {

PinnedPages::~PinnedPages() {
  for (const Block &block : spare_) release(block);
}

PinnedPages::Block PinnedPages::take(size_t size) {
  {
    const std::lock_guard lock(mutex_);
    const auto fits = [&](const Block &block) { return block.size >= size && block.size / 2 <= size; };
    if (const auto found = std::ranges::find_if(spare_, fits); found != spare_.end()) {
      Block block = std::move(*found);
      spare_.erase(found);
      spare_bytes_ -= block.size;
      return block;
    }
  }
  // A little room lets the block serve a frame that has grown.
  const size_t unit = std::bit_ceil(size / 32), whole_size = (size + unit - 1) / unit * unit;
  const cl::Buffer buffer(context_, CL_MEM_ALLOC_HOST_PTR, whole_size);
  void *const bytes = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, whole_size);
  return {buffer, static_cast<uint8_t *>(bytes), whole_size};
}

void PinnedPages::give_back(Block block) {
  constexpr size_t kMostBlocks = 4, kMostBytes = size_t{64} << 20;
  const std::lock_guard lock(mutex_);
  spare_bytes_ += block.size;
  spare_.push_front(std::move(block));
  for (; spare_.size() > kMostBlocks || spare_bytes_ > kMostBytes; spare_.pop_back()) {
    release(spare_.back());
    spare_bytes_ -= spare_.back().size;
  }
}

void PinnedPages::release(const Block &block) const {
  clEnqueueUnmapMemObject(queue_(), block.buffer(), block.bytes, 0, nullptr, nullptr);
  clFinish(queue_());
}

}  // namespace clcore
