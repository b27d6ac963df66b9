// SPDX-License-Identifier: LGPL-2.1-or-later
// Networks of min and max that find the median of a square window.
//
// After Kolte, Smith and Su (1999): each row of the window is sorted, which the windows above and below can reuse.
// Sorting the columns and then the diagonals of the result leaves few samples that can be the median.
#pragma once

#include <vector>

namespace clcore {

// Values are numbered: first the inputs, then each node's result.
struct Network {
  struct Node {
    bool is_max;
    int a, b;
    bool has_twin = false;  // Another node takes the other of min and max of the same two
  };

  // `combine(node, a, b)` makes a node's value. Returns those of the outputs.
  template <class Value, class Combine>
  [[nodiscard]] std::vector<Value> evaluate(std::vector<Value> values, Combine combine) const {
    for (const Node &node : nodes) values.push_back(combine(node, values[node.a], values[node.b]));
    std::vector<Value> results;
    results.reserve(outputs.size());
    for (const int output : outputs) results.push_back(values[output]);
    return results;
  }

  int inputs = 0;
  std::vector<Node> nodes;
  std::vector<int> outputs;
};

// Its outputs are its inputs in rising order.
Network sorting_network(int size);

// Takes `size` sorted rows, one after another, and gives the median of them all. `size` is odd and at most 7.
Network median_network(int size);

}  // namespace clcore
