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
      pending_{{{{0, size_}}, ready}},
      ready_(ready.empty() ? cl::Event() : ready.back()),
      released_(std::move(released)) {}

Memory::~Memory() {
  try {
    if (!commands_in_flight().empty()) wait_until_idle();
  } catch (...) {
    context_->retire();  // Nobody is left to tell.
  }
  if (buffer_()) clReleaseMemObject(std::exchange(buffer_(), nullptr));
  if (released_) released_();
}

std::shared_ptr<Memory> Memory::borrow(const std::shared_ptr<Context> &context, std::span<const uint8_t> bytes) {
  // A GPU's driver would copy unaligned bytes into a new buffer for each frame. Staging them is cheaper.
  const bool aligned = (reinterpret_cast<uintptr_t>(bytes.data()) | bytes.size()) % kZeroCopyBytes == 0;
  if (!context->hardware.shares_host_memory || !(aligned || context->hardware.is_simd())) return nullptr;
  const std::shared_ptr<const cl::Buffer> wrapper = wrap_foreign_pages(*context, bytes);
  if (!wrapper) return nullptr;
  auto memory = std::make_shared<Memory>(context, *wrapper, Events(), [wrapper] {});
  memory->borrowed_ = true;
  return memory;
}

uint8_t *Memory::host() {
  if (!host_) {
    context_->require_memory(size_);
    host_ =
        context_->hardware.shares_host_memory ? allocate_shared_pages(size_) : allocate_pinned_pages(context_, size_);
  }
  return host_.get();
}

void Memory::create_buffer() {
  context_->require_memory(size_);
  if (context_->hardware.shares_host_memory) {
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

Events Memory::producers() const {
  Events events;
  for (const Piece &piece : pending_) events.append_range(piece.commands);
  return events;
}

Events Memory::commands_in_flight() const {
  Events events = producers();
  for (const auto &[queue, kernel] : last_kernels_) events.push_back(kernel);
  return events;
}

void Memory::used_by(const Batch &batch, const cl::Event &kernel) {
  cl_command_queue queue = batch.queues.compute();
  // A still picture can outlive many streams, whose entries would pile up.
  if (!last_kernels_.contains(queue))
    std::erase_if(last_kernels_, [](const auto &entry) { return status_of(entry.second) == CL_COMPLETE; });
  last_kernels_[queue] = kernel;
}

// Drops the pieces that are complete. Throws if the bytes could not be produced.
void Memory::check_producers() {
  if (map_failure_) throw Error(*map_failure_);
  for (Piece &piece : pending_) context_->drop_completed(piece.commands);
  std::erase_if(pending_, [](const Piece &piece) { return piece.commands.empty(); });
}

void Memory::wait_until_idle() {
  context_->wait(commands_in_flight());
  pending_.clear();
  last_kernels_.clear();
}

void Memory::prepare_host(bool write) {
  // A writer may leave some bytes as they are, so it needs the old ones too.
  if (!host_is_current_) {
    check_producers();
    Events downloads;
    download(context_->queues, {0, size_}, producers(), downloads);
    pending_.push_back({{{0, size_}}, downloads});
    host_is_current_ = true;
    context_->queues.downloads.flush();
  }
  host();
  if (write) return wait_until_idle();
  context_->wait(producers());
  pending_.clear();
}

uint8_t *Memory::map(bool write) {
  std::unique_lock held(mutex_);
  const bool starts_afresh = write && host_is_current_;
  if (write && write_maps_ == 0) map_failure_.reset();
  try {
    // The producers may take long. Waiting for them here, unlocked, blocks neither this memory nor the context's
    // queues.
    if (const Events pending = producers(); !pending.empty()) {
      held.unlock();
      context_->wait(pending);
      mark_complete(pending);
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
    // The application may still hold events from make_resident(), so the latest are kept alive.
    constexpr size_t kEventsKept = 64;
    while (write_maps_ == 0 && handed_out_.size() > kEventsKept) handed_out_.pop_front();
    device_is_current_ = false;
    write_maps_++;
  }
  return host_.get();
}

void Memory::unmap(bool write) {
  if (!write) return;
  const std::lock_guard lock(mutex_);
  write_maps_--;
  device_is_current_ = false;
}

Memory::Resident Memory::make_resident() {
  const std::lock_guard lock(mutex_);
  check_producers();
  if (!device_is_current_) {
    Events uploads;
    upload(context_->queues, {0, size_}, uploads);
    device_is_current_ = write_maps_ == 0;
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

void Memory::mark_complete(const Events &succeeded) {
  const std::lock_guard lock(mutex_);
  const auto has_succeeded = [&](const cl::Event &event) {
    return std::ranges::any_of(succeeded, [&](const cl::Event &other) { return other() == event(); });
  };
  for (Piece &piece : pending_) std::erase_if(piece.commands, has_succeeded);
  std::erase_if(pending_, [](const Piece &piece) { return piece.commands.empty(); });
  std::erase_if(last_kernels_, [&](const auto &entry) { return has_succeeded(entry.second); });
}

// Over the host's own pages these two commands copy nothing, but OpenCL needs them to keep the two sides' caches right.
void Memory::upload(const Queues &queues, ByteRange range, Events &commands) {
  if (!buffer_()) create_buffer();
  if (range.begin == 0) log_copy("upload");
  if (!needs_transfers()) return;
  // A frame that stays mapped for writing is uploaded for each of its readers, and an earlier one may be at work.
  Events after = range.begin == 0 ? commands_in_flight() : Events();
  cl::Event done;
  queues.uploads.enqueueWriteBuffer(buffer_, CL_FALSE, range.begin, range.size(), host() + range.begin, &after, &done);
  pending_.push_back({{range}, {done}});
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

Memory::Reading::Reading(Memory &memory, Batch &batch)
    : memory_(memory), batch_(batch), lock_(memory.mutex_), needs_upload_(!memory.device_is_current_) {
  memory.check_producers();
  not_awaited_ = memory.pending_;
}

const Halves *Memory::Reading::halves() const {
  return memory_.halves_ && !needs_upload_ && !memory_.pending_.empty() ? &*memory_.halves_ : nullptr;
}

void Memory::Reading::fetch(ByteRange range) {
  const auto overlaps = [&](ByteRange other) { return other.begin < range.end && range.begin < other.end; };
  std::erase_if(not_awaited_, [&](const Piece &piece) {
    const bool needed = std::ranges::any_of(piece.ranges, overlaps);
    if (needed) batch_.awaited.append_range(piece.commands);
    return needed;
  });
  if (needs_upload_) memory_.upload(batch_.queues, range, batch_.awaited);
}

void Memory::Reading::finish() {
  // A decoder keeps its frames mapped while they are read, and may write more through that map.
  memory_.device_is_current_ = memory_.write_maps_ == 0;
}

Memory::Writing::Writing(Memory &memory, Batch &batch, bool downloads)
    : memory_(memory), batch_(batch), lock_(memory.mutex_), downloads_(downloads) {
  memory.wait_until_idle();
  memory.map_failure_.reset();
  memory.handed_out_.clear();
  memory.device_is_current_ = false;
}

void Memory::Writing::add_band(std::vector<ByteRange> ranges) {
  const Events last_kernel{memory_.last_kernels_.at(batch_.queues.compute())};
  if (downloads_)
    for (const ByteRange range : ranges) memory_.download(batch_.queues, range, last_kernel, batch_.commands);
  const auto first_new =
      batch_.commands.begin() + static_cast<ptrdiff_t>(std::exchange(commands_added_, batch_.commands.size()));
  memory_.pending_.push_back({std::move(ranges), {first_new, batch_.commands.end()}});
  memory_.ready_ = last_kernel[0];
}

void Memory::Writing::finish(const std::optional<Halves> &halves) {
  memory_.halves_ = halves;
  memory_.device_is_current_ = true;
  memory_.host_is_current_ = downloads_;
}

}  // namespace clcore
