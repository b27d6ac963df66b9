// SPDX-License-Identifier: LGPL-2.1-or-later
// An OpenCL driver so broken that loading it ends the process.
#include <cstdlib>

namespace {
__attribute__((constructor)) void abort_when_loaded() { std::abort(); }
}  // namespace
