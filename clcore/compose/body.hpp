// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clcore/compose/source.hpp"

namespace clcore {

// The straight-line body of a generated function. Asking twice for one expression gives one variable, and a variable
// that no statement needs is left out, so callers can simply ask for whatever they want.
class Body {
 public:
  // Writes the block whose top left pixel is at x and y. Readers and write_block() expect these parameters' names.
  static constexpr const char *kBlock =
      "void block(const Arguments args, const int x, const int y, const bool unchecked)";

  explicit Body(Source &source) : source(source) {}

  // Returns the name of a variable that holds `expression`.
  std::string let(const std::string &type, const std::string &expression);
  // The same for a load that depends on the parameters alone. The schedule may put all of those first.
  std::string load(const std::string &type, const std::string &expression);
  // Adds a statement, unless it has been added already.
  void run(const std::string &statement);

  [[nodiscard]] bool uses(const std::string &variable) const;
  // Appends the function to the source.
  void finish(const std::string &signature = kBlock);

  Source &source;

 private:
  struct Line {
    std::string text;
    bool early = false, used = false;
  };

  void mark_used(const std::string &text);

  std::vector<Line> lines_;
  std::map<std::string, std::string> names_;
};

}  // namespace clcore
