// SPDX-License-Identifier: LGPL-2.1-or-later
// GstMemory over a clcore::Memory, which any element can map, and its allocator and pools.
#pragma once

#include "clcore/run/frame.hpp"
#include "gst/caps/video_caps.hpp"
#include "gst/handles.hpp"

namespace gstcl {

Owned<GstAllocator> new_allocator(std::shared_ptr<clcore::Context> context);

Owned<GstMemory> wrap_memory(std::shared_ptr<clcore::Memory> core, GstMemoryFlags flags);

// What `memory` is a window on, from its offset, if it is ours and belongs to `context`. Otherwise null.
std::shared_ptr<clcore::Memory> core_of(GstMemory *memory, const std::shared_ptr<clcore::Context> &context);

// Configured for `video` in its default layout, with no limit on its buffers, and not yet active.
// Throws if the device cannot hold such a frame.
Owned<GstBufferPool> new_pool(const std::shared_ptr<clcore::Context> &context, const VideoCaps &video);

// A meta API with no meta. It is in an allocation query's answer if every branch wants its frames on the device.
// It has parameters if a branch cannot take any others.
GType device_frames_api();

}  // namespace gstcl
