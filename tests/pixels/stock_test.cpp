// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale beside videoconvertscale, with the same random caps on both: negotiation, tags, events and metas.
// docs/migration.md lists where they differ on purpose.
#include <cmath>

#include "cases.hpp"

namespace pixels {
namespace {

constexpr const char *kOurs = "clconvertscale", *kStock = "videoconvertscale";

std::string maybe(Random &random, const std::string &field, const Names &values) {
  return random.one_in(2) ? "" : std::string(",").append(field).append("=").append(random.pick(values));
}

int random_side(Random &random) { return 4 * random.between(4, random.one_in(3) ? 200 : 40); }

std::string random_input(Random &random, const std::string &format) {
  // videoconvertscale cannot scale to a field with no rows, which a very wide picture would lead it to.
  const int height = random_side(random);
  Video video(format, std::min(random_side(random), 2 * height), height);
  if (video.format->model == Model::Yuv && !random.one_in(3))
    video.colorimetry = random.pick<std::string>({"bt601", "bt709", "bt2020", "bt2100-hlg", "1:4:0:0", "2:4:8:3"});
  if (video.format->model == Model::Rgb && random.one_in(2)) video.colorimetry = "sRGB";
  if (video.format->is_subsampled()) video.chroma_site = random.pick<std::string>({"", "jpeg", "mpeg2"});
  video.interlaced = random.one_in(5);
  const std::string shape = maybe(random, "pixel-aspect-ratio", {"10/11", "16/15", "2/1"});
  return video.caps() + shape + maybe(random, "multiview-mode", {"mono"});
}

// Each side is open, fixed or a range.
std::string random_size_limits(Random &random) {
  std::string fields;
  for (const char *side : {"width", "height"}) {
    const int size = random_side(random);
    fields += maybe(random, side, {std::to_string(size), "[16," + std::to_string(size + 1) + "]"});
  }
  return fields;
}

GstVideoInfo info_of(const Owned<GstCaps> &caps) {
  GstVideoInfo info;
  EXPECT_TRUE(gst_video_info_from_caps(&info, caps.get()));
  return info;
}

Owned<GstCaps> negotiated(const char *element, const std::string &in_caps, const std::string &out_fields) {
  const Harness harness(element, in_caps, "video/x-raw" + out_fields);
  Owned<GstCaps> caps(gst_pad_get_current_caps(harness.get()->sinkpad));
  if (!caps) throw std::runtime_error(element + (" refuses " + out_fields));
  return caps;
}

Owned<GstCaps> parsed(const std::string &caps) { return Owned<GstCaps>(gst_caps_from_string(caps.c_str())); }

// Calls `trial` with random input caps and two formats for the output.
void for_random_caps(const std::function<void(Random &, const std::string &, const Names &)> &trial) {
  Random random(7);
  const Names names = formats_where([](const Format &format) { return !format.is_array(); });
  for (size_t count = by_depth(10, 500, 5000); count > 0 && !testing::Test::HasFailure(); count--) {
    const std::string in_caps = random_input(random, random.pick(names));
    SCOPED_TRACE(in_caps);
    trial(random, in_caps, {random.pick(names), random.pick(names)});
  }
}

// Both rank a loss of depth about level with a change between YUV and RGB, and each breaks a tie in its own order.
TEST(Stock, ChoosesNoFormatThatLosesLess) {
  for_random_caps([](Random &, const std::string &in_caps, const Names &two) {
    const Format &from = *video_from_caps(parsed(in_caps).get()).format;
    const bool one_model = format_named(two[0]).model == format_named(two[1]).model;
    const auto depth = [](const Format &format) { return std::max(format.bits(0), format.bits(1)); };
    const auto loss = [&](const char *element) {
      const Format &to =
          *video_from_caps(negotiated(element, in_caps, ",format={" + two[0] + "," + two[1] + "}").get()).format;
      return std::tuple(from.has(1) && !to.has(1), to.step_y > from.step_y, to.step_x > from.step_x,
                        from.has(kAlpha) && !to.has(kAlpha), one_model && depth(to) < depth(from));
    };
    EXPECT_LE(loss(kOurs), loss(kStock)) << two[0] << " or " << two[1];
  });
}

// Tags count by what they mean, since either element may leave one out.
TEST(Stock, GivesTheSameTags) {
  for_random_caps([](Random &random, const std::string &in_caps, const Names &two) {
    const std::string fields = ",format=" + two[0] + ",height=" + std::to_string(random_side(random));
    const Owned<GstCaps> ours = negotiated(kOurs, in_caps, fields), stock = negotiated(kStock, in_caps, fields);
    const Video from = video_from_caps(parsed(in_caps).get()), to = video_from_caps(ours.get());
    // Unasked, we make SDR BT.709 of what the output cannot carry.
    if (from.colorimetry.starts_with("bt2") &&
        (to.format->bits() < 10 && (to.format->model != Model::Yuv || from.format->bits() != 8)))
      return;
    const auto tags = [](const GstVideoInfo &info) {
      const auto &[range, matrix, transfer, primaries] = info.colorimetry;
      return std::array<int, 6>{
          range, transfer, primaries, info.fps_n, info.interlace_mode, GST_VIDEO_INFO_MULTIVIEW_MODE(&info)};
    };
    EXPECT_EQ(tags(info_of(ours)), tags(info_of(stock))) << fields;

    // We take a new matrix from the output's height, and keep a stated siting through any change of subsampling.
    const Tags got(to), stocks(video_from_caps(stock.get()));
    EXPECT_EQ(got.kr, (from.format->model == Model::Yuv ? stocks : Tags(to.as(two[0]))).kr) << fields;
    if (!to.format->is_subsampled()) return;
    EXPECT_EQ(got.cosited_x, (from.chroma_site.empty() ? stocks : Tags(from)).cosited_x) << fields;
  });
}

double shape_of(const GstVideoInfo &info) { return 1.0 * info.width * info.par_n / info.height / info.par_d; }

// How far the output's shape is from the input's, in pixels of whichever side would have to change less.
double misfit(const GstVideoInfo &input, const GstVideoInfo &output) {
  const double ratio = shape_of(input) / shape_of(output);
  return std::min(std::abs(output.width * ratio - output.width), std::abs(output.height / ratio - output.height));
}

TEST(Stock, ChoosesTheSameSizeUnlessOursKeepsTheShapeBetter) {
  for_random_caps([](Random &random, const std::string &in_caps, const Names &) {
    std::string fields = random_size_limits(random);
    fields += maybe(random, "pixel-aspect-ratio", {"1/1", "4/3"});
    const GstVideoInfo input = info_of(parsed(in_caps));
    const GstVideoInfo ours = info_of(negotiated(kOurs, in_caps, fields)),
                       stock = info_of(negotiated(kStock, in_caps, fields));
    if (misfit(input, ours) < misfit(input, stock) - 1e-9) return;
    const auto size = [](const GstVideoInfo &info) {
      return std::array{info.width, info.height, info.par_n, info.par_d};
    };
    EXPECT_EQ(size(ours), size(stock)) << fields;
  });
}

// What comes out of `element` in both directions, as text.
Names traffic(const char *element, const Video &from, const Video &to, const Rectangle &region, GstBufferFlags flags) {
  Harness harness(element + std::string(" add-borders=false"), from.caps(), to.caps());
  gst_harness_push_event(harness.get(), gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "title", nullptr)));
  Owned<GstBuffer> in = pack(Picture(from));
  in->pts = 11, in->duration = 13, in->offset = 17;
  GST_BUFFER_FLAG_SET(in.get(), flags);
  gst_buffer_add_video_region_of_interest_meta(in.get(), "face", region.x, region.y, region.width, region.height);
  gst_buffer_add_video_time_code_meta_full(in.get(), 30, 1, nullptr, GST_VIDEO_TIME_CODE_FLAGS_NONE, 1, 2, 3, 4, 0);
  gst_buffer_add_video_afd_meta(in.get(), 0, GST_VIDEO_AFD_SPEC_DVB_ETSI, GST_VIDEO_AFD_4_3_FULL_16_9_FULL);
  const Owned<GstBuffer> out = harness.process(std::move(in)).buffer;
  gst_harness_push_event(harness.get(), gst_event_new_gap(24, 13));
  gst_harness_push_upstream_event(harness.get(), gst_navigation_event_new_mouse_move(region.x, region.y, {}));
  gst_harness_push_event(harness.get(), gst_event_new_eos());

  const GstVideoRegionOfInterestMeta &face = *gst_buffer_get_video_region_of_interest_meta(out.get());
  Names seen{testing::PrintToString(std::tuple(out->pts, out->duration, out->offset,
                                               GST_BUFFER_FLAGS(out.get()) & flags, face.x, face.y, face.w, face.h,
                                               gst_buffer_get_n_meta(out.get(), GST_VIDEO_TIME_CODE_META_API_TYPE),
                                               gst_buffer_get_n_meta(out.get(), GST_VIDEO_AFD_META_API_TYPE)))};
  while (g_autoptr(GstEvent) event = gst_harness_try_pull_event(harness.get()))
    seen.emplace_back(GST_EVENT_TYPE_NAME(event));
  while (g_autoptr(GstEvent) event = gst_harness_try_pull_upstream_event(harness.get())) {
    if (double x = 0, y = 0;
        GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && gst_navigation_event_get_coordinates(event, &x, &y))
      seen.push_back(testing::PrintToString(std::pair(static_cast<float>(x), static_cast<float>(y))));
  }
  return seen;
}

TEST(Stock, PassesOnTheSameEventsFlagsAndMetas) {
  Random random(8);
  for (size_t count = by_depth(2, 40, 400); count > 0; count--) {
    // Regions land on whole pixels here. Elsewhere we round their edges, and videoconvertscale truncates.
    const int across = random.between(2, 6), down = random.between(2, 6);
    const Video from("NV12", 8 * across, 8 * down), to("RGBA", 8 * random.between(7, 9), 8 * random.between(1, 9));
    const Rectangle region{across * random.between(0, 3), down * random.between(0, 3), across * random.between(1, 4),
                           down * random.between(1, 4)};
    const auto flags =
        random.pick<GstBufferFlags>({GST_BUFFER_FLAG_GAP, GST_BUFFER_FLAG_DISCONT, GST_BUFFER_FLAG_MARKER});
    EXPECT_EQ(traffic(kOurs, from, to, region, flags), traffic(kStock, from, to, region, flags))
        << from.caps() << " to " << to.caps();
  }
}

}  // namespace
}  // namespace pixels
