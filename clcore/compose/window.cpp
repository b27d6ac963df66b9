// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/window.hpp"

#include <algorithm>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/vectors.hpp"

namespace clcore {

std::string Window::numbers(int component, int row, int shift) {
  std::string &known = known_numbers_[{component, row, shift}];
  if (known.empty())
    known = converted(component, row, shift, "Numbers", [&](const std::string &codes) {
      return decode(body_, reader_.format, component, codes).numbers;
    });
  return known;
}

std::string Window::converted(int component, int row, int shift, const std::string &type, const Conversion &convert) {
  const int spacing = reader_.format.components[component].subsampling.x, count = body_.source.step / spacing / every_;
  // In each lane, the furthest neighbour up to `shift` that exists is either the one wanted or the edge of the row.
  const auto value_if_furthest = [&](int neighbour) {
    const int source = edges_ == Edges::kRepeat ? neighbour : 2 * neighbour - shift;
    return convert(reader_.codes(component, row, source * distance_, count, every_));
  };
  std::string value = value_if_furthest(0);
  for (int neighbour = 0; neighbour != shift;) {
    neighbour += shift < 0 ? -1 : 1;
    value = where_in_row(body_, type, run_of(neighbour * distance_, count, every_), spacing,
                         value_if_furthest(neighbour), value);
  }
  return value;
}

std::string where_in_row(Body &body, const std::string &type, const std::vector<int> &offsets, int spacing,
                         const std::string &inside, const std::string &outside) {
  const std::string where = cat(body.source.literal("Ints", offsets), ", (uint)x / ", spacing);
  std::vector<std::string> tests;
  if (std::ranges::min(offsets) < 0) tests.push_back(cat("after_start(", where, ")"));
  // Offsets to the left can pass the row's end only in lanes that are not stored. Chroma's may lean either way.
  if (offsets[0] >= 0 || spacing > 1)
    tests.push_back(cat("before_end(", where, ", (uint)(args.out.width + ", spacing - 1, ") / ", spacing,
                        ", unchecked ? ", body.source.step / spacing, " : 0)"));
  const auto [first, last] = std::ranges::minmax(offsets);
  Source &source = body.source;
  source.reach_across = std::max({source.reach_across, -first * spacing, (last + 1) * spacing - source.step});
  const std::string exists = body.let("Ints", "IS_INTERIOR(unchecked) ? (Ints)-1 : " + join(tests, " & "));
  return body.let(type, cat(exists, " ? ", inside, " : ", outside));
}

std::string where_in_frame(Body &body, int row, const std::string &inside, const std::string &outside) {
  return body.let("Numbers", cat("IS_INTERIOR(unchecked) || (uint)(y + ", row, ") < (uint)args.out.height ? ", inside,
                                 " : ", outside));
}

}  // namespace clcore
