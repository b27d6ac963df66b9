// SPDX-License-Identifier: LGPL-2.1-or-later
// FFmpeg's filters as peers, on all cores: zscale with tonemap, bwdif and transpose.
#include <cstdint>  // FFmpeg's headers need its macros.

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/cpu.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/contender.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;

void require(bool condition) {
  if (!condition) throw std::runtime_error("FFmpeg cannot run its filters");
}

std::shared_ptr<AVFrame> new_frame() {
  return {av_frame_alloc(), [](AVFrame *frame) { av_frame_free(&frame); }};
}

std::string filters_for(const Stage &stage) {
  if (stage.task == Task::kDeinterlace) return "bwdif=send_field:tff";
  if (stage.task == Task::kTurn && stage.size.width == 0) return "transpose=clock";
  if (stage.task != Task::kToneMap) return "";
  return cat("setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=",
             stage.mode == "pq" ? "smpte2084" : "arib-std-b67",
             ",zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r="
             "tv,format=yuv420p");
}

Call call_for(const Stage &stage) {
  const std::map<std::string, const char *> names{
      {"I420", "yuv420p"}, {"I420_10LE", "yuv420p10le"}, {"I422_10LE", "yuv422p10le"}, {"RGBA", "rgba"}};
  const std::string filters = filters_for(stage);
  const bool has_formats = names.contains(stage.in.name()) && names.contains(stage.out.name());
  if (filters.empty() || !has_formats || (stage.task == Task::kDeinterlace && stage.in.name() == "RGBA")) return {};
  av_log_set_level(AV_LOG_ERROR);
  if (is_held_to_avx2()) av_force_cpu_flags(av_get_cpu_flags() & ~(AV_CPU_FLAG_AVX512 | AV_CPU_FLAG_AVX512ICL));
  const std::shared_ptr<AVFilterGraph> graph(avfilter_graph_alloc(),
                                             [](AVFilterGraph *owned) { avfilter_graph_free(&owned); });
  graph->nb_threads = core_count();
  const char *const format = names.at(stage.in.name());
  const std::string text = cat("buffer@in=video_size=", stage.in.size.width, "x", stage.in.size.height,
                               ":pix_fmt=", format, ":time_base=1/30:pixel_aspect=1/1,", filters, ",buffersink@out");
  require(avfilter_graph_parse_ptr(graph.get(), text.c_str(), nullptr, nullptr, nullptr) >= 0 &&
          avfilter_graph_config(graph.get(), nullptr) >= 0);

  // With a counted buffer, the source takes a frame without copying it.
  const std::shared_ptr<AVFrame> input = new_frame();
  input->format = av_get_pix_fmt(format);
  input->width = stage.in.size.width;
  input->height = stage.in.size.height;
  input->buf[0] = av_buffer_alloc(1);
  input->pts = 0;
  std::ranges::copy(stage.in.stride, input->linesize);
  return [=, output = new_frame(), source = avfilter_graph_get_filter(graph.get(), "buffer@in"),
          sink = avfilter_graph_get_filter(graph.get(), "buffersink@out"), kept = graph](const uint8_t *in, uint8_t *) {
    std::ranges::copy(planes_of(stage.in, const_cast<uint8_t *>(in)), input->data);
    input->pts++;
    require(av_buffersrc_write_frame(source, input.get()) >= 0);
    while (av_buffersink_get_frame(sink, output.get()) >= 0) av_frame_unref(output.get());
  };
}

}  // namespace

Run avfilter_peer(const Job &job) { return on_host(job, call_for); }

}  // namespace bench
