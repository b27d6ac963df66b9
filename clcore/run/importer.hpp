// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clcore/device/memory.hpp"

namespace clcore {

// Brings bytes that are not ours within a device's reach. It reads them where they lie if it can. Otherwise they are
// staged: copied into pinned pages of ours, band by band, just before each band's upload.
class Importer {
 public:
  explicit Importer(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  // Drop the result before the bytes.
  std::shared_ptr<Memory> import(std::span<const uint8_t> bytes);
  // What import() was given, if it returned `memory` as a staging memory. Valid until that frame has run.
  [[nodiscard]] std::span<const uint8_t> staged_bytes(const Memory &memory) const;

 private:
  struct Staging {
    std::shared_ptr<Memory> memory;
    std::span<const uint8_t> bytes;
  };

  std::shared_ptr<Context> context_;
  bool driver_refuses_pages_ = false;  // Those of this stream's source, so it is not asked again
  std::vector<Staging> staging_;
};

}  // namespace clcore
