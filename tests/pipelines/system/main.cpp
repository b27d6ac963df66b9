// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests with other projects' elements, other processes and huge frames.
#include "tests/pipelines/common/process.hpp"

int main(int argc, char **argv) { return pipelines::run_tests(argc, argv, {.hold_device = true}); }
