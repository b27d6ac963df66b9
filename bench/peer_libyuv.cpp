// SPDX-License-Identifier: LGPL-2.1-or-later
// libyuv as a peer. It has no threads. It names a pixel as a little-endian word, so its ARGB is GStreamer's BGRA.
#include <libyuv.h>

#include <map>
#include <stdexcept>
#include <tuple>

#include "bench/contender.hpp"

namespace bench {
namespace {

using namespace libyuv;
using Make = std::function<Call(const Stage &)>;

// Its functions take a pointer and a stride, both in samples, for each plane.
template <size_t Planes, class Sample, class Byte>
auto plane_arguments(const Picture &picture, Byte *frame) {
  return [&]<size_t... P>(std::index_sequence<P...>) {
    return std::tuple_cat(std::tuple(reinterpret_cast<Sample *>(frame + picture.offset[P]),
                                     picture.stride[P] / static_cast<int>(sizeof(Sample)))...);
  }(std::make_index_sequence<Planes>());
}

template <class Function, class... Tuples>
void call(Function function, const Tuples &...arguments) {
  if (std::apply(function, std::tuple_cat(arguments...)) != 0) throw std::runtime_error("libyuv refused the frame");
}

// `before` and `after` are the arguments on either side of the size.
template <size_t In, size_t Out, class Sample, class... Rest, class Before = std::tuple<>, class After = std::tuple<>>
Make conversion(int (*function)(const Sample *, Rest...), Before before = {}, After after = {}) {
  return [=](const Stage &stage) {
    return [=](const uint8_t *in, uint8_t *out) {
      call(function, plane_arguments<In, const Sample>(stage.in, in), plane_arguments<Out, uint8_t>(stage.out, out),
           before, std::tuple(stage.in.size.width, stage.in.size.height), after);
    };
  };
}

template <size_t Planes, class Function>
Call scaling(Function function, const Stage &stage, FilterMode filter) {
  return [=](const uint8_t *in, uint8_t *out) {
    call(function, plane_arguments<Planes, const uint8_t>(stage.in, in),
         std::tuple(stage.in.size.width, stage.in.size.height), plane_arguments<Planes, uint8_t>(stage.out, out),
         std::tuple(stage.size.width, stage.size.height, filter));
  };
}

Call scale(const Stage &stage) {
  std::map<std::string, FilterMode> filters{{"nearest", kFilterNone}, {"bilinear-fast", kFilterBilinear}};
  if (stage.enlarges()) filters["bilinear"] = kFilterBilinear;
  if (stage.in.format != stage.out.format || !filters.contains(stage.mode)) return {};
  if (stage.in.name() == "I420") return scaling<3>(I420Scale, stage, filters[stage.mode]);
  if (stage.in.name() == "NV12") return scaling<2>(NV12Scale, stage, filters[stage.mode]);
  return stage.in.name() == "RGBA" ? scaling<1>(ARGBScale, stage, filters[stage.mode]) : Call();
}

Call convert(const Stage &stage) {
  const std::tuple matrix(&kYuvH709Constants);
  const std::tuple linear(kFilterBilinear);
  const std::map<std::string, Make> nearest_chroma{{"NV12 RGBA", conversion<2, 1>(NV12ToABGR)},
                                                   {"NV12 RGB", conversion<2, 1>(NV12ToRAW)},
                                                   {"I420 RGB", conversion<3, 1>(I420ToRAW)},
                                                   {"I420 BGRA", conversion<3, 1>(I420ToARGB)},
                                                   {"YUY2 BGRA", conversion<1, 1>(YUY2ToARGB)},
                                                   {"YUY2 I420", conversion<1, 3>(YUY2ToI420)},
                                                   {"RGB I420", conversion<1, 3>(RAWToI420)},
                                                   {"RGBA NV12", conversion<1, 2>(ABGRToNV12)},
                                                   {"P010_10LE BGRA", conversion<2, 1>(P010ToARGBMatrix, matrix)},
                                                   {"NV12 I420", conversion<2, 3>(NV12ToI420)},
                                                   {"I420 NV12", conversion<3, 2>(I420ToNV12)},
                                                   {"YUY2 Y42B", conversion<1, 3>(YUY2ToI422)},
                                                   {"RGB BGR", conversion<1, 1>(RAWToRGB24)},
                                                   {"RGB BGRA", conversion<1, 1>(RAWToARGB)},
                                                   {"RGBA BGRA", conversion<1, 1>(ABGRToARGB)},
                                                   {"RGBA RGB", conversion<1, 1>(ARGBToRGB24)},
                                                   {"RGB GRAY8", conversion<1, 1>(RAWToJ400)},
                                                   {"RGBA GRAY8", conversion<1, 1>(ABGRToJ400)},
                                                   {"GRAY8 RGBA", conversion<1, 1>(J400ToARGB)},
                                                   {"Y444 RGBA", conversion<3, 1>(I444ToABGR)},
                                                   {"RGBA Y444", conversion<1, 3>(ARGBToI444)},
                                                   {"Y444_10LE RGBA", conversion<3, 1>(I410ToARGBMatrix, matrix)},
                                                   {"premultiply", conversion<1, 1>(ARGBAttenuate)},
                                                   {"unpremultiply", conversion<1, 1>(ARGBUnattenuate)}};
  // These write blue first, which is the same work.
  const std::map<std::string, Make> linear_chroma{
      {"I420 RGBA", conversion<3, 1>(I420ToARGBMatrixFilter, matrix, linear)},
      {"YV12 RGBA", conversion<3, 1>(I420ToARGBMatrixFilter, matrix, linear)},
      {"Y42B RGBA", conversion<3, 1>(I422ToARGBMatrixFilter, matrix, linear)},
      {"I420_10LE RGBA", conversion<3, 1>(I010ToARGBMatrixFilter, matrix, linear)},
      {"I422_10LE RGBA", conversion<3, 1>(I210ToARGBMatrixFilter, matrix, linear)},
      {"P010_10LE RGBA", conversion<2, 1>(P010ToARGBMatrixFilter, matrix, linear)}};
  const auto &functions = stage.allows_nearest_chroma() ? nearest_chroma : linear_chroma;
  const auto found = functions.find(stage.changes_alpha() ? stage.mode : stage.in.name() + " " + stage.out.name());
  return found == functions.end() ? Call() : found->second(stage);
}

Call turn(const Stage &stage) {
  const Picture from = stage.in, to = stage.out;
  if (from.name() == "RGBA")
    return [=](const uint8_t *in, uint8_t *out) {
      ARGBRotate(in, from.stride[0], out, to.stride[0], from.size.width, from.size.height, kRotate90);
    };
  if (from.name() != "I420") return {};
  return [=](const uint8_t *in, uint8_t *out) {
    for (int p = 0; p < 3; p++)
      RotatePlane90(in + from.offset[p], from.stride[p], out + to.offset[p], to.stride[p], from.size.width >> (p > 0),
                    from.size.height >> (p > 0));
  };
}

Call call_for(const Stage &stage) {
  if (stage.task == Task::kSobel && stage.mode.empty() && stage.out.name() == "RGBA")
    return conversion<1, 1>(ARGBSobel)(stage);
  if (stage.task == Task::kTurn && stage.size.width == 0) return turn(stage);
  return stage.task == Task::kConvert ? convert(stage) : stage.task == Task::kScale ? scale(stage) : Call();
}

}  // namespace

Run libyuv_peer(const Job &job) {
  if (is_held_to_avx2()) MaskCpuFlags(~(kCpuHasAVX512BW | kCpuHasAVX512VL | kCpuHasAVX512VNNI | kCpuHasAVX512VBMI));
  return on_host(job, call_for);
}

}  // namespace bench
