// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "bench/contender.hpp"
#include "bench/results.hpp"
#include "bench/supervisor.hpp"

namespace bench {

struct Session {
  const Device &device;
  double seconds;  // For each contender in each row
  bool ours_only;
  std::string picture_file;
  const Output &output;
  Progress &progress;
  const Crashes &crashes;

  [[nodiscard]] Job job_for(const Row &row) const {
    return {device, row, stages_of(row), make_frame(row, picture_file)};
  }
};

// Times this plugin, the ceiling and the peers in turn. Throws if this plugin fails; a peer that fails is skipped.
Result measure(const Session &session, const Row &row);

// Runs one small frame of the row, which leaves its programs in the driver's cache.
void prebuild(const Session &session, Row row);

// Runs this program again with `arguments`, on an empty driver cache and then on the cache that this leaves.
Result measure_first_frame(const Row &row, const std::vector<std::string> &arguments);

// That program's part: prints the time that the device took to open, and then times one frame.
void print_first_frame(const Session &session, const Row &row, double opening_microseconds);

// The wall and processor time of `work`.
Timing time_of(const std::function<void()> &work);

// The hardware, and the versions of this plugin and its peers.
Facts describe_machine(const Device &device);

}  // namespace bench
