// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/chroma.hpp"

#include <algorithm>
#include <cmath>

namespace clcore {
namespace {

// How far chroma lies from the first pixel of its pair towards the second. Interlacing moves no sample of the frame,
// so centred chroma lies at 1/4 in the top field and 3/4 in the bottom one.
double site(bool cosited, std::optional<int> parity) {
  const double in_frame = cosited ? 0 : 0.5;
  return parity ? (in_frame + *parity) / 2 : in_frame;
}

}  // namespace

std::array<double, kChromaWeights> ChromaAxis::weights(std::optional<int> parity) const {
  if (filter == ChromaFilter::kNearest) return {};
  const double from = site(in_cosited, parity), to = site(out_cosited, parity);
  // Up is linear interpolation. Down is the mean over two pixels' width about the site.
  return {from / 2, (1 - from) / 2, std::abs(to - from) / 2, std::max(0.5 - to, 0.0), std::max(to - 0.5, 0.0)};
}

bool ChromaAxis::needs(ChromaWeight weight) const {
  return weights()[weight] > 0 || (has_fields && weights(0)[weight] + weights(1)[weight] > 0);
}

ChromaAxis::Tap ChromaAxis::tap(int index, bool on_chroma_grid) const {
  const int near = in_halved && !on_chroma_grid ? floor_div(index, 2) : index;
  const bool leans_later = on_chroma_grid ? in_cosited : index != 2 * near;
  const ChromaWeight weight = on_chroma_grid ? kResiting : leans_later ? kUpFromLater : kUpFromEarlier;
  return {near, !in_halved || !needs(weight) ? near : leans_later ? near + 1 : near - 1, weight};
}

}  // namespace clcore
