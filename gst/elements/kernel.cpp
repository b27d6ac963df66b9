// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>

#include "clcore/error.hpp"
#include "clcore/operations/user/kernel.hpp"
#include "gst/elements/list.hpp"
#include "gst/kernel_text.hpp"

namespace gstcl {
namespace {

using clcore::UserKernel;

struct Rules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool takes(const clcore::Format &format) const override {
    return format.model == clcore::Model::kRgb || format.model == clcore::Model::kGrey;
  }
};

std::vector<GParamSpec *> properties() {
  const auto flags = static_cast<GParamFlags>(kLiveProperty & ~GST_PARAM_CONTROLLABLE);
  return {g_param_spec_string("source", "Source",
                              "OpenCL C that defines float4 pixel(Frame in, int x, int y, float seconds, float16 "
                              "parameters). It is as trusted as the program itself",
                              nullptr, flags),
          g_param_spec_string("location", "Location", "A file with that text, unless source is set", nullptr, flags),
          numbers_property("parameters", "Parameters", "Up to 16 numbers for the function. The rest are 0")};
}

float stream_seconds(GstElement *element, GstBuffer *buffer) {
  const GstClockTime time = stream_time(element, buffer);
  return GST_CLOCK_TIME_IS_VALID(time) ? static_cast<float>(static_cast<double>(time) / GST_SECOND) : 0;
}

// Keeps the last text that has built, and tries a new one just once.
class Texts {
 public:
  explicit Texts(GstElement *element) : element_(element) {}

  clcore::Operation &operator()(clcore::OperationCache &operations, const Job &job, const CurrentFrame &current) {
    if (current.before == CurrentFrame::Before::kPassedThrough) good_ = std::make_shared<std::string>(kCopying);
    UserKernel::Settings settings{job.in->encoding, good_, stream_seconds(element_, current.buffer)};
    std::ranges::copy(job.properties.checked_numbers("parameters", 0, settings.parameters.size(), "at most 16 numbers"),
                      settings.parameters.begin());
    const char *const source = job.properties.text("source"), *const location = job.properties.text("location");
    if (tried_ == job.properties.texts_set()) return operations.get<UserKernel>(settings);
    try {
      settings.text = std::make_shared<std::string>(source     ? kernel_text(source, "\"source\"")
                                                    : location ? kernel_text_from_file(location)
                                                               : kCopying);
      operations.get<UserKernel>(settings);
      good_ = settings.text;
    } catch (const clcore::Error &error) {
      if (current.before == CurrentFrame::Before::kNothing || error.kind != clcore::Error::Kind::kBadSetting) throw;
      g_autofree gchar *why = g_utf8_make_valid(error.what(), -1);
      GST_ELEMENT_WARNING(element_, LIBRARY, SETTINGS, ("The last good kernel goes on. %s", why), (nullptr));
      settings.text = good_;
    }
    tried_ = job.properties.texts_set();
    return operations.get<UserKernel>(settings);
  }

 private:
  static constexpr const char *kCopying =
      "float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) { return read_pixel(in, x, y); }";

  GstElement *element_;
  std::optional<int> tried_;
  std::shared_ptr<const std::string> good_ = std::make_shared<std::string>(kCopying);
};

}  // namespace

const ElementKind kKernel{
    .name = "clkernel",
    .type_name = "GstClKernel",
    .long_name = "OpenCL kernel",
    .classification = "Filter/Effect/Video",
    .description = "Runs your own OpenCL C function on each pixel of RGB or grey video, on a GPU or the CPU",
    .rules = make_rules<Rules>,
    .properties = properties,
    .new_frame_operation = [](GstElement *element) -> FrameOperation { return Texts(element); },
    .is_idle = [](const Job &job) { return !job.properties.text("source") && !job.properties.text("location"); },
    .unused_property = [](const Job &job) -> const char * {
      return job.properties.text("source") && job.properties.text("location")
                 ? "\"location\" is ignored while \"source\" is set"
                 : nullptr;
    }};

}  // namespace gstcl
