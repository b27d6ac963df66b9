// SPDX-License-Identifier: LGPL-2.1-or-later
// Elements that only the tests have. Each uses a part of the design that no element of the plugin uses.
#include <gst/clvideo/clvideo.h>
#include <gtest/gtest.h>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/convert.hpp"
#include "clcore/operations/separable/filter.hpp"
#include "gst/element_kind.hpp"

namespace {

using namespace clcore;
using gstcl::Job;

// One sample near the output's own.
struct Tap {
  FrameParameter frame;
  int right = 0, down = 0;

  bool operator==(const Tap &) const = default;
};

// How much one sample exceeds another, for each component.
class Excess final : public BlockOperation {
 public:
  struct Settings {
    const Format *format;
    Tap first, second;
    Edges edges;

    bool operator==(const Settings &) const = default;
  };

  Excess(const std::shared_ptr<Context> &context, const Settings &settings)
      : BlockOperation(*context, compose(schedule_of(*context), settings)), settings_(settings) {}
  [[nodiscard]] bool adopt(const Settings &settings) const { return settings == settings_; }
  [[nodiscard]] std::string describe() const override { return "excess"; }

 private:
  static Program compose(const Schedule &schedule, const Settings &settings) {
    const Format &format = *settings.format;
    const Signature::Frame first{settings.first.frame, &format}, second{settings.second.frame, &format},
        out{kOut, &format};
    Source source = first.parameter == second.parameter
                        ? Source(schedule, schedule.filter, Lanes::floats(), {first, out})
                        : Source(schedule, schedule.filter, Lanes::floats(), {first, second, out});
    Body body(source);
    write_block(body, [&](int component, int row) {
      const auto at = [&](const Tap &tap) {
        return Window(body, tap.frame, settings.edges).numbers(component, row + tap.down, tap.right);
      };
      return encode(body, format, component,
                    {body.let("Numbers", cat(at(settings.first), " - ", at(settings.second)))});
    });
    body.finish();
    return std::move(source).finish_blocks();
  }

  Settings settings_;
};

// Weights of 1, 4, 6, 4 and 1 along both axes, with the edges repeated.
class Binomial final : public SeparableFilter {
 public:
  struct Settings {
    Encoding encoding;
    Size size;

    bool operator==(const Settings &) const = default;
  };

  Binomial(const std::shared_ptr<Context> &context, const Settings &settings)
      : SeparableFilter(context, {settings.encoding, settings.encoding}), settings_(settings) {
    set_weights(settings.size, settings.size, {{0, settings.size.width}, {0, settings.size.height}}, taps);
  }
  [[nodiscard]] bool adopt(const Settings &settings) const { return settings == settings_; }

 private:
  static AxisTaps taps(Axis, const Grid &from, const Grid &) {
    constexpr std::array kWeights{1, 4, 6, 4, 1};
    AxisTaps all(from.count, kWeights.size() * from.count);
    for (int centre = 0; centre < from.count; centre++) {
      const auto inside = [&](int shift) { return std::clamp(centre + shift, 0, from.count - 1); };
      std::vector<double> weights(inside(2) - inside(-2) + 1);
      for (int shift = -2; shift <= 2; shift++) weights[inside(shift) - inside(-2)] += kWeights[shift + 2];
      all.set(centre, inside(-2), weights);
    }
    return all;
  }

  Settings settings_;
};

std::vector<GParamSpec *> no_properties() { return {}; }

gstcl::ElementKind kind_named(const char *name, Operation &(*operation)(OperationCache &, const Job &)) {
  return {.name = name,
          .type_name = name,
          .long_name = name,
          .classification = "Filter",
          .description = name,
          .properties = no_properties,
          .operation = operation};
}

struct Elements : testing::Environment {
  void SetUp() override {
    gst_init(nullptr, nullptr);
    ASSERT_TRUE(gst_cl_register_elements(nullptr));

    static auto fading = kind_named("testfading", [](OperationCache &operations, const Job &job) -> Operation & {
      return operations.get<Excess>({&job.in->format(), {kPrevious}, {kNext}, Edges::kRepeat});
    });
    fading.neighbours = [](const Job &) { return gstcl::Neighbours{.past = 1, .future = 1}; };

    static const auto mirrored =
        kind_named("testmirrored", [](OperationCache &operations, const Job &job) -> Operation & {
          return operations.get<Excess>({&job.in->format(), {kIn, -2, 1}, {kIn, 2, -2}, Edges::kMirror});
        });

    static const auto blur = kind_named("testblur", [](OperationCache &operations, const Job &job) -> Operation & {
      return operations.get<Binomial>({job.in->encoding, job.stored});
    });

    // Gives as many copies of a frame as its buffer's offset says.
    static auto repeat = kind_named("testrepeat", [](OperationCache &operations, const Job &job) -> Operation & {
      return operations.get<Convert>({job.in->encoding, job.out->encoding});
    });
    repeat.output_count = [](const Job &, GstBuffer *in) { return static_cast<int>(GST_BUFFER_OFFSET(in)); };

    for (const gstcl::ElementKind *kind :
         std::initializer_list<const gstcl::ElementKind *>{&fading, &mirrored, &blur, &repeat})
      ASSERT_TRUE(gstcl::register_element(nullptr, *kind));
  }

  void TearDown() override { gst_deinit(); }  // The leaks tracer reports here
};

const auto *const kElements = testing::AddGlobalTestEnvironment(new Elements);

}  // namespace
