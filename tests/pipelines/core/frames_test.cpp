// SPDX-License-Identifier: LGPL-2.1-or-later
// Input frames in awkward memory, and what travels with them.
#include <gst/allocators/allocators.h>
#include <gst/clvideo/clvideo.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

class Frames : public testing::TestWithParam<Subject> {
 protected:
  const Subject &subject = GetParam();
  Pipeline pipeline{between_app_ends(subject.launch())};
};
INSTANTIATE_TEST_SUITE_P(, Frames, testing::ValuesIn(each_element_and_a_chain()), testing::PrintToStringParamName());

GstVideoMeta *add_nv12_meta(GstBuffer *buffer, const Video &video, Layout layout) {
  return gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, video.width,
                                        video.height, 2, layout.offsets.data(), layout.strides.data());
}

// Read-only bytes that touch an unreadable page at their end or their start.
Owned<GstBuffer> beside_guard_page(const std::vector<uint8_t> &bytes, bool at_end) {
  constexpr size_t kSpan = 1 << 16;  // Whole pages everywhere
  auto *pages = static_cast<uint8_t *>(mmap(nullptr, 3 * kSpan, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  uint8_t *start = at_end ? pages + 2 * kSpan - bytes.size() : pages + kSpan;
  mprotect(pages + kSpan, kSpan, PROT_READ | PROT_WRITE);
  std::ranges::copy(bytes, start);
  mprotect(pages + kSpan, kSpan, PROT_READ);
  return Owned<GstBuffer>(gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, start, bytes.size(), 0, bytes.size(),
                                                      pages, [](gpointer all) { munmap(all, 3 * kSpan); }));
}

TEST_P(Frames, AreNotReadBeyondTheirEnds) {
  for (const Video &video : {small_video(), Video("NV12", 40, 16), Video("NV12", 17, 9), Video("NV12", 1, 1)}) {
    const Picture input = noise(video, 1);
    for (const Layout &layout : {default_layout(video), padded_layout(video, 0), strided_layout(video, {128, 128})}) {
      for (const bool at_end : {true, false}) {
        Owned<GstBuffer> buffer = beside_guard_page(pack_bytes(input, layout), at_end);
        if (layout.video_meta) add_nv12_meta(buffer.get(), video, layout);
        EXPECT_TRUE(subject.turned(input, pipeline.process(std::move(buffer), video))) << layout.strides[0];
      }
    }
  }
}

testing::AssertionResult is_refused(const Subject &subject, Owned<GstBuffer> buffer,
                                    const std::vector<std::string> &words) {
  Pipeline pipeline(between_app_ends(subject.launch()));
  pipeline.play();
  pipeline.push(std::move(buffer), Video("NV12", 16, 16));
  if (pipeline.try_pull()) return testing::AssertionFailure() << "a frame came out";
  return pipeline.fails_once(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, words);
}

TEST_P(Frames, ThatAreTooShortGiveAnErrorWithBothSizes) {
  const Video video("NV12", 16, 16);
  for (const auto &[size, has_meta] : {std::pair(100, false), {383, false}, {257, true}, {383, true}}) {
    Owned<GstBuffer> buffer = beside_guard_page(std::vector<uint8_t>(size), true);
    if (has_meta) add_nv12_meta(buffer.get(), video, default_layout(video));
    EXPECT_TRUE(is_refused(subject, std::move(buffer), {std::to_string(size), "384"}));
  }
  EXPECT_TRUE(is_refused(subject, Owned<GstBuffer>(gst_buffer_new()), {" 0 ", "384"}));
}

TEST_P(Frames, WhoseVideoMetaCannotBeRightGiveAnError) {
  const Video video("NV12", 16, 16);
  const std::map<std::string, void (*)(GstVideoMeta &)> damages = {
      {"huge stride", [](GstVideoMeta &meta) { meta.stride[0] = G_MAXINT; }},
      {"huge negative stride", [](GstVideoMeta &meta) { meta.stride[1] = G_MININT; }},
      {"rows before the start", [](GstVideoMeta &meta) { meta.stride[0] = -16; }},
      {"offset that wraps", [](GstVideoMeta &meta) { meta.offset[1] = G_MAXSIZE - 63; }},
      {"offset at the end", [](GstVideoMeta &meta) { meta.offset[1] = 384; }},
      {"missing plane", [](GstVideoMeta &meta) { meta.n_planes = 1; }},
      {"smaller than the caps", [](GstVideoMeta &meta) { meta.height = 8; }},
  };
  for (const auto &[name, damage] : damages) {
    Owned<GstBuffer> buffer = beside_guard_page(std::vector<uint8_t>(384), true);
    damage(*add_nv12_meta(buffer.get(), video, default_layout(video)));
    EXPECT_TRUE(is_refused(subject, std::move(buffer), {})) << name;
  }
}

// Zeros that take no memory until they are touched.
Owned<GstBuffer> sparse_buffer(size_t size) {
  void *pages = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const auto unmap = [](gpointer data) {
    const std::unique_ptr<std::span<char>> all(static_cast<std::span<char> *>(data));
    munmap(all->data(), all->size());
  };
  return Owned<GstBuffer>(gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, pages, size, 0, size,
                                                      new std::span(static_cast<char *>(pages), size), unmap));
}

TEST_P(Frames, WithRowsGigabytesApartGiveAnErrorThatNamesTheLimit) {
  for (const auto &[rows, limit] : {std::pair(4, "1 GiB"), {6, "4 GiB"}}) {
    Video video("NV12", 16, rows);
    video.interlaced = rows == 4;
    const Layout layout = strided_layout(video, {1 << 30, 16});
    Owned<GstBuffer> buffer = sparse_buffer(layout.size);
    add_nv12_meta(buffer.get(), video, layout);
    Pipeline lone(between_app_ends(subject.launch()));
    lone.play();
    lone.push(std::move(buffer), video);
    EXPECT_TRUE(lone.fails_once(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, {limit}));
  }
}

TEST_P(Frames, ThatAreEmptyGapsBecomeGapEvents) {
  std::atomic<GstClockTime> gap_time = GST_CLOCK_TIME_NONE;
  on_pad(pipeline.pad("out", "sink"), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, [&](GstPadProbeInfo *info) {
    GstClockTime time = 0;
    if (GST_EVENT_TYPE(info->data) != GST_EVENT_GAP) return;
    gst_event_parse_gap(GST_EVENT(info->data), &time, nullptr);
    gap_time = time;
  });
  const Picture input = noise(small_video(), 1);
  Owned<GstBuffer> gap(gst_buffer_new()), flagged = pack(input);
  GST_BUFFER_PTS(gap.get()) = 7;
  for (GstBuffer *buffer : {gap.get(), flagged.get()}) GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_GAP);
  pipeline.play();
  pipeline.push(std::move(gap), input.video);
  const Frame frame = pipeline.process(std::move(flagged), input.video);
  EXPECT_EQ(gap_time, 7U);
  EXPECT_TRUE(subject.turned(input, frame));
  EXPECT_FALSE(GST_BUFFER_FLAG_IS_SET(frame.buffer(), GST_BUFFER_FLAG_GAP));
}

TEST_P(Frames, WithAVideoMetaLargerThanTheCapsAreCropped) {
  const Video whole("NV12", 32, 32);
  const Picture input = noise(whole, 2);
  const Frame output = pipeline.process(pack(input, padded_layout(whole, 0)), Video("NV12", 16, 16));
  EXPECT_TRUE(subject.turned(cropped(input, {0, 0, 16, 16}), output));
}

TEST_P(Frames, AreCroppedByVideocropWhenTheSinkOffersCropMeta) {
  Pipeline cropping(between_app_ends("videocrop left=2 top=2 ! " + subject.launch()));
  on_allocation_query(cropping.pad("out", "sink"), [](GstQuery *query) {
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
  });
  const Picture input = noise(small_video(), 3);
  const Frame output = cropping.process(pack(input), input.video);
  EXPECT_TRUE(subject.turned(cropped(input, {2, 2, 62, 46}), output));
  EXPECT_EQ(gst_buffer_get_video_crop_meta(output.buffer()), nullptr);
}

TEST_P(Frames, MayBeStoredBottomUp) {
  for (const Video &video : {small_video(), Video("NV12", 17, 9)}) {
    const Picture input = noise(video, 4);
    Picture flipped = input;
    Layout layout = default_layout(video);
    for (Plane &plane : flipped.planes) {
      for (int y = 0; y < plane.height / 2; ++y) {
        std::swap_ranges(&plane.at(0, y), &plane.at(0, y) + plane.width, &plane.at(0, plane.height - 1 - y));
      }
    }
    Owned<GstBuffer> buffer = beside_guard_page(pack_bytes(flipped, layout), false);
    for (const int plane : {0, 1}) {
      layout.offsets[plane] += layout.strides[plane] * (input.planes[plane].height - 1);
      layout.strides[plane] *= -1;
    }
    add_nv12_meta(buffer.get(), video, layout);
    EXPECT_TRUE(subject.turned(input, pipeline.process(std::move(buffer), video)));
  }
}

// Bytes lent to the pipeline, which are ruined the moment they come back.
struct Loan {
  Loan(std::vector<uint8_t> lent, size_t offset) : original(std::move(lent)), start(storage + offset) {
    std::ranges::copy(original, start);
  }
  Owned<GstBuffer> lend() {
    const auto take_back = [](gpointer data) {
      auto &loan = *static_cast<Loan *>(data);
      EXPECT_TRUE(std::equal(loan.original.begin(), loan.original.end(), loan.start)) << "the input was written to";
      std::memset(loan.start, 0x55, loan.original.size());
      loan.returned = true;
    };
    return Owned<GstBuffer>(gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, start, original.size(), 0,
                                                        original.size(), this, take_back));
  }

  alignas(128) uint8_t storage[8192]{};
  std::vector<uint8_t> original;
  uint8_t *start;
  std::atomic<bool> returned = false;
};

TEST_P(Frames, OnLoanAtAnyAddressCanBeTeedToTwoElements) {
  const Subject other = chain_of_three();
  Pipeline teed("appsrc name=in format=time ! tee name=t ! queue ! " + subject.launch() + " ! " + app_sink() +
                " t. ! queue ! " + other.launch("other") + " ! " + app_sink("other-out"));
  teed.play();
  for (const int offset : {1, 0, 3, 0, 2, 16}) {
    const Picture input = noise(small_video(), offset);
    Loan loan(pack_bytes(input, default_layout(input.video)), offset);
    teed.push(loan.lend(), input.video);
    ASSERT_TRUE(eventually([&] { return loan.returned.load(); })) << "the input is still held";
    EXPECT_TRUE(subject.turned(input, teed.pull())) << offset;
    EXPECT_TRUE(other.turned(input, teed.pull("other-out"))) << offset;
  }
}

// Like a camera's: its buffers are read-only files, which the device fills behind GStreamer's back.
GstBufferPool *new_camera_pool() {
  const GClassInitFunc init_class = [](gpointer type_class, gpointer) {
    GST_BUFFER_POOL_CLASS(type_class)->alloc_buffer = [](GstBufferPool *, GstBuffer **buffer,
                                                         GstBufferPoolAcquireParams *) {
      const gsize size = default_layout(small_video()).size;
      const int file = memfd_create("frame", MFD_CLOEXEC);
      if (ftruncate(file, static_cast<off_t>(size)) != 0) return GST_FLOW_ERROR;
      const Owned<GstAllocator> allocator(gst_fd_allocator_new());
      GstMemory *memory = gst_fd_allocator_alloc(allocator.get(), file, size, GST_FD_MEMORY_FLAG_NONE);
      GST_MINI_OBJECT_FLAG_SET(memory, GST_MEMORY_FLAG_READONLY);
      *buffer = gst_buffer_new();
      gst_buffer_append_memory(*buffer, memory);
      return GST_FLOW_OK;
    };
  };
  static const GType type = g_type_register_static_simple(
      GST_TYPE_BUFFER_POOL, "CameraPool", sizeof(GstBufferPoolClass), init_class, sizeof(GstBufferPool), nullptr, {});
  return GST_BUFFER_POOL(gst_object_ref_sink(g_object_new(type, nullptr)));
}

struct Proposal {
  Owned<GstBufferPool> pool;
  guint size = 0, least = 0;
};

Proposal ask_for_pool(Pipeline &pipeline) {
  pipeline.process(pack(noise(small_video(), 0)), small_video());
  const Owned<GstQuery> query(gst_query_new_allocation(caps_from(small_video().caps()).get(), TRUE));
  if (!gst_pad_query(pipeline.pad("filter", "sink"), query.get()) ||
      gst_query_get_n_allocation_pools(query.get()) == 0) {
    throw std::runtime_error("no pool was proposed");
  }
  Proposal proposal;
  GstBufferPool *pool = nullptr;
  gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, &proposal.size, &proposal.least, nullptr);
  proposal.pool.reset(pool);
  return proposal;
}

// Streams from a pool with no more buffers than were asked for, while all the output is held.
void stream_from_tight_pool(const Subject &subject, Pipeline &pipeline, const Proposal &proposal,
                            const std::function<void(GstBuffer *, const std::vector<uint8_t> &)> &fill) {
  const Video video = small_video();
  GstBufferPool *pool = proposal.pool.get();
  const guint count = std::max(proposal.least, 1U);
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps_from(video.caps()).get(), proposal.size, count, count);
  ASSERT_TRUE(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));

  std::vector<Frame> outputs;
  for (int index = 0; index < 6; ++index) {
    GstBuffer *buffer = nullptr;
    GstBufferPoolAcquireParams at_once{.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    ASSERT_TRUE(eventually([&] { return gst_buffer_pool_acquire_buffer(pool, &buffer, &at_once) == GST_FLOW_OK; }));
    fill(buffer, pack_bytes(noise(video, index), default_layout(video)));
    pipeline.push(Owned<GstBuffer>(buffer), video);
    if (index > 0) outputs.push_back(pipeline.pull());  // One behind, so that the buffer is refilled early.
  }
  outputs.push_back(pipeline.pull());
  pipeline.end_stream();
  EXPECT_TRUE(pipeline.finishes());
  for (size_t i = 0; i < outputs.size(); ++i) EXPECT_TRUE(subject.turned(noise(video, i), outputs[i])) << i;
  gst_buffer_pool_set_active(pool, FALSE);
}

TEST_P(Frames, FromACameraWithFewBuffersComeBackAfterTheirWork) {
  Proposal proposal = ask_for_pool(pipeline);
  proposal.pool.reset(new_camera_pool());
  stream_from_tight_pool(subject, pipeline, proposal, [](GstBuffer *buffer, const std::vector<uint8_t> &bytes) {
    const int file = gst_fd_memory_get_fd(gst_buffer_peek_memory(buffer, 0));
    ASSERT_EQ(pwrite(file, bytes.data(), bytes.size(), 0), std::ssize(bytes));
  });
}

TEST_P(Frames, FromTheProposedPoolCanBeRefilledPieceByPiece) {
  const Proposal proposal = ask_for_pool(pipeline);
  stream_from_tight_pool(subject, pipeline, proposal, [](GstBuffer *buffer, const std::vector<uint8_t> &bytes) {
    const gsize half = bytes.size() / 2;
    gst_buffer_fill(buffer, half, bytes.data() + half, half);
    gst_buffer_fill(buffer, 0, bytes.data(), half);
  });
}

TEST_P(Frames, FromTheProposedAllocatorMayBeOverrunByAVector) {
  pipeline.process(pack(noise(small_video(), 0)), small_video());
  const Owned<GstQuery> query(gst_query_new_allocation(caps_from(small_video().caps()).get(), FALSE));
  ASSERT_TRUE(gst_pad_query(pipeline.pad("filter", "sink"), query.get()));
  GstAllocator *proposed = nullptr;
  gst_query_parse_nth_allocation_param(query.get(), 0, &proposed, nullptr);
  const Owned<GstAllocator> allocator(proposed);

  // Each fills whole pages, and mmap() tends to put them side by side.
  const Video video("NV12", 128, 64);
  const Picture input = noise(video, 1);
  std::vector<uint8_t> bytes = pack_bytes(input, default_layout(video));
  std::vector<Owned<GstBuffer>> buffers;
  const gsize size = bytes.size();
  bytes.resize(size + 64, 0x55);
  while (buffers.size() < 4) {
    GstBuffer *buffer = buffers.emplace_back(gst_buffer_new_allocate(proposed, size, nullptr)).get();
    GstMapInfo map;
    ASSERT_TRUE(gst_buffer_map(buffer, &map, GST_MAP_WRITE));
    std::ranges::copy(bytes, map.data);
    gst_buffer_unmap(buffer, &map);
  }
  for (Owned<GstBuffer> &buffer : buffers)
    EXPECT_TRUE(subject.turned(input, pipeline.process(std::move(buffer), video)));
}

TEST_P(Frames, KeepTheirTimesFlagsAndMetas) {
  const Picture input = noise(small_video(), 5);
  Owned<GstBuffer> owned = pack(input, padded_layout(input.video, 12));
  GstBuffer *in = owned.get();
  const guint flags = GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_CORRUPTED;
  GST_BUFFER_FLAG_SET(in, flags);
  in->pts = 11, in->dts = 7, in->duration = 13, in->offset = 17, in->offset_end = 19;
  gst_buffer_add_video_time_code_meta_full(in, 30, 1, nullptr, GST_VIDEO_TIME_CODE_FLAGS_NONE, 1, 2, 3, 4, 0);
  const guint8 caption[] = {0xfc, 0x80, 0x81};
  gst_buffer_add_video_caption_meta(in, GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption, sizeof caption);
  gst_buffer_add_reference_timestamp_meta(in, caps_from("timestamp/x-ntp").get(), 23, 29);
  GstVideoRegionOfInterestMeta *face = gst_buffer_add_video_region_of_interest_meta(in, "face", 20, 8, 32, 16);
  face->id = 31;
  gst_video_region_of_interest_meta_add_param(face, gst_structure_new_empty("detection"));

  const Frame frame = pipeline.process(std::move(owned), input.video);
  GstBuffer *out = frame.buffer();
  EXPECT_TRUE(subject.turned(input, frame));
  EXPECT_EQ(GST_BUFFER_FLAGS(out) & flags, flags);
  EXPECT_EQ((std::array{out->pts, out->dts, out->duration, out->offset, out->offset_end}),
            (std::array<guint64, 5>{11, 7, 13, 17, 19}));
  EXPECT_LE(gst_buffer_get_n_meta(out, GST_VIDEO_META_API_TYPE), 1U);

  const GstVideoTimeCodeMeta *code = gst_buffer_get_video_time_code_meta(out);
  const GstVideoCaptionMeta *text = gst_buffer_get_video_caption_meta(out);
  const GstReferenceTimestampMeta *stamp = gst_buffer_get_reference_timestamp_meta(out, nullptr);
  face = gst_buffer_get_video_region_of_interest_meta_id(out, 31);
  ASSERT_TRUE(code && text && stamp && face) << code << ' ' << text << ' ' << stamp << ' ' << face;
  EXPECT_STREQ(Owned<gchar>(gst_video_time_code_to_string(&code->tc)).get(), "01:02:03:04");
  EXPECT_TRUE(std::ranges::equal(caption, std::span(text->data, text->size)));
  EXPECT_EQ(stamp->timestamp, 23U);
  EXPECT_NE(gst_video_region_of_interest_meta_get_param(face, "detection"), nullptr);
  // The scaler halves the picture, and puts it 8 pixels from the left.
  const auto place = subject.name == "clconvertscale" ? std::array{18U, 4U, 16U, 8U} : std::array{20U, 8U, 32U, 16U};
  EXPECT_EQ((std::array{face->x, face->y, face->w, face->h}), place);

  const Frame plain = pipeline.process(pack(input), input.video);
  EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta(plain.buffer()), nullptr);
  EXPECT_EQ(GST_BUFFER_FLAGS(plain.buffer()) & flags, 0U);
}

}  // namespace
}  // namespace pipelines
