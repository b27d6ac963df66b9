// SPDX-License-Identifier: LGPL-2.1-or-later
// The elements under test, and ways to tell whether their frames are right.
#pragma once

#include <deque>
#include <map>

#include "pipeline.hpp"
#include "tests/support/reference.hpp"

namespace pipelines {

// Few formats and modes are used here, since each new one costs a kernel build.
inline constexpr const char *kRgba = "video/x-raw,format=RGBA";
inline constexpr const char *kSmallRgba = "video/x-raw,format=RGBA,width=48,height=24,pixel-aspect-ratio=1/1";
Video small_video();

// Within 1 code. The pixel tests judge finer points, such as bias.
testing::AssertionResult is_close(const Picture &actual, const Picture &exact);

// An element or a chain, with what it should do.
struct Subject {
  // The first element is called `label`, and the closing caps filter `label`-end.
  std::string launch(const std::string &label = "filter") const;
  std::string factory() const { return first.substr(0, first.find(' ')); }
  testing::AssertionResult turned(const Picture &input, const Picture &output) const;
  testing::AssertionResult turned(const Picture &input, const Frame &output) const {
    return turned(input, output.picture());
  }

  std::string name, first, rest, out_caps;
  std::function<Picture(const Picture &input, const Video &to)> reference;
};
inline void PrintTo(const Subject &subject, std::ostream *stream) { *stream << subject.name; }

Subject converter(const ConvertOptions &options = {}, const std::string &out_caps = kRgba);
Subject median_filter(const MedianOptions &options = {});
Subject sobel_filter(const SobelOptions &options = {});
Subject scaler(const ScaleOptions &options = {}, const std::string &out_caps = kSmallRgba);
// NV12 to I420, median and Sobel, with `link` between them.
Subject chain_of_three(const std::string &link = "!");
Subject blur_filter(const BlurOptions &options);
Subject morphology_filter(const MorphologyOptions &options);
// Between them they have clblur, clmorphology, clinrange, clkernel, cldebayer and the overlay. They take YUV.
std::vector<Subject> vision_chains();
// The converters, the median and Sobel.
std::vector<Subject> each_element();
std::vector<Subject> each_element_and_a_chain();

// Sets on `element` the properties of `subject`'s first element.
void apply_properties(const Subject &subject, GstElement *element);

// A videotestsrc "source", and a caps filter "size", for Film::paint().
std::string blank_source(const Video &video, const std::string &properties = "");

// A stream of noise in which a frame's pixels follow from its timestamp, so that a stale one shows. The pictures
// repeat, and each result is compared with the reference once, and from then on with that result. Thread-safe.
class Film {
 public:
  explicit Film(int pictures = 5) : pictures_(pictures) {}

  // In plain memory.
  Owned<GstBuffer> frame(const Video &video, int index);
  // Overwrites the frames of blank_source(), which come from the pool that it was offered.
  void paint(const Pipeline &pipeline);
  testing::AssertionResult check(const Subject &subject, const Frame &frame, int index);

 private:
  struct Shot {
    Video video;
    int phase;
    std::vector<uint8_t> bytes;
    std::map<std::string, std::vector<uint8_t>> results;
  };
  Shot &shot(const Video &video, int index, guint64 &id);

  const int pictures_;
  std::mutex mutex_;
  std::deque<Shot> shots_;  // A buffer carries its place here in GST_BUFFER_OFFSET_END.
};

// Compares each frame that leaves a subject with the one that entered it, whatever its neighbours are.
class Witness {
 public:
  Witness(const Subject &subject, const Pipeline &pipeline, const std::string &label = "filter");
  Witness(const Subject &subject, GstPad *sink, GstPad *source);
  int frames() const;
  // The formats and sizes that entered, in order, as in "I420 64x48".
  std::vector<std::string> inputs() const;

 private:
  struct Record;
  std::shared_ptr<Record> record_;
};

}  // namespace pipelines
