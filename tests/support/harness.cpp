// SPDX-License-Identifier: LGPL-2.1-or-later
#include "harness.hpp"

#include <iostream>
#include <stdexcept>

namespace support {

Harness::Harness(const std::string &launch, const std::string &in_caps, const std::string &out_caps)
    : bus_(gst_bus_new()), harness_(nullptr, gst_harness_teardown) {
  GError *raw_error = nullptr;
  GstElement *parsed =
      gst_parse_bin_from_description_full(launch.c_str(), TRUE, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &raw_error);
  const Owned<GError> error(raw_error);
  if (!parsed) throw std::runtime_error(launch + ": " + error->message);
  const Owned<GstElement> bin(GST_ELEMENT(gst_object_ref_sink(parsed)));
  gst_element_set_bus(bin.get(), bus_.get());
  harness_.reset(gst_harness_new_with_element(bin.get(), "sink", "src"));
  gst_harness_set_caps_str(get(), in_caps.c_str(), out_caps.c_str());
}

Owned<GstElement> Harness::element(const char *factory) const {
  return Owned<GstElement>(gst_harness_find_element(get(), factory));
}

GstFlowReturn Harness::push(Owned<GstBuffer> buffer) { return gst_harness_push(get(), buffer.release()); }

Output Harness::pull() {
  Owned<GstBuffer> buffer(gst_harness_try_pull(get()));
  if (!buffer) throw std::runtime_error("no frame came out");
  Owned<GstCaps> caps(gst_pad_get_current_caps(get()->sinkpad));
  Picture picture = unpack(buffer.get(), video_from_caps(caps.get()));
  return {std::move(picture), std::move(buffer), std::move(caps)};
}

Output Harness::process(Owned<GstBuffer> buffer) {
  const GstFlowReturn flow = push(std::move(buffer));
  if (flow == GST_FLOW_OK) return pull();
  std::string text = gst_flow_get_name(flow);
  for (const std::string &error : errors()) text += "\n" + error;
  throw std::runtime_error(text);
}

std::vector<std::string> Harness::messages(GstMessageType type) {
  std::vector<std::string> texts;
  while (const Owned<GstMessage> message{gst_bus_pop_filtered(bus_.get(), type)}) {
    GError *error = nullptr;
    gchar *debug = nullptr;
    (type == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(message.get(), &error, &debug);
    const Owned<GError> owned_error(error);
    const Owned<gchar> owned_debug(debug);
    texts.push_back(std::string(error->message) + "\n" + (debug ? debug : ""));
  }
  return texts;
}

Picture run(const std::string &launch, const Picture &input, const Video &to) {
  return Harness(launch, input.video.caps(), to.caps()).process(input);
}

// Unread messages hold the bin, which holds the bus.
Harness::~Harness() { gst_bus_set_flushing(bus_.get(), TRUE); }

void DeviceEnvironment::SetUp() {
  gst_init(nullptr, nullptr);
  GstElement *element = gst_element_factory_make("clcvtcolor", nullptr);
  ASSERT_NE(element, nullptr) << "the clvideo plugin is not on GST_PLUGIN_PATH";
  holder_.reset(GST_ELEMENT(gst_object_ref_sink(element)));
  ASSERT_EQ(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_SUCCESS) << "no OpenCL device opens";
  gchar *raw_name = nullptr;
  g_object_get(element, "device-name", &raw_name, nullptr);
  const Owned<gchar> name(raw_name);
  std::cout << "Device: " << (name ? name.get() : "unnamed") << '\n';
}

void DeviceEnvironment::TearDown() {
  if (holder_) gst_element_set_state(holder_.get(), GST_STATE_NULL);
  holder_.reset();
  gst_deinit();  // The leaks tracer reports here
}

}  // namespace support
