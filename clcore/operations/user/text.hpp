// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads and prepares the OpenCL C that a user gives to clkernel.
#pragma once

#include <string>

namespace clcore {

// What comes before the user's text. The functions and types of `ours` get a prefix and its macros end, so that the
// user is free to call anything `blend` or `MIN`.
std::string out_of_users_way(const std::string &ours);

// PoCL unrolls only the loops that ask for it. This asks for those that count through a few written numbers.
std::string with_short_loops_unrolled(const std::string &users);

// Whether that function's result has no other loops, and calls only its own functions and read_pixel(). It is a guess
// at what LLVM can vectorise across pixels. Such a text has no side effects, so it may be run more than once for a
// pixel.
bool is_plain_arithmetic(const std::string &unrolled);

// A compiler's log, with its places counted in the user's `count` lines, which follow `skipped` of ours. NVIDIA's
// compiler would ignore #line.
std::string with_users_line_numbers(const std::string &log, int skipped, int count);

}  // namespace clcore
