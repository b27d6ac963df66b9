// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/stream.hpp"

#include "clcore/error.hpp"
#include "clcore/operations/scale.hpp"
#include "gst/memory.hpp"
#include "gst/metas.hpp"

namespace gstcl {

Stream::Stream(GstElement *element, const ElementKind &kind, std::shared_ptr<clcore::Context> context)
    : element_(element), kind_(kind), context_(std::move(context)), runner_(context_) {}

Stream::~Stream() { drop_pool(); }

void Stream::drop_pool() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
  pool_.reset();
}

void Stream::set_caps(VideoCaps in, VideoCaps out) {
  drop_pool();
  job_.crop = {{0, in.width}, {0, in.height}};
  job_.in = std::make_shared<VideoCaps>(std::move(in));
  job_.out = std::make_shared<VideoCaps>(std::move(out));
  downstream_reads_video_meta_ = downstream_is_on_device_ = application_wants_device_ = false;
}

bool Stream::is_idle() const {
  if (!job_.in || !job_.in->same_pixels(*job_.out)) return false;
  Job uncropped = job_;
  uncropped.crop = {{0, job_.in->width}, {0, job_.in->height}};
  return kind_.is_idle(uncropped);
}

clcore::Rect Stream::picture() const {
  return kind_.picture ? kind_.picture(job_) : clcore::Rect{{0, job_.out->width}, {0, job_.out->height}};
}

// A crop from an odd row keeps its rows as they are, unless it is resized. Its first field is then the other one.
bool Stream::swaps_fields(clcore::Rect crop) const {
  return job_.interlaced && crop.y.start % 2 != 0 && crop.y.size == picture().y.size;
}

clcore::Scan Stream::scan_of(clcore::Rect crop) const {
  using enum clcore::Scan;
  return swaps_fields(crop) ? kSwappedFields : job_.interlaced ? kFields : kProgressive;
}

clcore::Placement Stream::pointer_placement() const {
  // An element that crops by adding a meta gives the crop's size in its caps, and adds the crop's origin itself.
  const clcore::Rect whole{{0, job_.in->width}, {0, job_.in->height}};
  return {job_.crop.x.size == whole.x.size && job_.crop.y.size == whole.y.size ? whole : job_.crop, picture()};
}

void Stream::warn_of_unused_property() {
  const char *const warning = kind_.unused_property && !has_warned_ ? kind_.unused_property(job_) : nullptr;
  if (!warning) return;
  has_warned_ = true;
  GST_ELEMENT_WARNING(element_, LIBRARY, SETTINGS, ("%s", warning), (nullptr));
}

void Stream::note_downstream(GstQuery *query) {
  downstream_reads_video_meta_ = gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  guint index = 0;
  downstream_is_on_device_ = gst_query_find_allocation_meta(query, device_frames_api(), &index);
  const GstStructure *demand = nullptr;
  if (downstream_is_on_device_) gst_query_parse_nth_allocation_meta(query, index, &demand);
  application_wants_device_ = demand != nullptr;
}

void Stream::propose_allocation(GstQuery *query) const {
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  gst_query_add_allocation_meta(query, device_frames_api(), nullptr);
  if (kind_.picture) gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);

  GstCaps *caps = nullptr;
  gboolean wants_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &wants_pool);
  const auto video = VideoCaps::parse(caps);
  if (!video) return;
  try {
    const Owned<GstBufferPool> pool = new_pool(context_, *video);
    gst_query_add_allocation_pool(query, wants_pool ? pool.get() : nullptr, video->size, 0, 0);
    gst_query_add_allocation_param(query, new_allocator(context_).get(), nullptr);
  } catch (const clcore::Error &error) {
    GST_INFO_OBJECT(element_, "no pool is proposed: %s", error.what());  // The first frame will report it.
  }
}

GstBuffer *Stream::output_for(GstBuffer *in) {
  const BufferLayout &layout = input_layout_ = BufferLayout(in, *job_.in, kind_.picture != nullptr);
  job_.stored_width = layout.frame.width;
  job_.stored_height = layout.frame.height;
  job_.crop = layout.crop;
  job_.interlaced = layout.interlaced;
  warn_of_unused_property();
  const bool is_whole = layout.crop == clcore::Rect{{0, job_.in->width}, {0, job_.in->height}};
  const bool is_readable = layout.is_default || downstream_reads_video_meta_;
  const bool is_in_place = !application_wants_device_ || core_of(gst_buffer_peek_memory(in, 0), context_);
  if (is_whole && is_readable && is_in_place && is_idle()) return in;

  if (!pool_) {
    pool_ = new_pool(context_, *job_.out);
    gst_buffer_pool_set_active(pool_.get(), TRUE);
  }
  GstBuffer *out = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &out, nullptr) != GST_FLOW_OK) throw std::bad_alloc();
  carry_over(in, out, {layout.shown, picture()}, job_.in->encoding == job_.out->encoding, layout.applies_crop_meta);
  if (swaps_fields(layout.shown)) GST_BUFFER_FLAGS(out) ^= GST_VIDEO_BUFFER_FLAG_TFF;
  if (kind_.picture) set_picture_meta(out, picture());
  return out;
}

clcore::Operation &Stream::operation() {
  if (operation_ && job_ == operation_job_) return *operation_;
  const bool same_caps = operation_ && job_.in == operation_job_.in;
  if (!same_caps || !kind_.retune || !kind_.retune(*operation_, job_)) {
    operation_.reset();
    operation_ = kind_.make_operation(context_, job_);
    GST_INFO_OBJECT(element_, "plan %s %dx%d to %s %dx%d: %s", job_.in->format().name.c_str(), job_.crop.x.size,
                    job_.crop.y.size, job_.out->format().name.c_str(), job_.out->width, job_.out->height,
                    operation_->describe().c_str());
  }
  operation_job_ = job_;
  return *operation_;
}

const clcore::Frame &Stream::cropped(const clcore::Frame &frame) {
  if (kind_.follows_crop || input_layout_.is_uncropped()) return frame;
  if (cropper_.job != job_) {
    const VideoCaps &video = *job_.in;
    cropper_ = {job_,
                clcore::make_scale(context_, video.encoding, video.encoding, {.crop = job_.crop, .picture = picture()}),
                clcore::Frame::allocate(context_, video.format(), video.width, video.height, job_.interlaced)};
  }
  runner_.run(*cropper_.operation, frame, cropper_.result, scan_of(job_.crop), clcore::Delivery::kDevice);
  return cropper_.result;
}

void Stream::process(GstBuffer *in, GstBuffer *out) {
  const auto import = [this](std::span<const uint8_t> bytes) { return runner_.import(bytes); };
  const BoundFrame input(in, input_layout_, context_, import);
  const BoundFrame output(out, BufferLayout(out, *job_.out), context_, import);
  runner_.run(operation(), cropped(input.frame), output.frame, scan_of(kind_.follows_crop ? job_.crop : picture()),
              downstream_is_on_device_ ? clcore::Delivery::kDevice : clcore::Delivery::kHost);
}

}  // namespace gstcl
