// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "clcore/run/operation.hpp"

namespace clcore {

// How the tiles of a plane lie.
struct Tiling {
  int row_bytes, rows;
  bool zigzags;

  bool operator==(const Tiling &) const = default;
};

// The format that Unpack's input is given as: two planes of bytes. A tiled plane has the stride and the rows that its
// tiles would have if they lay side by side, and a palette is a plane of 256 rows.
const Format &two_byte_planes();

// From an IndirectFormat to its unpacked one. The output must come from Frame::allocate().
class Unpack final : public Operation {
 public:
  struct Settings {
    const Format *out;
    std::vector<Tiling> tilings;  // For each plane. There are none if the format has a palette.

    bool operator==(const Settings &) const = default;
  };

  Unpack(const std::shared_ptr<Context> &context, const Settings &settings);
  [[nodiscard]] bool adopt(const Settings &settings) const { return settings == settings_; }

  void enqueue(Batch &batch, const Frames &frames, Rows rows) override;
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int) const override { return std::nullopt; }
  [[nodiscard]] std::string describe() const override { return "unpack"; }

 private:
  Settings settings_;
  std::vector<Kernel> kernels_;
};

}  // namespace clcore
