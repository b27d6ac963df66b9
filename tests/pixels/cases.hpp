// SPDX-License-Identifier: LGPL-2.1-or-later
// An element with its settings, and the check of its output against the reference.
#pragma once

#include "sweep.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/reference.hpp"

namespace pixels {

struct Operation {
  std::string launch;
  std::function<Picture(const Picture &input, const Video &to)> reference;
  Picture (*test_picture)(const Video &, uint32_t seed) = noise;
  bool exact = false;
  bool resizes = false;
  bool keeps_neutrals = false;
};

Operation converting(const ConvertOptions &options = {});
Operation taking_median(const MedianOptions &options = {});
Operation finding_edges(const SobelOptions &options = {});
Operation blurring(const BlurOptions &options = {});
Operation morphing(const MorphologyOptions &options = {});
Operation masking(const RangeOptions &options);
Operation debayering(const DebayerOptions &options = {});
// PoCL compiles a text that calls none in another way.
Operation running_kernel(bool calls_a_built_in = false);
Operation scaling(const ScaleOptions &options = {.add_borders = false});

// Gentle slopes with a little noise, whose gradients lie around the default thresholds, then a strip of pure noise.
Picture scene(const Video &video, uint32_t seed);

struct Size {
  int width, height;
};

Video sized(Video video, Size size);
// A video whose size is filled in later.
Video tagged(const std::string &format, const std::string &colorimetry = "", const std::string &chroma_site = "");
Video interlaced(Video video);

struct Case {
  Operation operation;
  Video from, to;
  std::string label = {};  // Tells apart cases with the same formats

  Picture input(Size size) const { return operation.test_picture(sized(from, size), seed() + size.width); }
  // The output for an input of this size: about two thirds of it if the operation resizes.
  Video output(Size size) const;
};

void PrintTo(const Case &test_case, std::ostream *stream);
std::string case_name(const testing::TestParamInfo<Case> &info);

// Each element that takes NV12, and Canny's and the overlay's separate kernels.
std::vector<Case> each_element();

// Expects the reference's pixels, caps that agree with `to`, and clean padding bits.
void expect_right(const Operation &operation, const Picture &input, const Video &to, const Output &output);
// Runs the operation and expects that. Returns the output.
Picture check(const Operation &operation, const Picture &input, const Video &to,
              const std::optional<Layout> &layout = {});

// Expects that `launch` gives no frame of `input`, and one error that has `words`.
void expect_one_error(const std::string &launch, const Picture &input, const std::string &words,
                      const std::string &out_caps = "video/x-raw");

// Adds to the table of measured errors that the program prints at its end.
void record(const std::string &row, const Errors &errors);

// Checks a case at every test size. Each file instantiates it with its own cases.
class Accuracy : public testing::TestWithParam<Case> {};
// For what must hold in every element.
class EachElement : public testing::TestWithParam<Case> {};

}  // namespace pixels
