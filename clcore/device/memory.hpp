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
  Memory(std::shared_ptr<Context> context, size_t size);
  // Over a caller's buffer, to be read after `ready`, which may be empty. `released` is called after its last use.
  Memory(std::shared_ptr<Context> context, cl::Buffer buffer, Events ready, std::function<void()> released);
  Memory(const Memory &) = delete;
  ~Memory();

  // Lets the device read `bytes` where they lie, or returns null if it cannot. Drop the result before the bytes.
  // Throws cl::Error if the driver refuses those pages.
  static std::shared_ptr<Memory> borrow(const std::shared_ptr<Context> &context, std::span<const uint8_t> bytes);

  // Waits for the device, and returns the current bytes. Maps nest. Thread safe.
  uint8_t *map(bool write);
  void unmap(bool write);

  // Brings the bytes to the device without waiting. This memory keeps both handles alive. Thread safe.
  struct Resident {
    cl_mem buffer;
    cl_event ready;
  };
  Resident make_resident();

  // Saves asking the driver again about `succeeded`, which takes a microsecond for each. Thread safe.
  void forget(const Events &succeeded);

  [[nodiscard]] bool is_borrowed() const { return borrowed_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const std::shared_ptr<Context> &context() const { return context_; }

  // For the rest, hold the lock from the first command on this memory to the last.
  [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }
  // For the next kernel of `batch`. What has never been written is zero.
  const cl::Buffer &buffer(Batch &batch);
  uint8_t *host();

  // Returns the unfinished commands that a reader must follow. Throws if the bytes were not produced.
  const Events &begin_reading();
  [[nodiscard]] bool needs_upload() const { return !device_is_current_; }
  void upload(const Queues &queues, ByteRange range, Events &commands);
  // `last` is the latest command in `queue` to use the device's side.
  void used_until(const cl::CommandQueue &queue, const cl::Event &last);
  // All the bytes are now on their way to the device.
  void end_reading();

  // Waits until nothing uses the old bytes.
  void begin_writing();
  void download(const Queues &queues, ByteRange range, const Events &after, Events &commands);
  // The new bytes are right once all `producers` have succeeded. The last of them ends last.
  void end_writing(Events producers, bool downloaded);

 private:
  void create_buffer();
  [[nodiscard]] bool needs_transfers() const { return !in_host_pages_ || !context_->is_coherent; }
  [[nodiscard]] Events commands_in_flight() const;
  void log_copy(const char *direction) const;
  void prepare_host(bool write);
  void wait_until_idle();

  const std::shared_ptr<Context> context_;
  const size_t size_;
  std::mutex mutex_;
  std::shared_ptr<uint8_t> host_;
  cl::Buffer buffer_;
  bool borrowed_ = false, in_host_pages_ = false, host_is_current_ = true, device_is_current_ = false;
  int write_maps_ = 0;
  Events producers_;
  std::map<cl_command_queue, cl::Event> last_uses_;
  cl::Event ready_;                   // After which the device's side is current. Null if no command made it so.
  std::deque<cl::Event> handed_out_;  // By make_resident()
  std::optional<Error> map_failure_;  // Kept for the frame's reader
  std::function<void()> released_;
};

}  // namespace clcore
