// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/light_steps.hpp"

#include <algorithm>
#include <cmath>

namespace clcore {
namespace {

using enum Curve::Kind;

using Floats = float;
float raised(float base, float exponent) { return std::pow(base, exponent); }
float quotient(float dividend, float divisor) { return dividend / divisor; }
#define INLINE
#include "kernels/shared/pq.h"
#undef INLINE

// SDR's white among HDR video is BT.2408's. The display that HLG and the tone maps assume is BT.2100's.
constexpr double kSdrNits = 203, kDisplayNits = 1000, kSdrGamma = 2.4;

double full_scale_nits(Curve curve) {
  return curve.kind == kPq ? kPqNits : curve.kind == kHlg ? kDisplayNits : kSdrNits;
}

Vector xyz_of(std::array<double, 2> colour) { return {colour[0], colour[1], 1 - colour[0] - colour[1], 1}; }

Vector white_of(const Primaries &primaries) {
  const Vector xyz = xyz_of(primaries.white);
  return {xyz[0] / xyz[1], 1, xyz[2] / xyz[1], 1};
}

Affine rgb_to_xyz(const Primaries &primaries) {
  const Vector r = xyz_of(primaries.red), g = xyz_of(primaries.green), b = xyz_of(primaries.blue);
  const Affine unscaled = Affine::linear({{{r[0], g[0], b[0]}, {r[1], g[1], b[1]}, {r[2], g[2], b[2]}}});
  return Affine::diagonal(unscaled.inverse()(white_of(primaries))).then(unscaled);
}

// To Bradford's cone responses as shares of those of the white, in which any two whites are the same.
Affine rgb_to_adapted_cones(const Primaries &primaries) {
  const Affine cones =
      Affine::linear({{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}});
  return rgb_to_xyz(primaries).then(cones).then(Affine::diagonal(cones(white_of(primaries))).inverse());
}

std::vector<double> luminance_weights(const Primaries &primaries) {
  const Vector luminance = rgb_to_xyz(primaries).matrix[1];
  return {luminance[0], luminance[2]};
}

// See rolled_off() in kernels/light.cl. A source that is within the target already is only limited to it.
CallStep::Parameter knee(const char *name, double source_nits, double target_nits) {
  const auto signal = [](double nits) { return to_pq(static_cast<float>(nits / kPqNits)); };
  const float source = signal(std::max(source_nits, target_nits)), target = signal(target_nits);
  const float width = 1.5F * (source - target);
  return {name, {source - width, source, target, width > 0 ? 1 / (3 * width * width) : 0}};
}

// Follows the light from step to step.
class Path {
 public:
  Path(const Light &from, bool maps_tones)
      : maps_tones_(maps_tones), primaries_(from.primaries), nits_(full_scale_nits(from.curve)) {
    clamp();
  }

  void decode(Curve curve) {
    switch (curve.kind) {
      case kSdr: return maps_tones_ ? call({"bt1886_to_light"}) : raise(kSdrGamma);
      case kSrgb: return call({"linearise"});
      case kPower: return raise(curve.number);
      case kLogarithmic: return call({"logarithmic_to_light", {curve.number * std::log2(10)}});
      case kPq: return call({"pq_to_light"});
      case kHlg: return call({"hlg_to_light", luminance_weights(primaries_)});
    }
  }

  void encode(Curve curve) {
    switch (curve.kind) {
      case kSdr: return maps_tones_ ? call({"light_to_bt1886"}) : raise(1 / kSdrGamma);
      case kSrgb: return call({"unlinearise", {1}});
      case kPower: return raise(1 / curve.number);
      case kLogarithmic: return call({"light_to_logarithmic", {curve.number * std::log2(10)}});
      case kPq: return call({"light_to_pq"});
      case kHlg: return call({"light_to_hlg", luminance_weights(primaries_)});
    }
  }

  void decode_pq_for_display(double peak_nits) {
    call({.function = "pq_to_rolled_off_light", .parameters = {knee("source_knee", peak_nits, kDisplayNits)}});
  }

  void roll_off_to_sdr() {
    call({.function = "roll_off",
          .constants = {nits_ / kPqNits},
          .parameters = {knee("sdr_knee", kDisplayNits, kSdrNits)}});
  }

  // It leaves an SDR signal in BT.2020's primaries.
  void bt2446a() {
    rescale(kBt2020, kDisplayNits);
    call({"bt2446a"});
    clamp();
    nits_ = kSdrNits;
  }

  // To other primaries, and so that 1 is `nits`. What falls outside is clipped.
  void rescale(const Primaries &primaries, double nits) {
    const double gain = nits_ / nits;
    const Affine matrix = rgb_to_adapted_cones(primaries_).then(rgb_to_adapted_cones(primaries).inverse());
    steps.emplace_back(AffineStep{matrix.then(Affine::diagonal({gain, gain, gain, 1})), {}, true});
    clamp();
    primaries_ = primaries;
    nits_ = nits;
  }

  std::vector<Step> steps;

 private:
  void call(CallStep step) { steps.emplace_back(std::move(step)); }
  void clamp() { steps.emplace_back(ClampStep{{0, 0, 0, 0}, {1, 1, 1, 1}}); }
  void raise(double exponent) {
    if (exponent != 1) call({.function = "raise", .constants = {exponent}, .keeps_unit_range = true});
  }

  bool maps_tones_;  // Which takes the quicker forms of BT.1886
  Primaries primaries_;
  double nits_;  // That 1 stands for
};

}  // namespace

std::vector<Step> light_steps(const LightChange &change) {
  const auto &[from, to, tone_mapping, peak_nits] = change;
  const bool maps_tones = from.curve.is_hdr() && !to.curve.is_hdr();
  Path path(from, maps_tones);
  if (from.curve.kind == kPq && to.curve.kind != kPq)
    path.decode_pq_for_display(peak_nits);
  else
    path.decode(from.curve);

  Curve curve = from.curve;  // The last that the light was decoded from
  if (maps_tones) {
    if (tone_mapping == ToneMapping::kBt2390) path.roll_off_to_sdr();
    if (tone_mapping == ToneMapping::kBt2446a) {
      path.bt2446a();
      if (to.curve.is_sdr_family() && to.primaries == kBt2020) return path.steps;
      path.decode(curve = {kSdr});
    }
  }
  path.rescale(to.primaries, full_scale_nits(to.curve));
  // SDR goes back to SDR through the curve that it came by.
  path.encode(curve.is_sdr_family() && to.curve.is_sdr_family() ? curve : to.curve);
  return path.steps;
}

}  // namespace clcore
