// SPDX-License-Identifier: LGPL-2.1-or-later
// Other programs, their folders, and the elements of other projects.
#pragma once

#include <gio/gio.h>
#include <gst/clvideo/clvideo.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>

#include "tests/pipelines/common/pipeline.hpp"

namespace pipelines {

// The first of these factories that is not installed, or "".
inline std::string first_absent(const std::vector<std::string> &factories) {
  for (const std::string &name : factories) {
    if (!Owned<GstElementFactory>(gst_element_factory_find(name.c_str()))) return name;
  }
  return "";
}
#define SKIP_WITHOUT(...) \
  if (const std::string absent = first_absent({__VA_ARGS__}); !absent.empty()) GTEST_SKIP() << "no element " << absent

#define SKIP_WITHOUT_PROGRAM(name) \
  if (!Owned<gchar>(g_find_program_in_path(name))) GTEST_SKIP() << "no program " << (name)

inline bool device_is_pocl() {
  const Owned<GstClContext> context(gst_cl_context_new(nullptr, nullptr));
  cl_device_id device = gst_cl_context_get_device(context.get());
  cl_device_type type = 0;
  char version[256] = "";
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, nullptr);
  return (type & CL_DEVICE_TYPE_CPU) && std::string_view(version).contains("PoCL");
}
#define SKIP_UNLESS_POCL() \
  if (!device_is_pocl()) GTEST_SKIP() << "the device is not PoCL's"

// Finds a file that was built with this program: beside it, or where an installation would put it.
inline std::string companion(const std::string &name) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  return fs::exists(folder / name) ? folder / name : folder / ".." / "lib" / name;
}

class TemporaryFolder {
 public:
  TemporaryFolder() : path(Owned<gchar>(g_dir_make_tmp("clvideo-XXXXXX", nullptr)).get()) {}
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::string operator/(const std::string &name) const { return path / name; }

  const std::filesystem::path path;
};

// A child process, which is killed if it outlives this.
class Program {
 public:
  using Variables = std::map<std::string, std::string>;  // An empty value unsets one.

  explicit Program(const std::vector<std::string> &command, const Variables &variables = {}) {
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_stdout_file_path(launcher, (folder_ / "output").c_str());
    g_subprocess_launcher_set_cwd(launcher, folder_.path.c_str());
    for (const auto &[name, value] : variables) {
      g_subprocess_launcher_unsetenv(launcher, name.c_str());
      if (!value.empty()) g_subprocess_launcher_setenv(launcher, name.c_str(), value.c_str(), TRUE);
    }
    std::vector<const char *> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), &std::string::c_str);
    g_autoptr(GError) error = nullptr;
    process_.reset(g_subprocess_launcher_spawnv(launcher, words.data(), &error));
    if (!process_) throw std::runtime_error(error->message);
  }
  Program(const Program &) = delete;
  ~Program() { end_with(SIGKILL); }

  // The exit status, or minus the signal that ended it. One that hangs is killed.
  int status() {
    if (!eventually([&] { return !g_subprocess_get_identifier(process_.get()); })) send(SIGKILL);
    return end_with(0);
  }
  void send(int signal) { g_subprocess_send_signal(process_.get(), signal); }
  // All that it has printed so far.
  std::string output() const {
    g_autofree gchar *text = nullptr;
    return g_file_get_contents((folder_ / "output").c_str(), &text, nullptr, nullptr) ? text : "";
  }
  testing::AssertionResult exits_with(int expected) {
    const int actual = status();
    return testing::AssertionResult(actual == expected) << "status " << actual << '\n' << output();
  }

 private:
  int end_with(int signal) {
    GSubprocess *process = process_.get();
    if (signal) send(signal);
    g_subprocess_wait(process, nullptr, nullptr);
    return g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process)
                                               : -g_subprocess_get_term_sig(process);
  }

  TemporaryFolder folder_;
  std::unique_ptr<GSubprocess, void (*)(gpointer)> process_{nullptr, g_object_unref};
};

}  // namespace pipelines
