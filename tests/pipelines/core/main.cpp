// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests with small frames and only GStreamer's basic elements, which suit sanitizers and simulators.
//
// CLVIDEO_TEST_DELAY_MS holds each command back that long, so that work is still in flight when a test moves on.
#include "tests/pipelines/common/process.hpp"
#include "tests/pipelines/layer/layer.hpp"

int main(int argc, char **argv) {
  const int delay = pipelines::setting("DELAY_MS", 0);
  layer::delay_commands(std::chrono::milliseconds(delay));
  return pipelines::run_tests(argc, argv, {.layer = delay > 0, .hold_device = true});
}
