// SPDX-License-Identifier: LGPL-2.1-or-later
// FFmpeg's libswscale as a peer, on all cores.
extern "C" {
#include <libavutil/cpu.h>
#include <libavutil/frame.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/contender.hpp"

namespace bench {
namespace {

AVPixelFormat pixel_format(const Picture &picture) {
  // The others have the same name in lower case. Where FFmpeg's planes come in another order, the work is the same.
  static const std::map<std::string, std::string> names{{"I420", "yuv420p"},
                                                        {"YV12", "yuv420p"},
                                                        {"YUY2", "yuyv422"},
                                                        {"UYVY", "uyvy422"},
                                                        {"YVYU", "yvyu422"},
                                                        {"RGB", "rgb24"},
                                                        {"BGR", "bgr24"},
                                                        {"RGBx", "rgb0"},
                                                        {"BGRx", "bgr0"},
                                                        {"xRGB", "0rgb"},
                                                        {"xBGR", "0bgr"},
                                                        {"GRAY8", "gray"},
                                                        {"Y42B", "yuv422p"},
                                                        {"Y444", "yuv444p"},
                                                        {"A420", "yuva420p"},
                                                        {"GBR", "gbrp"},
                                                        {"GBRA", "gbrap"},
                                                        {"RGBP", "gbrp"},
                                                        {"BGRP", "gbrp"},
                                                        {"RGB16", "rgb565le"},
                                                        {"BGR16", "bgr565le"},
                                                        {"RGB15", "rgb555le"},
                                                        {"BGR15", "bgr555le"},
                                                        {"P010_10LE", "p010le"},
                                                        {"P012_LE", "p016le"},
                                                        {"P016_LE", "p016le"},
                                                        {"I420_10LE", "yuv420p10le"},
                                                        {"I422_10LE", "yuv422p10le"},
                                                        {"Y444_10LE", "yuv444p10le"},
                                                        {"I420_12LE", "yuv420p12le"},
                                                        {"I422_12LE", "yuv422p12le"},
                                                        {"Y444_12LE", "yuv444p12le"},
                                                        {"Y444_16LE", "yuv444p16le"},
                                                        {"GBR_10LE", "gbrp10le"},
                                                        {"GBR_12LE", "gbrp12le"},
                                                        {"RGB10A2_LE", "x2bgr10le"},
                                                        {"BGR10A2_LE", "x2rgb10le"},
                                                        {"RGBA64_LE", "rgba64le"},
                                                        {"BGRA64_LE", "bgra64le"},
                                                        {"AYUV64", "ayuv64le"},
                                                        {"GRAY16_LE", "gray16le"},
                                                        {"GRAY16_BE", "gray16be"},
                                                        {"RGB_16LE", "rgb48le"},
                                                        {"BGR_16LE", "bgr48le"},
                                                        {"RGBP_F32LE", "gbrpf32le"},
                                                        {"GRAY_F32LE", "grayf32le"}};
  std::string name = picture.name();
  if (names.contains(name)) return av_get_pix_fmt(names.at(name).c_str());
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return av_get_pix_fmt(name.c_str());
}

int flags_for(const Stage &stage) {
  // Without these it repeats chroma.
  constexpr int kInterpolateChroma = SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND;
  if (stage.task == Task::kConvert) {
    if (stage.allows_nearest_chroma()) return SWS_FAST_BILINEAR;
    return SWS_BILINEAR | (stage.in.format->is_subsampled() ? kInterpolateChroma : 0);
  }
  const std::map<std::string, int> methods{{"", SWS_BILINEAR},
                                           {"bilinear", SWS_BILINEAR},
                                           {"nearest", SWS_POINT},
                                           {"bicubic", SWS_BICUBIC},
                                           {"lanczos", SWS_LANCZOS},
                                           {"area", SWS_AREA},
                                           {"bilinear-fast", SWS_FAST_BILINEAR}};
  return methods.at(stage.mode);
}

// Its threaded call takes only counted frames, and copies any other.
std::shared_ptr<AVFrame> counted_frame(const Picture &picture) {
  std::shared_ptr<AVFrame> frame(av_frame_alloc(), [](AVFrame *owned) { av_frame_free(&owned); });
  frame->format = pixel_format(picture);
  frame->width = picture.size.width;
  frame->height = picture.size.height;
  frame->buf[0] = av_buffer_alloc(1);
  std::ranges::copy(picture.stride, frame->linesize);
  return frame;
}

Call call_for(const Stage &stage) {
  const AVPixelFormat from = pixel_format(stage.in), to = pixel_format(stage.out);
  if ((stage.task != Task::kConvert && stage.task != Task::kScale) || stage.tensor || stage.changes_alpha() ||
      !sws_isSupportedInput(from) || !sws_isSupportedOutput(to))
    return {};
  av_log_set_level(AV_LOG_ERROR);
  if (is_held_to_avx2()) av_force_cpu_flags(av_get_cpu_flags() & ~(AV_CPU_FLAG_AVX512 | AV_CPU_FLAG_AVX512ICL));
  const std::shared_ptr<SwsContext> context(sws_alloc_context(), sws_freeContext);
  const std::map<std::string, int> options{
      {"srcw", stage.in.size.width},   {"srch", stage.in.size.height},  {"src_format", from},
      {"dstw", stage.out.size.width},  {"dsth", stage.out.size.height}, {"dst_format", to},
      {"sws_flags", flags_for(stage)}, {"threads", core_count()}};
  for (const auto &[name, value] : options) av_opt_set_int(context.get(), name.c_str(), value, 0);
  if (sws_init_context(context.get(), nullptr, nullptr) < 0) throw std::runtime_error("sws_init_context failed");
  return [=, source = counted_frame(stage.in), target = counted_frame(stage.out)](const uint8_t *in, uint8_t *out) {
    std::ranges::copy(planes_of(stage.in, const_cast<uint8_t *>(in)), source->data);
    std::ranges::copy(planes_of(stage.out, out), target->data);
    if (sws_scale_frame(context.get(), target.get(), source.get()) < 0)
      throw std::runtime_error("sws_scale_frame failed");
  };
}

}  // namespace

Run swscale_peer(const Job &job) { return on_host(job, call_for); }

}  // namespace bench
