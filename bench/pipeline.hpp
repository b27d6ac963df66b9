// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "bench/contender.hpp"

namespace bench {

// Feeds the job's frames to `elements`, a gst-launch line, through the row's interface, and reads what comes out.
Run through_pipeline(const Job &job, const std::string &elements);

}  // namespace bench
