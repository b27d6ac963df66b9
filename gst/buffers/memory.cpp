// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/buffers/memory.hpp"

#include <cstring>

#include "clcore/device/host_pages.hpp"
#include "clcore/device/memory.hpp"
#include "clcore/text.hpp"

struct GstClAllocator {
  GstAllocator parent;
  std::shared_ptr<clcore::Context> context;
};
using GstClAllocatorClass = GstAllocatorClass;

G_DEFINE_TYPE(GstClAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)

namespace {

constexpr const char *kMemoryType = "ClVideoMemory";

struct ClMemory : GstMemory {
  std::shared_ptr<clcore::Memory> core;
};

const std::shared_ptr<clcore::Memory> &core(GstMemory *memory) { return static_cast<ClMemory *>(memory)->core; }

GstMemory *new_memory(GstAllocator *allocator, std::shared_ptr<clcore::Memory> bytes, GstMemoryFlags flags,
                      GstMemory *parent, gsize align, gsize offset, gsize size) {
  auto *const memory = new ClMemory{{}, std::move(bytes)};
  gst_memory_init(memory, flags, allocator, parent, memory->core->size(), align, offset, size);
  return memory;
}

GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params) {
  auto bytes = std::make_shared<clcore::Memory>(reinterpret_cast<GstClAllocator *>(allocator)->context,
                                                MAX(params->prefix + size + params->padding, 1));
  return new_memory(allocator, std::move(bytes), params->flags, nullptr, params->align, params->prefix, size);
}

gpointer map(GstMemory *memory, GstMapInfo *info, gsize) {
  try {
    return core(memory)->map((info->flags & GST_MAP_WRITE) != 0);
  } catch (const std::exception &) {
    GST_ERROR("a frame cannot be mapped: %s", clcore::current_error().what());
    return nullptr;
  }
}

gsize rest_or(GstMemory *memory, gssize offset, gssize size) { return size < 0 ? memory->size - offset : size; }

GstMemory *share(GstMemory *memory, gssize offset, gssize size) {
  GstMemory *const parent = memory->parent ? memory->parent : memory;
  const auto flags = static_cast<GstMemoryFlags>(GST_MINI_OBJECT_FLAGS(parent) | GST_MEMORY_FLAG_READONLY);
  return new_memory(memory->allocator, core(memory), flags, parent, memory->align, memory->offset + offset,
                    rest_or(memory, offset, size));
}

// A copy is made for a writer on the CPU, outside any pool, and pinning pages for it would take milliseconds.
GstMemory *copy(GstMemory *memory, gssize offset, gssize size) {
  GstMapInfo info;
  if (!gst_memory_map(memory, &info, GST_MAP_READ)) return nullptr;
  const gsize bytes = rest_or(memory, offset, size);
  gpointer data = std::memcpy(g_malloc(bytes + clcore::kSpareBytes), info.data + offset, bytes);
  gst_memory_unmap(memory, &info);
  return gst_memory_new_wrapped(GstMemoryFlags{}, data, bytes, 0, bytes, data, g_free);
}

}  // namespace

static void gst_cl_allocator_init(GstClAllocator *self) {
  std::construct_at(&self->context);
  self->parent.mem_type = kMemoryType;
  self->parent.mem_map_full = map;
  self->parent.mem_unmap_full = [](GstMemory *memory, GstMapInfo *info) {
    core(memory)->unmap((info->flags & GST_MAP_WRITE) != 0);
  };
  self->parent.mem_share = share;
  self->parent.mem_copy = copy;
}

static void gst_cl_allocator_class_init(GstClAllocatorClass *klass) {
  klass->alloc = allocate;
  klass->free = [](GstAllocator *, GstMemory *memory) { delete static_cast<ClMemory *>(memory); };
  G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
    std::destroy_at(&reinterpret_cast<GstClAllocator *>(object)->context);
    G_OBJECT_CLASS(gst_cl_allocator_parent_class)->finalize(object);
  };
}

namespace gstcl {

Owned<GstAllocator> new_allocator(std::shared_ptr<clcore::Context> context) {
  auto *const self =
      static_cast<GstClAllocator *>(gst_object_ref_sink(g_object_new(gst_cl_allocator_get_type(), nullptr)));
  self->context = std::move(context);
  return Owned<GstAllocator>(&self->parent);
}

Owned<GstMemory> wrap_memory(std::shared_ptr<clcore::Memory> bytes, GstMemoryFlags flags) {
  const Owned<GstAllocator> allocator = new_allocator(bytes->context());
  const gsize size = bytes->size();
  return Owned<GstMemory>(new_memory(allocator.get(), std::move(bytes), flags, nullptr, 0, 0, size));
}

std::shared_ptr<clcore::Memory> core_of(GstMemory *memory, const std::shared_ptr<clcore::Context> &context) {
  return gst_memory_is_type(memory, kMemoryType) && core(memory)->context() == context ? core(memory) : nullptr;
}

Owned<GstBufferPool> new_pool(const std::shared_ptr<clcore::Context> &context, const VideoCaps &video) {
  context->require_memory(video.size);
  if (video.size > G_MAXUINT)
    throw clcore::Error(clcore::Error::Kind::kNoMemory,
                        clcore::cat("GStreamer's pooled memory is too small: a frame needs ", video.size,
                                    " bytes, and a pool allows ", G_MAXUINT));
  const bool is_array = video.format().is_array;
  Owned<GstBufferPool> pool(is_array ? gst_buffer_pool_new() : gst_video_buffer_pool_new());
  GstStructure *const config = gst_buffer_pool_get_config(pool.get());
  gst_buffer_pool_config_set_params(config, video.caps.get(), video.size, 0, 0);
  gst_buffer_pool_config_set_allocator(config, new_allocator(context).get(), nullptr);
  if (!is_array) gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config(pool.get(), config))
    throw clcore::Error(clcore::Error::Kind::kBadFrame, "GStreamer cannot make a pool for these caps");
  return pool;
}

GType device_frames_api() {
  // With this tag, elements that work on the CPU do not pass it upstream.
  static const gchar *tags[] = {GST_META_TAG_MEMORY_STR, nullptr};
  static const GType api = gst_meta_api_type_register("GstClDeviceFramesAPI", tags);
  return api;
}

}  // namespace gstcl
