// SPDX-License-Identifier: LGPL-2.1-or-later
// Which device is chosen, and how much of it is used.
#include <gst/clvideo/clvideo.h>

#include <set>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"
#include "tests/pipelines/layer/layer.hpp"
#include "tests/pipelines/layer/pretend.hpp"

namespace pipelines {
namespace {

class WithLayer : public testing::Test {
 protected:
  ~WithLayer() override { layer::reset(); }
};

std::string device_name(GstElement *element) {
  g_autofree gchar *name = nullptr;
  g_object_get(element, "device-name", &name, nullptr);
  return name ? name : "";
}

class Devices : public WithLayer {
 protected:
  Devices() {
    layer::pretend({{0, "Plain Processor", CL_DEVICE_TYPE_CPU},
                    {2, "Odd Accelerator", CL_DEVICE_TYPE_ACCELERATOR},
                    {2, "Fast Card 4090", CL_DEVICE_TYPE_GPU}});
  }

  // The device that every element chooses when given `properties`.
  static std::string choice(const std::string &properties) {
    std::set<std::string> names;
    for (const Subject &subject : each_element()) {
      Pipeline pipeline(between_app_ends(subject.factory() + " name=filter " + properties));
      pipeline.set_state(GST_STATE_PAUSED);
      names.insert(device_name(pipeline.element("filter")) + pipeline.report());
    }
    return names.size() == 1 ? *names.begin() : testing::PrintToString(names);
  }

  const ScopedVariable no_default{"GST_CL_DEVICE", nullptr};
};

TEST_F(Devices, AutoPrefersAGpuOnALaterPlatform) {
  EXPECT_EQ(choice(""), "Fast Card 4090");
  EXPECT_EQ(choice("device=auto"), "Fast Card 4090");
}

TEST_F(Devices, AutoTakesTheProcessorWhereThereIsNoGpu) {
  layer::pretend({{0, "Odd Accelerator", CL_DEVICE_TYPE_ACCELERATOR}, {1, "Plain Processor", CL_DEVICE_TYPE_CPU}});
  EXPECT_EQ(choice(""), "Plain Processor");
  EXPECT_TRUE(Pipeline(between_app_ends("clmedian device=gpu"))
                  .fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, {"Plain Processor"}));
}

TEST_F(Devices, ThatLackSomethingArePassedOverOrSayWhat) {
  using Answers = std::map<cl_device_info, std::string>;
  const std::pair<const char *, Answers> lacks[] = {
      {"64-bit integers",
       {{CL_DEVICE_PROFILE, std::string(layer::with_terminator("EMBEDDED_PROFILE"))}, {CL_DEVICE_EXTENSIONS, {'\0'}}}},
      {"local memory", {{CL_DEVICE_LOCAL_MEM_SIZE, std::string(layer::bytes_of<cl_ulong>(1024))}}},
      {"kernel arguments", {{CL_DEVICE_MAX_PARAMETER_SIZE, std::string(layer::bytes_of<size_t>(256))}}}};
  for (const auto &[lack, answers] : lacks) {
    layer::pretend({{0, "Plain Processor", CL_DEVICE_TYPE_CPU},
                    {.platform = 1, .name = "Tiny Core", .type = CL_DEVICE_TYPE_GPU, .answers = answers}});
    EXPECT_EQ(choice(""), "Plain Processor");
    EXPECT_TRUE(Pipeline(between_app_ends("clmedian device=gpu"))
                    .fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, {"Tiny Core", lack}));
  }
}

TEST_F(Devices, AreChosenByKindIndexOrName) {
  for (const char *request : {"cpu", "CPU", "0", "plain", "\"N PROC\""}) {
    EXPECT_EQ(choice(std::string("device=") + request), "Plain Processor") << request;
  }
  for (const char *request : {"gpu", "2", "fAsT", "4090"}) {
    EXPECT_EQ(choice(std::string("device=") + request), "Fast Card 4090") << request;
  }
  EXPECT_EQ(choice("device=1"), "Odd Accelerator");
  g_auto(GStrv) names = gst_cl_list_devices(nullptr);
  EXPECT_STREQ(Owned<gchar>(g_strjoinv(";", names)).get(), "Plain Processor;Odd Accelerator;Fast Card 4090");
}

TEST_F(Devices, TheVariableReplacesOnlyTheDefault) {
  const ScopedVariable variable("GST_CL_DEVICE", "odd");
  EXPECT_EQ(choice(""), "Odd Accelerator");
  EXPECT_EQ(choice("device=cpu"), "Plain Processor");
  EXPECT_EQ(choice("device=auto"), "Fast Card 4090");
}

TEST_F(Devices, NoMatchIsAnErrorThatListsThem) {
  for (const Subject &subject : each_element()) {
    for (const std::string request : {"nonesuch", "3", "-1"}) {
      EXPECT_TRUE(Pipeline(between_app_ends(subject.factory() + " device=" + request))
                      .fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
                                  {request, "Plain Processor", "Odd Accelerator", "Fast Card 4090"}));
    }
  }
}

TEST_F(Devices, AutoTakesASharedContextsDevice) {
  Pipeline pipeline(between_app_ends("clmedian name=first ! clsobel device=cpu"));
  pipeline.set_state(GST_STATE_PAUSED);
  EXPECT_EQ(device_name(pipeline.element("first")), "Plain Processor");
}

TEST_F(Devices, TwoInOnePipelineExchangeFramesThroughTheHost) {
  const Picture input = noise(small_video(), 1);
  Pipeline pipeline(
      between_app_ends("clmedian name=first device=gpu ! clmedian name=second device=cpu ! "
                       "clsobel device=gpu"));
  for (int index = 0; index < 2; ++index) {
    EXPECT_TRUE(sobel_filter().turned(median(median(input)), pipeline.process(pack(input), input.video)));
  }
  EXPECT_EQ(device_name(pipeline.element("first")), "Fast Card 4090");
  EXPECT_EQ(device_name(pipeline.element("second")), "Plain Processor");
}

TEST_F(Devices, CanBeChangedBetweenRuns) {
  Pipeline pipeline(between_app_ends("clmedian name=filter"));
  GstElement *filter = pipeline.element("filter");
  for (const char *request : {"Plain Processor", "Odd Accelerator"}) {
    g_object_set(filter, "device", request, nullptr);
    pipeline.set_state(GST_STATE_PAUSED);
    EXPECT_EQ(device_name(filter), request);
    pipeline.set_state(GST_STATE_READY);
  }
}

TEST_F(Devices, ThatAreNotInAWrappedContextAreRefused) {
  const Owned<GstClContext> processor(gst_cl_context_new("cpu", nullptr)), card(gst_cl_context_new("gpu", nullptr));
  g_autoptr(GError) error = nullptr;
  cl_context handle = gst_cl_context_get_handle(processor.get());
  EXPECT_EQ(gst_cl_context_new_wrapped(handle, gst_cl_context_get_device(card.get()), &error), nullptr);
  EXPECT_NE(error, nullptr);
}

class Limits : public WithLayer, public testing::WithParamInterface<cl_device_type> {
 protected:
  Limits() { layer::pretend({{0, "Stand-in", GetParam(), cl_ulong{1} << 29}}); }

  const ScopedVariable no_default{"GST_CL_DEVICE", nullptr}, own_schedule{"GST_CL_SCHEDULE", nullptr};
};
INSTANTIATE_TEST_SUITE_P(, Limits, testing::Values(CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU),
                         [](const auto &info) { return info.param == CL_DEVICE_TYPE_CPU ? "cpu" : "gpu"; });

TEST_P(Limits, AFrameTooLargeForTheDeviceSaysSo) {
  const Video huge("NV12", 16384, 16384);
  const gsize size = default_layout(huge).size;
  for (const Subject &subject : {converter(), median_filter(), sobel_filter(), scaler({}, huge.as("RGBA").caps())}) {
    Pipeline pipeline(between_app_ends(subject.launch()));
    pipeline.play();
    pipeline.push(Owned<GstBuffer>(gst_buffer_new_wrapped(g_malloc0(size), size)), huge);
    EXPECT_TRUE(pipeline.fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, {"memory is too small"}))
        << subject.name;
  }
}

TEST_P(Limits, AChainOfThreeHoldsAtMostTwelveFrames) {
  layer::hollow_out_programs();
  const Video video("NV12", 3840, 2160);
  Pipeline pipeline(blank_source(video, "num-buffers=16") + " ! " + chain_of_three().launch() + " ! fakesink");
  EXPECT_TRUE(pipeline.finishes());
  const double frames = static_cast<double>(layer::peak_bytes()) / static_cast<double>(default_layout(video).size);
  std::cout << "Frames' worth of buffers, on the host and the device together: " << frames << '\n';
  EXPECT_GE(frames, 2);
  EXPECT_LE(frames, 12);
}

TEST_P(Limits, EverNewSizesLeaveNoBuffersBehind) {
  layer::hollow_out_programs();
  for (const Subject &subject : each_element_and_a_chain()) {
    Pipeline pipeline(between_app_ends(subject.launch()));
    std::array<int, 2> most{};  // In each half of the run
    for (int turn = 0; turn < 100; ++turn) {
      const Video video(turn % 2 ? "NV12" : "I420", 16 + turn, 16);
      pipeline.process(pack(Picture(video)), video);
      most[turn / 50] = std::max(most[turn / 50], layer::live_objects()["clCreateBuffer"]);
    }
    EXPECT_LE(most[1], most[0] + 4) << subject.name;  // The streaming thread may still hold a frame in and one out.
  }
}

using HostPages = WithLayer;

TEST_F(HostPages, ThatTheDriverRefusesAreCopiedAndNotOfferedAgain) {
  const ScopedVariable no_default{"GST_CL_DEVICE", nullptr}, own_schedule{"GST_CL_SCHEDULE", nullptr};
  layer::pretend({{0, "Stand-in", CL_DEVICE_TYPE_CPU}});
  layer::refuse_host_pages();
  for (const Subject &subject : each_element_and_a_chain()) {
    layer::arm({});
    Film film;
    Pipeline pipeline(between_app_ends(subject.launch()));
    constexpr int kFrames = 30;
    for (int index = 0; index < kFrames; ++index)
      ASSERT_TRUE(film.check(subject, pipeline.process(film.frame(small_video(), index), small_video()), index));
    EXPECT_LT(layer::calls()["a refused clCreateBuffer"], kFrames / 2) << subject.name;
  }
}

using ProgramCache = WithLayer;

TEST_F(ProgramCache, OutlivesAPipelineForAWhile) {
  const ScopedVariable linger("GST_CL_LINGER", "2");
  const Video video = small_video();
  const auto builds_in_a_pipeline = [&] {
    layer::arm({});
    Pipeline(between_app_ends(converter().launch())).process(pack(Picture(video)), video);
    return layer::calls()["clBuildProgram"];
  };
  EXPECT_EQ(builds_in_a_pipeline(), 1);
  EXPECT_EQ(builds_in_a_pipeline(), 0);
  EXPECT_EQ(layer::objects_left_for_good(), layer::Counts());
}

TEST_F(ProgramCache, IsBounded) {
  layer::hollow_out_programs();
  Pipeline pipeline(between_app_ends(converter().launch()));
  for (const Format &format : all_formats()) {
    const Video video(format.name, 12, 4);
    pipeline.process(pack(Picture(video)), video);
    if (layer::calls()["clBuildProgram"] == 70) break;
  }
  ASSERT_EQ(layer::calls()["clBuildProgram"], 70);
  EXPECT_LE(layer::live_objects()["clCreateProgramWithSource"], 64);
}

}  // namespace
}  // namespace pipelines
