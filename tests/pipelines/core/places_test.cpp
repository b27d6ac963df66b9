// SPDX-License-Identifier: LGPL-2.1-or-later
// Crops, and the things that have a place in the picture: regions, overlays, other metas and the pointer.
#include <gst/clvideo/clvideo.h>

#include "tests/pipelines/common/subjects.hpp"

namespace pipelines {
namespace {

Owned<GstBuffer> with_crop(const Picture &picture, guint x, guint y, guint width, guint height) {
  Owned<GstBuffer> buffer = pack(picture, padded_layout(picture.video, 0));
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer.get());
  crop->x = x, crop->y = y, crop->width = width, crop->height = height;
  return buffer;
}

TEST(CropMeta, MovesRegionsAndThePictureMetaSaysWhere) {
  const Subject subject = scaler();
  Pipeline pipeline(between_app_ends(subject.launch()));
  const Picture input = noise(small_video(), 6);
  Owned<GstBuffer> buffer = with_crop(input, 8, 16, 12, 12);
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 10, 20, 6, 4);

  const Frame frame = pipeline.process(std::move(buffer), input.video);
  EXPECT_TRUE(subject.turned(cropped(input, {8, 16, 12, 12}), frame));
  const GstVideoRegionOfInterestMeta *face = gst_buffer_get_video_region_of_interest_meta(frame.buffer());
  GstCustomMeta *where = gst_buffer_get_custom_meta(frame.buffer(), GST_CL_PICTURE_META);
  ASSERT_TRUE(face && where);
  EXPECT_EQ((std::array{face->x, face->y, face->w, face->h}), (std::array{16U, 8U, 12U, 8U}));
  Rectangle area;
  gst_structure_get(gst_custom_meta_get_structure(where), "x", G_TYPE_INT, &area.x, "y", G_TYPE_INT, &area.y, "width",
                    G_TYPE_INT, &area.width, "height", G_TYPE_INT, &area.height, nullptr);
  EXPECT_EQ(area, (Rectangle{12, 0, 24, 24}));
}

TEST(CropMeta, IsClippedToTheFrame) {
  const Subject subject = scaler();
  Pipeline pipeline(between_app_ends(subject.launch()));
  const Picture input = noise(Video("NV12", 16, 16), 7);
  const Frame frame = pipeline.process(with_crop(input, 10, 2, 8, G_MAXUINT), input.video);
  EXPECT_TRUE(subject.turned(cropped(input, {10, 2, 6, 14}), frame));
  pipeline.push(with_crop(input, 0, G_MAXUINT - 3, 8, 8), input.video);
  EXPECT_TRUE(pipeline.fails_once(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, {"crop"}));
}

Video with_size(Video video, int width, int height) {
  video.width = width, video.height = height;
  return video;
}

// The crop has the caps' size, and its corner is not on the chroma grid of the frame or of its fields.
std::vector<std::pair<Picture, Rectangle>> awkward_crops() {
  Video fields("I420", 32, 24);
  fields.interlaced = true;
  return {{noise({"NV12", 32, 24}, 1), {1, 0, 24, 16}},
          {noise({"NV12", 32, 24}, 2), {4, 3, 23, 15}},
          {noise(fields, 3), {0, 2, 32, 16}}};
}

Frame run_cropped(const Subject &subject, const Picture &input, const Rectangle &crop) {
  return Pipeline(between_app_ends(subject.launch()))
      .process(with_crop(input, crop.x, crop.y, crop.width, crop.height),
               with_size(input.video, crop.width, crop.height));
}

TEST(CropMeta, OffTheChromaGridGivesTheCroppedPicture) {
  for (const auto &[input, crop] : awkward_crops()) {
    SCOPED_TRACE(input.video.caps());
    const Picture rgba = run_cropped(converter(), input, crop).picture();
    EXPECT_TRUE(is_close(rgba, scale(input, rgba.video, {.crop = crop})));

    const Picture part = run_cropped(converter({}, "video/x-raw"), input, crop).picture();
    EXPECT_TRUE(is_close(part, scale(input, part.video, {.crop = crop})));
    EXPECT_EQ(part.planes[0].samples, cropped(input, crop).planes[0].samples);
    for (const Subject &filter : {median_filter(), sobel_filter()})
      EXPECT_TRUE(filter.turned(part, run_cropped(filter, input, crop))) << filter.name;
  }
}

TEST(CropMeta, FromAnOddRowOfFieldsKeepsTheRowsAndSaysThatTheFieldsHaveSwapped) {
  for (Video video : {Video("GRAY8", 32, 24), Video("I420", 32, 24)}) {
    video.interlaced = true;
    const Picture input = noise(video, 1);
    const Rectangle crop{0, 3, 32, 16};
    for (const Subject &subject :
         {converter({}, "video/x-raw"), median_filter({.radius = 0}), scaler({}, "video/x-raw")}) {
      const Frame frame = run_cropped(subject, input, crop);
      EXPECT_EQ(frame.picture().planes[0].samples, cropped(input, crop).planes[0].samples)
          << subject.name << video.caps();
      EXPECT_TRUE(GST_BUFFER_FLAG_IS_SET(frame.buffer(), GST_VIDEO_BUFFER_FLAG_TFF)) << subject.name << video.caps();
    }
  }
}

// With 6 rows, the bottom field's last chroma row is one more than a progressive frame has.
TEST(CropMeta, LeavesAFilterAllTheChromaOfBothFields) {
  Video video("I420", 32, 8);
  video.interlaced = true;
  const auto bytes = [&](const Subject &subject) {
    const Frame frame = run_cropped(subject, noise(video, 1), {1, 0, 16, 6});
    std::vector<uint8_t> all(gst_buffer_get_size(frame.buffer()));
    gst_buffer_extract(frame.buffer(), 0, all.data(), all.size());
    return all;
  };
  EXPECT_EQ(bytes(median_filter({.radius = 0})), bytes(converter({}, "video/x-raw")));
}

TEST(CropMeta, MovesRegionsInEveryElement) {
  const Picture input = noise(small_video(), 1);
  for (const Subject &subject : {converter(), median_filter(), sobel_filter()}) {
    Owned<GstBuffer> buffer = with_crop(input, 8, 16, 24, 20);
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 10, 20, 6, 4);
    const Frame frame = Pipeline(between_app_ends(subject.launch())).process(std::move(buffer), Video("NV12", 24, 20));
    const GstVideoRegionOfInterestMeta *face = gst_buffer_get_video_region_of_interest_meta(frame.buffer());
    ASSERT_TRUE(face) << subject.name;
    EXPECT_EQ((std::array{face->x, face->y, face->w, face->h}), (std::array{2U, 4U, 6U, 4U})) << subject.name;
  }
}

const Video kWide("NV12", 128, 64), kHalf("RGBA", 64, 32), kLetterboxed("RGBA", 64, 64);

TEST(Overlays, MoveWithThePicture) {
  const Picture input = noise(kWide, 1);
  const Video logo("BGRA", 8, 8);
  const Owned<GstBuffer> pixels = pack(Picture(logo), padded_layout(logo, 0));
  g_autoptr(GstVideoOverlayRectangle) overlay = gst_video_overlay_rectangle_new_raw(pixels.get(), 32, 16, 40, 20, {});
  g_autoptr(GstVideoOverlayComposition) overlays = gst_video_overlay_composition_new(overlay);
  const auto place = [](GstVideoOverlayRectangle *rectangle) {
    gint x = 0, y = 0;
    guint width = 0, height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
    return std::array<gint64, 4>{x, y, width, height};
  };
  for (const auto &[to, top] : {std::pair(kHalf, 8), {kLetterboxed, 24}}) {
    Owned<GstBuffer> buffer = pack(input);
    gst_buffer_add_video_overlay_composition_meta(buffer.get(), overlays);
    const Frame frame = Pipeline(between_app_ends(scaler({}, to.caps()).launch())).process(std::move(buffer), kWide);
    const GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta(frame.buffer());
    ASSERT_TRUE(meta);
    EXPECT_EQ(place(gst_video_overlay_composition_get_rectangle(meta->overlay, 0)),
              (std::array<gint64, 4>{16, top, 20, 10}));
  }
  EXPECT_EQ(place(overlay), (std::array<gint64, 4>{32, 16, 40, 20})) << "the input's own overlay has moved";
}

#if GST_CHECK_VERSION(1, 28, 0)
TEST(OtherMetas, AreAskedToMoveThroughBorders) {
  static std::array<int, 2> point;
  const auto transform = [](GstBuffer *, GstCustomMeta *, GstBuffer *, GQuark type, gpointer data,
                            gpointer) -> gboolean {
    point = {32, 16};
    return GST_VIDEO_META_TRANSFORM_IS_MATRIX(type) &&
           gst_video_meta_transform_matrix_point(static_cast<GstVideoMetaTransformMatrix *>(data), &point[0],
                                                 &point[1]);
  };
  const gchar *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, nullptr};
  gst_meta_register_custom("PointMeta", tags, transform, nullptr, nullptr);
  Owned<GstBuffer> buffer = pack(noise(kWide, 1));
  gst_buffer_add_custom_meta(buffer.get(), "PointMeta");
  Pipeline(between_app_ends(scaler({}, kLetterboxed.caps()).launch())).process(std::move(buffer), kWide);
  EXPECT_EQ(point, (std::array{16, 24}));
}
#endif

// Where a move of the mouse and a touch at `place` in the output come out upstream.
void expect_pointer(Pipeline &pipeline, std::array<double, 2> place, std::array<double, 2> upstream) {
  const auto arrived = std::make_shared<std::array<double, 2>>();
  on_pad(pipeline.pad("in", "src"), GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, [arrived](GstPadProbeInfo *info) {
    if (GST_EVENT_TYPE(info->data) != GST_EVENT_NAVIGATION) return;
    gst_navigation_event_get_coordinates(GST_EVENT(info->data), &arrived->at(0), &arrived->at(1));
  });
  for (GstEvent *event : {gst_navigation_event_new_mouse_move(place[0], place[1], {}),
                          gst_navigation_event_new_touch_down(0, place[0], place[1], 1, {})}) {
    *arrived = {};
    gst_pad_push_event(pipeline.pad("out", "sink"), event);
    EXPECT_EQ(*arrived, upstream);
  }
}

TEST(Pointer, GoesBackToItsPlaceInTheInput) {
  for (const auto &[to, y] : {std::pair(kHalf, 8.0), {kLetterboxed, 24.0}}) {
    Pipeline pipeline(between_app_ends(scaler({}, to.caps()).launch()));
    pipeline.process(pack(noise(kWide, 1)), kWide);
    expect_pointer(pipeline, {16, y}, {32, 16});
  }
}

TEST(Pointer, CountsACropOnce) {
  Pipeline pipeline(between_app_ends(scaler({}, kHalf.caps()).launch()));
  const Picture input = noise(kWide, 1);
  pipeline.process(with_crop(input, 40, 20, 32, 16), kWide);
  expect_pointer(pipeline, {16, 8}, {48, 24});
  // As from videocrop, which adds the crop's corner itself.
  pipeline.process(with_crop(input, 40, 20, 32, 16), with_size(kWide, 32, 16));
  expect_pointer(pipeline, {16, 8}, {8, 4});
}

}  // namespace
}  // namespace pipelines
