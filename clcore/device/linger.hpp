// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>

namespace clcore {

class Context;

// Keeps a context of our own, and so its programs, for GST_CL_LINGER seconds more, in place of any that is kept now.
// The next pipeline then starts in a millisecond or two. Keeping it for good would hold a GPU's memory, and keep a
// laptop's GPU awake.
void linger(std::shared_ptr<Context> context);

}  // namespace clcore
