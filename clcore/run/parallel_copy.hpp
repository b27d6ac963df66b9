// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace clcore {

// Copies on several threads, since one cannot keep a GPU's link busy. The caller copies too, since the others take
// tens of microseconds to wake.
class ParallelCopy {
 public:
  ParallelCopy();
  ParallelCopy(const ParallelCopy &) = delete;
  ~ParallelCopy();

  void add(uint8_t *to, const uint8_t *from, size_t size);
  // A mark for finish() that stands for all that has been added.
  [[nodiscard]] size_t mark() const;

  // Call it after the last add().
  void start();
  // Returns once everything before `mark` has been copied.
  void finish(size_t mark);

 private:
  struct Work;
  std::shared_ptr<Work> work_;
  size_t finished_ = 0;
};

}  // namespace clcore
