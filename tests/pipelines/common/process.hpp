// SPDX-License-Identifier: LGPL-2.1-or-later
// What the test programs need of their own process.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace pipelines {

struct Setup {
  bool layer = false;        // Puts the layer in, and requires at the end that no OpenCL object is left
  bool hold_device = false;  // Keeps the default context open, with its programs, from the first test to the last
};
int run_tests(int argc, char **argv, const Setup &setup);

// The variable CLVIDEO_TEST_`name` as a number.
int setting(const char *name, int fallback);
// `full`, or `brief` where CLVIDEO_TEST_BRIEF=1 asks for a run that suits a simulator.
inline int unless_brief(int full, int brief) { return setting("BRIEF", 0) ? brief : full; }

// Sets or, given null, unsets an environment variable for a while. Only use it while no pipeline runs.
class ScopedVariable {
 public:
  ScopedVariable(const char *name, const char *value);
  ScopedVariable(const ScopedVariable &) = delete;
  ~ScopedVariable();

 private:
  const char *name_;
  std::optional<std::string> old_;
};

// The lines that the clvideo debug category logs while this lives.
class DebugLog {
 public:
  DebugLog();
  DebugLog(const DebugLog &) = delete;
  ~DebugLog();
  int count(const std::string &start) const;
};

size_t resident_bytes();
int open_descriptors();

}  // namespace pipelines
