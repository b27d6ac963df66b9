// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference for changes of curve and primaries, in double precision, from the standards' formulas as they are
// printed.
#pragma once

#include "picture.hpp"

namespace support {

enum class ToneMapping { Bt2446a, Bt2390, Clip };

struct LightOptions {
  ToneMapping tone_mapping = ToneMapping::Bt2446a;
  double peak = 10000;
  std::string launch(const std::string &element = "clcvtcolor") const;
};

// A picture of RGB_F32LE under another `colorimetry`. Both state their curve and their primaries.
Picture relit(const Picture &rgb, const std::string &colorimetry, const LightOptions &options = {});

double pq_signal(double nits);
// The largest BT.2124 difference between two pictures of RGB_F32LE, where SDR's white is 203 nits.
double largest_delta_e_itp(const Picture &one, const Picture &other);

}  // namespace support
