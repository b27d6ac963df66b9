// SPDX-License-Identifier: LGPL-2.1-or-later
// NVIDIA's NPP as a peer. It is loaded when first needed, so the benchmark builds and starts without CUDA.
#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/contender.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;

// NPP's structures and constants, from nppdefs.h. Its sizes and points are two ints, as Size is.
struct StreamContext {
  void *stream;
  int device, multiprocessors, threads_for_multiprocessor, threads_for_block;
  size_t shared_bytes_for_block;
  int capability_major, capability_minor;
  unsigned flags;
  int reserved;
};
struct Region {
  int x, y;
  Size size;
};
constexpr int kMask3x3 = 200, kNormL1 = 1, kBorderReplicate = 2, kSobelKernel = 0, kCopyAnyDirection = 4;
constexpr Size kOrigin{0, 0};

class Function {
 public:
  explicit Function(std::string name) : name_(std::move(name)) {
    static const std::array libraries{load("cudart"), load("nppc"),  load("nppicc"), load("nppif"),
                                      load("nppig"),  load("nppim"), load("nppitc"), load("nppial")};
    for (void *library : libraries)
      if (!address_) address_ = dlsym(library, name_.c_str());
    if (!address_) throw std::runtime_error("it has no " + name_);
  }

  // The arguments must have exactly the types that the function declares.
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    const int status = reinterpret_cast<int (*)(Arguments...)>(address_)(arguments...);
    const bool is_npp_warning = status > 0 && name_.starts_with("npp");
    if (status != 0 && !is_npp_warning) throw std::runtime_error(cat(name_, " returned ", status));
  }

 private:
  static void *load(const std::string &name) {
    for (const char *folder : {"", "/usr/local/cuda/lib64/"})
      for (const char *version : {"", ".13", ".12"})
        if (void *library = dlopen(cat(folder, "lib", name, ".so", version).c_str(), RTLD_NOW)) return library;
    throw std::runtime_error("lib" + name + ".so is not installed");
  }

  std::string name_;
  void *address_ = nullptr;
};

StreamContext default_stream() {
  const auto attribute = [](int number) {  // A cudaDeviceAttr
    int value = 0;
    Function("cudaDeviceGetAttribute")(&value, number, 0);
    return value;
  };
  return {nullptr,      0, attribute(16), attribute(39), attribute(1), static_cast<size_t>(attribute(8)), attribute(75),
          attribute(76)};
}

using Block = std::shared_ptr<uint8_t>;

// `margin` bytes lie before and after, for the median, which reads outside its region.
Block allocate(size_t bytes, size_t margin = 0, const char *allocator = "cudaMalloc",
               const char *releaser = "cudaFree") {
  const Function reserve(allocator), release(releaser);
  uint8_t *start = nullptr;
  reserve(&start, bytes + 2 * margin + 1);
  return {start + margin, [=](uint8_t *) {
            try {
              release(start);
            } catch (const std::exception &) {  // The call that left CUDA in error has reported it.
            }
          }};
}

Block allocate_frame(const Picture &picture) {
  return allocate(picture.bytes, clcore::round_up(8 * picture.stride[0], 512));
}

Call convert(const Stage &stage, const StreamContext &context) {
  // Its Lab takes blue first, which is the same work.
  const std::map<std::string, std::string> names{{"NV12 RGB", "NV12ToRGB_709CSC_8u_P2C3R"},
                                                 {"I420 RGB", "YCbCr420ToRGB_8u_P3C3R"},
                                                 {"YUY2 RGB", "YCbCr422ToRGB_8u_C2C3R"},
                                                 {"RGB I420", "RGBToYCbCr420_8u_C3P3R"},
                                                 {"RGB GRAY8", "RGBToGray_8u_C3C1R"},
                                                 {"RGBA GRAY8", "RGBToGray_8u_AC4C1R"},
                                                 {"RGB YUV", "RGBToYUV_8u_C3R"},
                                                 {"YUV RGB", "YUVToRGB_8u_C3R"},
                                                 {"RGB YCRCB", "RGBToYCbCr_8u_C3R"},
                                                 {"YCRCB RGB", "YCbCrToRGB_8u_C3R"},
                                                 {"RGB XYZ", "RGBToXYZ_8u_C3R"},
                                                 {"XYZ RGB", "XYZToRGB_8u_C3R"},
                                                 {"RGB HSV", "RGBToHSV_8u_C3R"},
                                                 {"HSV RGB", "HSVToRGB_8u_C3R"},
                                                 {"RGB HSV_FULL", "RGBToHSV_8u_C3R"},
                                                 {"HSV_FULL RGB", "HSVToRGB_8u_C3R"},
                                                 {"RGB HLS", "RGBToHLS_8u_C3R"},
                                                 {"HLS RGB", "HLSToRGB_8u_C3R"},
                                                 {"RGB HLS_FULL", "RGBToHLS_8u_C3R"},
                                                 {"HLS_FULL RGB", "HLSToRGB_8u_C3R"},
                                                 {"RGB LAB", "BGRToLab_8u_C3R"},
                                                 {"LAB RGB", "LabToBGR_8u_C3R"},
                                                 {"RGB LUV", "RGBToLUV_8u_C3R"},
                                                 {"LUV RGB", "LUVToRGB_8u_C3R"}};
  const auto found = names.find(stage.in.name() + " " + stage.out.name());
  if (found == names.end() || !stage.allows_nearest_chroma()) return {};
  return [=, function = Function("nppi" + found->second + "_Ctx")](const uint8_t *in, uint8_t *out) {
    const Picture &from = stage.in, &to = stage.out;
    auto sources = planes_of(from, in);
    if (to.format->planes.size() == 3)
      function(in, from.stride[0], planes_of(to, out).data(), to.stride.data(), from.size, context);
    else if (from.format->planes.size() == 3)
      function(sources.data(), from.stride.data(), out, to.stride[0], from.size, context);
    else if (from.format->planes.size() == 2)
      function(sources.data(), from.stride[0], out, to.stride[0], from.size, context);
    else
      function(in, from.stride[0], out, to.stride[0], from.size, context);
  };
}

// How NPP's names end for a frame of one plane; empty for others.
std::string type_suffix(const Picture &picture) {
  std::map<std::string, std::string> suffixes{{"GRAY8", "8u_C1R_Ctx"},
                                              {"RGB", "8u_C3R_Ctx"},
                                              {"RGBA", "8u_C4R_Ctx"},
                                              {"GRAY16_LE", "16u_C1R_Ctx"},
                                              {"GRAY_F32LE", "32f_C1R_Ctx"}};
  return suffixes[picture.name()];
}

Call median(const Stage &stage, const StreamContext &context) {
  const Size window{2 * stage.radius + 1, 2 * stage.radius + 1}, centre{stage.radius, stage.radius};
  uint64_t scratch_bytes = 0;  // Wide enough whether it writes 32 bits or 64
  Function("nppiFilterMedianGetBufferSize_" + type_suffix(stage.in))(stage.in.size, window, &scratch_bytes, context);
  return [=, function = Function("nppiFilterMedian_" + type_suffix(stage.in)), scratch = allocate(scratch_bytes)](
             const uint8_t *in, uint8_t *out) {
    function(in, stage.in.stride[0], out, stage.out.stride[0], stage.in.size, window, centre, scratch.get(), context);
  };
}

Call sobel(const Stage &stage, const StreamContext &context) {
  const Size size = stage.in.size;
  const int stride = stage.in.stride[0];
  if (stage.mode == "x" || stage.mode == "y") {
    const Function function(
        cat("nppiFilterSobel", stage.mode == "x" ? "Vert" : "Horiz", "Border_", type_suffix(stage.in)));
    return [=](const uint8_t *in, uint8_t *out) {
      function(in, stride, size, kOrigin, out, stride, size, kBorderReplicate, context);
    };
  }
  if (stage.in.name() != "GRAY8" || stage.mode == "edges") return {};
  if (stage.mode == "canny") {
    uint64_t scratch_bytes = 0;
    Function("nppiFilterCannyBorderGetBufferSize")(size, &scratch_bytes);
    return [=, function = Function("nppiFilterCannyBorder_8u_C1R_Ctx"), scratch = allocate(scratch_bytes)](
               const uint8_t *in, uint8_t *out) {
      function(in, stride, size, kOrigin, out, stride, size, kSobelKernel, kMask3x3, int16_t{kLowThreshold},
               int16_t{kHighThreshold}, kNormL1, kBorderReplicate, scratch.get(), context);
    };
  }
  // It writes the magnitude in 16 bits only, and is not charged for narrowing it.
  return [=, function = Function("nppiGradientVectorSobelBorder_8u16s_C1R_Ctx"), wide = allocate(2 * stage.in.bytes)](
             const uint8_t *in, uint8_t *) {
    void *const none = nullptr;
    function(in, stride, size, kOrigin, none, 0, none, 0, wide.get(), 2 * stride, none, 0, size, kMask3x3, kNormL1,
             kBorderReplicate, context);
  };
}

Call scale(const Stage &stage, const StreamContext &context) {
  std::map<std::string, int> methods{{"nearest", 1}, {"bilinear-fast", 2}, {"area", 8}};  // NppiInterpolationMode
  if (stage.enlarges()) methods.insert({{"bilinear", 2}, {"bicubic", 4}});
  if (stage.in.format != stage.out.format || !methods.contains(stage.mode)) return {};
  return [=, function = Function("nppiResize_" + type_suffix(stage.in)), method = methods[stage.mode]](
             const uint8_t *in, uint8_t *out) {
    function(in, stage.in.stride[0], stage.in.size, Region{0, 0, stage.in.size}, out, stage.out.stride[0], stage.size,
             Region{0, 0, stage.size}, method, context);
  };
}

// With as many taps as OpenCV takes for bytes. The weights' values do not change the time.
Call blur(const Stage &stage, const StreamContext &context) {
  const int taps = static_cast<int>(6 * stage.sigma + 1.5) | 1, stride = stage.in.stride[0];
  const std::vector<float> box(taps, 1.0F / static_cast<float>(taps));
  const Block weights = allocate(taps * sizeof(float));
  Function("cudaMemcpy")(weights.get(), box.data(), taps * sizeof(float), kCopyAnyDirection);
  return [=, size = stage.in.size, function = Function("nppiFilterGaussAdvancedBorder_" + type_suffix(stage.in))](
             const uint8_t *in, uint8_t *out) {
    function(in, stride, size, kOrigin, out, stride, size, taps, weights.get(), kBorderReplicate, context);
  };
}

Call erode(const Stage &stage, const StreamContext &context) {
  if (stage.mode != "erode") return {};
  const Size size = stage.in.size, window{2 * stage.radius + 1, 2 * stage.radius + 1},
             centre{stage.radius, stage.radius};
  const Function function((stage.radius == 1 ? "nppiErode3x3Border_" : "nppiFilterMinBorder_") + type_suffix(stage.in));
  return [=, stride = stage.in.stride[0]](const uint8_t *in, uint8_t *out) {
    if (stage.radius == 1)
      function(in, stride, size, kOrigin, out, stride, size, kBorderReplicate, context);
    else
      function(in, stride, size, kOrigin, out, stride, size, window, centre, kBorderReplicate, context);
  };
}

Call in_range(const Stage &stage, const StreamContext &context) {
  constexpr int kAtMost = 1, kAtLeast = 3;  // NppCmpOp
  return [=, compare = Function("nppiCompareC_" + type_suffix(stage.in)), both = Function("nppiAnd_8u_C1IR_Ctx"),
          other = allocate(stage.out.bytes)](const uint8_t *in, uint8_t *out) {
    const auto test = [&](const std::array<uint8_t, 3> &bounds, int operation, uint8_t *mask) {
      if (stage.in.format->has(1))
        compare(in, stage.in.stride[0], bounds.data(), mask, stage.out.stride[0], stage.in.size, operation, context);
      else
        compare(in, stage.in.stride[0], bounds[0], mask, stage.out.stride[0], stage.in.size, operation, context);
    };
    test(kLowBounds, kAtLeast, out);
    test(kHighBounds, kAtMost, other.get());
    both(other.get(), stage.out.stride[0], out, stage.out.stride[0], stage.in.size, context);
  };
}

Call debayer(const Stage &stage, const StreamContext &context) {
  constexpr int kRggb = 1, kItsOnlyMethod = 0;
  if (stage.in.name() != "rggb" || stage.out.name() != "RGB") return {};
  return [=, function = Function("nppiCFAToRGB_8u_C1C3R_Ctx")](const uint8_t *in, uint8_t *out) {
    function(in, stage.in.stride[0], stage.in.size, Region{0, 0, stage.in.size}, out, stage.out.stride[0], kRggb,
             kItsOnlyMethod, context);
  };
}

Call call_for(const Stage &stage) {
  static const StreamContext context = default_stream();
  if (stage.task == Task::kConvert) return convert(stage, context);
  if (stage.task == Task::kDebayer) return debayer(stage, context);
  const std::map<Task, Call (*)(const Stage &, const StreamContext &)> of_one_plane{
      {Task::kMedian, median}, {Task::kSobel, sobel},      {Task::kScale, scale},
      {Task::kBlur, blur},     {Task::kMorphology, erode}, {Task::kInRange, in_range}};
  const auto found = of_one_plane.find(stage.task);
  return found == of_one_plane.end() || type_suffix(stage.in).empty() ? Call() : found->second(stage, context);
}

// Pinned where our frames come from our pool, which is pinned too.
Block host_frame(size_t bytes, bool pinned) {
  return pinned ? allocate(bytes, 0, "cudaMallocHost", "cudaFreeHost")
                : Block(new uint8_t[bytes], std::default_delete<uint8_t[]>());
}

}  // namespace

Run npp_peer(const Job &job) {
  if (!job.device.name.contains("NVIDIA")) return {};
  const std::vector<Call> calls = calls_for(job, call_for);
  if (calls.empty()) return {};
  const Function copy("cudaMemcpy"), wait("cudaDeviceSynchronize");
  const size_t in_bytes = job.in().bytes, out_bytes = job.out().bytes;
  std::vector<std::vector<Block>> frames(calls.size() + 1);
  for (int i = 0; i < job.row.input_count(); i++) {
    frames[0].push_back(allocate_frame(job.in()));
    copy(frames[0][i].get(), i == 0 ? job.frame.data() : frames[0][0].get(), in_bytes, kCopyAnyDirection);
  }
  for (size_t s = 0; s < calls.size(); s++)
    for (int i = 0; i < (s + 1 == calls.size() ? job.row.output_count() : 1); i++)
      frames[s + 1].push_back(allocate_frame(job.stages[s].out));
  const auto at = [frames](size_t stage, size_t frame) { return frames[stage][frame % frames[stage].size()].get(); };
  const auto launch = [calls, at](size_t frame) {
    for (size_t s = 0; s < calls.size(); s++) calls[s](at(s, frame), at(s + 1, frame));
  };
  if (job.row.stays_on_device()) return queued(launch, wait);
  std::vector<Block> inputs;
  for (int i = 0; i < job.row.input_count(); i++)
    std::ranges::copy(job.frame, inputs.emplace_back(host_frame(in_bytes, !job.row.plain_memory)).get());
  return queued([=, output = host_frame(out_bytes, true)](size_t frame) {
    copy(at(0, frame), inputs[frame % inputs.size()].get(), in_bytes, kCopyAnyDirection);
    launch(frame);
    copy(output.get(), at(calls.size(), frame), out_bytes, kCopyAnyDirection);
  });
}

}  // namespace bench
