// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compare.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

namespace support {
namespace {

// Rounding alone gives this many samples a mean error of about 0.009.
constexpr size_t kSamplesForMean = 1000, kInputSamplesForMean = 4096;
constexpr double kMeanBound = 0.05;

double signed_error(const Format &format, int component, double actual, double exact) {
  if (actual == exact || (std::isnan(actual) && std::isnan(exact))) return 0;
  if (component > 0 || format.hue_codes == 0) return actual - exact;
  return actual >= 0 && actual < format.hue_codes ? std::remainder(actual - exact, format.hue_codes) : INFINITY;
}

// Half the distance between the format's values around `exact`.
double half_step(const Format &format, double exact) {
  if (!format.is_float) return 0.5;
  if (!std::isnormal(exact)) return 0;
  return format.bits() == 16 ? std::ldexp(1, std::max(std::ilogb(exact), -14) - 11)
                             : std::ldexp(1, std::ilogb(exact) - 24);
}

// A tie that double precision has just missed goes to the even code too.
double nearest_code(double exact) { return std::rint(std::rint(exact * 0x1p24) * 0x1p-24); }

// With fewer values than this, as in a grey of 5 bits, a few that lie next to a tie decide the mean by themselves.
bool is_varied(const Plane &plane) { return std::set<double>(plane.samples.begin(), plane.samples.end()).size() > 64; }

template <typename Bound>
testing::AssertionResult compare(const Picture &actual, const Picture &exact, Bound bound, Errors *total,
                                 bool judges_mean = true) {
  const Format &format = exact.format();
  if (&actual.format() != &format || actual.video.width != exact.video.width ||
      actual.video.height != exact.video.height)
    return testing::AssertionFailure() << "got " << actual.video.caps() << " for " << exact.video.caps();
  std::ostringstream faults;
  faults.precision(9);
  for (int c = 0; c < 4; c++) {
    const Plane &got = actual.planes[c], &wanted = exact.planes[c];
    const double unit = format.is_float ? float_interval(format.model, c).span() : 1;
    Errors errors;
    size_t wrong = 0;
    double rounding = 0;
    for (size_t i = 0; i < wanted.samples.size(); i++) {
      const double value = wanted.samples[i], error = signed_error(format, c, got.samples[i], value);
      const double allowed = bound(c, value), doubt = wanted.doubt.empty() ? 0 : wanted.doubt[i];
      if (std::abs(error) <= allowed) {
        errors.largest = std::max(errors.largest, std::abs(error) / unit);
        errors.sum += error / unit;
        errors.samples++;
        rounding += nearest_code(value) - value;
      } else if (doubt > allowed / 2 && std::abs(error) <= doubt + bound(c, std::abs(value) + doubt)) {
        errors.ill_conditioned++;
      } else if (wrong++ < 3) {
        faults << "\n  component " << c << " at (" << i % wanted.width << ", " << i / wanted.width << ") is "
               << got.samples[i] << ", not " << value;
      }
    }
    if (wrong > 0) faults << "\n  component " << c << ": " << wrong << " of " << wanted.samples.size() << " wrong";
    // A picture of few distinct values is biased even when rounded perfectly, which is no fault.
    const double bias = std::min(std::abs(errors.sum), std::abs(errors.sum - rounding));
    if (judges_mean && !format.is_float && errors.samples >= kSamplesForMean &&
        bias >= kMeanBound * static_cast<double>(errors.samples) && is_varied(wanted))
      faults << "\n  component " << c << ": mean signed error " << errors.mean();
    if (total) total->add(errors);
  }
  if (faults.str().empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << exact.video.caps() << faults.str();
}

}  // namespace

void Errors::add(const Errors &other) {
  largest = std::max(largest, other.largest);
  sum += other.sum;
  samples += other.samples;
  ill_conditioned += other.ill_conditioned;
}

testing::AssertionResult is_accurate(const Picture &actual, const Picture &exact, Errors *errors,
                                     size_t input_samples) {
  const Format &format = exact.format();
  const auto bound = [&](int component, double value) -> double {
    if (!format.is_float) return format.bits(component) <= 12 ? 1 : 2;
    // A half float cannot hold 1e-4, so its own rounding comes on top.
    return 1e-4 * float_interval(format.model, component).span() + (format.bits() == 16 ? half_step(format, value) : 0);
  };
  return compare(actual, exact, bound, errors, input_samples >= kInputSamplesForMean);
}

testing::AssertionResult is_exact(const Picture &actual, const Picture &exact) {
  // Either way is right for a value that single precision cannot tell from a tie.
  const auto bound = [&](int, double value) {
    const double step = half_step(exact.format(), value);
    return exact.format().is_float ? step + 1e-12 : step + value * 0x1p-22;
  };
  return compare(actual, exact, bound, nullptr);
}

}  // namespace support
