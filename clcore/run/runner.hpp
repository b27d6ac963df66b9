// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>

#include "clcore/device/linger.hpp"
#include "clcore/device/pace.hpp"
#include "clcore/device/pocl_stream.hpp"
#include "clcore/run/importer.hpp"
#include "clcore/run/operation.hpp"

namespace clcore {

// Where a result is wanted.
enum class Delivery {
  kHost,    // Downloaded, and complete when run() or finish() returns
  kDevice,  // Left on the device, perhaps unfinished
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
      : context_(std::move(context)), queues_(context_->new_queues()), pocl_stream_(*context_), importer_(context_) {}
  Runner(const Runner &) = delete;
  ~Runner() { linger(context_); }

  // Makes foreign bytes an input. Nothing touches them once run(), finish() or abandon() has returned. Drop the
  // result before them.
  std::shared_ptr<Memory> import(std::span<const uint8_t> bytes) { return importer_.import(bytes); }

  void run(Operation &operation, const Frames &frames, Scan scan, Delivery delivery) {
    start(operation, frames, scan, delivery);
    finish();
  }
  // The two halves of run(). Several operations may be started before one finish() waits for them all.
  void start(Operation &operation, const Frames &frames, Scan scan, Delivery delivery);
  void finish();
  // In place of finish(), if the results are no longer wanted. It does not throw.
  void abandon();

 private:
  void give_up(const Queues &queues);
  void submit(Batch &batch, Operation &operation, const Frames &frames, Scan scan, Delivery delivery);
  void follow_last_kernel(Batch &batch);

  std::shared_ptr<Context> context_;
  const Queues queues_;
  PoclStream pocl_stream_;
  Importer importer_;
  Pace pace_;
  struct {
    Events commands;
    std::vector<Frame> frames;
  } unfinished_;
  struct {
    cl::CommandQueue queue;
    cl::Event done;
  } last_kernel_;
};

}  // namespace clcore
