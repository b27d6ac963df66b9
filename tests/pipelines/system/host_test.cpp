// SPDX-License-Identifier: LGPL-2.1-or-later
// The plugin as a guest in another program. The checks themselves are in host.cpp.
#include "programs.hpp"

namespace pipelines {
namespace {

testing::AssertionResult passes(const std::string &scene, Program::Variables variables = {}) {
  const TemporaryFolder cold_cache;
  variables.insert({{"POCL_CACHE_DIR", cold_cache.path}, {"CUDA_CACHE_PATH", cold_cache.path}});
  return Program({companion("pipelines-host"), scene}, variables).exits_with(0);
}

TEST(Host, KeepsItsSignalsAndEnvironment) { EXPECT_TRUE(passes("signals")); }

// Without PoCL's own handler, as on Arm, LLVM installs its handlers only when it first compiles.
TEST(Host, MayHandleASignalWhileAKernelCompiles) {
  for (const char *early : {"1", "0"}) EXPECT_TRUE(passes("hang-up", {{"POCL_SIGFPE_HANDLER", early}})) << early;
}

TEST(Host, HasPinnedThreadsOnlyWhileWeRunInOurOwnContext) {
  SKIP_UNLESS_POCL();
  EXPECT_TRUE(passes("threads", {{"POCL_AFFINITY", ""}}));
}

TEST(Host, KeepsPlayingWhileAnotherPipelineCompiles) {
  SKIP_UNLESS_POCL();
  EXPECT_TRUE(passes("compile", {{"GST_CL_SCHEDULE", ""}}));
}

}  // namespace
}  // namespace pipelines
