// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clcore/device/pace.hpp"
#include "clcore/device/pocl_stream.hpp"
#include "clcore/operations/operation.hpp"

namespace clcore {

// Where a result is wanted.
enum class Delivery {
  kHost,    // Downloaded, and complete when run() returns
  kDevice,  // Left there, perhaps still being worked on
};

// How a frame's rows make up pictures.
enum class Scan {
  kProgressive,
  kFields,         // Two, each of which gives the output's field of the same parity
  kSwappedFields,  // The top field gives the output's bottom one, as when a crop starts on an odd row
};

// Takes one stream's frames through operations, with the uploads and downloads that they need.
// For one thread at a time.
class Runner {
 public:
  explicit Runner(std::shared_ptr<Context> context)
      : context_(std::move(context)), queues_(context_->new_queues()), pocl_stream_(*context_) {}

  // Gives the next run() bytes that are not ours, in place if the device can read them there.
  // They are not touched once that run() has ended; drop the result before them.
  std::shared_ptr<Memory> import(std::span<const uint8_t> bytes);

  void run(Operation &operation, const Frame &in, const Frame &out, Scan scan, Delivery delivery);

 private:
  struct Staging {
    std::shared_ptr<Memory> memory;
    const uint8_t *source = nullptr;  // Of the last import()
  };

  void submit(Batch &batch, Operation &operation, const Frame &in, const Frame &out, Scan scan, bool download);

  std::shared_ptr<Context> context_;
  const Queues queues_;
  PoclStream pocl_stream_;
  bool driver_refuses_pages_ = false;  // Of this stream's source, so it is not asked again
  std::vector<Staging> staging_;
  Pace pace_;
};

}  // namespace clcore
