// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/supervisor.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <memory>
#include <vector>

#include "bench/results.hpp"
#include "clcore/text.hpp"

namespace bench {
namespace {

// The child leaves without running destructors, which drivers do not expect while their threads live.
pid_t start_child(const std::function<void()> &work) {
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start a process");
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    work();
  } catch (const std::exception &error) {
    std::cerr << "clvideo-bench: " << error.what() << std::endl;
    _exit(1);
  }
  _exit(0);
}

int wait_for(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace

void Output::write(const std::string &for_console, const std::string &for_file) const {
  std::cout << for_console << std::flush;
  if (!file.empty() && !(std::ofstream(file, std::ios::app) << for_file))
    throw std::runtime_error("cannot write " + file);
}

void Output::skip(const std::string &why) const {
  const std::string line = why.substr(0, why.find('\n'));
  write("skipped: " + line + "\n", file_skip(line));
}

void Progress::enter(const std::string &who, const std::string &row_name) {
  who_ = row_name_ = {};
  who.copy(who_.data(), who_.size() - 1);
  row_name.copy(row_name_.data(), row_name_.size() - 1);
  alarm(60);
}

int supervise(const Output &output, const std::function<void(Progress &, const Crashes &)> &work) {
  void *page = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::runtime_error("cannot share memory");
  const auto unmap = [](Progress *shared) { munmap(shared, sizeof *shared); };
  const std::unique_ptr<Progress, decltype(unmap)> progress(new (page) Progress);
  for (Crashes crashes;;) {
    const int status = wait_for(start_child([&] { work(*progress, crashes); }));
    if (status == 0) return progress->failures == 0 ? 0 : 1;
    const std::string who = progress->who();
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (who.empty() && signal != 0) throw std::runtime_error(clcore::cat("the start failed: ", strsignal(signal)));
    if (who.empty()) return 1;
    output.skip(clcore::cat(who, ", in ", progress->row_name(), ": ",
                            signal == SIGALRM ? "no answer in a minute"
                            : signal          ? strsignal(signal)
                                              : "it exited"));
    if (crashes.row != progress->row) crashes.in_this_row.clear();
    crashes.row = progress->row;
    crashes.all.insert(who);
    if (!crashes.in_this_row.insert(who).second) return 1;
  }
}

void in_parallel(int count, const std::function<void(int)> &work) {
  std::vector<pid_t> children(count);
  for (int i = 0; i < count; i++)
    children[i] = start_child([&] {
      try {
        work(i);
      } catch (const std::exception &) {
        _exit(1);
      }
    });
  for (const pid_t child : children) wait_for(child);
}

}  // namespace bench
