// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "clcore/device/batch.hpp"
#include "clcore/device/context.hpp"
#include "clcore/error.hpp"

namespace clcore {

struct ByteRange {
  size_t begin, end;
  [[nodiscard]] size_t size() const { return end - begin; }
};

// Bytes that are on the host, on the device or on both, and the commands still at work on them.
// Each side is allocated when first used, and copied to only when it is out of date.
class Memory {
 public:
  class Reading;
  class Writing;

  Memory(std::shared_ptr<Context> context, size_t size);
  // Over a caller's buffer, to be read after `ready`, which may be empty. `released` is called after its last use.
  Memory(std::shared_ptr<Context> context, cl::Buffer buffer, Events ready, std::function<void()> released);
  Memory(const Memory &) = delete;
  ~Memory();

  // Lets the device read `bytes` where they lie, or returns null if it cannot. Drop the result before the bytes.
  // Throws cl::Error if the driver refuses those pages.
  static std::shared_ptr<Memory> borrow(const std::shared_ptr<Context> &context, std::span<const uint8_t> bytes);

  // Waits for the device, and returns the current bytes. Maps may nest. Thread safe.
  uint8_t *map(bool write);
  void unmap(bool write);

  // Brings the bytes to the device without waiting. This memory keeps both handles alive. Thread safe.
  struct Resident {
    cl_mem buffer;
    cl_event ready;
  };
  Resident make_resident();

  // Drops commands that are known to have succeeded, which saves asking the driver about each. Thread safe.
  void mark_complete(const Events &succeeded);

  [[nodiscard]] bool is_borrowed() const { return borrowed_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const std::shared_ptr<Context> &context() const { return context_; }

  // For launching a kernel. buffer() returns the device's side, zeroed when new, and used_by() records the launch. The
  // caller has a Reading or a Writing of this memory, or is its only user.
  const cl::Buffer &buffer(Batch &batch);
  void used_by(const Batch &batch, const cl::Event &kernel);

 private:
  // A part of the bytes that is right once all its commands have succeeded.
  struct Piece {
    std::vector<ByteRange> ranges;
    Events commands;
  };

  uint8_t *host();
  void create_buffer();
  [[nodiscard]] bool needs_transfers() const { return !in_host_pages_ || !context_->is_coherent; }
  void log_copy(const char *direction) const;
  void upload(const Queues &queues, ByteRange range, Events &commands);
  void download(const Queues &queues, ByteRange range, const Events &after, Events &commands);

  [[nodiscard]] Events producers() const;
  [[nodiscard]] Events commands_in_flight() const;
  void check_producers();
  void wait_until_idle();
  void prepare_host(bool write);

  const std::shared_ptr<Context> context_;
  const size_t size_;
  std::mutex mutex_;
  std::shared_ptr<uint8_t> host_;
  cl::Buffer buffer_;
  bool borrowed_ = false, in_host_pages_ = false, host_is_current_ = true, device_is_current_ = false;
  int write_maps_ = 0;
  std::vector<Piece> pending_;
  std::optional<Halves> halves_;  // If the pending pieces are those
  std::map<cl_command_queue, cl::Event> last_kernels_;
  cl::Event ready_;                   // After which the device's side is current. Null if no command made it so.
  std::deque<cl::Event> handed_out_;  // By make_resident()
  std::optional<Error> map_failure_;  // Kept for the frame's reader
  std::function<void()> released_;
};

// Brings a memory to the kernels of a batch, part by part. Nobody else can use the memory while this lives.
class Memory::Reading {
 public:
  // Throws if the commands that were to produce the bytes have failed.
  Reading(Memory &memory, Batch &batch);

  [[nodiscard]] bool needs_upload() const { return needs_upload_; }
  // Null unless the bytes are still being made, in halves.
  [[nodiscard]] const Halves *halves() const;
  // The host's side, for a caller that fills each range just before it is fetched.
  uint8_t *host() { return memory_.host(); }

  // Makes the batch's next kernel wait for these bytes, and uploads them if the device's side is out of date.
  void fetch(ByteRange range);
  // Call it once every byte has been fetched.
  void finish();

 private:
  Memory &memory_;
  Batch &batch_;
  std::unique_lock<std::mutex> lock_;
  bool needs_upload_;
  std::vector<Piece> not_awaited_;
};

// Takes new bytes from the kernels of a batch, band by band. Nobody else can use the memory while this lives.
class Memory::Writing {
 public:
  // Waits until nothing uses the old bytes.
  Writing(Memory &memory, Batch &batch, bool downloads);

  // Says that the batch's commands so far complete `ranges`.
  void add_band(std::vector<ByteRange> ranges);
  // Call it once every byte has been added, and say if the bands were halves.
  void finish(const std::optional<Halves> &halves);

 private:
  Memory &memory_;
  Batch &batch_;
  std::unique_lock<std::mutex> lock_;
  bool downloads_;
  size_t commands_added_ = 0;
};

}  // namespace clcore
