// SPDX-License-Identifier: LGPL-2.1-or-later
// Host memory that a device can reach. Thread safe.
#pragma once

#include <memory>
#include <span>

#include "clcore/device/context.hpp"

namespace clcore {

// Intel's GPUs work in the host's pages only if a buffer's address and size are multiples of this. Otherwise they copy.
inline constexpr size_t kZeroCopyBytes = 64;

// Both allocations below have this much room after `size`, since some decoders write a vector past a frame's end.
inline constexpr size_t kSpareBytes = 128;

// Zeroed pages for one buffer of a device that shares the host's memory.
std::shared_ptr<uint8_t> allocate_shared_pages(size_t size);

// Zeroed pages from the context's PinnedPages.
std::shared_ptr<uint8_t> allocate_pinned_pages(const std::shared_ptr<Context> &context, size_t size);

// A read-only buffer over `bytes`. OpenCL forbids two over the same bytes, so readers of the same range share one,
// and any other overlap gives null. Throws cl::Error if the driver refuses these pages.
std::shared_ptr<const cl::Buffer> wrap_foreign_pages(const Context &context, std::span<const uint8_t> bytes);

}  // namespace clcore
