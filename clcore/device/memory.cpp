// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/memory.hpp"

#include <algorithm>
#include <utility>

#include "clcore/device/host_pages.hpp"
#include "clcore/device/waiting.hpp"
#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {

Memory::Memory(std::shared_ptr<Context> context, size_t size) : context_(std::move(context)), size_(size) {}

Memory::Memory(std::shared_ptr<Context> context, cl::Buffer buffer, Events ready, std::function<void()> released)
    : context_(std::move(context)),
      size_(buffer.getInfo<CL_MEM_SIZE>()),
      buffer_(std::move(buffer)),
      host_is_current_(false),
      device_is_current_(true),
      producers_(std::move(ready)),
      ready_(producers_.empty() ? cl::Event() : producers_.back()),
      released_(std::move(released)) {}

Memory::~Memory() {
  try {
    if (!last_uses_.empty() || !producers_.empty()) wait_until_idle();
  } catch (...) {
    context_->retire();  // Nobody is left to tell.
  }
  if (buffer_()) clReleaseMemObject(std::exchange(buffer_(), nullptr));
  if (released_) released_();
}

std::shared_ptr<Memory> Memory::borrow(const std::shared_ptr<Context> &context, std::span<const uint8_t> bytes) {
  // A GPU's driver would copy unaligned bytes into a new buffer for each frame. Staging them is cheaper.
  const bool aligned = (reinterpret_cast<uintptr_t>(bytes.data()) | bytes.size()) % kZeroCopyBytes == 0;
  if (!context->shares_host_memory || !(aligned || context->schedule.simd)) return nullptr;
  const std::shared_ptr<const cl::Buffer> wrapper = wrap_foreign_pages(*context, bytes);
  if (!wrapper) return nullptr;
  auto memory = std::make_shared<Memory>(context, *wrapper, Events(), [wrapper] {});
  memory->borrowed_ = true;
  return memory;
}

uint8_t *Memory::host() {
  if (!host_) {
    context_->require_memory(size_);
    host_ = context_->shares_host_memory ? allocate_shared_pages(size_) : allocate_pinned_pages(context_, size_);
  }
  return host_.get();
}

void Memory::create_buffer() {
  context_->require_memory(size_);
  if (context_->shares_host_memory) {
    const size_t whole_size = (size_ + kZeroCopyBytes - 1) / kZeroCopyBytes * kZeroCopyBytes;
    buffer_ = cl::Buffer(clCreateBuffer(context_->handle(), CL_MEM_USE_HOST_PTR, whole_size, host(), nullptr));
    in_host_pages_ = buffer_() != nullptr;
  }
  // A driver may refuse any host pages. The bytes are then copied, as for a discrete device.
  if (!in_host_pages_) buffer_ = cl::Buffer(context_->handle, CL_MEM_READ_WRITE, size_);
}

const cl::Buffer &Memory::buffer(Batch &batch) {
  if (buffer_()) return buffer_;
  create_buffer();
  // No kernel writes the padding of a row, and it must not show what the device held before.
  if (!in_host_pages_) {
    try {
      batch.queues.compute.enqueueFillBuffer(buffer_, cl_uchar{0}, 0, size_, nullptr, &batch.commands.emplace_back());
    } catch (const cl::Error &) {
      buffer_ = cl::Buffer();
      throw;
    }
  }
  return buffer_;
}

void Memory::log_copy(const char *direction) const {
  if (!in_host_pages_) log_line(LogLevel::kFrame, cat("copy ", direction, " ", size_, " bytes"));
}

Events Memory::commands_in_flight() const {
  Events events = producers_;
  for (const auto &[queue, event] : last_uses_) events.push_back(event);
  return events;
}

void Memory::used_until(const cl::CommandQueue &queue, const cl::Event &last) {
  // A still picture can outlive many streams.
  if (!last_uses_.contains(queue()))
    std::erase_if(last_uses_, [](const auto &use) { return status_of(use.second) == CL_COMPLETE; });
  last_uses_[queue()] = last;
}

void Memory::wait_until_idle() {
  context_->wait(commands_in_flight());
  producers_.clear();
  last_uses_.clear();
}

void Memory::prepare_host(bool write) {
  // A writer may leave some bytes as they are, so it needs the old ones too.
  if (!host_is_current_) {
    const Events after = begin_reading();
    download(context_->queues, {0, size_}, after, producers_);
    host_is_current_ = true;
    context_->queues.downloads.flush();
  }
  host();
  if (write) return wait_until_idle();
  context_->wait(producers_);
  producers_.clear();
}

uint8_t *Memory::map(bool write) {
  auto held = lock();
  const bool starts_afresh = write && host_is_current_;
  if (write && write_maps_ == 0) map_failure_.reset();
  try {
    // The producers may be long in coming. Neither this memory's other users nor the common queues wait with us.
    if (const Events pending = producers_; !pending.empty()) {
      held.unlock();
      context_->wait(pending);
      forget(pending);
      held.lock();
    }
    prepare_host(write);
  } catch (const std::exception &) {
    if (!held) held.lock();
    const Error error = context_->current_failure();
    if (!starts_afresh) throw;
    // Sources do not check a map of their own pool. They get pages to write to, and the frame's reader gets the error.
    map_failure_ = error;
    if (!host_) host_ = allocate_shared_pages(size_);
  }
  if (write) {
    // A pool's next user looks the same as the frame's holder writing again, so the latest events stay.
    constexpr size_t kEventsKept = 64;
    while (write_maps_ == 0 && handed_out_.size() > kEventsKept) handed_out_.pop_front();
    device_is_current_ = false;
    write_maps_++;
  }
  return host_.get();
}

void Memory::unmap(bool write) {
  if (!write) return;
  const auto held = lock();
  write_maps_--;
  device_is_current_ = false;
}

Memory::Resident Memory::make_resident() {
  const auto held = lock();
  begin_reading();
  if (needs_upload()) {
    Events uploads;
    upload(context_->queues, {0, size_}, uploads);
    end_reading();
    context_->queues.uploads.flush();
  }
  if (!ready_()) {
    cl::UserEvent done(context_->handle);
    done.setStatus(CL_COMPLETE);
    ready_ = done;
  }
  if (handed_out_.empty() || handed_out_.back()() != ready_()) handed_out_.push_back(ready_);
  return {buffer_(), ready_()};
}

void Memory::forget(const Events &succeeded) {
  const auto held = lock();
  const auto has_succeeded = [&](const cl::Event &event) {
    return std::ranges::any_of(succeeded, [&](const cl::Event &other) { return other() == event(); });
  };
  std::erase_if(producers_, has_succeeded);
  std::erase_if(last_uses_, [&](const auto &use) { return has_succeeded(use.second); });
}

const Events &Memory::begin_reading() {
  if (map_failure_) throw Error(*map_failure_);
  context_->drop_completed(producers_);
  return producers_;
}

// Over shared pages these two commands move nothing. They are how OpenCL hands such pages from side to side.
void Memory::upload(const Queues &queues, ByteRange range, Events &commands) {
  if (!buffer_()) create_buffer();
  if (range.begin == 0) log_copy("upload");
  if (!needs_transfers()) return;
  // A frame that stays mapped for writing is uploaded for each of its readers, and an earlier one may be at work.
  Events after = range.begin == 0 ? commands_in_flight() : Events();
  cl::Event done;
  queues.uploads.enqueueWriteBuffer(buffer_, CL_FALSE, range.begin, range.size(), host() + range.begin, &after, &done);
  producers_.push_back(done);
  commands.push_back(done);
  ready_ = done;
}

void Memory::download(const Queues &queues, ByteRange range, const Events &after, Events &commands) {
  if (range.begin == 0) log_copy("download");
  if (!needs_transfers()) return;
  cl::Event done;
  queues.downloads.enqueueReadBuffer(buffer_, CL_FALSE, range.begin, range.size(), host() + range.begin, &after, &done);
  commands.push_back(done);
}

void Memory::end_reading() {
  // A decoder keeps its frames mapped while they are read, and may write more through that map.
  device_is_current_ = write_maps_ == 0;
}

void Memory::begin_writing() {
  wait_until_idle();
  map_failure_.reset();
  handed_out_.clear();
  device_is_current_ = false;
}

void Memory::end_writing(Events producers, bool downloaded) {
  producers_ = std::move(producers);
  ready_ = producers_.back();
  device_is_current_ = true;
  host_is_current_ = downloaded;
}

}  // namespace clcore
