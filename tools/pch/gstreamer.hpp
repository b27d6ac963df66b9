// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gst/video/video.h>

#include "standard.hpp"
