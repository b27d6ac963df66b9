// SPDX-License-Identifier: LGPL-2.1-or-later
// The headline rows as bars of our speed over the fastest peer's, on a scale of doublings.
#include <algorithm>
#include <cmath>

#include "bench/results.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

using clcore::cat;

constexpr int kWidth = 1000, kLine = 22, kPlotLeft = 380, kDoubling = 56, kNotesLeft = 790;
constexpr int kLeastPower = -2, kMostPower = 4;
constexpr const char *kMet = "#1b7f79", *kMissed = "#e0a030", *kSlower = "#b8323a", *kFaint = "#57606a";

int x_of(double ratio) {
  const double power = std::clamp<double>(std::log2(ratio), kLeastPower, kMostPower);
  return kPlotLeft + static_cast<int>(std::lround((power - kLeastPower) * kDoubling));
}

std::string label(int x, int y, const std::string &words, const std::string &style = "") {
  std::string escaped;
  for (const char letter : words) escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return cat("<text x='", x, "' y='", y, "' ", style, ">", escaped, "</text>\n");
}

std::string box(int x, int y, int width, int height, const char *colour) {
  return cat("<rect x='", x, "' y='", y, "' width='", width, "' height='", height, "' fill='", colour, "'/>\n");
}

std::string bar(const Result &row, int y) {
  const int start = x_of(1), end = x_of(row.times_peer());
  const char *colour = row.loses() ? kSlower : row.meets_rule() == true ? kMet : kMissed;
  return cat(label(kPlotLeft - 10, y + 15, row.name, "text-anchor='end'"),
             box(std::min(start, end), y + 4, std::max(std::abs(end - start), 2), kLine - 8, colour),
             label(std::max(start, end) + 6, y + 15, figure(row.times_peer()) + "×"),
             label(kNotesLeft, y + 15, row.fastest_peer()->name, cat("fill='", kFaint, "'")),
             label(kWidth - 16, y + 15, percent(row.ceiling_share()), cat("text-anchor='end' fill='", kFaint, "'")));
}

// Moves `y` to below the panel.
std::string panel(const Results &run, int &y) {
  std::string grid = label(16, y + 16, run.facts[0].second, "font-weight='bold'"), bars;
  y += 2 * kLine;
  const int top = y;
  for (const Result &row : run.rows) {
    if (row.section != "headline" || row.peers.empty()) continue;
    bars += bar(row, y);
    y += kLine;
  }
  for (int power = kLeastPower; power <= kMostPower; power++) {
    const double ratio = std::exp2(power);
    grid += box(x_of(ratio), top, 1, y - top, power == 0 ? kFaint : "#e1e4e8");
    grid += label(x_of(ratio), top - 6, cat(ratio, power == kMostPower ? "×+" : "×"),
                  cat("text-anchor='middle' fill='", kFaint, "'"));
  }
  y += kLine / 2;
  return cat(grid, label(kNotesLeft, top - 6, "Fastest peer"),
             label(kWidth - 16, top - 6, "Of ceiling", "text-anchor='end'"), bars);
}

}  // namespace

std::string draw_chart(const std::vector<Results> &runs) {
  std::string body = label(16, 26, "Speed as a multiple of the fastest peer's", "font-size='16' font-weight='bold'");
  int x = 520, y = 44;
  for (const auto &[colour, meaning] :
       {std::pair(kMet, "Meets the rule"), {kMissed, "Faster, but misses"}, {kSlower, "Slower than a peer"}}) {
    body += box(x, 15, 12, 12, colour) + label(x + 18, 26, meaning);
    x += 156;
  }
  for (const Results &run : runs) body += panel(run, y);
  return cat("<svg xmlns='http://www.w3.org/2000/svg' width='", kWidth, "' height='", y, "' viewBox='0 0 ", kWidth, " ",
             y, "' font-family='sans-serif' font-size='12' fill='#1f2328'>\n", box(0, 0, kWidth, y, "#ffffff"), body,
             "</svg>\n");
}

}  // namespace bench
