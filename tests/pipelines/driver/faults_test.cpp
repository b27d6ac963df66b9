// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes each OpenCL call of a short stream fail in turn.
#include <set>

#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/common/subjects.hpp"
#include "tests/pipelines/layer/layer.hpp"

namespace pipelines {
namespace {

constexpr int kFrames = 3;

struct Scene {
  Subject subject;
  bool gpu_schedule;
  bool from_our_pool;
};
void PrintTo(const Scene &scene, std::ostream *stream) {
  *stream << scene.subject.name << (scene.gpu_schedule ? "_gpu_schedule" : "") << (scene.from_our_pool ? "_pool" : "");
}

std::vector<Scene> scenes() {
  std::vector<Scene> all;
  for (const bool gpu_schedule : {false, true}) {
    for (const Subject &subject : each_element_and_a_chain()) {
      all.push_back({subject, gpu_schedule, subject.name == "chain"});
    }
  }
  // A GPU's schedule makes every kind of call.
  for (const Subject &subject : vision_chains()) all.push_back({subject, true, false});
  // Each fault costs two new contexts. The elements share the code that fails, so a checker needs only a few scenes.
  if (setting("BRIEF", 0))
    std::erase_if(all, [](const Scene &scene) {
      return scene.from_our_pool ? !scene.gpu_schedule : scene.subject.name != scaler().name;
    });
  return all;
}

// The Nth calls to fail, of `total`: all with CLVIDEO_TEST_EVERY_CALL=1, or else the ends, since each costs a start-up.
std::set<int> positions(int total, bool is_chain) {
  std::set<int> chosen = {1};
  if (is_chain) chosen.insert({(total + 1) / 2, total});
  for (int nth = 1; nth <= total && setting("EVERY_CALL", 0); ++nth) chosen.insert(nth);
  return chosen;
}

class Faults : public testing::TestWithParam<Scene> {
 protected:
  ~Faults() override { layer::reset(); }

  std::unique_ptr<Pipeline> start() {
    const Video video = small_video();
    const std::string source = blank_source(video, "num-buffers=" + std::to_string(kFrames));
    auto pipeline =
        std::make_unique<Pipeline>(scene.from_our_pool ? source + " ! " + subject.launch() + " ! " + app_sink()
                                                       : between_app_ends(subject.launch()));
    if (scene.from_our_pool) film.paint(*pipeline);
    pipeline->play();
    if (!scene.from_our_pool) {
      for (int index = 0; index < kFrames; ++index) pipeline->push(film.frame(video, index), video);
      pipeline->end_stream();
    }
    return pipeline;
  }

  // Returns how many frames come out, all of which must be right.
  int drain(Pipeline &pipeline) {
    int frames = 0;
    while (const std::optional<Frame> frame = pipeline.try_pull()) EXPECT_TRUE(film.check(subject, *frame, frames++));
    return frames;
  }

  layer::Counts calls_of_a_good_run() {
    layer::arm({});
    EXPECT_EQ(drain(*start()), kFrames);
    return layer::calls();
  }

  // Returns whether the stream noticed. It need not if the call came during its teardown, or has a way round.
  bool survives(const layer::Fault &fault, const std::string &code_name) {
    SCOPED_TRACE(fault.call + " number " + std::to_string(fault.nth) + (fault.late ? ", after it was queued" : ""));
    layer::arm(fault);
    std::unique_ptr<Pipeline> victim = start();
    const int frames = drain(*victim);
    const bool noticed = !victim->finishes();
    if (!noticed) {
      EXPECT_EQ(frames, kFrames);
      victim.reset();
    }
    layer::arm({});
    {
      // A failed pipeline that is still there must not hand its context on.
      const std::unique_ptr<Pipeline> successor = start();
      EXPECT_EQ(drain(*successor), kFrames) << "in the next pipeline" << successor->report();
    }
    if (noticed) expect_one_error(*victim, fault, code_name);
    victim.reset();
    EXPECT_EQ(layer::objects_left_for_good(), layer::Counts());
    return noticed;
  }

  static void expect_one_error(Pipeline &victim, const layer::Fault &fault, const std::string &code_name) {
    std::vector<std::string> words = {code_name};
    if (!fault.late && fault.call != "clWaitForEvents") words.push_back(fault.call);
    if (fault.code == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
      EXPECT_TRUE(victim.fails_once(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, words));
    } else {
      EXPECT_TRUE(victim.fails_once(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, words));
    }
    if (fault.code == CL_BUILD_PROGRAM_FAILURE) {
      EXPECT_TRUE(victim.report().contains(layer::kPlantedBuildLog)) << victim.report();
    }
  }

  const Scene &scene = GetParam();
  const Subject &subject = scene.subject;
  const ScopedVariable schedule{"GST_CL_SCHEDULE", scene.gpu_schedule ? "gpu" : nullptr};
  Film film;
};
INSTANTIATE_TEST_SUITE_P(, Faults, testing::ValuesIn(scenes()), testing::PrintToStringParamName());

#define CODE(code) std::pair<cl_int, std::string>(code, #code)

TEST_P(Faults, InACallGiveOneErrorAndNothingWorse) {
  const layer::Counts calls = calls_of_a_good_run();
  ASSERT_TRUE(calls.contains("clEnqueueNDRangeKernel"));
  for (const auto &[call, total] : calls) {
    const auto [code, name] = call == "clCreateBuffer"   ? CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE)
                              : call == "clBuildProgram" ? CODE(CL_BUILD_PROGRAM_FAILURE)
                                                         : CODE(CL_OUT_OF_RESOURCES);
    for (const int nth : positions(total, scene.from_our_pool)) {
      const bool noticed = survives({call, nth, code}, name);
      EXPECT_TRUE(noticed || (call != "clBuildProgram" && call != "clEnqueueNDRangeKernel")) << call << ' ' << nth;
    }
  }
}

TEST_P(Faults, InAQueuedCommandGiveOneErrorAndNothingWorse) {
  for (const auto &[call, total] : calls_of_a_good_run()) {
    if (!call.starts_with("clEnqueue")) continue;
    for (const int nth : positions(total, scene.from_our_pool)) {
      const bool noticed = survives({call, nth, CL_OUT_OF_RESOURCES, true}, "CL_OUT_OF_RESOURCES");
      EXPECT_TRUE(noticed || call != "clEnqueueNDRangeKernel") << call << ' ' << nth;
    }
  }
}

// A GstVideoFilter that cannot map its input pushes an unwritten frame, so ours must not leave the failure to it.
TEST(FailedKernel, IsReportedBeforeAStockConverterGetsItsFrame) {
  Pipeline pipeline(between_app_ends("clmedian ! videoconvert ! video/x-raw,format=I420 ! clmedian"));
  layer::arm({"clEnqueueNDRangeKernel", 1, CL_OUT_OF_RESOURCES, true});
  pipeline.play();
  pipeline.push(pack(noise(small_video(), 1)), small_video());
  pipeline.end_stream();
  EXPECT_TRUE(pipeline.fails_once(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, {"CL_OUT_OF_RESOURCES"}));
  layer::reset();
}

// Each has other work in hand when its second kernel fails: queued regions, or frames that it holds back.
TEST(FailedKernel, AmongSeveralOutputsGivesOneErrorAndLeavesNothingBehind) {
  for (const std::string &launch :
       {std::string("clconvertscale regions=true ! ") + kSmallRgba, std::string("cldeinterlace mode=interlaced")})
    for (const bool late : {false, true}) {
      SCOPED_TRACE(launch + (late ? ", after it was queued" : ""));
      layer::arm({"clEnqueueNDRangeKernel", 2, CL_OUT_OF_RESOURCES, late});
      {
        Pipeline pipeline(between_app_ends(launch));
        pipeline.play();
        for (Film film; const int index : {0, 1, 2}) {
          Owned<GstBuffer> frame = film.frame(small_video(), index);
          for (const int x : {0, 4, 8}) gst_buffer_add_video_region_of_interest_meta(frame.get(), "thing", x, 0, 16, 8);
          pipeline.push(std::move(frame), small_video());
        }
        pipeline.end_stream();
        while (pipeline.try_pull()) continue;
        EXPECT_TRUE(pipeline.fails_once(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, {"CL_OUT_OF_RESOURCES"}));
      }
      EXPECT_EQ(layer::objects_left_for_good(), layer::Counts());
      layer::reset();
    }
}

}  // namespace
}  // namespace pipelines
