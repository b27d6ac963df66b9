// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV as a peer: the same calls on cv::Mat for the CPU, and on cv::UMat for its OpenCL path.
#include <cstdlib>
#include <map>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "bench/contender.hpp"

namespace bench {
namespace {

using clcore::Model;

template <class M>
using MatCall = std::function<void(const M &in, M &out)>;

// A frame as one matrix, its planes one below the other.
struct Shape {
  int rows, columns, type;
};

bool is_420(const Picture &picture) { return picture.format->chroma.y == 2; }
int depth_of(const Picture &picture) { return picture.format->components[0].depth; }

std::optional<Shape> shape_of(const Picture &picture) {
  const clcore::Format &format = *picture.format;
  const auto [width, height] = picture.size;
  const int depth = depth_of(picture), bytes = format.planes[0].group_bytes / format.planes[0].group_pixels;
  if (format.is_subsampled() && (width % 2 != 0 || height % 2 != 0)) return {};
  if (depth % 8 != 0) return Shape{height, width, CV_8UC(bytes)};
  const int type = CV_MAKETYPE(depth == 8 ? CV_8U : depth == 16 ? CV_16U : CV_32F, bytes * 8 / depth);
  return Shape{is_420(picture) ? height * 3 / 2 : height * static_cast<int>(format.planes.size()), width, type};
}

// Views of the planes of a packed, NV12 or I420 frame.
template <class M>
std::vector<M> split_planes(const M &frame, const Picture &picture) {
  const int height = picture.size.height;
  if (!is_420(picture)) return {frame};
  const M luma = frame.rowRange(0, height), chroma = frame.rowRange(height, frame.rows);
  if (picture.format->planes.size() == 2) return {luma, chroma.reshape(2)};
  const M both = chroma.reshape(1, height);
  return {luma, both.rowRange(0, height / 2), both.rowRange(height / 2, height)};
}

template <class M, class Filter>
MatCall<M> on_each_plane(const Stage &stage, Filter filter) {
  return [=](const M &in, M &out) {
    std::vector<M> from = split_planes(in, stage.in), to = split_planes(out, stage.out);
    for (size_t p = 0; p < from.size(); p++) filter(from[p], to[p]);
  };
}

std::optional<int> conversion_code(const std::string &from, const std::string &to) {
  using namespace cv;
  static const std::map<std::string, int> codes{
      {"NV12 RGB", COLOR_YUV2RGB_NV12},     {"NV12 BGR", COLOR_YUV2BGR_NV12},
      {"NV12 RGBA", COLOR_YUV2RGBA_NV12},   {"NV12 BGRA", COLOR_YUV2BGRA_NV12},
      {"I420 RGB", COLOR_YUV2RGB_I420},     {"I420 BGRA", COLOR_YUV2BGRA_I420},
      {"YUY2 RGB", COLOR_YUV2RGB_YUY2},     {"YUY2 BGRA", COLOR_YUV2BGRA_YUY2},
      {"RGB I420", COLOR_RGB2YUV_I420},     {"RGB BGR", COLOR_RGB2BGR},
      {"RGB BGRA", COLOR_RGB2BGRA},         {"RGBA BGRA", COLOR_RGBA2BGRA},
      {"RGBA RGB", COLOR_RGBA2RGB},         {"RGB GRAY8", COLOR_RGB2GRAY},
      {"RGBA GRAY8", COLOR_RGBA2GRAY},      {"GRAY8 RGBA", COLOR_GRAY2RGBA},
      {"RGB YUV", COLOR_RGB2YUV},           {"YUV RGB", COLOR_YUV2RGB},
      {"RGB YCRCB", COLOR_RGB2YCrCb},       {"YCRCB RGB", COLOR_YCrCb2RGB},
      {"RGB XYZ", COLOR_RGB2XYZ},           {"XYZ RGB", COLOR_XYZ2RGB},
      {"RGB HSV", COLOR_RGB2HSV},           {"HSV RGB", COLOR_HSV2RGB},
      {"RGB HSV_FULL", COLOR_RGB2HSV_FULL}, {"HSV_FULL RGB", COLOR_HSV2RGB_FULL},
      {"RGB HLS", COLOR_RGB2HLS},           {"HLS RGB", COLOR_HLS2RGB},
      {"RGB HLS_FULL", COLOR_RGB2HLS_FULL}, {"HLS_FULL RGB", COLOR_HLS2RGB_FULL},
      {"RGB LAB", COLOR_RGB2Lab},           {"LAB RGB", COLOR_Lab2RGB},
      {"RGB LUV", COLOR_RGB2Luv},           {"LUV RGB", COLOR_Luv2RGB}};
  const auto found = codes.find(from + " " + to);
  return found == codes.end() ? std::nullopt : std::optional(found->second);
}

std::string without_depth(const Picture &picture) {
  const std::string &name = picture.name();
  return picture.format->is_array && name.ends_with("LE") ? name.substr(0, name.rfind('_')) : name;
}

template <class M>
MatCall<M> convert(const Stage &stage) {
  if (!stage.allows_nearest_chroma() || depth_of(stage.in) != depth_of(stage.out)) return {};
  const std::string from = without_depth(stage.in), to = without_depth(stage.out);
  std::optional<int> code = conversion_code(from, to);
  if (stage.changes_alpha()) code = stage.mode == "premultiply" ? cv::COLOR_RGBA2mRGBA : cv::COLOR_mRGBA2RGBA;
  if (code) return [code](const M &in, M &out) { cv::cvtColor(in, out, *code); };
  const std::optional<int> first = conversion_code(from, "RGB"), second = conversion_code("RGB", to);
  if (!first || !second || !stage.out.format->is_colour_space()) return {};
  return [=, rgb = M()](const M &in, M &out) mutable {
    cv::cvtColor(in, rgb, *first);
    cv::cvtColor(rgb, out, *second);
  };
}

template <class M>
MatCall<M> sobel(const Stage &stage) {
  if (stage.in.format->model == Model::kYuv) {
    const Picture luma("GRAY8", stage.in.size);
    return [on_luma = sobel<M>({stage, luma, luma}), height = luma.size.height](const M &in, M &out) {
      M edges = out.rowRange(0, height);
      on_luma(in.rowRange(0, height), edges);
      out.rowRange(height, out.rows).setTo(128);
    };
  }
  if (stage.mode == "canny") return [](const M &in, M &out) { cv::Canny(in, out, kLowThreshold, kHighThreshold); };
  if (stage.mode == "x" || stage.mode == "y")
    return [x = stage.mode == "x"](const M &in, M &out) {
      cv::Sobel(in, out, CV_8U, x, !x, 3, 1, 128, cv::BORDER_REPLICATE);
    };
  const bool colour = stage.in.format->has(1);
  if (colour && stage.out.name() != "RGBA") return {};
  M levels;
  if (stage.mode == "edges") {
    cv::Mat table(1, 256, CV_8U);
    for (int g = 0; g < 256; g++) table.data[g] = g > kHighThreshold ? 255 : g > kLowThreshold ? 125 : 0;
    table.copyTo(levels);
  }
  // Colour goes through grey, as an application would do it. That is a third of our work.
  return [=, grey = M(), gx = M(), gy = M(), ax = M(), ay = M()](const M &in, M &out) mutable {
    if (colour) cv::cvtColor(in, grey, cv::COLOR_RGBA2GRAY);
    cv::Sobel(colour ? grey : in, gx, CV_16S, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
    cv::Sobel(colour ? grey : in, gy, CV_16S, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
    cv::convertScaleAbs(gx, ax);
    cv::convertScaleAbs(gy, ay);
    M &result = colour ? grey : out;
    cv::add(ax, ay, result);
    if (!levels.empty()) cv::LUT(result, levels, result);
    if (colour) cv::cvtColor(grey, out, cv::COLOR_GRAY2RGBA);
  };
}

// Resizes RGB into its place in the tensor. The borders of a reused tensor stay as they are.
template <class M>
MatCall<M> rgb_to_tensor(const Stage &stage, clcore::Rect place) {
  return [stage, place, small = M(), channels = std::vector<M>()](const M &rgb, M &out) mutable {
    cv::resize(rgb, small, {place.x.size, place.y.size}, 0, 0, cv::INTER_LINEAR);
    cv::split(small, channels);
    for (int c = 0; c < 3; c++) {
      M plane = out(cv::Rect(place.x.start, c * stage.size.height + place.y.start, place.x.size, place.y.size));
      channels[c].convertTo(plane, CV_32F, 1 / (255 * kTensorDeviation[c]), -kTensorMean[c] / kTensorDeviation[c]);
    }
  };
}

template <class M>
MatCall<M> tensor(const Stage &stage) {
  return [finish = rgb_to_tensor<M>(stage, stage.placed()), rgb = M()](const M &in, M &out) mutable {
    cv::cvtColor(in, rgb, cv::COLOR_YUV2RGB_NV12);
    finish(rgb, out);
  };
}

// Only the regions are converted.
template <class M>
MatCall<M> regions(const Stage &stage) {
  const std::vector<clcore::Rect> boxes = regions_in(stage.in.size);
  return [=, finish = rgb_to_tensor<M>(stage, {{0, stage.size.width}, {0, stage.size.height}}),
          rgb = std::vector<M>(boxes.size())](const M &in, M &out) mutable {
    const std::vector<M> planes = split_planes(in, stage.in);
    for (size_t i = 0; i < boxes.size(); i++) {
      const auto &[x, y] = boxes[i];
      cv::cvtColorTwoPlane(planes[0](cv::Rect(x.start, y.start, x.size, y.size)),
                           planes[1](cv::Rect(x.start / 2, y.start / 2, x.size / 2, y.size / 2)), rgb[i],
                           cv::COLOR_YUV2RGB_NV12);
      finish(rgb[i], out);
    }
  };
}

template <class M>
MatCall<M> blur(const Stage &stage) {
  return [stage](const M &in, M &out) {
    std::vector<M> from = split_planes(in, stage.in), to = split_planes(out, stage.out);
    for (size_t p = 0; p < from.size(); p++)
      cv::GaussianBlur(from[p], to[p], {}, p == 0 ? stage.sigma : stage.sigma / 2, 0,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  };
}

template <class M>
MatCall<M> morphology(const Stage &stage) {
  const cv::Mat square = cv::Mat::ones(2 * stage.radius + 1, 2 * stage.radius + 1, CV_8U);
  return [square, operation = stage.mode == "open" ? cv::MORPH_OPEN : cv::MORPH_ERODE](const M &in, M &out) {
    cv::morphologyEx(in, out, operation, square);
  };
}

template <class M>
void in_range(const M &in, M &out) {
  cv::inRange(in, cv::Scalar(kLowBounds[0], kLowBounds[1], kLowBounds[2]),
              cv::Scalar(kHighBounds[0], kHighBounds[1], kHighBounds[2]), out);
}

// OpenCV's other two methods are no better than bayer2rgb.
template <class M>
MatCall<M> debayer(const Stage &stage) {
  if (stage.in.name() != "rggb" || stage.out.name() != "RGB") return {};
  return [](const M &in, M &out) { cv::cvtColor(in, out, cv::COLOR_BayerBG2RGB_VNG); };
}

template <class M>
void three_by_three(const M &in, M &out) {
  cv::filter2D(in, out, -1, cv::Matx33f(0.25, -1, 0.25, -1, 4, -1, 0.25, -1, 0.25), {-1, -1}, 0, cv::BORDER_REPLICATE);
}

template <class M>
MatCall<M> scale(const Stage &stage) {
  if (stage.tensor) return tensor<M>(stage);
  std::map<std::string, int> methods{
      {"nearest", cv::INTER_NEAREST}, {"area", cv::INTER_AREA}, {"bilinear-fast", cv::INTER_LINEAR}};
  // These two do not antialias, which matters only when shrinking.
  if (stage.enlarges()) methods.insert({{"bilinear", cv::INTER_LINEAR}, {"bicubic", cv::INTER_CUBIC}});
  if (stage.in.format != stage.out.format || !methods.contains(stage.mode)) return {};
  return on_each_plane<M>(
      stage, [method = methods[stage.mode]](const M &in, M &out) { cv::resize(in, out, out.size(), 0, 0, method); });
}

template <class M>
MatCall<M> call_for(const Stage &stage) {
  if (!shape_of(stage.in) || !shape_of(stage.out)) return {};
  switch (stage.task) {
    case Task::kConvert: return convert<M>(stage);
    case Task::kSobel: return sobel<M>(stage);
    case Task::kScale: return scale<M>(stage);
    case Task::kBlur: return blur<M>(stage);
    case Task::kMorphology: return morphology<M>(stage);
    case Task::kInRange: return in_range<M>;
    case Task::kDebayer: return debayer<M>(stage);
    case Task::kKernel: return three_by_three<M>;
    case Task::kRegions: return regions<M>(stage);
    case Task::kMedian: break;
    default: return {};
  }
  return on_each_plane<M>(stage, [side = 2 * stage.radius + 1](const M &in, M &out) { cv::medianBlur(in, out, side); });
}

// `count` separate matrices with the bytes of `frame`, or with zeros.
template <class M>
std::vector<M> matrices(int count, const Picture &picture, const Bytes *frame = nullptr) {
  const Shape shape = *shape_of(picture);
  const cv::Mat content =
      frame ? cv::Mat(shape.rows, shape.columns, shape.type, const_cast<uint8_t *>(frame->data()), picture.stride[0])
            : cv::Mat(cv::Mat::zeros(shape.rows, shape.columns, shape.type));
  std::vector<M> copies(count);
  content.copyTo(copies[0]);
  for (int i = 1; i < count; i++) copies[0].copyTo(copies[i]);
  return copies;
}

// The frames between the calls of a job, each a rotation.
template <class M>
struct Chain {
  explicit Chain(const Job &job) : calls(calls_for(job, call_for<M>)) {
    if (calls.empty()) return;
    frames.push_back(matrices<M>(job.row.input_count(), job.in(), &job.frame));
    for (const Stage &stage : job.stages)
      frames.push_back(matrices<M>(&stage.out == &job.out() ? job.row.output_count() : 1, stage.out));
  }
  M &at(size_t stage, size_t frame) { return frames[stage][frame % frames[stage].size()]; }
  void operator()(size_t frame) {
    for (size_t s = 0; s < calls.size(); s++) calls[s](at(s, frame), at(s + 1, frame));
  }

  std::vector<MatCall<M>> calls;
  std::vector<std::vector<M>> frames;
};

}  // namespace

Run opencv_peer(const Job &job) {
  Chain<cv::Mat> chain(job);
  return chain.calls.empty() ? Run() : queued(std::move(chain));
}

// No peer cuts out regions on a GPU.
Run opencv_regions_peer(const Job &job) { return job.stages[0].task == Task::kRegions ? opencv_peer(job) : Run(); }

// Once it has run, a thread of NVIDIA's driver spins for good, and would count in everyone's processor time. So it is
// only for kernels, whose rows come last.
Run opencv_opencl_peer(const Job &job) {
  if (job.row.interface != Interface::kKernel) return {};
  setenv("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1", 0);  // The loader that we use, whatever the unversioned name is.
  setenv("OPENCV_OPENCL_DEVICE", (":GPU|CPU:" + job.device.name).c_str(), 0);
  if (!cv::ocl::useOpenCL() || cv::ocl::Device::getDefault().name() != job.device.name)
    throw std::runtime_error("it does not open the same device");
  Chain<cv::UMat> chain(job);
  if (chain.calls.empty()) return {};
  return queued(std::move(chain), cv::ocl::finish);
}

}  // namespace bench
