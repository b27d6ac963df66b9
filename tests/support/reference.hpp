// SPDX-License-Identifier: LGPL-2.1-or-later
// What each element should give, in double precision, written from the specification alone.
//
// `to` describes the output. Pass what the output caps say, since the element fills in the tags left open.
#pragma once

#include <optional>

#include "colour.hpp"
#include "picture.hpp"

namespace support {

enum class ChromaFilter { Linear, Nearest };

struct ConvertOptions {
  ChromaFilter chroma_filter = ChromaFilter::Linear;
  AlphaMode alpha_mode = AlphaMode::Keep;
  // The element with these properties, as a launch line.
  std::string launch(const std::string &element = "clcvtcolor") const;
};

Picture convert(const Picture &input, const Video &to, const ConvertOptions &options = {});

struct MedianOptions {
  int radius = 1;
  bool luma_only = false;
  std::string launch() const;
};

Picture median(const Picture &input, const MedianOptions &options = {});

enum class SobelMode { Gradient, X, Y, Edges, Canny };
enum class Operator { Sobel, Scharr, Prewitt };

struct SobelOptions {
  SobelMode mode = SobelMode::Gradient;
  Operator weights = Operator::Sobel;
  bool l2 = false;
  bool black_border = false;
  double scale = 1;
  double low_threshold = 50, high_threshold = 150;
  uint32_t overlay_color = 0;
  std::string launch() const;
};

Picture sobel(const Picture &input, const Video &to, const SobelOptions &options = {});

// The result of sobel() for options that have an overlay.
Picture with_edges_drawn(const Picture &input, const Video &to, const SobelOptions &options);

struct BlurOptions {
  double sigma = 1;
  bool luma_only = false;
  std::string launch() const;
};

Picture blur(const Picture &input, const BlurOptions &options = {});

enum class Morphology { Erode, Dilate, Open, Close };

struct MorphologyOptions {
  Morphology operation = Morphology::Erode;
  int radius = 1;
  bool luma_only = false;
  std::string launch() const;
};

Picture morphology(const Picture &input, const MorphologyOptions &options = {});

struct RangeOptions {
  std::vector<double> low, high;
  std::string launch() const;
};

Picture in_range(const Picture &input, const Video &to, const RangeOptions &options);

enum class Gamma { None, Srgb, Bt709 };

struct DebayerOptions {
  int black_level = 0;
  std::array<double, 3> gains{1, 1, 1};
  std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};
  Gamma gamma = Gamma::None;
  std::string launch() const;
};

Picture debayer(const Picture &mosaic, const Video &to, const DebayerOptions &options = {});
// What a sensor of this Bayer format would see of a picture in R, G and B, with the codes unchanged.
Picture mosaic_of(const Picture &rgb, const std::string &format);

// A text for clkernel that reads near and far pixels, and uses the position and two parameters.
std::string sample_kernel_launch(bool calls_a_built_in);
Picture sample_kernel(const Picture &input);

enum class Method { Bilinear, Bicubic, Lanczos, Nearest, Area, BilinearFast };

struct ScaleOptions {
  Method method = Method::Bilinear;
  bool add_borders = true;
  uint32_t border_color = 0xff000000;
  std::array<double, 3> mean{0, 0, 0}, deviation{1, 1, 1};
  ConvertOptions convert = {};
  std::optional<Rectangle> crop = {};  // The input buffer's crop meta
  std::string launch() const;
};

// Both of these assume square pixels.
Picture scale(const Picture &input, const Video &to, const ScaleOptions &options = {});
Rectangle picture_area(const Video &from, const Video &to, const ScaleOptions &options);

// A frame for each field of `frames`, in order of time.
std::vector<Picture> deinterlace(const std::vector<Picture> &frames, bool top_first = true);

// A reference result as the next element would receive it.
Picture rounded(Picture picture);

}  // namespace support
