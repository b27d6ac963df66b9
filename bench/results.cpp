// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/results.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;
using clcore::join;

constexpr const char *kColumns =
    "section\trow\tus\tprocessor us\tceiling\tceiling us\tpeers (name=us=processor us)\tchecks\ttimes peer\tverdict";
constexpr const char *kSkipped = "skipped";

std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// Files are read and written the same way in any locale.
double number(const std::string &text) {
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    throw std::invalid_argument(text);
  return value;
}

double hundredths(double value) { return std::round(value * 100) / 100; }

Result parse_row(const std::vector<std::string> &cells) {
  Result result{
      cells.at(0), cells.at(1), {"", number(cells.at(2)), number(cells.at(3))}, {cells.at(4), number(cells.at(5))}};
  for (const std::string &peer : split(cells.at(6), ';')) {
    const std::vector<std::string> parts = split(peer, '=');
    result.peers.push_back({parts.at(0), number(parts.at(1)), number(parts.at(2))});
  }
  for (const std::string &check : split(cells.at(7), ';'))
    result.checks.push_back({check.substr(1), check.at(0) == '?' ? std::nullopt : std::optional(check[0] == '+')});
  return result;
}

std::string columns(const std::string &name, std::initializer_list<std::string> figures, const std::string &verdict,
                    const std::string &rest) {
  std::ostringstream line;
  line << std::left << std::setw(58) << name << std::right;
  for (const std::string &cell : figures) line << std::setw(8) << cell;
  line << "  " << std::left << std::setw(8) << verdict << rest << '\n';
  return line.str();
}

}  // namespace

const Timing *Result::fastest_peer() const {
  return peers.empty() ? nullptr : &*std::ranges::min_element(peers, {}, &Timing::wall);
}

double Result::processor_share() const {
  return peers.empty() ? 0 : ours.processor / std::ranges::min(peers, {}, &Timing::processor).processor;
}

std::optional<bool> Result::meets_rule() const {
  const bool near_ceiling = ceiling_share() >= (ceiling.name == kLinkCeiling ? 0.9 : 0.8);
  if (peers.empty()) return near_ceiling ? std::optional(true) : std::nullopt;
  return times_peer() >= 2 || (fastest_peer()->wall / 2 < ceiling.wall && near_ceiling);
}

std::string Result::verdict() const {
  if (!meets_rule()) return ceiling.name.empty() ? "" : "no peer";
  return loses() ? "SLOWER" : *meets_rule() ? "met" : "MISSED";
}

std::string Result::peers_text() const {
  std::vector<Timing> sorted = peers;
  std::ranges::sort(sorted, {}, &Timing::wall);
  std::string text;
  for (const Timing &peer : sorted) text += cat(text.empty() ? "" : ", ", peer.name, " ", figure(peer.wall));
  return text;
}

std::string Result::checks_text() const {
  std::string text;
  for (const auto &[check, met] : checks)
    text += cat(text.empty() ? "" : "; ", check, !met ? "" : *met ? ": met" : ": MISSED");
  return text;
}

std::string figure(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(std::abs(value) < 9.995 ? 2 : std::abs(value) < 99.95 ? 1 : 0) << value;
  return text.str();
}

std::string percent(double share) { return cat(static_cast<int>(share * 100), "%"); }

std::string console_heading() {
  return columns("Microseconds a frame", {"ours", "cpu", "ceiling", "share", "x peer", "of cpu"}, "rule", "peers");
}

std::string console_line(const Result &result) {
  const bool has_ceiling = !result.ceiling.name.empty();
  const std::string line = columns(
      result.name,
      {figure(result.ours.wall), figure(result.ours.processor), has_ceiling ? figure(result.ceiling.wall) : "",
       has_ceiling ? percent(result.ceiling_share()) : "", result.peers.empty() ? "" : figure(result.times_peer()),
       result.peers.empty() ? "" : percent(result.processor_share())},
      result.verdict(), result.peers_text());
  return result.checks.empty() ? line : cat(line, "    ", result.checks_text(), "\n");
}

std::string file_heading(const Facts &facts) {
  std::string text;
  for (const auto &[name, value] : facts) text += cat("# ", name, "\t", value, "\n");
  return cat(text, kColumns, "\n");
}

std::string file_line(const Result &result) {
  std::vector<std::string> peers, checks;
  for (const Timing &peer : result.peers)
    peers.push_back(cat(peer.name, "=", hundredths(peer.wall), "=", hundredths(peer.processor)));
  for (const auto &[text, met] : result.checks) checks.push_back(cat(!met ? "?" : *met ? "+" : "-", text));
  return cat(result.section, "\t", result.name, "\t", hundredths(result.ours.wall), "\t",
             hundredths(result.ours.processor), "\t", result.ceiling.name, "\t", hundredths(result.ceiling.wall), "\t",
             join(peers, ";"), "\t", join(checks, ";"), "\t", hundredths(result.times_peer()), "\t", result.verdict(),
             "\n");
}

std::string file_skip(const std::string &text) { return cat("# ", kSkipped, "\t", text, "\n"); }

Results read_results(const std::string &file) {
  std::ifstream stream(file);
  Results results;
  for (std::string line; std::getline(stream, line);) {
    const std::vector<std::string> cells = split(line, '\t');
    try {
      if (line.starts_with(cat("# ", kSkipped)))
        results.skipped.push_back(cells.at(1));
      else if (line.starts_with("# "))
        results.facts.emplace_back(cells.at(0).substr(2), cells.at(1));
      else if (line != kColumns)
        results.rows.push_back(parse_row(cells));
    } catch (const std::logic_error &) {
      throw std::runtime_error(cat(file, " has a line that is not a result: ", line));
    }
  }
  if (results.facts.empty() || results.rows.empty()) throw std::runtime_error("cannot read any results from " + file);
  return results;
}

}  // namespace bench
