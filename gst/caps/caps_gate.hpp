// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/base/gstbasetransform.h>

#include <vector>

#include "gst/caps/negotiation.hpp"

namespace gstcl {

// Turns a refusal of input caps into one bus error that gives the reason. Used under the element's stream lock.
//
// A failed caps event stops upstream's frames before they reach us, and says only "not-negotiated". Nor is it final,
// since other caps may follow before any frame does. So refused caps are taken, the sticky events after them wait here,
// and the error comes with the first frame.
class CapsGate {
 public:
  using EventHandler = gboolean (*)(GstBaseTransform *, GstEvent *);
  using Rules = std::function<std::unique_ptr<CapsRules>()>;  // Gives those that hold at present

  // It must live as long as `element`. `forward` is the base class's handler of sink events.
  CapsGate(GstBaseTransform *element, Rules rules, EventHandler forward);
  CapsGate(const CapsGate &) = delete;

  bool take_event(Owned<GstEvent> event);
  [[nodiscard]] bool has_refused_caps() const { return refused_ != nullptr; }
  // Call it before a frame. Tries any refused caps once more, and posts the error if they fail again.
  bool lets_frames_through();
  // For good caps that downstream has since made impossible.
  void report(GstCaps *caps);
  void reset();

 private:
  void negotiate(GstCaps *caps);
  void release_events();

  GstBaseTransform *element_;
  Rules rules_;
  EventHandler forward_;
  Owned<GstCaps> refused_, reported_;
  std::vector<Owned<GstEvent>> waiting_;
};

}  // namespace gstcl
