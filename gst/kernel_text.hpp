// SPDX-License-Identifier: LGPL-2.1-or-later
// The text for clkernel, as people save it.
#pragma once

#include <string>

namespace gstcl {

// Both give UTF-8 with Unix line ends and no byte-order mark, and throw if there is no text to be had.
std::string kernel_text_from_file(const char *path);
std::string kernel_text(const std::string &bytes, const std::string &origin);

}  // namespace gstcl
