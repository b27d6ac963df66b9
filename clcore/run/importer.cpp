// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/run/importer.hpp"

#include <algorithm>

#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {

std::shared_ptr<Memory> Importer::import(std::span<const uint8_t> bytes) {
  try {
    if (auto borrowed = driver_refuses_pages_ ? nullptr : Memory::borrow(context_, bytes)) return borrowed;
  } catch (const cl::Error &) {
    driver_refuses_pages_ = true;
    log_line(LogLevel::kSetup, "the driver cannot read the input where it lies, so frames will be copied");
  }
  // A staging memory is free once the frame that it served has been dropped.
  auto free = std::ranges::find_if(staging_, [](const Staging &staging) { return staging.memory.use_count() == 1; });
  if (free == staging_.end()) free = staging_.emplace(free);
  if (!free->memory || free->memory->size() != bytes.size())
    free->memory = std::make_shared<Memory>(context_, bytes.size());
  free->memory->map(true);  // Waits until the last frame is done with it, and marks the device's side out of date.
  free->memory->unmap(true);
  free->bytes = bytes;
  log_line(LogLevel::kFrame, cat("copy stage ", bytes.size(), " bytes"));
  return free->memory;
}

std::span<const uint8_t> Importer::staged_bytes(const Memory &memory) const {
  for (const Staging &staging : staging_)
    if (staging.memory.get() == &memory) return staging.bytes;
  return {};
}

}  // namespace clcore
