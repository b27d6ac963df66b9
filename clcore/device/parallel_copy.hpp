// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <vector>

namespace clcore {

// Copies on several threads, since one cannot keep a GPU's link busy. Copies start in the order asked for.
class ParallelCopy {
 public:
  ParallelCopy() = default;
  ParallelCopy(const ParallelCopy &) = delete;
  ~ParallelCopy() { wait(); }

  void start(uint8_t *to, const uint8_t *from, size_t size);
  void wait();

 private:
  std::vector<std::future<void>> pieces_;
};

}  // namespace clcore
