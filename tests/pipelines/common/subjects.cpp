// SPDX-License-Identifier: LGPL-2.1-or-later
#include "subjects.hpp"

#include <algorithm>
#include <cmath>

namespace pipelines {

Video small_video() { return {"NV12", 64, 48}; }

testing::AssertionResult is_close(const Picture &actual, const Picture &exact) {
  for (size_t c = 0; c < exact.planes.size(); ++c) {
    const Plane &got = actual.planes[c], &want = exact.planes[c];
    if (got.width != want.width || got.height != want.height) {
      return testing::AssertionFailure() << actual.video.caps() << " should be " << exact.video.caps();
    }
    const double code = exact.format().is_float ? 1.0 / 255 : 1;
    for (size_t i = 0; i < want.samples.size(); ++i) {
      if (std::abs(got.samples[i] - want.samples[i]) <= code) continue;
      return testing::AssertionFailure() << "component " << c << " at " << i % want.width << "," << i / want.width
                                         << " of " << actual.video.caps() << " is " << got.samples[i] << ", not "
                                         << want.samples[i];
    }
  }
  return testing::AssertionSuccess();
}

std::string Subject::launch(const std::string &label) const {
  return first + " name=" + label + rest + " ! capsfilter name=" + label + "-end caps=\"" + out_caps + "\"";
}

testing::AssertionResult Subject::turned(const Picture &input, const Picture &output) const {
  return is_close(output, reference(input, output.video));
}

Subject converter(const ConvertOptions &options, const std::string &out_caps) {
  return {"clcvtcolor", options.launch(), "", out_caps,
          [=](const Picture &input, const Video &to) { return convert(input, to, options); }};
}

Subject median_filter(const MedianOptions &options) {
  return {"clmedian", options.launch(), "", "video/x-raw",
          [=](const Picture &input, const Video &) { return median(input, options); }};
}

Subject sobel_filter(const SobelOptions &options) {
  return {"clsobel", options.launch(), "", "video/x-raw",
          [=](const Picture &input, const Video &to) { return sobel(input, to, options); }};
}

Subject scaler(const ScaleOptions &options, const std::string &out_caps) {
  return {"clconvertscale", options.launch(), "", out_caps,
          [=](const Picture &input, const Video &to) { return scale(input, to, options); }};
}

// The first two steps are exact, so the whole is as accurate as the last.
Subject chain_of_three(const std::string &link) {
  return {link == "!" ? "chain" : "queued_chain", "clcvtcolor",
          " ! video/x-raw,format=I420 " + link + " clmedian " + link + " clsobel", "video/x-raw",
          [](const Picture &input, const Video &to) { return sobel(median(rounded(convert(input, to))), to); }};
}

Subject blur_filter(const BlurOptions &options) {
  return {"clblur", options.launch(), "", "video/x-raw",
          [=](const Picture &input, const Video &) { return blur(input, options); }};
}

Subject morphology_filter(const MorphologyOptions &options) {
  return {"clmorphology", options.launch(), "", "video/x-raw",
          [=](const Picture &input, const Video &) { return morphology(input, options); }};
}

// In each, all steps but the last are exact.
std::vector<Subject> vision_chains() {
  const MorphologyOptions opening{Morphology::Open};
  const SobelOptions drawing{.mode = SobelMode::Canny, .overlay_color = 0xffffffff};
  const RangeOptions bright{{128, 0, 0}, {}};
  const std::string as_mosaic =
      " ! video/x-raw,format=GRAY8,colorimetry=2:0:0:0 ! clkernel source=\"float4 pixel(Frame in, int x, int y, float "
      "seconds, float16 parameters) { return read_pixel(in, in.width - 1 - x, y); }\""
      " ! capssetter join=false caps=video/x-bayer,format=bggr ! cldebayer";
  return {
      {"open_and_blur", opening.launch(), " ! clblur", "video/x-raw",
       [=](const Picture &input, const Video &) { return blur(morphology(input, opening)); }},
      {"overlay_and_mask", drawing.launch(), " ! " + bright.launch(), "video/x-raw",
       [=](const Picture &input, const Video &to) { return in_range(sobel(input, input.video, drawing), to, bright); }},
      {"kernel_and_debayer", "clcvtcolor", as_mosaic, "video/x-raw,format=RGB",
       [](const Picture &input, const Video &to) {
         Picture mosaic(input.video.as("bggr"));
         mosaic.planes[0] = input.planes[0];
         for (double &sample : mosaic.planes[0].samples) sample = std::clamp(sample, 16.0, 235.0);
         return debayer(support::turned(mosaic, GST_VIDEO_ORIENTATION_HORIZ), to);
       }}};
}

std::vector<Subject> each_element() { return {converter(), median_filter(), sobel_filter(), scaler()}; }

std::vector<Subject> each_element_and_a_chain() {
  std::vector<Subject> subjects = each_element();
  subjects.push_back(chain_of_three());
  return subjects;
}

void apply_properties(const Subject &subject, GstElement *element) {
  g_auto(GStrv) words = nullptr;
  g_shell_parse_argv(subject.first.c_str(), nullptr, &words, nullptr);
  for (gchar **word = words + 1; *word; ++word) {
    g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
    gst_util_set_object_arg(G_OBJECT(element), pair[0], pair[1]);
  }
}

std::string blank_source(const Video &video, const std::string &properties) {
  return "videotestsrc name=source pattern=black " + properties +
         " ! capsfilter name=size caps-change-mode=delayed caps=\"" + video.caps() + "\"";
}

Film::Shot &Film::shot(const Video &video, int index, guint64 &id) {
  const std::lock_guard lock(mutex_);
  const int phase = index % pictures_;
  for (id = 0; id < shots_.size(); ++id) {
    const Shot &known = shots_[id];
    if (known.phase == phase && known.video.width == video.width && known.video.caps() == video.caps()) {
      return shots_[id];
    }
  }
  return shots_.emplace_back(Shot{video, phase, pack_bytes(noise(video, phase), default_layout(video))});
}

Owned<GstBuffer> Film::frame(const Video &video, int index) {
  guint64 id = 0;
  const std::vector<uint8_t> &bytes = shot(video, index, id).bytes;
  Owned<GstBuffer> buffer(gst_buffer_new_memdup(bytes.data(), bytes.size()));
  GST_BUFFER_PTS(buffer.get()) = index * kFrameTime;
  GST_BUFFER_OFFSET_END(buffer.get()) = id;
  return buffer;
}

void Film::paint(const Pipeline &pipeline) {
  GstPad *pad = pipeline.pad("source", "src");
  on_pad(pad, GST_PAD_PROBE_TYPE_BUFFER, [this, pad](GstPadProbeInfo *info) {
    GstBuffer *buffer = gst_pad_probe_info_get_buffer(info);
    const Shot &painted = shot(video_on(pad), index_of(buffer), GST_BUFFER_OFFSET_END(buffer));
    GstMapInfo map;
    // Like some real sources, this pushes a frame that it could not map.
    if (!gst_buffer_map(buffer, &map, GST_MAP_WRITE)) return;
    std::ranges::copy(painted.bytes, map.data);
    gst_buffer_unmap(buffer, &map);
  });
}

testing::AssertionResult Film::check(const Subject &subject, const Frame &frame, int index) {
  if (index_of(frame.buffer()) != index) {
    return testing::AssertionFailure() << "frame " << index_of(frame.buffer()) << " came instead of " << index;
  }
  std::unique_lock lock(mutex_);
  Shot &source = shots_.at(GST_BUFFER_OFFSET_END(frame.buffer()));
  const gsize size = gst_buffer_get_size(frame.buffer());
  std::vector<uint8_t> &result = source.results[subject.launch()];
  if (result.empty()) {
    const testing::AssertionResult right = subject.turned(noise(source.video, source.phase), frame);
    if (!right) return testing::AssertionFailure() << "frame " << index << ": " << right.message();
    result.resize(size);
    gst_buffer_extract(frame.buffer(), 0, result.data(), size);
  }
  lock.unlock();
  if (size == result.size() && gst_buffer_memcmp(frame.buffer(), 0, result.data(), size) == 0) {
    return testing::AssertionSuccess();
  }
  // Padding may differ.
  return subject.turned(noise(source.video, source.phase), frame) << " in frame " << index;
}

struct Witness::Record {
  std::mutex mutex;
  std::optional<Picture> input;
  GstClockTime time = 0;
  int frames = 0;
  std::vector<std::string> inputs;
};

namespace {

Picture visible_picture(GstBuffer *buffer, Video video) {
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
  const GstVideoMeta *whole = gst_buffer_get_video_meta(buffer);
  if (!crop || !whole) return unpack(buffer, video);
  const Rectangle area{static_cast<int>(crop->x), static_cast<int>(crop->y), video.width, video.height};
  video.width = static_cast<int>(whole->width);
  video.height = static_cast<int>(whole->height);
  return cropped(unpack(buffer, video), area);
}

}  // namespace

Witness::Witness(const Subject &subject, const Pipeline &pipeline, const std::string &label)
    : Witness(subject, pipeline.pad(label, "sink"), pipeline.pad(label + "-end", "src")) {}

Witness::Witness(const Subject &subject, GstPad *sink, GstPad *source) : record_(std::make_shared<Record>()) {
  on_pad(sink, GST_PAD_PROBE_TYPE_BUFFER, [record = record_, sink](GstPadProbeInfo *info) {
    GstBuffer *buffer = gst_pad_probe_info_get_buffer(info);
    const Video video = video_on(sink);
    const std::string kind =
        video.format->name + " " + std::to_string(video.width) + "x" + std::to_string(video.height);
    const std::lock_guard lock(record->mutex);
    record->input = visible_picture(buffer, video);
    record->time = GST_BUFFER_PTS(buffer);
    if (record->inputs.empty() || record->inputs.back() != kind) record->inputs.push_back(kind);
  });
  on_pad(source, GST_PAD_PROBE_TYPE_BUFFER, [record = record_, source, subject](GstPadProbeInfo *info) {
    GstBuffer *buffer = gst_pad_probe_info_get_buffer(info);
    const std::lock_guard lock(record->mutex);
    ASSERT_TRUE(record->input) << "a frame came out that did not go in";
    EXPECT_EQ(GST_BUFFER_PTS(buffer), record->time);
    EXPECT_TRUE(subject.turned(*record->input, unpack(buffer, video_on(source))));
    record->input.reset();
    ++record->frames;
  });
}

int Witness::frames() const {
  const std::lock_guard lock(record_->mutex);
  return record_->frames;
}

std::vector<std::string> Witness::inputs() const {
  const std::lock_guard lock(record_->mutex);
  return record_->inputs;
}

}  // namespace pipelines
