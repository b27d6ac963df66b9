// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

namespace clcore {

constexpr int floor_div(int value, int divisor) { return (value < 0 ? value - divisor + 1 : value) / divisor; }
constexpr int floor_mod(int value, int divisor) { return value - floor_div(value, divisor) * divisor; }
constexpr int ceil_div(int value, int divisor) { return floor_div(value + divisor - 1, divisor); }
constexpr int round_up(int value, int multiple) { return ceil_div(value, multiple) * multiple; }
constexpr uint32_t low_bits(int count) { return static_cast<uint32_t>((uint64_t{1} << count) - 1); }

}  // namespace clcore
