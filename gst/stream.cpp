// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/stream.hpp"

#include <utility>

#include "clcore/error.hpp"
#include "clcore/operations/scale.hpp"
#include "gst/buffers/memory.hpp"
#include "gst/buffers/metas.hpp"

namespace gstcl {
namespace {

using clcore::Delivery;

// Gives `buffer` the part numbered `index` of `count` equal parts of its time.
void share_time(GstBuffer *buffer, int index, int count) {
  if (index > 0) GST_BUFFER_FLAG_UNSET(buffer, GST_BUFFER_FLAG_DISCONT);
  GST_BUFFER_DTS(buffer) = GST_CLOCK_TIME_NONE;
  if (!GST_BUFFER_DURATION_IS_VALID(buffer)) {
    if (index > 0) GST_BUFFER_PTS(buffer) = GST_CLOCK_TIME_NONE;
    return;
  }
  const GstClockTime whole = GST_BUFFER_DURATION(buffer), begin = gst_util_uint64_scale_int(whole, index, count);
  if (GST_BUFFER_PTS_IS_VALID(buffer)) GST_BUFFER_PTS(buffer) += begin;
  GST_BUFFER_DURATION(buffer) = gst_util_uint64_scale_int(whole, index + 1, count) - begin;
}

}  // namespace

Stream::Stream(GstElement *element, const ElementKind &kind, std::shared_ptr<clcore::Context> context)
    : element_(element),
      kind_(kind),
      context_(std::move(context)),
      runner_(context_),
      history_(kind.neighbours),
      operations_(context_),
      croppers_(context_) {}

Stream::~Stream() { drop_pool(); }

void Stream::drop_pool() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
  pool_.reset();
}

void Stream::set_caps(VideoCaps in, VideoCaps out) {
  drop_pool();
  job_.crop = in.whole();
  job_.in = std::make_shared<VideoCaps>(std::move(in));
  job_.out = std::make_shared<VideoCaps>(std::move(out));
  cropped_.clear();
  downstream_reads_video_meta_ = application_wants_device_ = false;
  delivery_ = Delivery::kHost;
}

bool Stream::is_idle() const {
  if (!kind_.is_idle || !job_.in || !job_.in->same_pixels(*job_.out)) return false;
  Job uncropped = job_;
  uncropped.crop = job_.in->whole();
  return kind_.is_idle(uncropped);
}

clcore::Rect Stream::picture() const { return kind_.picture ? kind_.picture(job_) : job_.out->whole(); }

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
  const clcore::Rect whole = job_.in->whole();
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
  const bool is_on_device = gst_query_find_allocation_meta(query, device_frames_api(), &index);
  delivery_ = is_on_device ? Delivery::kDevice : Delivery::kHost;
  const GstStructure *demand = nullptr;
  if (is_on_device) gst_query_parse_nth_allocation_meta(query, index, &demand);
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
    gst_query_add_allocation_pool(query, wants_pool ? pool.get() : nullptr, video->size, kind_.neighbours.count(), 0);
    gst_query_add_allocation_param(query, new_allocator(context_).get(), nullptr);
  } catch (const clcore::Error &error) {
    GST_INFO_OBJECT(element_, "no pool is proposed: %s", error.what());  // The first frame will report it.
  }
}

void Stream::add_input(Owned<GstBuffer> buffer) {
  // Outputs are left over only if a push has failed, as on a tee's unlinked branch. They must not pile up.
  while (history_.is_ready()) history_.advance();
  job_.output_index = 0;
  history_.add({std::move(buffer), job_.properties});
}

void Stream::flush() {
  history_.clear();
  job_.output_index = 0;
}

BufferLayout Stream::read_layout(GstBuffer *buffer) const { return {buffer, *job_.in, kind_.picture != nullptr}; }

Owned<GstBuffer> Stream::next_output() try {
  Owned<GstBuffer> out;
  while (!out && history_.is_ready()) {
    GstBuffer *const in = history_.at(0).buffer.get();
    job_.properties = history_.at(0).properties;
    const BufferLayout layout = read_layout(in);
    job_.stored = {layout.frame.width, layout.frame.height};
    job_.crop = layout.crop;
    job_.interlaced = layout.interlaced;
    warn_of_unused_property();

    const int count = kind_.output_count ? kind_.output_count(job_, in) : 1;
    passed_through_ = count == 1 && can_pass_through(in, layout);
    if (passed_through_) {
      out.reset(gst_buffer_ref(in));
    } else if (job_.output_index < count) {
      out = new_output(in, layout);
      if (count > 1) share_time(out.get(), job_.output_index, count);
      process(layout, out.get());
    }
    if (++job_.output_index < count) continue;
    job_.output_index = 0;
    history_.advance();
  }
  return out;
} catch (const std::exception &) {
  flush();  // The frame that failed must not be tried again.
  throw;
}

bool Stream::can_pass_through(GstBuffer *in, const BufferLayout &layout) const {
  const bool is_whole = layout.crop == job_.in->whole();
  const bool is_readable = layout.is_default || downstream_reads_video_meta_;
  const bool is_where_wanted = !must_deliver_to_device() || core_of(gst_buffer_peek_memory(in, 0), context_);
  return is_whole && is_readable && is_where_wanted && is_idle();
}

Owned<GstBuffer> Stream::new_output(GstBuffer *in, const BufferLayout &layout) {
  if (!pool_) {
    pool_ = new_pool(context_, *job_.out);
    gst_buffer_pool_set_active(pool_.get(), TRUE);
  }
  GstBuffer *out = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &out, nullptr) != GST_FLOW_OK) throw std::bad_alloc();
  carry_over(in, out, {layout.shown, picture()}, job_.in->encoding == job_.out->encoding, layout.applies_crop_meta);
  if (swaps_fields(layout.shown)) GST_BUFFER_FLAGS(out) ^= GST_VIDEO_BUFFER_FLAG_TFF;
  if (kind_.picture) set_picture_meta(out, picture());
  return Owned<GstBuffer>(out);
}

clcore::Operation &Stream::operation() {
  if (operation_ && job_ == operation_job_) return *operation_;
  const clcore::Operation *const before = std::exchange(operation_, nullptr);
  operation_ = &kind_.operation(operations_, job_);
  if (operation_ != before || job_.in != operation_job_.in)
    GST_INFO_OBJECT(element_, "plan %s %dx%d to %s %dx%d: %s", job_.in->format().name.c_str(), job_.crop.x.size,
                    job_.crop.y.size, job_.out->format().name.c_str(), job_.out->width, job_.out->height,
                    operation_->describe().c_str());
  operation_job_ = job_;
  return *operation_;
}

clcore::Frame Stream::cropped(const clcore::Frame &frame, const BufferLayout &layout, size_t index) {
  if (kind_.follows_crop || layout.is_uncropped()) return frame;
  const VideoCaps &video = *job_.in;
  clcore::Frame &result = cropped_[{index, job_.interlaced}];
  if (!result.format)
    result = clcore::Frame::allocate(context_, video.format(), video.width, video.height, job_.interlaced);
  const clcore::Scale::Geometry geometry{
      {frame.width, frame.height}, {video.width, video.height}, {layout.crop, picture()}};
  runner_.run(croppers_.get<clcore::Scale>({video.encoding, video.encoding, geometry}), {frame, result},
              scan_of(layout.crop), Delivery::kDevice);
  return result;
}

void Stream::process(const BufferLayout &layout, GstBuffer *out) {
  const auto import = [this](std::span<const uint8_t> bytes) { return runner_.import(bytes); };
  std::vector<BoundFrame> bound;
  std::vector<clcore::Frame> inputs;
  for (int time = -kind_.neighbours.past; time <= kind_.neighbours.future; time++) {
    GstBuffer *const buffer = history_.at(time).buffer.get();
    const BufferLayout its_layout = time == 0 ? layout : read_layout(buffer);
    bound.emplace_back(buffer, its_layout, context_, import);
    inputs.push_back(cropped(bound.back().frame, its_layout, inputs.size()));
  }
  const BoundFrame output(out, BufferLayout(out, *job_.out), context_, import);
  runner_.run(operation(), {std::move(inputs), kind_.neighbours.past, output.frame},
              scan_of(kind_.follows_crop ? job_.crop : picture()), delivery_);
}

}  // namespace gstcl
