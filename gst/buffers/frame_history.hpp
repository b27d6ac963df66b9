// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <algorithm>
#include <deque>

#include "gst/handles.hpp"
#include "gst/properties.hpp"

namespace gstcl {

// How many frames before and after the current one an operation reads.
struct Neighbours {
  int past = 0, future = 0;

  [[nodiscard]] int count() const { return past + future; }
};

// Holds input buffers until they have been used for the last time. The one that output is being made for is "current".
class FrameHistory {
 public:
  explicit FrameHistory(Neighbours neighbours) : neighbours_(neighbours) {}

  struct Entry {
    Owned<GstBuffer> buffer;
    Properties properties;  // As they were when it arrived
  };

  void add(Entry entry) { entries_.push_back(std::move(entry)); }
  // Says that no frame follows the last one. Call clear() before the next is added.
  void end() { has_ended_ = true; }
  void clear() {
    entries_.clear();
    current_ = 0;
    has_ended_ = false;
  }

  // Whether there is a current frame, and all its neighbours that will ever come.
  [[nodiscard]] bool is_ready() const { return current_ + (has_ended_ ? 0 : neighbours_.future) < size(); }
  // The frame `time` places after the current one. Beyond the stream's ends, the nearest stands in for it.
  [[nodiscard]] const Entry &at(int time) const { return entries_[std::clamp(current_ + time, 0, size() - 1)]; }

  // Makes the next frame the current one.
  void advance() {
    for (current_++; current_ > neighbours_.past; current_--) entries_.pop_front();
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }

  Neighbours neighbours_;
  std::deque<Entry> entries_;
  int current_ = 0;
  bool has_ended_ = false;
};

}  // namespace gstcl
