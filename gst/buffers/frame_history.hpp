// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <deque>

#include "gst/handles.hpp"
#include "gst/properties.hpp"

namespace gstcl {

struct Input;

// How many frames before and after the current one an operation reads.
struct Neighbours {
  int past = 0, future = 0;

  [[nodiscard]] int count() const { return past + future; }
  bool operator==(const Neighbours &) const = default;
};

// Holds input buffers until they have been used for the last time. The one that output is being made for is "current".
class FrameHistory {
 public:
  struct Entry {
    Owned<GstBuffer> buffer;
    Properties properties;               // As they were when it arrived
    std::shared_ptr<const Input> input;  // From its first use on, so that it is uploaded only once
  };

  void add(Entry entry) { entries_.push_back(std::move(entry)); }
  // Says that no frame follows the last one. Call clear() before the next is added.
  void end() { has_ended_ = true; }
  void clear() {
    entries_.clear();
    current_ = 0;
    has_ended_ = false;
  }

  // Whether there is a frame `time` places after the current one.
  [[nodiscard]] bool has(int time) const { return current_ + time >= 0 && current_ + time < std::ssize(entries_); }
  // Whether there is a current frame, and all its neighbours that will ever come.
  [[nodiscard]] bool is_ready() const { return has(has_ended_ ? 0 : neighbours.future); }
  Entry &at(int time) { return entries_[current_ + time]; }

  // Makes the next frame the current one.
  void advance() {
    for (current_++; current_ > neighbours.past; current_--) entries_.pop_front();
  }

  Neighbours neighbours;

 private:
  std::deque<Entry> entries_;
  int current_ = 0;
  bool has_ended_ = false;
};

}  // namespace gstcl
