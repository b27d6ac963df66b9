// SPDX-License-Identifier: LGPL-2.1-or-later
// What Sobel and Canny share.
#pragma once

#include <functional>

#include "clcore/compose/sample.hpp"
#include "clcore/compose/window.hpp"
#include "clcore/operations/sobel/settings.hpp"
#include "clcore/run/arguments.hpp"

namespace clcore::sobel {

using Recipe = SobelSettings::Recipe;

// Gradients are in the input's own codes, summed over its channels. These bring the settings to that scale.
inline constexpr Parameter<float> kGain{"gain"}, kLowThreshold{"low_threshold"}, kHighThreshold{"high_threshold"};
void set_levels(Arguments &arguments, const SobelSettings &settings, const Lanes &lanes);

// R, G and B, or the luma alone.
int channels(const Recipe &recipe);
bool is_signed(const Recipe &recipe);
// Whether the output has a result for each channel. Otherwise it is grey.
bool keeps_channels(const Recipe &recipe);

// Fixed point where it is faster and serves: for gradients of bytes, and for results that become bytes.
Lanes lanes_for(const Schedule &schedule, const Recipe &recipe, bool reads_input, bool writes_output);

// With kernels/sobel.cl.
Source begin_source(const Schedule &schedule, BlockShape shape, Lanes lanes, const Recipe &recipe);

// The gradients around a block, as variables of `Numbers`. A place is a row of the block and a shift to the right.
class Gradients {
 public:
  Gradients(Body &body, const Recipe &recipe) : body_(body), window_(body, kIn), recipe_(recipe) {}

  std::string gx(int channel, int row, int shift = 0);
  std::string gy(int channel, int row, int shift = 0);
  std::string norm(int channel, int row, int shift = 0);
  // The sum of the channels' norms.
  std::string strength(int row, int shift = 0);
  std::string sum(const std::function<std::string(int channel)> &term);

 private:
  std::string sample(int channel, int row, int shift);
  std::string minus(const std::string &a, const std::string &b);
  std::string smooth(const std::function<std::string(int)> &at);

  Body &body_;
  Window window_;
  const Recipe &recipe_;
};

// Writes results in the output's format. They are grey or RGB: floats, or in fixed point the output's own codes.
class Results {
 public:
  Results(Body &body, const Recipe &recipe);

  // A constant, for a `share` of the way from black to white.
  [[nodiscard]] std::string level(double share) const;
  // level(`share`) plus `gradient` times the gain.
  Sample amplified(const std::string &gradient, double share, bool may_be_negative);
  // For an expression that is always one of the levels.
  Sample one_of_levels(const std::string &expression);

  void write(const std::function<Sample(int channel, int row)> &result);

 private:
  Body &body_;
  const Recipe &recipe_;
  const Encoding encoding_;
  const int fraction_bits_;
};

}  // namespace clcore::sobel
