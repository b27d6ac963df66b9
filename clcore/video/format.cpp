// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/video/format.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace clcore {

Format::Format(std::string its_name, Model model, std::string_view layout, Subsampling chroma, Coding coding)
    : name(std::move(its_name)), model(model), coding(coding), chroma(chroma), planes(1) {
  constexpr std::string_view kLetters = "RGBAYUV_abc";
  std::istringstream fields{std::string(layout)};
  int offset = 0, bits = 0;
  for (char letter = 0; fields >> letter;) {
    if (letter == '|') {
      planes.emplace_back();
      offset = 0;
      continue;
    }
    Plane &plane = planes.back();
    if (letter == '/') {
      plane.group_parts = 2;
      continue;
    }
    fields >> bits;
    if (letter == 'X') {
      plane.fillers.push_back({offset, bits});
    } else if (letter != 'x') {
      const size_t index = kLetters.find(letter) % kComponents;
      Component &component = components[index];
      component.depth = bits;
      component.plane = static_cast<int>(planes.size()) - 1;
      if (index == 1 || index == 2) component.subsampling = chroma;
      component.offsets.push_back(offset);
      plane.group_pixels = static_cast<int>(component.offsets.size()) * component.subsampling.x;
      plane.row_pixels = component.subsampling.y;
    }
    offset += bits;
    plane.group_bytes = offset / 8;
  }
}

bool Format::has_split_samples() const {
  return word_bytes > 2 || std::ranges::any_of(components, [](const Component &component) {
           return std::ranges::any_of(component.offsets,
                                      [&](int offset) { return offset % 32 + component.depth > 32; });
         });
}

int Format::depth() const { return std::ranges::max_element(components, {}, &Component::depth)->depth; }

int Format::group_pixels() const {
  int pixels = 1;
  for (const Plane &plane : planes) pixels = std::lcm(pixels, plane.group_pixels);
  return pixels;
}

const Format *find_format(std::string_view name) {
  const auto found = std::ranges::find(formats(), name, &Format::name);
  return found == formats().end() ? nullptr : &*found;
}

}  // namespace clcore
