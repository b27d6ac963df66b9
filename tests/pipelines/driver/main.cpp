// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests in which the layer makes the driver fail, or stands in for other devices.
#include "tests/pipelines/common/process.hpp"

int main(int argc, char **argv) { return pipelines::run_tests(argc, argv, {.layer = true}); }
