// SPDX-License-Identifier: LGPL-2.1-or-later
// How a frame's bytes are cut up and copied, with no device.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "clcore/run/bands.hpp"
#include "clcore/run/parallel_copy.hpp"

namespace {

using namespace clcore;

struct ReadsThreeRowsAhead : Operation {
  void enqueue(Batch &, const Frames &, Rows) override {}
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int out_rows) const override { return out_rows + 3; }
  [[nodiscard]] std::string describe() const override { return {}; }
};

// Counts how often each byte of a frame has been transferred.
struct Tally {
  explicit Tally(const Frame &frame) : frame(frame), counts(frame.planes[0].memory->size()) {}

  void add(const std::vector<MemoryPart> &transfers) {
    for (const MemoryPart &transfer : transfers)
      for (size_t at = transfer.range.begin; at < transfer.range.end; at++) counts[at]++;
  }

  [[nodiscard]] int at_end_of(size_t p, int row) const {
    const Plane &plane = frame.format->planes[p];
    return counts[frame.planes[p].offset + row / plane.row_pixels * frame.planes[p].stride +
                  plane.row_bytes(frame.width) - 1];
  }

  const Frame &frame;
  std::vector<int> counts;
};

TEST(Bands, TransferEachByteOnceAndInTime) {
  std::mt19937 random(1);
  const auto up_to = [&](size_t most) {
    return static_cast<int>(std::uniform_int_distribution<size_t>(1, most)(random));
  };
  for (int trial = 0; trial < 200; trial++) {
    SCOPED_TRACE(trial);
    const int width = up_to(20), height = up_to(150);
    const auto any_frame = [&] {
      return Frame::allocate(nullptr, formats()[up_to(formats().size()) - 1], width, height, false, up_to(8));
    };
    const Frame in = any_frame(), out = any_frame();
    Tally uploaded(in), downloaded(out);
    int done = 0;
    for (const Band &band : cut_into_bands(ReadsThreeRowsAhead(), {in, out}, up_to(height), up_to(6))) {
      ASSERT_EQ(band.rows.begin, done);
      done = band.rows.end;
      uploaded.add(band.inputs);
      downloaded.add(band.outputs);
      for (size_t p = 0; p < in.planes.size(); p++) ASSERT_EQ(uploaded.at_end_of(p, std::min(done + 3, height) - 1), 1);
      for (size_t p = 0; p < out.planes.size() && done < height; p++) ASSERT_EQ(downloaded.at_end_of(p, done), 0);
    }
    ASSERT_EQ(done, height);
    for (const Tally *tally : {&uploaded, &downloaded})
      ASSERT_EQ(tally->counts, std::vector<int>(tally->counts.size(), 1));
  }
}

TEST(ParallelCopy, HasFinishedAllThatCameBeforeAMark) {
  std::vector<uint8_t> from(3'000'001), to(from.size());
  std::ranges::generate(from, std::minstd_rand(1));
  constexpr size_t kFirst = 1'234'567;
  {
    ParallelCopy copy;
    copy.add(to.data(), from.data(), kFirst);
    const size_t mark = copy.mark();
    copy.add(to.data() + kFirst, from.data() + kFirst, from.size() - kFirst);
    copy.start();
    copy.finish(mark);
    EXPECT_TRUE(std::equal(from.begin(), from.begin() + kFirst, to.begin()));
  }
  EXPECT_TRUE(from == to);
}

}  // namespace
