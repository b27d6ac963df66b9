// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs elements under GstHarness.
#pragma once

#include <gst/check/gstharness.h>
#include <gtest/gtest.h>

#include "buffers.hpp"

namespace support {

struct Output {
  Picture picture;  // Described by the output caps
  Owned<GstBuffer> buffer;
  Owned<GstCaps> caps;
};

class Harness {
 public:
  // `launch` is an element or a chain, as for gst-launch-1.0. `out_caps` need not be fixed.
  Harness(const std::string &launch, const std::string &in_caps, const std::string &out_caps = "video/x-raw");
  ~Harness();

  GstHarness *get() const { return harness_.get(); }
  // The element made by this factory.
  Owned<GstElement> element(const char *factory) const;

  GstFlowReturn push(Owned<GstBuffer> buffer);
  // Throws std::runtime_error if no frame is waiting.
  Output pull();
  // Pushes and pulls. Throws std::runtime_error, with any errors from the bus, if no frame comes out.
  Output process(Owned<GstBuffer> buffer);
  Picture process(const Picture &input) { return process(pack(input)).picture; }

  // The text of each error posted since the last call. Other messages are dropped.
  std::vector<std::string> errors() { return messages(GST_MESSAGE_ERROR); }
  std::vector<std::string> warnings() { return messages(GST_MESSAGE_WARNING); }

 private:
  std::vector<std::string> messages(GstMessageType type);

  Owned<GstBus> bus_;
  std::unique_ptr<GstHarness, void (*)(GstHarness *)> harness_;
};

// One picture through a new harness.
Picture run(const std::string &launch, const Picture &input, const Video &to);

// Starts GStreamer and holds the device open for a whole test program, so that its kernels are compiled once:
//   const auto *const kDevice = testing::AddGlobalTestEnvironment(new support::DeviceEnvironment);
class DeviceEnvironment : public testing::Environment {
 public:
  void SetUp() override;
  void TearDown() override;

 private:
  Owned<GstElement> holder_;
};

}  // namespace support
