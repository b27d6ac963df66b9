// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/device/pocl.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "clcore/error.hpp"
#include "clcore/log.hpp"
#include "clcore/text.hpp"

namespace clcore {
namespace {

std::string cache_folder() {
  const char *folder = g_getenv("POCL_CACHE_DIR");
  return folder ? folder : cat(g_get_user_cache_dir(), "/pocl");
}

// It lies beside the library, both where that is built and where it is installed. The program may change its working
// folder later, so this is worked out as the library loads.
const char *const helper_path = []() noexcept {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&cache_folder), &library);
  g_autofree gchar *folder = g_path_get_dirname(library.dli_fname);
  g_autofree gchar *file = g_build_filename(folder, "clvideo-helpers", "precompile", nullptr);
  return g_canonicalize_filename(file, nullptr);
}();

}  // namespace

bool is_pocl(const cl::Platform &platform) {
  return platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
}

bool is_pocl_cpu(const cl::Device &device) {
  return has_type(device, CL_DEVICE_TYPE_CPU) && is_pocl(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()));
}

std::optional<int> pocl_forced_vector_bytes() {
  const char *const library = g_getenv("POCL_KERNELLIB_NAME");
  if (!library) return std::nullopt;
  return g_str_has_prefix(library, "avx512") ? 64 : g_str_has_prefix(library, "avx") ? 32 : 16;
}

std::string pocl_cache_advice() {
  return cat("PoCL compiles into the folder ", cache_folder(),
             ", which must be writable, have room and allow execution: set POCL_CACHE_DIR to one that does");
}

void prepare_pocl_compiler() {
  if (struct statvfs disk{}; statvfs(cache_folder().c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0)
    throw Error(Error::Kind::kNoDevice, "The kernel cache is on a file system mounted noexec. " + pocl_cache_advice());

  // Some builds of PoCL leave LLVM to install its signal handlers in the first compilation, where they would stay for a
  // second. This call installs them now, so that the guard removes them at once.
  if (void *const pocl = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD)) {
    if (void *const install = dlsym(pocl, "LLVMEnablePrettyStackTrace")) reinterpret_cast<void (*)()>(install)();
    dlclose(pocl);
  }
}

bool precompile_for_pocl(const cl::Device &device, const std::string &source, std::span<const size_t> argument_sizes) {
  std::vector<std::string> words{helper_path, device.getInfo<CL_DEVICE_NAME>()};
  for (const size_t size : argument_sizes) words.push_back(cat(size));
  std::vector<char *> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string &word) { return word.data(); });

  // GLib's spawning would copy the process's page tables, and warns if the program reaps its own children.
  const int text = memfd_create("kernel source", MFD_CLOEXEC);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, text, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t helper = 0;
  int status = -1;
  if (pwrite(text, source.data(), source.size(), 0) == std::ssize(source) &&
      posix_spawn(&helper, arguments[0], &files, nullptr, arguments.data(), environ) == 0)
    TEMP_FAILURE_RETRY(waitpid(helper, &status, 0));
  posix_spawn_file_actions_destroy(&files);
  close(text);
  log_line(LogLevel::kSetup, cat("precompile with ", helper_path, status == 0 ? ": done" : ": failed"));
  return status != -1 && WIFSIGNALED(status);
}

}  // namespace clcore
