// SPDX-License-Identifier: LGPL-2.1-or-later
// zimg as a peer, on planar YUV. It has no threads, so each core takes a slice of rows, as in FFmpeg's zscale.
#include <zimg.h>

#include <algorithm>
#include <barrier>
#include <map>
#include <thread>
#include <zimg++.hpp>

#include "bench/contender.hpp"

namespace bench {
namespace {

bool can_take(const Picture &picture) {
  const clcore::Format &format = *picture.format;
  const auto is_aligned = [](size_t bytes) { return bytes % kCacheLine == 0; };
  return format.model == clcore::Model::kYuv && format.planes.size() == 3 && picture.size.height % 2 == 0 &&
         std::ranges::all_of(picture.stride, is_aligned) && std::ranges::all_of(picture.offset, is_aligned);
}

zimgxx::zimage_format describe(const Picture &picture) {
  zimgxx::zimage_format format;
  format.width = picture.size.width;
  format.height = picture.size.height;
  format.depth = picture.format->components[0].depth;
  format.pixel_type = format.depth == 8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
  format.color_family = ZIMG_COLOR_YUV;
  format.subsample_w = picture.format->chroma.x - 1;
  format.subsample_h = picture.format->chroma.y - 1;
  return format;
}

class Slice {
 public:
  Slice(const Stage &stage, zimg_resample_filter_e filter, int number, int count)
      : stage_(stage), first_row_(row_of(number, count)), graph_(build(filter, row_of(number + 1, count))) {
    scratch_.resize(graph_.get_tmp_size() + kCacheLine);
  }

  void process(const uint8_t *in, uint8_t *out) {
    zimgxx::zimage_buffer_const source;
    zimgxx::zimage_buffer target;
    for (int p = 0; p < 3; p++) {
      const ptrdiff_t stride = stage_.out.stride[p], row = stage_.out.format->planes[p].rows(first_row_);
      source.plane[p] = {in + stage_.in.offset[p], stage_.in.stride[p], ZIMG_BUFFER_MAX};
      target.plane[p] = {out + stage_.out.offset[p] + row * stride, stride, ZIMG_BUFFER_MAX};
    }
    graph_.process(source, target, aligned(scratch_.data()));
  }

 private:
  [[nodiscard]] int row_of(int number, int count) const { return stage_.out.size.height / 2 * number / count * 2; }

  [[nodiscard]] zimgxx::FilterGraph build(zimg_resample_filter_e filter, int end_row) const {
    zimgxx::zimage_format from = describe(stage_.in), to = describe(stage_.out);
    const double ratio = static_cast<double>(from.height) / to.height;
    to.height = end_row - first_row_;
    from.active_region = {0, first_row_ * ratio, static_cast<double>(from.width), to.height * ratio};
    zimgxx::zfilter_graph_builder_params settings;
    settings.resample_filter = settings.resample_filter_uv = filter;
    // The plain "auto" stops at AVX2.
    settings.cpu_type = is_held_to_avx2() ? ZIMG_CPU_AUTO : ZIMG_CPU_AUTO_64B;
    return zimgxx::FilterGraph(zimgxx::FilterGraph::build(from, to, &settings));
  }

  Stage stage_;
  int first_row_;
  zimgxx::FilterGraph graph_;
  Bytes scratch_;
};

// The caller takes the first slice, and a thread each of the others.
class Team {
 public:
  Team(const Stage &stage, zimg_resample_filter_e filter) : turn_(core_count()) {
    for (int core = 0; core < core_count(); core++)
      slices_.push_back(std::make_unique<Slice>(stage, filter, core, core_count()));
    for (size_t number = 1; number < slices_.size(); number++)
      threads_.emplace_back([this, number] {
        while (take_turn(number)) continue;
      });
  }
  Team(const Team &) = delete;
  ~Team() {
    in_ = nullptr;
    turn_.arrive_and_wait();
  }

  void process(const uint8_t *in, uint8_t *out) {
    in_ = in;
    out_ = out;
    take_turn(0);
  }

 private:
  bool take_turn(size_t number) {
    turn_.arrive_and_wait();
    if (!in_) return false;
    slices_[number]->process(in_, out_);
    turn_.arrive_and_wait();
    return true;
  }

  const uint8_t *in_ = nullptr;  // Null ends the threads.
  uint8_t *out_ = nullptr;
  std::barrier<> turn_;
  std::vector<std::unique_ptr<Slice>> slices_;
  std::vector<std::jthread> threads_;
};

Call call_for(const Stage &stage) {
  std::map<std::string, zimg_resample_filter_e> filters{{"nearest", ZIMG_RESIZE_POINT},
                                                        {"", ZIMG_RESIZE_BILINEAR},
                                                        {"bilinear", ZIMG_RESIZE_BILINEAR},
                                                        {"bicubic", ZIMG_RESIZE_BICUBIC},
                                                        {"lanczos", ZIMG_RESIZE_LANCZOS}};
  if (stage.task != Task::kScale || !filters.contains(stage.mode) || !can_take(stage.in) || !can_take(stage.out))
    return {};
  return [team = std::make_shared<Team>(stage, filters[stage.mode])](const uint8_t *in, uint8_t *out) {
    team->process(in, out);
  };
}

}  // namespace

Run zimg_peer(const Job &job) { return on_host(job, call_for); }

}  // namespace bench
