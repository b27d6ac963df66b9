// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/median/network.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>

namespace clcore {
namespace {

// Batcher's merge exchange, on the values that `wires` point to. It finds the lowest in fewer steps than the highest,
// and the other way round if `mirrored`.
void sort(Network &network, std::vector<int *> wires, bool mirrored = false) {
  if (mirrored) std::ranges::reverse(wires);
  const int size = static_cast<int>(wires.size());
  for (int run = 1; run < size; run *= 2) {
    for (int gap = run; gap >= 1; gap /= 2) {
      for (int start = gap % run; start + gap < size; start += 2 * gap) {
        for (int i = start; i < std::min(start + gap, size - gap); i++) {
          if (i / (2 * run) != (i + gap) / (2 * run)) continue;
          const int a = *wires[i], b = *wires[i + gap], next = network.inputs + static_cast<int>(network.nodes.size());
          network.nodes.push_back({mirrored, a, b});
          network.nodes.push_back({!mirrored, a, b});
          *wires[i] = next;
          *wires[i + gap] = next + 1;
        }
      }
    }
  }
}

Network passing_through(int inputs) {
  Network network{inputs, {}, std::vector<int>(inputs)};
  std::ranges::iota(network.outputs, 0);
  return network;
}

void drop_unused(Network &network) {
  std::vector<bool> used(network.inputs + network.nodes.size());
  for (const int output : network.outputs) used[output] = true;
  for (size_t n = network.nodes.size(); n-- > 0;)
    if (used[network.inputs + n]) used[network.nodes[n].a] = used[network.nodes[n].b] = true;
  Network kept = passing_through(network.inputs);
  std::vector<int> numbers = kept.outputs;
  for (const Network::Node &node : network.nodes) {
    const bool keep = used[numbers.size()] && node.a != node.b;
    numbers.push_back(keep ? kept.inputs + static_cast<int>(kept.nodes.size()) : numbers[node.a]);
    if (keep) kept.nodes.push_back({node.is_max, numbers[node.a], numbers[node.b]});
  }
  for (size_t n = 1; n < kept.nodes.size(); n++)
    if (Network::Node &one = kept.nodes[n - 1], &next = kept.nodes[n]; one.a == next.a && one.b == next.b)
      one.has_twin = next.has_twin = true;
  kept.outputs.clear();
  for (const int output : network.outputs) kept.outputs.push_back(numbers[output]);
  network = kept;
}

// One bit for each of the squares below, of which a size of 7 has 338.
using Cases = std::bitset<384>;

// A network of min and max is right if it is right on zeros and ones, and it is monotonic, so only the squares with
// just too few ones and just enough need trying. These are all of them whose rows and columns are both sorted.
std::vector<Cases> borderline_squares(int size, Cases &medians) {
  std::vector<Cases> cells(size * size);
  std::vector<int> ones(size);
  size_t count = 0;
  for (int row = 0; row >= 0;) {
    const int excess = std::ranges::fold_left(ones, 0, std::plus()) - size * size / 2;
    if (excess == 0 || excess == 1) {
      for (int cell = 0; cell < size * size; cell++) cells[cell].set(count, cell % size >= size - ones[cell / size]);
      medians.set(count++, excess == 1);
    }
    for (row = size - 1; row >= 0 && ones[row] == size;) row--;
    if (row >= 0) std::fill(ones.begin() + row, ones.end(), ones[row] + 1);
  }
  return cells;
}

// The median of a square whose rows and columns are sorted. It starts as far more than enough, and then each node is
// replaced by one of its inputs if the result stays right.
Network select_from_sorted_square(int size) {
  Network network = passing_through(size * size);
  std::vector<int *> candidates;
  for (int sum = 0; sum < 2 * size - 1; sum++) {
    std::vector<int *> diagonal;
    for (int row = std::max(0, sum - size + 1); row <= std::min(sum, size - 1); row++)
      diagonal.push_back(&network.outputs[row * size + sum - row]);
    sort(network, diagonal);
    candidates.append_range(diagonal);
  }
  sort(network, candidates);
  network.outputs = {*candidates[size * size / 2]};
  drop_unused(network);

  Cases medians;
  const std::vector<Cases> squares = borderline_squares(size, medians);
  const auto combine = [](const Network::Node &node, const Cases &a, const Cases &b) {
    return node.is_max ? a | b : a & b;
  };
  for (auto node = network.nodes.rbegin(); node != network.nodes.rend(); ++node) {
    const Network::Node whole = *node;
    for (const Network::Node trial : {Network::Node{false, whole.a, whole.a}, {false, whole.b, whole.b}, whole}) {
      *node = trial;
      if (network.evaluate(squares, combine)[0] == medians) break;
    }
  }
  drop_unused(network);
  return network;
}

}  // namespace

Network sorting_network(int size) {
  Network network = passing_through(size);
  std::vector<int *> wires;
  wires.reserve(size);
  for (int &output : network.outputs) wires.push_back(&output);
  sort(network, wires);
  drop_unused(network);
  return network;
}

Network median_network(int size) {
  Network network = passing_through(size * size);
  for (int column = 0; column < size; column++) {
    std::vector<int *> wires(size);
    for (int row = 0; row < size; row++) wires[row] = &network.outputs[row * size + column];
    sort(network, wires, 2 * column + 1 < size);
  }
  network.outputs =
      select_from_sorted_square(size).evaluate(network.outputs, [&](const Network::Node &node, int a, int b) {
        network.nodes.push_back({node.is_max, a, b});
        return network.inputs + static_cast<int>(network.nodes.size()) - 1;
      });
  drop_unused(network);
  return network;
}

}  // namespace clcore
