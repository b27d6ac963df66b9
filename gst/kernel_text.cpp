// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gst/kernel_text.hpp"

#include <glib/gstdio.h>

#include <cerrno>

#include "clcore/error.hpp"
#include "clcore/text.hpp"

namespace gstcl {
namespace {

using clcore::cat;
using clcore::Error;

[[noreturn]] void refuse(const std::string &origin, const char *why) {
  throw Error(Error::Kind::kBadSetting, cat(origin, " ", why));
}

}  // namespace

std::string kernel_text(const std::string &bytes, const std::string &origin) {
  // Windows PowerShell saves UTF-16.
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  gsize size = bytes.size();
  g_autofree gchar *converted =
      is_utf16 ? g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, &size, nullptr) : nullptr;
  std::string text = converted ? std::string(converted, size) : bytes;
  if (text.contains('\0')) refuse(origin, "is not text");
  if (constexpr std::string_view kMark = "\xef\xbb\xbf"; text.starts_with(kMark)) text.erase(0, kMark.size());
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) refuse(origin, "is empty");
  // Bytes in an older encoding can only belong to comments.
  g_autofree gchar *valid = g_utf8_make_valid(text.c_str(), -1);
  g_autoptr(GRegex) line_end = g_regex_new("\r\n?", GRegexCompileFlags{}, GRegexMatchFlags{}, nullptr);
  g_autofree gchar *plain = g_regex_replace_literal(line_end, valid, -1, 0, "\n", GRegexMatchFlags{}, nullptr);
  return plain;
}

std::string kernel_text_from_file(const char *path) {
  constexpr int kMostBytes = 1 << 20;
  const std::string origin = cat("The kernel file \"", path, "\"");
  GStatBuf file{};
  if (g_stat(path, &file) != 0) refuse(origin, cat("cannot be read: ", g_strerror(errno)).c_str());
  if (!S_ISREG(file.st_mode)) refuse(origin, "is not a regular file");
  if (file.st_size > kMostBytes) refuse(origin, "is larger than 1 MiB");
  g_autofree gchar *bytes = nullptr;
  gsize size = 0;
  g_autoptr(GError) error = nullptr;
  if (!g_file_get_contents(path, &bytes, &size, &error))
    refuse(origin, cat("cannot be read: ", error->message).c_str());
  return kernel_text({bytes, size}, origin);
}

}  // namespace gstcl
