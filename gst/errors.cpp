// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/errors.hpp"

#include "clcore/error.hpp"

namespace gstcl {
namespace {

std::pair<GQuark, gint> code_of(const clcore::Error &error) {
  using enum clcore::Error::Kind;
  switch (error.kind) {
    case kNoDevice: return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND};
    case kNoMemory: return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT};
    case kBadFrame: return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
    case kBadSetting: return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS};
    case kDriver: break;
  }
  return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
}

}  // namespace

void post_current_error(GstElement *element) {
  const clcore::Error error = clcore::current_error();
  const auto [domain, code] = code_of(error);
  gst_element_message_full(element, GST_MESSAGE_ERROR, domain, code, g_utf8_make_valid(error.what(), -1),
                           g_utf8_make_valid(error.detail.c_str(), -1), __FILE__, GST_FUNCTION, __LINE__);
}

void set_current_error(GError **out) {
  const clcore::Error error = clcore::current_error();
  const auto [domain, code] = code_of(error);
  g_set_error_literal(out, domain, code, error.what());
}

}  // namespace gstcl
