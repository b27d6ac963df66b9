// SPDX-License-Identifier: LGPL-2.1-or-later
// The GstBaseTransform behind every element: GStreamer's callbacks, and the one place where exceptions end.
#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "gst/api/context.hpp"
#include "gst/caps/caps_gate.hpp"
#include "gst/errors.hpp"
#include "gst/orientation.hpp"
#include "gst/stream.hpp"

namespace {

using gstcl::Owned;

struct State {
  std::mutex mutex;  // Guards the next four members, which any thread may ask for
  gstcl::Properties properties;
  std::optional<std::string> device;
  Owned<GstClContext> context;
  std::optional<clcore::Placement> pointer_placement;

  std::unique_ptr<gstcl::CapsGate> gate;
  std::unique_ptr<gstcl::Stream> stream;
  bool idle = false;
  std::string rules_summary;
  std::vector<Owned<GstEvent>> events_after_held_frame;
  std::atomic<GstClockTime> latency = 0;
};

enum { kDeviceProperty = 1, kDeviceNameProperty, kFirstOwnProperty };

}  // namespace

struct GstClVideoElement {
  GstBaseTransform parent;
  State *state;
};

struct GstClVideoElementClass {
  GstBaseTransformClass parent;
  const gstcl::ElementKind *kind;
};

G_DEFINE_ABSTRACT_TYPE(GstClVideoElement, gst_cl_video_element, GST_TYPE_BASE_TRANSFORM)

namespace {

State &state_of(gpointer element) { return *static_cast<GstClVideoElement *>(element)->state; }
gstcl::Stream &stream_of(gpointer element) { return *state_of(element).stream; }
const gstcl::ElementKind &kind_of(gpointer element) {
  return *reinterpret_cast<GstClVideoElementClass *>(G_OBJECT_GET_CLASS(element))->kind;
}
GstBaseTransformClass *base_class() { return GST_BASE_TRANSFORM_CLASS(gst_cl_video_element_parent_class); }

std::unique_ptr<gstcl::CapsRules> rules_of(gpointer element) {
  const std::lock_guard lock(state_of(element).mutex);
  return kind_of(element).rules(state_of(element).properties);
}

// Returns whether `work` succeeded. If not, its failure has been posted.
template <class Work>
bool attempt(GstBaseTransform *self, Work work) {
  try {
    work();
    return true;
  } catch (const std::exception &) {
    gstcl::post_current_error(GST_ELEMENT(self));
    return false;
  }
}

std::string device_request(State &state) { return state.device.value_or(gstcl::default_device_request()); }

void set_property(GObject *self, guint id, const GValue *value, GParamSpec *spec) {
  State &state = state_of(self);
  const std::lock_guard lock(state.mutex);
  if (id != kDeviceProperty)
    state.properties.set(spec->name, value);
  else if (const gchar *const device = g_value_get_string(value))
    state.device = device;
  else
    state.device.reset();
}

void get_property(GObject *self, guint id, GValue *value, GParamSpec *spec) {
  State &state = state_of(self);
  const std::lock_guard lock(state.mutex);
  if (id == kDeviceProperty)
    g_value_set_string(value, device_request(state).c_str());
  else if (id == kDeviceNameProperty)
    g_value_set_string(value, state.context ? gstcl::device_name(state.context.get()).c_str() : nullptr);
  else
    g_value_copy(state.properties.get(spec->name), value);
}

gboolean start(GstBaseTransform *self) {
  // In a playing pipeline the sink pad is open already, and its first event must wait for the device.
  [[maybe_unused]] g_autoptr(GRecMutexLocker) streaming =
      g_rec_mutex_locker_new(GST_PAD_GET_STREAM_LOCK(self->sinkpad));
  return attempt(self, [&] {
    State &state = state_of(self);
    std::unique_lock lock(state.mutex);
    const std::string request = device_request(state);
    lock.unlock();
    Owned<GstClContext> context = gstcl::find_context(GST_ELEMENT(self), request);
    GST_INFO_OBJECT(self, "device %s", gstcl::device_name(context.get()).c_str());
    state.stream = std::make_unique<gstcl::Stream>(GST_ELEMENT(self), kind_of(self), gstcl::core_of(context.get()));
    lock.lock();
    state.context = std::move(context);
    lock.unlock();
    g_object_notify(G_OBJECT(self), "device-name");
  });
}

gboolean stop(GstBaseTransform *self) {
  State &state = state_of(self);
  state.stream.reset();
  state.gate->reset();
  state.events_after_held_frame.clear();
  const std::lock_guard lock(state.mutex);
  state.pointer_placement.reset();
  state.context.reset();
  return TRUE;
}

// Gives the stream the properties' present values. Returns whether its caps or its pools may have to change.
bool update_properties(GstBaseTransform *self) {
  State &state = state_of(self);
  {
    const std::lock_guard lock(state.mutex);
    state.stream->set_properties(state.properties);
  }
  if (const GstClockTime latency = state.stream->latency(); state.latency.exchange(latency) != latency)
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
  const bool idle = state.stream->is_idle(), was_idle = std::exchange(state.idle, idle);
  const std::string summary = rules_of(self)->summary();
  return std::exchange(state.rules_summary, summary) != summary || idle != was_idle;
}

void publish_placement(GstBaseTransform *self) {
  const clcore::Placement placement = stream_of(self).pointer_placement();
  const std::lock_guard lock(state_of(self).mutex);
  state_of(self).pointer_placement = placement;
}

GstCaps *transform_caps(GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter) {
  const Owned<GstCaps> others = gstcl::other_side(*rules_of(self), direction, caps);
  return filter ? gst_caps_intersect_full(filter, others.get(), GST_CAPS_INTERSECT_FIRST) : gst_caps_ref(others.get());
}

GstCaps *fixate_caps(GstBaseTransform *self, GstPadDirection, GstCaps *caps, GstCaps *others) {
  // Every negotiation passes here. In passthrough the base class would skip the allocation query that follows it.
  gst_base_transform_set_passthrough(self, FALSE);
  const Owned<GstCaps> offered(others);
  const auto from = gstcl::VideoCaps::parse(caps);
  return from ? gstcl::choose_caps(*rules_of(self), *from, others).release() : gst_caps_new_empty();
}

gboolean set_caps(GstBaseTransform *self, GstCaps *in_caps, GstCaps *out_caps) {
  auto in = gstcl::VideoCaps::parse(in_caps);
  auto out = gstcl::VideoCaps::parse(out_caps);
  if (!state_of(self).stream || !in || !out || !gstcl::can_honour(*rules_of(self), *in, *out)) return FALSE;
  stream_of(self).set_caps(std::move(*in), std::move(*out));
  update_properties(self);
  publish_placement(self);
  return TRUE;
}

void forward_waiting_events(GstBaseTransform *self) {
  State &state = state_of(self);
  for (Owned<GstEvent> &event : std::exchange(state.events_after_held_frame, {}))
    state.gate->take_event(std::move(event));
}

// Tells downstream that the time of `buffer` passes with no frame, since a sink would otherwise wait for one. Returns
// what a push would, as far as that can be told without one.
GstFlowReturn push_gap(GstPad *source, GstBuffer *buffer) {
  if (GST_BUFFER_PTS_IS_VALID(buffer))
    gst_pad_push_event(source, gst_event_new_gap(GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer)));
  const Owned<GstPad> peer(gst_pad_get_peer(source));
  if (GST_PAD_IS_FLUSHING(source)) return GST_FLOW_FLUSHING;
  return !peer ? GST_FLOW_NOT_LINKED : GST_PAD_IS_EOS(peer.get()) ? GST_FLOW_EOS : GST_FLOW_OK;
}

// The base class calls this after each input, and again for as long as frames come out.
GstFlowReturn generate_output(GstBaseTransform *self, GstBuffer **out) {
  Owned<GstBuffer> in(std::exchange(self->queued_buf, nullptr));
  if (!state_of(self).stream || !stream_of(self).has_caps()) return in ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_OK;
  stream_of(self).set_backwards(self->segment.rate < 0);
  if (in) stream_of(self).add_input(std::move(in));
  if (!attempt(self, [&] { *out = stream_of(self).next_output().release(); })) return GST_FLOW_ERROR;
  if (*out) {
    gst_base_transform_set_passthrough(self, stream_of(self).passed_through());
    publish_placement(self);
  } else {
    forward_waiting_events(self);
    if (const Owned<GstBuffer> skipped = stream_of(self).take_skipped_frame())
      return push_gap(self->srcpad, skipped.get());
  }
  return GST_FLOW_OK;
}

// Pushes the frames that have been waiting for later ones.
GstFlowReturn drain(GstBaseTransform *self) {
  if (!state_of(self).stream || !stream_of(self).has_caps()) return GST_FLOW_OK;
  stream_of(self).end_input();
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK) {
    GstBuffer *out = nullptr;
    flow = generate_output(self, &out);
    if (!out) break;
    flow = gst_pad_push(self->srcpad, out);
  }
  stream_of(self).flush();
  forward_waiting_events(self);
  return flow;
}

// Whether the frames after `event` are no neighbours of those before it.
bool ends_the_run_of_frames(GstBaseTransform *self, GstEvent *event) {
  const GstEventType type = GST_EVENT_TYPE(event);
  if (type == GST_EVENT_CAPS) {
    GstCaps *caps = nullptr;
    gst_event_parse_caps(event, &caps);
    const Owned<GstCaps> current(gst_pad_get_current_caps(self->sinkpad));
    return !current || !gst_caps_is_equal(caps, current.get());
  }
  return type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT || type == GST_EVENT_SEGMENT_DONE ||
         type == GST_EVENT_GAP || type == GST_EVENT_STREAM_START;
}

gboolean sink_event(GstBaseTransform *self, GstEvent *event) {
  // An event has no way to return that failure upstream.
  if (ends_the_run_of_frames(self, event) && drain(self) == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR(self, GST_FLOW_NOT_NEGOTIATED);
  State &state = state_of(self);
  Owned<GstEvent> taken(event);
  {
    const std::lock_guard lock(state.mutex);
    taken = gstcl::note_orientation(state.properties, std::move(taken));
  }
  if (!GST_EVENT_IS_SERIALIZED(taken.get()) || !state.stream) return state.gate->take_event(std::move(taken));
  if (GST_EVENT_TYPE(taken.get()) == GST_EVENT_FLUSH_STOP) {
    state.stream->flush();
    forward_waiting_events(self);  // The flushing pad keeps the sticky ones.
  }
  if (!state.stream->holds_back_a_frame()) return state.gate->take_event(std::move(taken));
  state.events_after_held_frame.push_back(std::move(taken));
  return TRUE;
}

// Maps pointer and touch events back to the input's coordinates. Those in a border land outside its frame.
gboolean src_event(GstBaseTransform *self, GstEvent *event) {
  std::unique_lock lock(state_of(self).mutex);
  const std::optional<clcore::Placement> placement = state_of(self).pointer_placement;
  lock.unlock();
  gdouble x = 0, y = 0;
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && placement && placement->moves() && !placement->is_empty() &&
      gst_navigation_event_get_coordinates(event, &x, &y)) {
    event = gst_event_make_writable(event);
    const clcore::Point place = placement->to_input({x, y});
    gst_navigation_event_set_coordinates(event, place.x, place.y);
  }
  return base_class()->src_event(self, event);
}

void add_latency(GstBaseTransform *self, GstQuery *query) {
  const GstClockTime delay = state_of(self).latency;
  gboolean is_live = FALSE;
  GstClockTime least = 0, most = 0;
  gst_query_parse_latency(query, &is_live, &least, &most);
  gst_query_set_latency(query, is_live, least + delay, GST_CLOCK_TIME_IS_VALID(most) ? most + delay : most);
}

gboolean query(GstBaseTransform *self, GstPadDirection direction, GstQuery *query) {
  const gchar *type = nullptr;
  if (GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT && gst_query_parse_context_type(query, &type) &&
      g_str_equal(type, GST_CL_CONTEXT_TYPE)) {
    if (const auto context = gstcl::context_in_use(GST_ELEMENT(self))) {
      gst_query_set_context(query, gstcl::as_gst_context(context.get(), false).get());
      return TRUE;
    }
  }
  // Upstream asks this to get all its buffers back.
  if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN) drain(self);
  if (!base_class()->query(self, direction, query)) return FALSE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY) add_latency(self, query);
  return TRUE;
}

// Output always comes from the stream's own pool, so downstream's is neither started nor waited for.
gboolean decide_allocation(GstBaseTransform *self, GstQuery *query) {
  stream_of(self).note_downstream(query);
  while (gst_query_get_n_allocation_pools(query) > 0) gst_query_remove_nth_allocation_pool(query, 0);
  return TRUE;
}

gboolean propose_allocation(GstBaseTransform *self, GstQuery *, GstQuery *query) {
  if (!state_of(self).stream) return FALSE;
  if (state_of(self).idle && !stream_of(self).must_deliver_to_device()) return gst_pad_peer_query(self->srcpad, query);
  return attempt(self, [&] { stream_of(self).propose_allocation(query); });
}

void before_transform(GstBaseTransform *self, GstBuffer *buffer) {
  if (const GstClockTime time = gstcl::stream_time(GST_ELEMENT(self), buffer); GST_CLOCK_TIME_IS_VALID(time))
    gst_object_sync_values(GST_OBJECT(self), time);
  if (state_of(self).stream && update_properties(self)) {
    gst_base_transform_reconfigure_src(self);
    gst_base_transform_reconfigure_sink(self);
  }
}

GstFlowReturn submit_input_buffer(GstBaseTransform *self, gboolean is_discont, GstBuffer *buffer) {
  Owned<GstBuffer> in(buffer);
  gstcl::CapsGate &gate = *state_of(self).gate;
  // Such a buffer only marks the passing of time. Few elements expect one, and all know the event.
  const bool is_gap = GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
  if (is_gap || GST_BUFFER_IS_DISCONT(buffer) || gate.has_refused_caps())
    if (const GstFlowReturn flow = drain(self); flow != GST_FLOW_OK) return flow;
  if (!gate.lets_frames_through())
    return GST_PAD_IS_FLUSHING(self->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
  if (is_gap) return push_gap(self->srcpad, buffer);
  const GstFlowReturn flow = base_class()->submit_input_buffer(self, is_discont, in.release());
  // A frame that was too late leaves a hole between its neighbours.
  if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED)
    if (const GstFlowReturn drained = drain(self); drained != GST_FLOW_OK) return drained;
  if (flow == GST_FLOW_NOT_NEGOTIATED)
    if (const Owned<GstCaps> caps{gst_pad_get_current_caps(self->sinkpad)}) gate.report(caps.get());
  return flow;
}

void init_kind_class(gpointer klass, gpointer data) {
  const auto &kind = *static_cast<const gstcl::ElementKind *>(data);
  static_cast<GstClVideoElementClass *>(klass)->kind = &kind;
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  guint id = kFirstOwnProperty;
  for (GParamSpec *spec : kind.properties()) g_object_class_install_property(G_OBJECT_CLASS(klass), id++, spec);

  GstElementClass *const element = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(element, kind.long_name, kind.classification, kind.description,
                                        "The gst-clvideo authors");
  for (const auto &[name, direction] : {std::pair("sink", GST_PAD_SINK), {"src", GST_PAD_SRC}}) {
    const Owned<GstCaps> caps = gstcl::template_caps(*kind.rules({}), direction);
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    gst_element_class_add_pad_template(element, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
  }
}

void init_kind_instance(GTypeInstance *self, gpointer klass) {
  state_of(self).gate = std::make_unique<gstcl::CapsGate>(
      GST_BASE_TRANSFORM(self), [self] { return rules_of(self); }, base_class()->sink_event);
  guint count = 0;
  g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_CLASS(klass), &count);
  for (GParamSpec *spec : std::span(specs, count))
    if (spec->owner_type == G_TYPE_FROM_CLASS(klass)) state_of(self).properties.reset(spec);
}

}  // namespace

static void gst_cl_video_element_init(GstClVideoElement *self) {
  self->state = new State;
  gst_base_transform_set_qos_enabled(&self->parent, TRUE);
}

static void gst_cl_video_element_class_init(GstClVideoElementClass *klass) {
  GObjectClass *const object = G_OBJECT_CLASS(klass);
  object->set_property = set_property;
  object->get_property = get_property;
  object->finalize = [](GObject *self) {
    delete &state_of(self);
    G_OBJECT_CLASS(base_class())->finalize(self);
  };
  g_object_class_install_property(
      object, kDeviceProperty,
      g_param_spec_string(
          "device", "Device",
          "The OpenCL device: auto (the pipeline's, else the best GPU, else the CPU), gpu, cpu, an "
          "index or part of a name. GST_CL_DEVICE replaces the default",
          "auto", static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object, kDeviceNameProperty,
      g_param_spec_string("device-name", "Device name", "The OpenCL device in use, from PAUSED on", nullptr,
                          static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));

  GstBaseTransformClass &base = klass->parent;
  base.start = start;
  base.stop = stop;
  base.transform_caps = transform_caps;
  base.fixate_caps = fixate_caps;
  base.set_caps = set_caps;
  base.sink_event = sink_event;
  base.src_event = src_event;
  base.query = query;
  base.decide_allocation = decide_allocation;
  base.propose_allocation = propose_allocation;
  base.before_transform = before_transform;
  base.submit_input_buffer = submit_input_buffer;
  base.generate_output = generate_output;
  // Never called. A class without one is taken to work in place, and sends no allocation query.
  base.transform = [](GstBaseTransform *, GstBuffer *, GstBuffer *) { return GST_FLOW_NOT_SUPPORTED; };
}

GstClockTime gstcl::stream_time(GstElement *element, GstBuffer *buffer) {
  const GstSegment &segment = GST_BASE_TRANSFORM(element)->segment;
  const GstClockTime time = GST_BUFFER_PTS(buffer);
  return segment.format == GST_FORMAT_TIME ? gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time) : time;
}

Owned<GstClContext> gstcl::context_in_use(GstElement *element) {
  if (!G_TYPE_CHECK_INSTANCE_TYPE(element, gst_cl_video_element_get_type())) return nullptr;
  State &state = state_of(element);
  const std::lock_guard lock(state.mutex);
  return Owned<GstClContext>(state.context ? GST_CL_CONTEXT(gst_object_ref(state.context.get())) : nullptr);
}

bool gstcl::register_element(GstPlugin *plugin, const ElementKind &kind) {
  GType type = g_type_from_name(kind.type_name);
  // Registering again would free the factory, to which the class keeps a plain pointer.
  if (const Owned<GstElementFactory> factory(gst_element_factory_find(kind.name));
      type && factory && gst_element_factory_get_element_type(factory.get()) == type)
    return true;
  if (!type) {
    const GTypeInfo info{.class_size = sizeof(GstClVideoElementClass),
                         .class_init = init_kind_class,
                         .class_data = &kind,
                         .instance_size = sizeof(GstClVideoElement),
                         .instance_init = init_kind_instance};
    type = g_type_register_static(gst_cl_video_element_get_type(), kind.type_name, &info, GTypeFlags{});
    const GInterfaceInfo no_methods{};
    if (kind.interface) g_type_add_interface_static(type, kind.interface(), &no_methods);
  }
  return gst_element_register(plugin, kind.name, GST_RANK_NONE, type);
}
