// SPDX-License-Identifier: LGPL-2.1-or-later
// The gst-launch lines of this plugin and of the peers that are GStreamer elements.
#include <gst/gst.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/pipeline.hpp"
#include "clcore/text.hpp"
#include "tests/support/handles.hpp"

namespace bench {
namespace {

using clcore::cat;
using support::Owned;

// In both languages: 4 times a pixel, less the four beside it, plus a quarter of each corner's.
std::string three_by_three(const std::function<std::string(int x, int y)> &read) {
  std::array<std::string, 9> terms;
  for (int at = 0; at < 9; at++)
    terms[at] = cat(at == 4 ? "4.0f" : at % 2 == 1 ? "-1.0f" : "0.25f", " * ", read(at % 3 - 1, at / 3 - 1));
  return clcore::join(terms, " + ");
}

std::string bounds(const char *name, const std::array<uint8_t, 3> &codes, const Stage &stage) {
  return cat(" ", name, "=<", stage.in.format->has(1) ? clcore::join(codes, ",") : cat(codes[0]), ">");
}

std::string our_element(const Stage &stage) {
  const auto with = [&stage](const char *property) {
    return stage.mode.empty() ? "" : cat(" ", property, "=", stage.mode);
  };
  switch (stage.task) {
    case Task::kConvert: return "clcvtcolor" + with(stage.changes_alpha() ? "alpha-mode" : "chroma-filter");
    case Task::kMedian: return cat("clmedian radius=", stage.radius);
    case Task::kSobel: return "clsobel" + with("mode");
    case Task::kToneMap: return "clcvtcolor";
    case Task::kTurn: return "clconvertscale add-borders=false video-direction=90r" + with("method");
    case Task::kDeinterlace: return "cldeinterlace";
    case Task::kBlur: return cat("clblur sigma=", stage.sigma);
    case Task::kMorphology: return cat("clmorphology radius=", stage.radius, with("operation"));
    case Task::kInRange: return "clinrange" + bounds("low", kLowBounds, stage) + bounds("high", kHighBounds, stage);
    case Task::kDebayer: return "cldebayer" + with("gamma") + (stage.mode.empty() ? "" : " auto-white-balance=true");
    case Task::kKernel:
      return cat("clkernel source=\"float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) { return ",
                 three_by_three([](int x, int y) { return cat("read_pixel(in, x + ", x, ", y + ", y, ")"); }), "; }\"");
    case Task::kRegions:
    case Task::kScale: break;
  }
  const std::string normalise =
      cat(" mean=\"<", clcore::join(kTensorMean), ">\" std=\"<", clcore::join(kTensorDeviation), ">\"");
  if (stage.task == Task::kRegions) return "clconvertscale regions=true method=bilinear-fast" + normalise;
  return cat("clconvertscale", with("method"), stage.tensor ? normalise : " add-borders=false");
}

// Whether the element's templates list the formats at both ends of the job. Throws if it is not installed.
bool takes_formats(const char *element, const Job &job, const char *memory = "memory:SystemMemory") {
  const Owned<GstElementFactory> factory(gst_element_factory_find(element));
  if (!factory) throw std::runtime_error(cat("the element ", element, " is not installed"));
  const auto caps_of = [memory](const Picture &picture) {
    return Owned<GstCaps>(gst_caps_from_string(cat("video/x-raw(", memory, "),format=", picture.name()).c_str()));
  };
  return gst_element_factory_can_sink_any_caps(factory.get(), caps_of(job.in()).get()) &&
         gst_element_factory_can_src_any_caps(factory.get(), caps_of(job.out()).get());
}

// The stage of a job that is one `task` and nothing else.
const Stage *only(Task task, const Job &job) {
  const Stage &stage = job.stages[0];
  return job.stages.size() == 1 && stage.task == task && !stage.changes_alpha() && !stage.tensor ? &stage : nullptr;
}

Run to_output(const Job &job, const std::string &elements) {
  return through_pipeline(job, elements + " ! " + job.out().caps());
}

// GL's elements choose their own colorimetry and siting, and refuse others.
Run through_gl(const Job &job, const std::string &elements) {
  if (!takes_formats("glcolorconvert", job, "memory:GLMemory")) return {};
  const std::string format = "format=" + job.out().name();
  return through_pipeline(job, cat("glupload ! ", elements, " ! video/x-raw(memory:GLMemory),", format,
                                   " ! gldownload ! video/x-raw,", format));
}

}  // namespace

Run our_pipeline(const Job &job) {
  std::vector<std::string> parts;
  parts.reserve(job.stages.size());
  for (const Stage &stage : job.stages)
    parts.push_back(our_element(stage) + " ! " + stage.out.caps() + (stage.in.interlaced ? ",framerate=60/1" : ""));
  return through_pipeline(job, clcore::join(parts, " ! "));
}

Run videoconvert_peer(const Job &job) {
  const Stage *stage = only(Task::kConvert, job);
  if (!stage || !takes_formats("videoconvert", job)) return {};
  return to_output(
      job, cat("videoconvert n-threads=", core_count(), stage->mode == "nearest" ? " chroma-resampler=nearest" : ""));
}

Run videoconvertscale_peer(const Job &job) {
  // Its "bilinear" has two taps, and its "bilinear2" is antialiased.
  const std::map<std::string, std::string> methods{{"", "bilinear"},       {"nearest", "nearest-neighbour"},
                                                   {"bicubic", "catrom"},  {"bilinear-fast", "bilinear"},
                                                   {"lanczos", "lanczos"}, {"bilinear", "bilinear2"}};
  const Stage *stage = only(Task::kScale, job);
  if (!stage || !methods.contains(stage->mode) || !takes_formats("videoconvertscale", job)) return {};
  return to_output(
      job, cat("videoconvertscale add-borders=false n-threads=", core_count(), " method=", methods.at(stage->mode)));
}

Run videoflip_peer(const Job &job) {
  const Stage *stage = only(Task::kTurn, job);
  if (!stage || stage->size.width > 0 || !takes_formats("videoflip", job)) return {};
  return to_output(job, "videoflip video-direction=90r");
}

Run videomedian_peer(const Job &job) {
  const Stage *stage = only(Task::kMedian, job);
  if (!stage || stage->radius != 1 || !takes_formats("videomedian", job)) return {};
  return to_output(job, "videomedian filtersize=9 lum-only=false");
}

Run bayer2rgb_peer(const Job &job) {
  const Stage *stage = only(Task::kDebayer, job);
  return stage && stage->in.name() == "rggb" && stage->out.name() == "RGBA" ? to_output(job, "bayer2rgb") : Run();
}

Run glshader_peer(const Job &job) {
  if (!only(Task::kKernel, job) || job.in().name() != "RGBA") return {};
  const auto read = [](int x, int y) {
    return cat("texture2D(tex, v_texcoord + vec2(", x, ".0 / width, ", y, ".0 / height))");
  };
  std::string sum = three_by_three(read);
  for (size_t at = 0; (at = sum.find("f *", at)) != std::string::npos;) sum.erase(at, 1);  // GLSL 1.0 has no suffix.
  return through_gl(job, cat("glshader fragment=\"#version 100\nprecision mediump float; varying vec2 v_texcoord; "
                             "uniform sampler2D tex; uniform float width, height; void main() { gl_FragColor = ",
                             sum, "; }\""));
}

Run cudaconvert_peer(const Job &job) {
  const Stage *scaling = only(Task::kScale, job);
  const bool two_taps = scaling && (scaling->mode.empty() || scaling->mode == "bilinear-fast");
  const char *element = two_taps ? "cudaconvertscale" : "cudaconvert";
  if ((!two_taps && !only(Task::kConvert, job)) || !takes_formats(element, job, "memory:CUDAMemory")) return {};
  return through_pipeline(
      job, cat("cudaupload ! ", element, " ! video/x-raw(memory:CUDAMemory),format=", job.out().name(),
               ",width=", job.out().size.width, ",height=", job.out().size.height, " ! cudadownload ! video/x-raw"));
}

Run glcolorconvert_peer(const Job &job) {
  return only(Task::kConvert, job) ? through_gl(job, "glcolorconvert") : Run();
}

// GL has no median, so beside a chain with one it does less work.
Run gleffects_peer(const Job &job) {
  const Stage &last = job.stages.back();
  if (last.task != Task::kSobel || !last.mode.empty() || job.in().size != job.out().size) return {};
  return through_gl(job, "glcolorconvert ! gleffects_sobel ! glcolorconvert");
}

}  // namespace bench
