// SPDX-License-Identifier: LGPL-2.1-or-later
// How the layer's integrated GPU differs from the driver beneath it.
#pragma once

#include <CL/cl_layer.h>

namespace layer {

bool acts_as_integrated_gpu();

// Shows that GPU, and replaces the entries of `table` in which it differs.
void add_integrated_gpu(cl_icd_dispatch &table);

}  // namespace layer
