// SPDX-License-Identifier: LGPL-2.1-or-later
// What the elements negotiate, and that their output caps tell the truth.
#include <algorithm>

#include "cases.hpp"

namespace pixels {
namespace {

const char *const kConverters[] = {"clcvtcolor", "clconvertscale"};

// Null if the element refuses. No frame is pushed, so no kernel is needed.
Owned<GstCaps> negotiate(const std::string &launch, const std::string &in_caps, const std::string &out_caps) {
  const Harness harness(launch, in_caps, out_caps);
  return Owned<GstCaps>(gst_pad_get_current_caps(harness.get()->sinkpad));
}

Video negotiated(const std::string &launch, const Video &from, const std::string &fields) {
  const Owned<GstCaps> caps = negotiate(launch, from.caps(), "video/x-raw," + fields);
  if (!caps) throw std::runtime_error(launch + " refuses " + from.caps() + " to " + fields);
  return video_from_caps(caps.get());
}

testing::AssertionResult refuses(const std::string &launch, const Video &from, const Video &to) {
  Harness harness(launch, from.caps(), to.caps());
  const GstFlowReturn flow = harness.push(pack(Picture(from)));
  if (flow == GST_FLOW_NOT_NEGOTIATED && gst_harness_buffers_received(harness.get()) == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << launch << " gave " << gst_flow_get_name(flow) << " from " << from.caps()
                                     << " to " << to.caps();
}

Names template_formats(const char *factory, const char *pad_name) {
  const Owned<GstElement> element(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(factory, nullptr))));
  const Owned<GstCaps> caps(gst_pad_template_get_caps(gst_element_get_pad_template(element.get(), pad_name)));
  Names names;
  const GValue *list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  for (guint i = 0; i < gst_value_list_get_size(list); i++)
    names.emplace_back(g_value_get_string(gst_value_list_get_value(list, i)));
  return names;
}

bool is_indirect(const std::string &name) {
  const GstVideoFormatInfo *info = gst_video_format_get_info(gst_video_format_from_string(name.c_str()));
  return GST_VIDEO_FORMAT_INFO_IS_TILED(info) || GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info);
}

// Seeded caps from videoconvertscale's own templates. MediaTek's formats split each sample over two places in a tile.
TEST(Negotiation, RefusesNothingThatTheStockElementTakes) {
  Random random(9);
  Names inputs = template_formats("videoconvertscale", "sink");
  std::erase_if(inputs, [](const std::string &name) { return name.starts_with("MT2110"); });
  Names outputs = inputs;
  std::erase_if(outputs, is_indirect);
  const auto field = [&](const std::string &name, const Names &values) {
    return random.one_in(2) ? "" : "," + name + "=" + random.pick(values);
  };
  const auto fields = [&](const std::string &format) {
    const std::string colorimetry = std::to_string(random.between(0, 2)) + ":" + std::to_string(random.between(0, 6)) +
                                    ":" + std::to_string(random.between(0, 16)) + ":" +
                                    std::to_string(random.between(0, 12));
    return ",format=" + format + ",width=" + std::to_string(random.between(1, 900)) +
           ",height=" + std::to_string(random.between(4, 900)) + field("colorimetry", {"(string)" + colorimetry}) +
           field("chroma-site", {"jpeg", "mpeg2", "dv", "cosited", "none"}) +
           field("pixel-aspect-ratio", {"1/1", "10/11"});
  };
  for (size_t i = 0; i < by_depth(10, 3, 30) * (small_frames() ? 1 : inputs.size()); i++) {
    const std::string mode =
        random.pick<std::string>({"progressive", "progressive", "interleaved", "mixed", "alternate"});
    const std::string head = mode == "alternate" ? "video/x-raw(format:Interlaced)" : "video/x-raw";
    const std::string in =
        head + fields(inputs[i % inputs.size()]).append(",framerate=25/1,interlace-mode=").append(mode);
    const std::string out = head + fields(outputs[i % outputs.size()]);
    EXPECT_TRUE(negotiate("clconvertscale", in, out)) << in << " to " << out;
  }
}

TEST(Templates, ListEveryFormatWithArraysLast) {
  for (const std::string factory : {"clcvtcolor", "clconvertscale", "clmedian", "clsobel"}) {
    const Names wanted =
        formats_where([&](const Format &format) { return factory != "clsobel" || !format.is_colour_space(); });
    for (const char *pad : {"sink", "src"}) {
      Names listed = template_formats(factory.c_str(), pad);
      if (pad == std::string("sink") && factory.starts_with("clc")) std::erase_if(listed, is_indirect);
      EXPECT_TRUE(std::is_permutation(listed.begin(), listed.end(), wanted.begin(), wanted.end()))
          << factory << " " << pad;
      EXPECT_TRUE(std::is_partitioned(listed.begin(), listed.end(),
                                      [](const std::string &name) { return !format_named(name).is_array(); }))
          << factory << " " << pad;
    }
  }
}

TEST(Fixation, KeepsTheInputFormatOrLosesLeast) {
  const std::array<const char *, 3> choices[] = {{"NV12", "{RGB,I420,NV12}", "NV12"},
                                                 {"NV12", "{RGB,GRAY8,I420}", "I420"},
                                                 {"RGBA", "{RGB,AYUV,BGRA}", "BGRA"},
                                                 {"RGB", "{GRAY8,RGB16,BGR}", "BGR"},
                                                 {"RGB", "{GRAY8,I420}", "I420"},
                                                 {"RGB", "{I420,Y444}", "Y444"},
                                                 {"YUY2", "{I420,Y42B}", "Y42B"},
                                                 {"YUY2", "{NV12,Y444}", "Y444"},
                                                 {"AYUV", "{Y444,RGBA}", "RGBA"},
                                                 {"P010_10LE", "{NV12,I420_10LE}", "I420_10LE"},
                                                 {"P010_10LE", "{RGBA,RGBA64_LE}", "RGBA64_LE"},
                                                 {"GRAY16_LE", "{GRAY8,GRAY16_BE}", "GRAY16_BE"},
                                                 {"RGB_F32LE", "{RGB,RGB_F32LE}", "RGB_F32LE"},
                                                 {"LAB", "{GRAY8,RGB}", "RGB"},
                                                 {"NV12", "{LAB}", "LAB"}};
  for (const char *element : kConverters)
    for (const auto &[from, offered, wanted] : choices)
      EXPECT_EQ(negotiated(element, {from, 16, 8}, std::string("format=") + offered).format->name, wanted)
          << element << " from " << from << " to " << offered;
}

TEST(Fixation, ChoosesNoArrayFormatUnasked) {
  const Names stock = formats_where([](const Format &format) { return !format.is_array(); });
  for (const std::string &from : first(stock, 3)) {
    std::string others;
    for (const std::string &name : format_names())
      if (name != from) others.append(others.empty() ? "" : ",").append(name);
    EXPECT_FALSE(negotiated("clcvtcolor", {from, 16, 8}, "format={" + others + "}").format->is_array()) << from;
  }
}

TEST(Fixation, ChangesNothingUnasked) {
  const Video from("YUY2", 16, 8, "bt709", "mpeg2");
  for (const char *element : {"clcvtcolor", "clconvertscale", "clmedian", "clsobel"})
    EXPECT_EQ(negotiated(element, from, "framerate=30/1").caps(), from.caps()) << element;
}

TEST(Fixation, ScalingKeepsTheDisplayAspectRatio) {
  const Video from("NV12", 64, 36);
  EXPECT_EQ(negotiated("clconvertscale", from, "width=32,pixel-aspect-ratio=1/1").height, 18);
  EXPECT_EQ(negotiated("clconvertscale", from, "height=72,pixel-aspect-ratio=1/1").width, 128);
  EXPECT_EQ(negotiated("clconvertscale", from, "height=36,pixel-aspect-ratio=2/1").width, 32);
  const Owned<GstCaps> caps = negotiate("clconvertscale", from.caps(), "video/x-raw,width=36,height=36");
  ASSERT_TRUE(caps);
  std::array<int, 2> aspect{};
  gst_structure_get_fraction(gst_caps_get_structure(caps.get(), 0), "pixel-aspect-ratio", &aspect[0], &aspect[1]);
  EXPECT_EQ(aspect, (std::array{16, 9}));
}

// As range:matrix:transfer:primaries, whether or not it has a name.
std::string in_numbers(const std::string &colorimetry) {
  GstVideoColorimetry parsed{};
  if (colorimetry.empty() || !gst_video_colorimetry_from_string(&parsed, colorimetry.c_str())) return "unstated";
  return std::to_string(parsed.range) + ":" + std::to_string(parsed.matrix) + ":" + std::to_string(parsed.transfer) +
         ":" + std::to_string(parsed.primaries);
}

TEST(OutputTags, AreCarriedOverOrDefault) {
  for (const char *element : kConverters) {
    SCOPED_TRACE(element);
    const Video yuv = negotiated(element, {"NV12", 16, 8, "1:3:5:1", "cosited"}, "format=I420");
    EXPECT_EQ(in_numbers(yuv.colorimetry), "1:3:5:1");
    EXPECT_TRUE(Tags(yuv).cosited_x && Tags(yuv).cosited_y) << yuv.chroma_site;
    EXPECT_EQ(in_numbers(negotiated(element, {"P010_10LE", 16, 8, "bt2100-pq"}, "format=RGBA64_LE").colorimetry),
              "1:1:14:7");
    EXPECT_FALSE(Tags(negotiated(element, {"NV12", 16, 8, "bt709"}, "format=GRAY8")).limited);

    const Video sd = negotiated(element, {"RGB", 16, 576, "sRGB"}, "format=NV12");
    EXPECT_EQ(in_numbers(sd.colorimetry), "2:4:7:1");
    EXPECT_FALSE(sd.chroma_site.empty() || Tags(sd).cosited_x) << sd.chroma_site;
    const Video hd = negotiated(element, {"RGB", 16, 720, "sRGB"}, "format=NV12");
    EXPECT_EQ(in_numbers(hd.colorimetry), "2:3:7:1");
    EXPECT_EQ(hd.chroma_site, "mpeg2");
  }
  EXPECT_FALSE(Tags(negotiated("clsobel", {"NV12", 16, 8, "bt709"}, "format=GRAY8")).limited);
}

// Many codecs and RTP carry no tags, so a viewer reads the small frame as BT.601 whatever we say.
TEST(OutputTags, ThatNeitherSideGivesAreTheDefaultsForEachSize) {
  const Picture small = run("clconvertscale", flat({"I420", 16, 720}, {128, 100, 180}), {"I420", 8, 360});
  EXPECT_EQ(small.video.colorimetry + small.video.chroma_site, "");
  const Picture shown = convert(small, small.video.as("RGB"));
  for (const auto &[c, code] : {std::pair(0, 224), {1, 109}, {2, 71}}) EXPECT_NEAR(shown.planes[c].at(4, 4), code, 1.5);
}

TEST(OutputTags, ThatTheInputGivesOutliveAChangeOfSize) {
  const Video from("NV12", 1280, 720, "bt709", "mpeg2");
  EXPECT_EQ(Tags(negotiated("clconvertscale", from, "width=640,height=360")), Tags(from));
}

TEST(OutputTags, ThatAreUnknownStayUnknown) {
  for (const char *element : kConverters) {
    const Video jpeg("I420", 16, 8, "1:4:0:0");
    EXPECT_EQ(in_numbers(negotiated(element, jpeg, "format=RGBA").colorimetry), "1:1:0:0");
    EXPECT_EQ(in_numbers(negotiated(element, jpeg, "format=NV12").colorimetry), "1:4:0:0");
  }
}

TEST(OutputTags, ThatChangeNoLightComeFirst) {
  for (const char *element : kConverters) {
    for (const char *hdr : {"bt2100-hlg", "bt2100-pq"}) {
      const Video from("P010_10LE", 16, 8, hdr);
      EXPECT_EQ(negotiated(element, from, "format=I420,colorimetry={(string)2:0:0:0,bt709}").colorimetry, "bt709");
      const Video kept = negotiated(element, from, "format=I420,colorimetry=(string){2:0:0:0,1:6:14:7,1:6:15:7}");
      EXPECT_TRUE(kept.colorimetry.starts_with("1:6:")) << kept.colorimetry;
    }
    EXPECT_EQ(negotiated(element, {"NV12", 16, 8, "bt2020"}, "colorimetry=(string){2:0:0:0,1:6:11:7}").colorimetry,
              "1:6:11:7");
  }
}

TEST(FloatRange, FromZeroToOneIsFull) {
  const Picture input = noise({"RGBA_F32LE", 9, 5}, seed());
  const Video to = input.video.as("RGBA");
  Harness harness("clcvtcolor", input.video.as("RGBA_F32LE", "3:1:7:1").caps(), to.caps());
  EXPECT_TRUE(is_accurate(harness.process(input), convert(input, to)));
}

const Video kHd("NV12", 38, 12, "2:3:5:1", "mpeg2");

using OneField = Thorough;

TEST_F(OneField, RangeMatrixOrSitingIsConverted) {
  const Picture input = noise(kHd, seed());
  for (const Video &to :
       {kHd.as("NV12", "1:3:5:1", "mpeg2"), kHd.as("NV12", "2:4:5:1", "mpeg2"), kHd.as("NV12", "2:3:5:1", "jpeg")}) {
    check(converting(), input, to);
    check(scaling(), input, to);
    EXPECT_TRUE(refuses("clmedian", kHd, to));
    if (!refuses("clsobel", kHd, to)) check(finding_edges(), input, to);
  }
}

TEST_F(OneField, SdrCurvesAndPrimariesCountAsOne) {
  const Picture input = noise(kHd, seed());
  for (const char *element : kConverters)
    for (const char *same : {"2:3:16:1", "2:3:7:1", "2:3:11:1", "2:3:13:1", "2:3:0:1", "2:3:4:4", "2:3:8:3", "2:3:5:3",
                             "2:3:5:4", "2:3:5:0"})
      EXPECT_TRUE(is_exact(run(element, input, kHd.as("NV12", same, "mpeg2")), input)) << element << " to " << same;
}

TEST_F(OneField, PalAndNtscCurvesGoIntoBt709) {
  for (const char *standard : {"2:4:8:3", "2:4:4:4"})
    check(converting(), noise(kHd.as("NV12", standard, "mpeg2"), seed()), kHd.as("NV12", "bt709", "mpeg2"));
}

TEST(Refusals, OtherCurvesAndPrimariesAreNeverRelabelled) {
  for (const char *element : {"cldeinterlace", "clmedian", "clsobel"}) {
    for (const char *other : {"2:3:1:1", "2:3:14:1", "2:3:15:1", "2:3:5:7", "2:3:5:10", "2:3:5:11"}) {
      EXPECT_TRUE(refuses(element, kHd, kHd.as("NV12", other, "mpeg2")));
      EXPECT_TRUE(refuses(element, kHd.as("NV12", other, "mpeg2"), kHd));
    }
  }
}

TEST(Refusals, CieSpacesTaggedAsHdrOrWideGamut) {
  for (const char *element : kConverters)
    for (const char *colorimetry : {"bt2100-pq", "bt2100-hlg", "bt2020", "2:3:14:1", "2:3:5:11"})
      for (const char *space : {"XYZ", "LAB_F32LE", "LUV"})
        EXPECT_TRUE(refuses(element, kHd.as("P010_10LE", colorimetry), kHd.as(space, colorimetry)));
}

TEST(Refusals, WhatAnElementDoesNotDo) {
  for (const char *element : {"clcvtcolor", "clmedian", "clsobel"})
    EXPECT_TRUE(refuses(element, kHd, sized(kHd, {20, 12})));
  EXPECT_TRUE(refuses("clmedian", kHd, kHd.as("I420")));
  EXPECT_TRUE(refuses("clsobel", kHd, kHd.as("RGB")));
  EXPECT_TRUE(refuses("clsobel", kHd.as("HSV"), kHd.as("HSV")));
  EXPECT_TRUE(refuses("clconvertscale", kHd, sized(kHd, {16385, 2})));
  for (const char *element : {"clcvtcolor", "clconvertscale", "clmedian", "clsobel"})
    for (const Video &huge : {Video("GRAY8", 16385, 1), Video("GRAY8", 1, 16385)})
      EXPECT_TRUE(refuses(element, huge, huge));
}

TEST(Passthrough, HandsOnTheSameMemory) {
  for (const char *launch : {"clcvtcolor", "clconvertscale", "clmedian radius=0"}) {
    const Owned<GstBuffer> input = pack(noise(kHd, seed()));
    const Output output = Harness(launch, kHd.caps()).process(Owned<GstBuffer>(gst_buffer_ref(input.get())));
    EXPECT_EQ(gst_buffer_peek_memory(output.buffer.get(), 0), gst_buffer_peek_memory(input.get(), 0)) << launch;
  }
}

}  // namespace
}  // namespace pixels
