// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/host_pages.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

namespace clcore {
namespace {

// The ranges of the process's memory that have, or may get, a buffer over them. None overlaps another.
struct Claims {
  struct Claim {
    const uint8_t *end;
    const Context *context = nullptr;
    std::unique_ptr<const cl::Buffer> wrapper;
    int users = 1;
  };

  void release(const uint8_t *begin) {
    const std::lock_guard lock(mutex);
    if (--by_begin.at(begin).users == 0) by_begin.erase(begin);
  }

  std::mutex mutex;
  std::map<const uint8_t *, Claim> by_begin;
};

Claims &claims() {
  static auto &all = *new Claims;  // Never destroyed: frames outlive main().
  return all;
}

}  // namespace

std::shared_ptr<uint8_t> allocate_shared_pages(size_t size) {
  size += kSpareBytes;
  void *const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, size, MADV_HUGEPAGE);
  auto *const begin = static_cast<uint8_t *>(pages);
  {
    const std::lock_guard lock(claims().mutex);
    claims().by_begin.emplace(begin, Claims::Claim{begin + size});
  }
  return {begin, [size](uint8_t *bytes) {
            claims().release(bytes);
            munmap(bytes, size);
          }};
}

std::shared_ptr<uint8_t> allocate_pinned_pages(const std::shared_ptr<Context> &context, size_t size) {
  size += kSpareBytes;
  PinnedPages::Block block = context->pinned_pages.take(size);
  std::memset(block.bytes, 0, size);
  uint8_t *const bytes = block.bytes;
  return {bytes, [context, block = std::move(block)](uint8_t *) mutable {
            context->pinned_pages.give_back(std::move(block));
          }};
}

std::shared_ptr<const cl::Buffer> wrap_foreign_pages(const Context &context, std::span<const uint8_t> bytes) {
  const uint8_t *const begin = bytes.data(), *const end = begin + bytes.size();
  std::unique_lock lock(claims().mutex);
  auto &all = claims().by_begin;
  auto claim = all.lower_bound(end);
  if (claim != all.begin() && (--claim)->second.end > begin) {
    if (claim->first != begin || claim->second.end != end || claim->second.context != &context) return nullptr;
    claim->second.users++;
  } else {
    // With no access from the host, Intel's driver copies pages that it cannot pin, such as a camera's.
    constexpr cl_mem_flags kFlags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR;
    auto wrapper =
        std::make_unique<const cl::Buffer>(context.handle, kFlags, bytes.size(), const_cast<uint8_t *>(begin));
    claim = all.emplace(begin, Claims::Claim{end, &context, std::move(wrapper)}).first;
  }
  lock.unlock();
  return {claim->second.wrapper.get(), [begin](const cl::Buffer *) { claims().release(begin); }};
}

}  // namespace clcore
