// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the rows in a child process, so that a contender which crashes or hangs costs only its own figure.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>

namespace bench {

// Prints, and keeps the results file if there is one.
struct Output {
  std::string file;

  void write(const std::string &for_console, const std::string &for_file) const;
  void skip(const std::string &why) const;
};

// Where the child has got to. Its parent sees this too.
class Progress {
 public:
  // Says who runs now, and gives them a minute.
  void enter(const std::string &who, const std::string &row_name);
  [[nodiscard]] std::string who() const { return who_.data(); }
  [[nodiscard]] std::string row_name() const { return row_name_.data(); }

  size_t row = 0;
  bool started = false;
  int failures = 0;  // Rows in which this plugin gave no figure

 private:
  std::array<char, 128> who_{}, row_name_{};
};

inline constexpr const char *kOurs = "ours";

struct Crashes {
  std::set<std::string> in_this_row;
  std::multiset<std::string> all;
  size_t row = 0;

  // A peer that has crashed twice is not tried again.
  [[nodiscard]] bool bars(const std::string &who, size_t at_row) const {
    return (at_row == row && in_this_row.contains(who)) || (who != kOurs && all.count(who) >= 2);
  }
};

// Calls `work` in a child, and again from where it was for as long as the child dies. Returns an exit status.
// Call these before GStreamer or OpenCL has been used, as their threads do not survive a fork.
int supervise(const Output &output, const std::function<void(Progress &, const Crashes &)> &work);

// Calls `work` with 0 to count - 1, each in a child of its own, and waits for all. Failures are ignored.
void in_parallel(int count, const std::function<void(int)> &work);

}  // namespace bench
