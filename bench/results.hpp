// SPDX-License-Identifier: LGPL-2.1-or-later
// Measured figures, the rule that judges them, and their file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

// Microseconds a frame.
struct Timing {
  std::string name;
  double wall = 0, processor = 0;
};

struct Check {
  std::string text;
  std::optional<bool> met;  // None if there is no target
};

struct Result {
  std::string section, name;
  Timing ours;
  Timing ceiling;  // Has no name if there is none
  std::vector<Timing> peers;
  std::vector<Check> checks;

  [[nodiscard]] const Timing *fastest_peer() const;
  // Our processor time as a share of the most frugal peer's, or 0 if there is no peer. The goal is at most 1.
  [[nodiscard]] double processor_share() const;
  [[nodiscard]] double times_peer() const { return peers.empty() ? 0 : fastest_peer()->wall / ours.wall; }
  [[nodiscard]] double ceiling_share() const { return ceiling.wall / ours.wall; }
  // Twice the fastest peer or, where that would pass the ceiling, most of the ceiling. None if it has no peer to miss.
  [[nodiscard]] std::optional<bool> meets_rule() const;
  [[nodiscard]] bool loses() const { return !peers.empty() && times_peer() < 1; }
  [[nodiscard]] std::string verdict() const;
  [[nodiscard]] std::string peers_text() const;
  [[nodiscard]] std::string checks_text() const;
};

inline constexpr const char *kLinkCeiling = "link";

using Facts = std::vector<std::pair<std::string, std::string>>;

struct Results {
  Facts facts;  // The device comes first
  std::vector<Result> rows;
  std::vector<std::string> skipped;
};

// Three significant digits, or all before the point.
std::string figure(double value);
std::string percent(double share);

std::string console_heading();
std::string console_line(const Result &result);

// The lines of a results file, which has tabs between its cells.
std::string file_heading(const Facts &facts);
std::string file_line(const Result &result);
std::string file_skip(const std::string &text);
Results read_results(const std::string &file);

// Writes performance.md and performance.svg into `folder`.
void write_report(const std::vector<Results> &all_runs, const std::string &folder);
std::string draw_chart(const std::vector<Results> &runs);

}  // namespace bench
