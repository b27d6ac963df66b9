// SPDX-License-Identifier: LGPL-2.1-or-later
#include "process.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "tests/pipelines/layer/layer.hpp"
#include "tests/support/harness.hpp"

namespace pipelines {
namespace {

std::mutex log_mutex;
std::vector<std::string> log_lines;

void keep_line(GstDebugCategory *category, GstDebugLevel, const gchar *, const gchar *, gint, GObject *,
               GstDebugMessage *message, gpointer) {
  if (!g_str_equal(gst_debug_category_get_name(category), "clvideo")) return;
  const std::lock_guard lock(log_mutex);
  log_lines.emplace_back(gst_debug_message_get(message));
}

class LayerEnvironment : public testing::Environment {
 public:
  void SetUp() override { ASSERT_TRUE(layer::loaded()) << "the ICD loader ignores OPENCL_LAYERS; use ocl-icd 2.3"; }
  void TearDown() override {
    EXPECT_EQ(layer::live_objects(), layer::Counts());
    EXPECT_EQ(layer::host_overlaps(), 0);
  }
};

}  // namespace

int run_tests(int argc, char **argv, const Setup &setup) {
  if (setup.layer) {
    layer::install();
    g_setenv("GST_CL_LINGER", "0", TRUE);  // These tests count what is left, and change the devices between pipelines.
  }
  gst_init(nullptr, nullptr);
  gst_debug_add_log_function(keep_line, nullptr, nullptr);
  testing::InitGoogleTest(&argc, argv);
  if (setup.layer) testing::AddGlobalTestEnvironment(new LayerEnvironment);
  if (setup.hold_device) testing::AddGlobalTestEnvironment(new support::DeviceEnvironment);
  const int status = RUN_ALL_TESTS();
  if (!setup.hold_device) gst_deinit();  // The leaks tracer reports here, or when the device is let go.
  return status;
}

int setting(const char *name, int fallback) {
  const char *value = g_getenv((std::string("CLVIDEO_TEST_") + name).c_str());
  return value ? std::stoi(value) : fallback;
}

ScopedVariable::ScopedVariable(const char *name, const char *value) : name_(name) {
  if (const char *old = g_getenv(name)) old_ = old;
  value ? setenv(name, value, 1) : unsetenv(name);
}

ScopedVariable::~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

DebugLog::DebugLog() {
  gst_debug_set_threshold_for_name("clvideo", GST_LEVEL_DEBUG);
  const std::lock_guard lock(log_mutex);
  log_lines.clear();
}

DebugLog::~DebugLog() { gst_debug_unset_threshold_for_name("clvideo"); }

int DebugLog::count(const std::string &start) const {
  const std::lock_guard lock(log_mutex);
  return static_cast<int>(std::ranges::count_if(log_lines, [&](const auto &line) { return line.starts_with(start); }));
}

size_t resident_bytes() {
  malloc_trim(0);
  size_t mapped_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

int open_descriptors() {
  return static_cast<int>(std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd")));
}

}  // namespace pipelines
