// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/plan.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/text.hpp"
#include "clcore/video/light_steps.hpp"

namespace clcore {
namespace {

using enum Model;

using Floats = float;
float at_most_one(float value) { return std::min(value, 1.0F); }
#define INLINE
#include "kernels/shared/srgb.h"
#undef INLINE

// The sRGB primaries and D65, to the digits that OpenCV uses. The rows' sums are the white point.
constexpr Matrix3 kRgbToXyz{
    {{0.412453, 0.357580, 0.180423}, {0.212671, 0.715160, 0.072169}, {0.019334, 0.119193, 0.950227}}};
constexpr double kBt601Red = 0.299, kBt601Blue = 0.114;

Vector white_point() { return Affine::linear(kRgbToXyz)({1, 1, 1, 1}); }

// Luma, then B - Y and R - Y, each with its gain.
Matrix3 colour_differences(double kr, double kb, double blue_gain, double red_gain) {
  const double kg = 1 - kr - kb;
  return {{{kr, kg, kb},
           {-kr * blue_gain, -kg * blue_gain, (1 - kb) * blue_gain},
           {(1 - kr) * red_gain, -kg * red_gain, -kb * red_gain}}};
}

// ITU-T H.273, with chroma from -0.5 to 0.5.
Affine rgb_to_yuv(double kr, double kb) {
  return Affine::linear(colour_differences(kr, kb, 0.5 / (1 - kb), 0.5 / (1 - kr)));
}

// One leg of the way from RGB to a model. The way back takes the same legs in reverse.
struct Leg {
  std::variant<Affine, std::string> move;  // A function's inverse has its name with "un" in front
  bool equal_is_grey;                      // Of what it yields
  std::vector<double> constants = {};
  bool keeps_unit_range = false;
  std::optional<std::array<bool, 3>> proportional = {};  // As in CallStep, on the way out of RGB
};

std::vector<Leg> legs_from_rgb(const Encoding &encoding, bool linear_light) {
  const Vector white = white_point();
  std::vector<Leg> legs;
  const Model model = encoding.format->model;
  if (encoding.format->has_own_curve() && !linear_light) legs.push_back({"linearise", true, {}, true});
  switch (model) {
    case kRgb: break;
    case kYuv: return {{rgb_to_yuv(encoding.kr, encoding.kb), false}};
    case kGrey: return {{rgb_to_yuv(kBt601Red, kBt601Blue), false}};
    case kAnalogYuv: return {{Affine::linear(colour_differences(kBt601Red, kBt601Blue, 0.492, 0.877)), false}};
    case kYcrcb: {
      Matrix3 matrix = colour_differences(kBt601Red, kBt601Blue, 0.564, 0.713);
      std::swap(matrix[1], matrix[2]);
      return {{Affine::linear(matrix), false}};
    }
    case kXyz: return {{Affine::linear(kRgbToXyz), false}};
    case kHsv: return {{"make_hsv", false, {}, true, {{false, false, true}}}};
    case kHls: return {{"make_hls", false, {}, true}};
    case kLab:  // CIE 15. Our curve gives L* / 100, which is 1.16 f - 0.16, so a* and b* divide by 1.16.
      legs.push_back({Affine::linear(kRgbToXyz).then(Affine::diagonal(white).inverse()), true});
      legs.push_back({"bend_to_lightness", true, {}, true});
      legs.push_back(
          {Affine::linear({{{0, 100, 0}, {500 / 1.16, -500 / 1.16, 0}, {0, 200 / 1.16, -200 / 1.16}}}), false});
      break;
    case kLuv: {  // Y, and the numerators of u' - u'(white) and v' - v'(white), whose denominator is X + 15 Y + 3 Z.
      const double sum = white[0] + 15 * white[1] + 3 * white[2], u = 4 * white[0] / sum, v = 9 * white[1] / sum;
      const Affine numerators = Affine::linear({{{0, 1, 0}, {4 - u, -15 * u, -3 * u}, {-v, 9 - 15 * v, -3 * v}}});
      legs.push_back({Affine::linear(kRgbToXyz).then(numerators), false});
      legs.push_back({"make_luv", false, {v}});
    }
  }
  return legs;
}

// unlinearise() is told whether what follows `is_deep` enough to show the last digits of its root.
std::vector<Leg> legs_back_to_rgb(const Encoding &encoding, bool linear_light, bool is_deep) {
  std::vector<Leg> legs = legs_from_rgb(encoding, linear_light);
  if (encoding.format->has_own_curve() && !linear_light) legs[0].constants = {is_deep ? 1.0 : 0.0};
  return legs;
}

// Moves a pixel from model to model, and folds neighbouring affine maps into one.
class Builder {
 public:
  Builder(const Encoding &in, const PixelSettings &settings, bool is_deep) : equal_is_grey_(in.format->model == kRgb) {
    if (settings.development) {
      develop(*settings.development, low_bits(in.format->depth()), is_deep);
    } else if (settings.grey_range) {
      const auto [black, white] = *settings.grey_range;
      call({.function = "stretch_grey",
            .parameters = {{"grey_range", {static_cast<float>(black), static_cast<float>(1 / (white - black))}}}});
      clamp();
    } else {
      const Affine encode = values_to_codes(in);
      map(encode.inverse(), equal_is_grey_, encode.offset);
    }
    if (in.format->model == kGrey) drop_chroma();
  }

  void map(const Affine &next, bool yields_equal_greys, const Vector &black = {}) {
    auto *const last = steps_.empty() ? nullptr : std::get_if<AffineStep>(&steps_.back());
    if (last)
      last->map = last->map.then(next);
    else
      steps_.emplace_back(AffineStep{next, black, equal_is_grey_});
    equal_is_grey_ = yields_equal_greys;
  }

  void drop_chroma() { map(Affine::diagonal({1, 0, 0, 1}), false); }
  void clamp(double chroma_low = 0) {
    steps_.emplace_back(ClampStep{{0, chroma_low, chroma_low, 0}, {1, chroma_low + 1, chroma_low + 1, 1}});
  }
  void call(const CallStep &step) { call(step, equal_is_grey_); }

  // For a pixel that is RGB.
  void change_light(const LightChange &change) { steps_.append_range(light_steps(change)); }

  void leave_rgb(const std::vector<Leg> &legs) {
    for (const Leg &leg : legs) take(leg, false, leg.equal_is_grey);
  }

  void return_to_rgb(const std::vector<Leg> &legs) {
    for (size_t i = legs.size(); i-- > 0;) take(legs[i], true, i == 0 || legs[i - 1].equal_is_grey);
  }

  Plan finish(const Encoding &out) && {
    map(values_to_codes(out), false);
    std::erase_if(steps_, [](const Step &step) {
      const auto *const affine = std::get_if<AffineStep>(&step);
      return affine && std::ranges::all_of(std::array{0, 1, 2, kAlpha}, [&](int c) { return affine->map.keeps(c); });
    });
    return {std::move(steps_)};
  }

 private:
  void develop(const Development &wanted, double white, bool is_deep) {
    const auto [red, green, blue] = wanted.gains;
    const double least_gain = std::clamp(std::ranges::min(wanted.gains), 1e-3, 1.0);
    const auto row = [&](const char *name, size_t first) {
      return CallStep::Parameter{name,
                                 as_float4({wanted.matrix[first], wanted.matrix[first + 1], wanted.matrix[first + 2]})};
    };
    call({.function = "balance",
          .parameters = {
              {kGainsName, as_float4({red, green, blue})},
              {"levels", as_float4({wanted.black_level, 1 / (white - wanted.black_level), 1 / least_gain})}}});
    call({.function = "mix_colours", .parameters = {row("to_red", 0), row("to_green", 3), row("to_blue", 6)}});
    clamp();
    if (wanted.gamma == Development::Gamma::kSrgb) call({"unlinearise", {is_deep ? 1.0 : 0.0}, true});
    if (wanted.gamma == Development::Gamma::kBt709) call({"light_to_bt709", {}, true});
  }

  // If the last step only multiplies the three colours by one gain, this takes that out of it and returns it.
  double take_last_gain() {
    auto *const last = steps_.empty() ? nullptr : std::get_if<AffineStep>(&steps_.back());
    if (!last) return 1;
    const double gain = last->map.matrix[0][0], alpha = last->map.matrix[kAlpha][kAlpha];
    if (last->map != Affine::diagonal({gain, gain, gain, alpha})) return 1;
    last->map = Affine::diagonal({1, 1, 1, alpha});
    return gain;
  }

  void call(const CallStep &step, bool yields_equal_greys) {
    // A gain that can wait until after the call folds into the next affine map.
    const double gain = step.proportional ? take_last_gain() : 1;
    steps_.emplace_back(step);
    equal_is_grey_ = yields_equal_greys;
    if (gain == 1) return;
    const auto [a, b, c] = *step.proportional;
    map(Affine::diagonal({a ? gain : 1, b ? gain : 1, c ? gain : 1, 1}), yields_equal_greys);
  }

  void take(const Leg &leg, bool backwards, bool yields_equal_greys) {
    if (const auto *const affine = std::get_if<Affine>(&leg.move))
      return map(backwards ? affine->inverse() : *affine, yields_equal_greys);
    call({(backwards ? "un" : "") + std::get<std::string>(leg.move), leg.constants, leg.keeps_unit_range,
          backwards ? std::nullopt : leg.proportional},
         yields_equal_greys);
  }

  std::vector<Step> steps_;
  bool equal_is_grey_;
};

void normalise(Builder &pixel, const Normalisation &normalisation) {
  CallStep::Parameter mean{"mean"}, gain{"inverse_deviation"};
  for (int c = 0; c < 3; c++) {
    mean.value[c] = static_cast<float>(normalisation.mean[c]);
    gain.value[c] = static_cast<float>(1 / normalisation.deviation[c]);
  }
  pixel.call({.function = "normalise", .parameters = {mean, gain}});
}

// RGB is limited on its way into or out of a colour space. Leaving out a clamp that changes nothing lets the affine
// maps on either side of it fold.
bool needs_limited_rgb(const Encoding &in, const Encoding &out, bool overshoots) {
  const auto fills_its_codes = [](const Encoding &rgb) {
    return rgb.format->model == kRgb && !rgb.format->is_float() && !rgb.limited_range;
  };
  if (in.format->is_colour_space()) return !fills_its_codes(out);
  // Above 8 bits, white times its gain can be a rounding above 1, which a float or a hue would show.
  const bool white_is_safe = in.format->components[0].depth == 8 || !(out.format->is_float() || out.format->has_hue());
  return out.format->is_colour_space() && !(fills_its_codes(in) && white_is_safe && !overshoots);
}

}  // namespace

Affine values_to_codes(const Encoding &encoding) {
  const Format &format = *encoding.format;
  const Model model = format.model;
  Vector gains{1, 1, 1, 1}, black{};
  for (int c = 0; c < kComponents; c++) {
    const int depth = format.components[c].depth;
    const bool centred = (c == 1 || c == 2) && (model == kYuv || model == kAnalogYuv || model == kYcrcb);
    if (format.is_float()) {
      black[c] = centred ? 0.5 : 0;
    } else if (depth > 0) {
      const double eight_bit_code = (1 << depth) / 256.0;
      const bool limited = encoding.limited_range && c != kAlpha && !format.is_colour_space();
      gains[c] = limited ? (centred ? 224 : 219) * eight_bit_code : low_bits(depth);
      black[c] = (centred ? 128 : limited ? 16 : 0) * eight_bit_code;
    }
  }
  if (format.has_hue()) gains[0] = format.hue_period;
  if (model == kLab && !format.is_float()) return Affine::diagonal({2.55, 1, 1, 1}, {0, 128, 128});
  if (model == kLuv && !format.is_float())
    return Affine::diagonal({2.55, 255 / 354.0, 255 / 262.0, 1}, {0, 134 * 255 / 354.0, 140 * 255 / 262.0});
  return Affine::diagonal(gains, black);
}

Plan plan_conversion(const Encoding &in, const Encoding &out, const PixelSettings &settings, bool overshoots) {
  const AlphaMode alpha = settings.alpha_mode;
  const Format &from = *in.format, &to = *out.format;
  const bool is_deep = to.components[0].depth > 8;
  Builder pixel(in, settings, is_deep);

  // Unbounded floats are limited before they can reach a neighbour's chroma, or a function that is not defined there.
  const bool stays_float = to.is_float_rgb_or_grey();
  const bool clamps_input = from.is_float_rgb_or_grey() && !stays_float;
  if (clamps_input) pixel.clamp();
  const auto premultiply = [&] {
    if (from.has(kAlpha) && alpha == AlphaMode::kPremultiply)
      pixel.call({.function = "premultiply", .keeps_unit_range = true, .proportional = {{true, true, true}}});
  };
  if (!settings.light) premultiply();
  if (from.has(kAlpha) && alpha == AlphaMode::kUnpremultiply) {
    pixel.call({"unpremultiply"});
    pixel.clamp(from.model == kYuv ? -0.5 : 0);
  }

  const bool luma_alone = (from.model == kGrey && to.model == kYuv) || (from.model == kYuv && to.model == kGrey);
  const bool same_model = from.model == to.model && (from.model != kYuv || (in.kr == out.kr && in.kb == out.kb));
  if (settings.light) {
    // Lab and Luv stand for RGB with the sRGB curve here.
    pixel.return_to_rgb(legs_back_to_rgb(in, false, true));
    pixel.change_light(*settings.light);
    premultiply();
    pixel.leave_rgb(legs_from_rgb(out, false));
  } else if (from.has_hue() && to.has_hue()) {
    pixel.call({same_model ? "wrap_hue" : from.model == kHsv ? "hsv_to_hls" : "hls_to_hsv"});
  } else if (!same_model && !luma_alone) {
    // The side that is not Lab or Luv says what curve RGB has.
    const bool linear_light = !from.has_own_curve() ? in.linear_light : to.has_own_curve() || out.linear_light;
    pixel.return_to_rgb(legs_back_to_rgb(in, linear_light, is_deep));
    if (needs_limited_rgb(in, out, overshoots) && !clamps_input) pixel.clamp();
    pixel.leave_rgb(legs_from_rgb(out, linear_light));
  }
  if (to.model == kGrey) pixel.drop_chroma();
  if (stays_float && ((!from.is_float() && !from.is_colour_space()) || settings.light)) pixel.clamp();
  if (stays_float && settings.normalisation) normalise(pixel, *settings.normalisation);
  return std::move(pixel).finish(out);
}

Vector codes_of_colour(uint32_t argb, const Encoding &encoding) {
  const auto byte = [&](int shift) { return static_cast<double>(argb >> shift & 0xff); };
  Vector codes{byte(16), byte(8), byte(0), byte(24)};
  for (const Step &step : plan_conversion({find_format("RGBA")}, encoding).steps)
    if (const auto *const affine = std::get_if<AffineStep>(&step)) codes = affine->map(codes);
  return codes;
}

Plan with_table(Plan plan, const Encoding &in) {
  const auto *const call = plan.steps.size() > 1 ? std::get_if<CallStep>(&plan.steps[1]) : nullptr;
  const auto is_byte = [](const Component &component) { return component.depth == 8 || component.depth == 0; };
  if (!call || call->function != "linearise" || in.format->model != kRgb ||
      !std::ranges::all_of(in.format->components, is_byte))
    return plan;
  TableStep table{"linear_light"};
  for (int code = 0; code <= UINT8_MAX; code++)
    table.entries.push_back(srgb_to_linear(static_cast<float>(code / 255.0)));
  plan.steps.erase(plan.steps.begin());
  plan.steps[0] = table;
  return plan;
}

std::vector<AffineStep::Term> AffineStep::terms(int output) const {
  const Vector &gains = map.matrix[output];
  std::vector<Term> all;
  for (int c = 0; c < kComponents; c++)
    if (gains[c] != 0) all.push_back({c, gains[c]});
  Term brightness{0, gains[0]};
  if (equal_is_grey && all.size() > 1) {
    // a R + b G + c B is (a + b + c) G + a (R - G) + c (B - G).
    brightness = {1, snapped(gains[0] + gains[1] + gains[2])};
    for (Term &term : all) term.less_input = 1;
  } else if (!all.empty() && (equal_is_grey || output == kAlpha)) {
    brightness = all[0];
  }
  brightness.is_brightness = true;
  std::erase_if(all, [&](const Term &term) { return term.input == brightness.input; });
  all.insert(all.begin(), brightness);
  return all;
}

bool Plan::keeps_chroma_apart() const {
  return std::ranges::all_of(steps, [](const Step &step) {
    const auto *const affine = std::get_if<AffineStep>(&step);
    return affine && affine->map.matrix[1][0] == 0 && affine->map.matrix[2][0] == 0;
  });
}

bool Plan::is_affine() const {
  return std::ranges::all_of(steps, [](const Step &step) { return std::holds_alternative<AffineStep>(step); });
}

bool Plan::has_calls() const {
  return std::ranges::any_of(steps, [](const Step &step) { return std::holds_alternative<CallStep>(step); });
}

std::string Plan::describe() const {
  std::vector<std::string> names{"load"};
  for (const Step &step : steps) {
    const auto *const call = std::get_if<CallStep>(&step);
    names.emplace_back(call ? call->function : std::array{"affine", "clamp", "", "table"}[step.index()]);
  }
  names.emplace_back("store");
  return join(names);
}

}  // namespace clcore
