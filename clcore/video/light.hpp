// SPDX-License-Identifier: LGPL-2.1-or-later
// What R, G and B mean as light: their transfer curve and their primaries.
#pragma once

#include <array>

namespace clcore {

struct Curve {
  enum class Kind {
    kSdr,   // Any of the SDR curves, which count as one. Its light is BT.1886's power of 2.4.
    kSrgb,  // One of them too, with its own formula
    kPower,
    kLogarithmic,
    kPq,
    kHlg
  };

  [[nodiscard]] bool is_sdr_family() const { return kind == Kind::kSdr || kind == Kind::kSrgb; }
  [[nodiscard]] bool is_hdr() const { return kind == Kind::kPq || kind == Kind::kHlg; }
  bool operator==(const Curve &) const = default;

  Kind kind = Kind::kSdr;
  double number = 0;  // The exponent of a power, or the decades that a logarithmic curve spans
};

inline constexpr Curve kLinear{Curve::Kind::kPower, 1};

// CIE 1931 x and y.
struct Primaries {
  bool operator==(const Primaries &) const = default;

  std::array<double, 2> red, green, blue, white{0.3127, 0.3290};
};

inline constexpr Primaries kBt709{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}},
    kBt2020{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};

struct Light {
  bool operator==(const Light &) const = default;

  Curve curve;
  Primaries primaries = kBt709;
};

enum class ToneMapping { kBt2446a, kBt2390, kClip };

inline constexpr double kPqNits = 10000;

// Files state all sorts of peaks. One outside this range counts as missing.
inline bool is_plausible_peak(double nits) { return nits >= 100 && nits <= kPqNits; }

struct LightChange {
  Light from, to;
  ToneMapping tone_mapping = ToneMapping::kBt2446a;
  double peak_nits = kPqNits;  // Of a PQ source
};

}  // namespace clcore
