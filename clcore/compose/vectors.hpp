// SPDX-License-Identifier: LGPL-2.1-or-later
// Expressions that rearrange and convert the lanes of vectors. They are the portable forms: the compiler finds the
// instruction set's own shuffles for them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clcore/compose/body.hpp"

namespace clcore {

// `count` numbers from `first` on, `step` apart.
std::vector<int> run_of(int first, int count, int step = 1);
int power_of_two_from(int count);

// Lanes `picks` of a vector that has `lanes`.
std::string picked(const std::string &vector, int lanes, const std::vector<int> &picks);
// A vector whose lane i is lane picks[i] of pieces[i]. Each piece has `size` lanes.
std::string gathered(const Source &source, const std::string &type, const std::vector<std::string> &pieces, int size,
                     std::vector<int> picks);

// The text that applies an operator with one value for each lane, such as " >> 8". Empty if they are all `neutral`.
std::string applying(const char *operation, const std::string &type, const std::vector<uint32_t> &values,
                     uint32_t neutral);
// A variable of `Codes` with `bits` from each lane of `words`, after its shift. Only `word_bits` of a lane can be set.
std::string bit_field(Body &body, const std::string &words, const std::vector<uint32_t> &shifts, int bits,
                      int word_bits);
// Widens or narrows each lane, without saturating.
std::string converted(const std::string &expression, const std::string &from, const std::string &to, int lanes);

}  // namespace clcore
