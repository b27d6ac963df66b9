// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/memory.hpp"

#include <algorithm>
#include <utility>

#include "clcore/device/host_pages.hpp"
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
      released_(std::move(released)) {}

Memory::~Memory() {
  try {
    if (last_reader_() || !producers_.empty()) wait_until_idle();
  } catch (...) {
    context_->retire();  // Nobody is left to tell.
  }
  if (buffer_()) clReleaseMemObject(std::exchange(buffer_(), nullptr));
  if (released_) released_();
}

std::shared_ptr<Memory> Memory::borrow(const std::shared_ptr<Context> &context, std::span<const uint8_t> bytes) {
  if (!context->shares_host_memory || reinterpret_cast<uintptr_t>(bytes.data()) % context->schedule.alignment() != 0)
    return nullptr;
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

const cl::Buffer &Memory::buffer() {
  if (buffer_()) return buffer_;
  if (context_->shares_host_memory) {
    buffer_ = cl::Buffer(context_->handle, CL_MEM_USE_HOST_PTR, size_, host());
  } else {
    context_->require_memory(size_);
    cl::Buffer buffer(context_->handle, CL_MEM_READ_WRITE, size_);
    // No kernel writes the padding of a row, and it must not show what the device held before.
    cl::Event cleared;
    context_->compute.enqueueFillBuffer(buffer, cl_uchar{0}, 0, size_, nullptr, &cleared);
    context_->compute.flush();
    context_->wait({cleared});
    buffer_ = std::move(buffer);
  }
  return buffer_;
}

void Memory::log_copy(const char *direction) const {
  if (!context_->shares_host_memory) log_line(LogLevel::kFrame, cat("copy ", direction, " ", size_, " bytes"));
}

void Memory::wait_until_idle() {
  Events all = producers_;
  if (last_reader_()) all.push_back(last_reader_);
  context_->wait(all);
  producers_.clear();
  last_reader_ = cl::Event();
}

void Memory::prepare_host(bool write) {
  // A writer may leave some bytes as they are, so it needs the old ones too.
  if (!host_is_current_) {
    const Events after = begin_reading();
    download({0, size_}, after, producers_);
    host_is_current_ = true;
    context_->downloads.flush();
  }
  host();
  if (write) return wait_until_idle();
  context_->wait(producers_);
  producers_.clear();
}

uint8_t *Memory::map(bool write) {
  const auto held = lock();
  const bool starts_afresh = write && host_is_current_;
  if (write && write_maps_ == 0) map_failure_.reset();
  try {
    prepare_host(write);
  } catch (const std::exception &) {
    const Error error = context_->current_failure();
    if (!starts_afresh) throw;
    // Sources do not check a map of their own pool. They get pages to write to, and the frame's reader gets the error.
    map_failure_ = error;
    if (!host_) host_ = allocate_shared_pages(size_);
  }
  if (write) {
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

cl::Event Memory::make_resident() {
  const auto held = lock();
  // A marker costs half as much as a kernel's launch, and one command needs none.
  if (!resident_() && device_is_current_ && producers_.size() == 1) resident_ = producers_[0];
  begin_reading();
  if (needs_upload()) {
    Events uploads;
    upload({0, size_}, uploads);
    end_reading();
    context_->uploads.flush();
  }
  if (!resident_()) {
    context_->compute.enqueueMarkerWithWaitList(&producers_, &resident_);
    context_->compute.flush();
  }
  return resident_;
}

void Memory::forget(const Events &succeeded) {
  const auto held = lock();
  const auto has_succeeded = [&](const cl::Event &event) {
    return std::ranges::any_of(succeeded, [&](const cl::Event &other) { return other() == event(); });
  };
  std::erase_if(producers_, has_succeeded);
  if (has_succeeded(last_reader_)) last_reader_ = cl::Event();
}

const Events &Memory::begin_reading() {
  if (map_failure_) throw Error(*map_failure_);
  context_->drop_completed(producers_);
  return producers_;
}

// Over shared pages these two commands move nothing. They are how OpenCL hands such pages from side to side.
void Memory::upload(ByteRange range, Events &commands) {
  if (range.begin == 0) log_copy("upload");
  if (context_->is_coherent) return;
  cl::Event done;
  context_->uploads.enqueueWriteBuffer(buffer(), CL_FALSE, range.begin, range.size(), host() + range.begin, nullptr,
                                       &done);
  producers_.push_back(done);
  commands.push_back(done);
  resident_ = cl::Event();
}

void Memory::download(ByteRange range, const Events &after, Events &commands) {
  if (range.begin == 0) log_copy("download");
  if (context_->is_coherent && !released_) return;  // A caller's buffer is not over our pages.
  cl::Event done;
  context_->downloads.enqueueReadBuffer(buffer(), CL_FALSE, range.begin, range.size(), host() + range.begin, &after,
                                        &done);
  commands.push_back(done);
}

void Memory::end_reading() {
  // A decoder keeps its frames mapped while they are read, and may write more through that map.
  device_is_current_ = write_maps_ == 0;
}

void Memory::begin_writing() {
  wait_until_idle();
  map_failure_.reset();
  resident_ = cl::Event();
  device_is_current_ = false;
}

void Memory::end_writing(Events producers, bool downloaded) {
  producers_ = std::move(producers);
  device_is_current_ = true;
  host_is_current_ = downloaded;
}

}  // namespace clcore
