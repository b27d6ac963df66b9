// SPDX-License-Identifier: LGPL-2.1-or-later
// What one row of the benchmark times.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "clcore/video/format.hpp"
#include "clcore/video/resampling.hpp"

namespace bench {

struct Size {
  int width = 0, height = 0;

  // "1080p" or "1366x768".
  static Size parse(const std::string &text);
  [[nodiscard]] std::string name() const;
  [[nodiscard]] double area() const { return static_cast<double>(width) * height; }
  bool operator==(const Size &) const = default;
};

enum class Task {
  kConvert,
  kMedian,
  kSobel,
  kScale,
  kToneMap,
  kTurn,
  kDeinterlace,
  kBlur,
  kMorphology,
  kInRange,
  kDebayer,
  kKernel,
  kRegions
};

// The work of one element. Empty strings leave it at its defaults.
struct Step {
  Task task = Task::kConvert;
  std::string output;  // The format; empty keeps the input's
  std::string mode;  // The value of chroma-filter or alpha-mode, of mode, method, operation or gamma; or "pq" or "hlg"
  int radius = 1;
  Size size;            // Of a scaler's output, or of a quarter turn's before it is turned
  bool tensor = false;  // Letterboxed and normalised
  double sigma = 1;
};

inline constexpr std::array<double, 3> kTensorMean{0.485, 0.456, 0.406}, kTensorDeviation{0.229, 0.224, 0.225};
inline constexpr int kLowThreshold = 50, kHighThreshold = 150;
inline constexpr std::array<uint8_t, 3> kLowBounds{20, 90, 40}, kHighBounds{120, 255, 200};

// Sixteen squares of different sizes, from a twelfth to a third of the frame's height.
std::vector<clcore::Rect> regions_in(Size frame);

enum class Interface { kPush, kApp, kDevice, kKernel };
inline constexpr std::array kInterfaceNames{"push", "app", "device", "kernel"};

// A target beyond the rule that holds for every row.
struct Goal {
  enum class Kind {
    kTimesPeer,      // At least `limit` times as fast as the fastest peer whose name matches `peers`
    kMicroseconds,   // At most `limit` a frame
    kPixelCost,      // At most `limit` times the baseline's time for each pixel; 0 only reports it
    kFixedCost,      // At most `limit` microseconds more than the baseline's time for as many pixels
    kProcessorTime,  // At most `limit` times the fastest peer's
  };
  Kind kind;
  double limit;
  std::string peers;
};

struct Row {
  std::string input;
  std::vector<Step> steps;
  Size size{1920, 1080};
  Interface interface = Interface::kPush;
  bool plain_memory = false;  // Else frames come from the pool that the first element proposes
  bool natural = false;       // Else noise
  bool translucent = false;   // Else a scaler gets opaque pixels, since no peer weights by alpha
  int streams = 1;
  bool first_frame = false;
  std::optional<Size> baseline;  // If set, the rival is one stream of ours at this size, and no peer
  std::vector<Goal> goals;
  std::string section;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool stays_on_device() const { return interface >= Interface::kDevice; }
  // How many buffers every contender goes round. A pipeline's pool hands the same output out again.
  [[nodiscard]] int input_count() const { return first_frame ? 1 : stays_on_device() ? 16 : 8; }
  [[nodiscard]] int output_count() const;
};

// A frame's format, size and default layout.
struct Picture {
  Picture(const std::string &format_name, Size size);

  [[nodiscard]] const std::string &name() const { return format->name; }
  [[nodiscard]] std::string caps() const;

  const clcore::Format *format;
  Size size;
  std::array<size_t, clcore::kMostPlanes> offset{};
  std::array<int, clcore::kMostPlanes> stride{};
  size_t bytes = 0;
  std::string colorimetry = "bt709";  // Of YUV
  bool interlaced = false;
};

// A step with the frames on its two sides.
struct Stage : Step {
  Picture in, out;

  // Whether a peer that only repeats or averages chroma does the same work.
  [[nodiscard]] bool allows_nearest_chroma() const;
  [[nodiscard]] bool changes_alpha() const { return mode.ends_with("premultiply"); }
  [[nodiscard]] bool enlarges() const { return out.size.width > in.size.width; }
  // Where the picture lies in the output.
  [[nodiscard]] clcore::Rect placed() const;
};

std::vector<Stage> stages_of(const Row &row);

// Every row, in the order of a whole run.
std::vector<Row> all_rows(bool gpu);

}  // namespace bench
