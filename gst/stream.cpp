// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/stream.hpp"

#include <utility>

#include "clcore/error.hpp"
#include "gst/buffers/memory.hpp"
#include "gst/buffers/metas.hpp"
#include "gst/caps/colour_tags.hpp"

namespace gstcl {
namespace {

using clcore::Delivery;

// Gives `buffer` the part numbered `index` of `count` equal parts of its time.
void share_time(GstBuffer *buffer, int index, int count) {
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
      inputs_(context_, runner_),
      operations_(context_),
      frame_operation_(kind.new_frame_operation ? kind.new_frame_operation(element) : nullptr) {}

Stream::~Stream() { drop_pool(); }

void Stream::drop_pool() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
  pool_.reset();
}

void Stream::set_caps(VideoCaps in, VideoCaps out) {
  drop_pool();
  outputs_.clear();  // Any that a failed push has left were made for the old caps.
  job_.crop = in.whole();
  job_.in = std::make_shared<VideoCaps>(std::move(in));
  job_.out = std::make_shared<VideoCaps>(std::move(out));
  same_curve_ = keeps_hdr_metadata(*job_.in, *job_.out);
  same_pixels_ = job_.in->same_pixels(*job_.out);
  downstream_reads_video_meta_ = application_wants_device_ = false;
  delivery_ = Delivery::kHost;
}

void Stream::set_properties(Properties properties) {
  properties_ = std::move(properties);
  if (has_caps() && kind_.neighbours) history_.neighbours = kind_.neighbours(typical_job());
}

// For a frame of which only the caps are known.
Job Stream::typical_job() const {
  Job job{.in = job_.in, .out = job_.out, .properties = properties_, .crop = job_.in->whole()};
  job.fields.interlaced = !job_.in->is_progressive();
  return job;
}

bool Stream::is_idle() const { return kind_.is_idle && same_pixels_ && kind_.is_idle(typical_job()); }

GstClockTime Stream::input_duration(int buffers) const {
  const VideoCaps &video = *job_.in;
  if (video.fps_n <= 0) return GST_CLOCK_TIME_NONE;
  return gst_util_uint64_scale_int_ceil(buffers * GST_SECOND / (video.is_single_fields() ? 2 : 1), video.fps_d,
                                        video.fps_n);
}

GstClockTime Stream::latency() const {
  return has_caps() && job_.in->fps_n > 0 ? input_duration(neighbours().future) : 0;
}

clcore::Placement Stream::placement(const Job &job) const {
  return kind_.placement ? kind_.placement(job) : clcore::Placement{job.crop, job.out->whole()};
}

clcore::Placement Stream::pointer_placement() const {
  Job job = job_;
  job.properties = properties_;
  // An element that crops by adding a meta gives the crop's size in its caps, and adds the crop's origin itself.
  if (job.crop.size() == job.in->whole().size()) job.crop = job.in->whole();
  return placement(job);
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
  if (kind_.placement) gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);

  GstCaps *caps = nullptr;
  gboolean wants_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &wants_pool);
  const auto video = VideoCaps::parse(caps);
  if (!video || video->is_unreadable) return;
  try {
    const Owned<GstBufferPool> pool = new_pool(context_, *video);
    gst_query_add_allocation_pool(query, wants_pool ? pool.get() : nullptr, video->size, neighbours().count(), 0);
    gst_query_add_allocation_param(query, new_allocator(context_).get(), nullptr);
  } catch (const clcore::Error &error) {
    GST_INFO_OBJECT(element_, "no pool is proposed: %s", error.what());  // The first frame will report it.
  }
}

void Stream::add_input(Owned<GstBuffer> buffer) {
  // Outputs are left over only if a push has failed, as on a tee's unlinked branch. They must not pile up.
  while (history_.is_ready()) history_.advance();
  outputs_.clear();
  job_.output_index = 0;
  history_.add({std::move(buffer), properties_});
}

void Stream::flush() {
  history_.clear();
  outputs_.clear();
  job_.output_index = 0;
}

BufferLayout Stream::read_layout(GstBuffer *buffer) const { return {buffer, *job_.in, kind_.placement != nullptr}; }

Owned<GstBuffer> Stream::next_output() try {
  while (outputs_.empty() && history_.is_ready()) make_outputs();
  if (outputs_.empty()) return nullptr;
  Owned<GstBuffer> out = std::move(outputs_.front());
  outputs_.pop_front();
  return out;
} catch (const std::exception &) {
  runner_.abandon();
  flush();  // The frame that failed must not be tried again.
  throw;
}

// Makes the current frame's next output. Regions are small, so several are queued for each wait.
void Stream::make_outputs() {
  constexpr size_t kMostRegions = 16, kMostRegionBytes = size_t{16} << 20;
  const size_t most = std::min(kMostRegions, kMostRegionBytes / std::max<size_t>(job_.out->size, 1));
  job_.properties = history_.at(0).properties;
  int count = 1;
  do {
    if (Owned<GstBuffer> out = output_of(history_.at(0).buffer.get(), count)) {
      outputs_.push_back(std::move(out));
      before_ = passed_through_ ? CurrentFrame::Before::kPassedThrough : CurrentFrame::Before::kProcessed;
    }
  } while (++job_.output_index < count && job_.region && outputs_.size() < most);
  runner_.finish();
  if (job_.output_index < count) return;
  job_.output_index = 0;
  history_.advance();
}

// The job's output of the current frame, if it has one. Sets how many it has in all.
Owned<GstBuffer> Stream::output_of(GstBuffer *in, int &count) {
  if (job_.in->is_unreadable) {
    passed_through_ = true;
    return Owned<GstBuffer>(gst_buffer_ref(in));
  }
  const BufferLayout layout = read_layout(in);
  job_.stored = layout.stored;
  job_.crop = layout.crop;
  job_.fields = layout.fields;
  job_.is_backwards = is_backwards_;
  warn_of_unused_property();

  job_.region.reset();
  count = kind_.output_count ? kind_.output_count(job_, in) : 1;
  if (kind_.cuts_regions && kind_.cuts_regions(job_.properties)) count = choose_region(in);
  passed_through_ = count == 1 && can_pass_through(in, layout);
  if (passed_through_) return Owned<GstBuffer>(gst_buffer_ref(in));
  if (count == 0) skipped_.reset(gst_buffer_ref(in));
  if (job_.output_index >= count) return nullptr;
  Owned<GstBuffer> out = new_output(in, layout);
  if (job_.output_index > 0) GST_BUFFER_FLAG_UNSET(out.get(), GST_BUFFER_FLAG_DISCONT);
  if (count > 1 && !job_.region) {
    if (!GST_BUFFER_DURATION_IS_VALID(in)) GST_BUFFER_DURATION(out.get()) = input_duration(1);
    share_time(out.get(), is_backwards_ ? count - 1 - job_.output_index : job_.output_index, count);
  }
  // A frame that is made of a single field may stand for two.
  if (job_.in->is_single_fields() && job_.out->is_progressive() && job_.out->fps_n > 0)
    GST_BUFFER_DURATION(out.get()) = gst_util_uint64_scale_int(GST_SECOND, job_.out->fps_d, job_.out->fps_n);
  process(layout, out.get());
  return out;
}

// Gives the job its region, and returns how many there are.
int Stream::choose_region(GstBuffer *in) {
  if (job_.output_index == 0) regions_ = regions_of(in, job_.stored);
  if (!regions_.empty()) job_.region = regions_[job_.output_index];
  return static_cast<int>(regions_.size());
}

bool Stream::can_pass_through(GstBuffer *in, const BufferLayout &layout) const {
  const bool is_whole = layout.crop == job_.in->whole();
  const bool is_readable = layout.is_default || downstream_reads_video_meta_;
  const bool is_where_wanted = !must_deliver_to_device() || core_of(gst_buffer_peek_memory(in, 0), context_);
  return is_whole && is_readable && is_where_wanted && same_pixels_ && kind_.is_idle && kind_.is_idle(job_);
}

void Stream::set_field_flags(GstBuffer *out, const clcore::Placement &moved) const {
  if (!job_.fields.interlaced) return;
  constexpr guint kTop = GST_VIDEO_BUFFER_FLAG_TFF;
  if (job_.out->is_progressive()) {
    GST_BUFFER_FLAG_UNSET(
        out, kTop | GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  } else if (moved.swaps_fields()) {
    GST_BUFFER_FLAGS(out) = (GST_BUFFER_FLAGS(out) & ~kTop) | (job_.fields.top_is_first ? 0 : kTop);
  }
}

Owned<GstBuffer> Stream::new_output(GstBuffer *in, const BufferLayout &layout) {
  if (!pool_) {
    pool_ = new_pool(context_, *job_.out);
    gst_buffer_pool_set_active(pool_.get(), TRUE);
  }
  GstBuffer *out = nullptr;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &out, nullptr) != GST_FLOW_OK) throw std::bad_alloc();
  Job as_metas_count = job_;
  as_metas_count.crop = layout.shown;
  const clcore::Placement moved = placement(as_metas_count);
  carry_over(in, out, moved,
             {.same_colours = job_.in->encoding == job_.out->encoding && same_curve_,
              .same_curve = same_curve_,
              .applied_crop_meta = layout.applies_crop_meta,
              .is_first_output = job_.output_index == 0,
              .is_a_region = job_.region.has_value()});
  set_field_flags(out, moved);
  if (kind_.placement) set_picture_meta(out, moved, job_.region ? job_.region->id : region_id_of(in));
  return Owned<GstBuffer>(out);
}

clcore::Operation &Stream::operation(const BufferLayout &layout) {
  if (operation_ && job_ == operation_job_ && !frame_operation_) return *operation_;
  const clcore::Operation *const before = std::exchange(operation_, nullptr);
  operation_ = frame_operation_ ? &frame_operation_(operations_, job_, {history_.at(0).buffer.get(), layout, before_})
                                : &kind_.operation(operations_, job_);
  if (operation_ != before || job_.in != operation_job_.in)
    GST_INFO_OBJECT(element_, "plan %s %dx%d to %s %dx%d: %s", job_.in->format().name.c_str(), job_.crop.x.size,
                    job_.crop.y.size, job_.out->format().name.c_str(), job_.out->width, job_.out->height,
                    operation_->describe().c_str());
  operation_job_ = job_;
  return *operation_;
}

void Stream::process(const BufferLayout &layout, GstBuffer *out) {
  clcore::Operation &work = operation(layout);
  clcore::Frames frames({}, 0, {});
  for (int time = -neighbours().past; time <= neighbours().future; time++) {
    if (!history_.has(time)) continue;
    auto &[buffer, properties, input] = history_.at(time);
    if (!input)
      input =
          inputs_.prepare(buffer.get(), time == 0 ? layout : read_layout(buffer.get()), *job_.in, !kind_.follows_crop);
    if (time < 0) frames.current++;
    frames.inputs.push_back(input->frame);
  }
  const BoundFrame output = inputs_.bind(out, BufferLayout(out, *job_.out));
  frames.out = output.frame;
  const clcore::Rect whole = job_.out->whole();
  runner_.start(work, frames,
                scan_of(job_.fields, *job_.out, kind_.follows_crop ? placement(job_) : clcore::Placement{whole, whole}),
                delivery_);
}

}  // namespace gstcl
