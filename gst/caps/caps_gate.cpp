// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/caps/caps_gate.hpp"

#include <utility>

namespace gstcl {
namespace {

GstCaps *caps_of(GstEvent *event) {
  GstCaps *caps = nullptr;
  gst_event_parse_caps(event, &caps);
  return caps;
}

}  // namespace

CapsGate::CapsGate(GstBaseTransform *element, Rules rules, EventHandler forward)
    : element_(element), rules_(std::move(rules)), forward_(forward) {
  // The pad rejects caps outside its template before any handler runs, so only a probe sees those.
  const auto probe = [](GstPad *pad, GstPadProbeInfo *info, gpointer self) {
    GstEvent *const event = GST_PAD_PROBE_INFO_EVENT(info);
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS || gst_pad_query_accept_caps(pad, caps_of(event)))
      return GST_PAD_PROBE_OK;
    static_cast<CapsGate *>(self)->refused_.reset(gst_caps_ref(caps_of(event)));
    gst_pad_store_sticky_event(pad, event);
    return GST_PAD_PROBE_DROP;
  };
  gst_pad_add_probe(element->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, probe, this, nullptr);
}

void CapsGate::negotiate(GstCaps *caps) {
  const bool agreed =
      gst_pad_query_accept_caps(element_->sinkpad, caps) && forward_(element_, gst_event_new_caps(caps));
  const Owned<GstCaps> refused_before = std::exchange(refused_, Owned<GstCaps>(agreed ? nullptr : gst_caps_ref(caps)));
  if (!agreed) return;
  if (refused_before) {
    // The pad has kept the refused caps, so the base class may have seen no change, and told the element nothing.
    const Owned<GstCaps> output(gst_pad_get_current_caps(element_->srcpad));
    GST_BASE_TRANSFORM_GET_CLASS(element_)->set_caps(element_, caps, output.get());
    gst_base_transform_reconfigure_src(element_);
  }
  reported_.reset();
  release_events();
}

void CapsGate::release_events() {
  for (Owned<GstEvent> &event : std::exchange(waiting_, {})) forward_(element_, event.release());
}

bool CapsGate::take_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_CAPS) {
    negotiate(caps_of(event.get()));
    return true;
  }
  // Events that are not serialised come on other threads.
  if (GST_EVENT_IS_SERIALIZED(event.get()) && refused_) {
    if (type == GST_EVENT_GAP && !lets_frames_through()) return false;
    if (type == GST_EVENT_EOS) {
      release_events();
    } else if (GST_EVENT_IS_STICKY(event.get()) && type != GST_EVENT_STREAM_START) {
      waiting_.push_back(std::move(event));
      return true;
    }
  }
  return forward_(element_, event.release());
}

bool CapsGate::lets_frames_through() {
  if (refused_) negotiate(refused_.get());
  if (refused_) report(refused_.get());
  return !refused_;
}

void CapsGate::report(GstCaps *caps) {
  if (GST_PAD_IS_FLUSHING(element_->srcpad) || (reported_ && gst_caps_is_equal(caps, reported_.get()))) return;
  reported_.reset(gst_caps_ref(caps));
  GST_ELEMENT_ERROR(element_, CORE, NEGOTIATION,
                    ("The video is refused: %s", why_refused(*rules_(), caps, element_->srcpad)),
                    ("Its caps are %s", Owned<gchar>(gst_caps_to_string(caps)).get()));
}

void CapsGate::reset() {
  refused_.reset();
  reported_.reset();
  waiting_.clear();
}

}  // namespace gstcl
