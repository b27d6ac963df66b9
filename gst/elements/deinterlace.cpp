// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/deinterlace.hpp"

#include <algorithm>

#include "gst/elements/list.hpp"

namespace gstcl {
namespace {

enum class FieldsOut { kAll, kFirst };
enum class Mode { kAuto, kInterlaced };
enum class Order { kAuto, kTopFirst, kBottomFirst };

using Strings = std::vector<std::string>;

bool takes_all_fields(const Properties &values) { return values.choice<FieldsOut>("fields") == FieldsOut::kAll; }
bool is_forced(const Properties &values) { return values.choice<Mode>("mode") == Mode::kInterlaced; }

// A frame rate that is not a single number is left open.
void multiply_rate(GstStructure *structure, int times, int over) {
  int frames = 0, seconds = 1;
  if (gst_structure_get_fraction(structure, "framerate", &frames, &seconds) &&
      gst_util_fraction_multiply(frames, seconds, times, over, &frames, &seconds))
    gst_structure_set(structure, "framerate", GST_TYPE_FRACTION, frames, seconds, nullptr);
  else if (times != over)
    gst_structure_remove_field(structure, "framerate");
}

// Frames in tiles or with a palette come out as plain ones.
void add_unpacking(GstStructure *structure, GstPadDirection direction) {
  Strings names = strings_in(structure, "format");
  for (const clcore::IndirectFormat &indirect : clcore::indirect_formats()) {
    if (direction == GST_PAD_SINK) std::ranges::replace(names, indirect.name, indirect.as_output->name);
    if (direction == GST_PAD_SRC && std::ranges::contains(names, indirect.as_output->name))
      names.push_back(indirect.name);
  }
  if (!names.empty()) set_strings(structure, "format", names);
  gst_structure_remove_field(structure, "palette_data");
}

// The output is progressive, and may have twice the frame rate.
struct Rules : CapsRules {
  using CapsRules::CapsRules;

  [[nodiscard]] bool takes(const clcore::Format &format) const override { return !format.is_colour_space(); }
  [[nodiscard]] bool takes_any_input() const override { return true; }
  [[nodiscard]] bool offers_same_caps_first() const override { return false; }
  [[nodiscard]] bool passes_through(const GstStructure *structure) const override {
    return !is_forced(properties) && may_be(structure, true);
  }

  [[nodiscard]] Structures loosen(const GstStructure *own, GstPadDirection direction) const override {
    Structures others;
    const auto add = [&](const Strings &modes, bool is_deinterlaced) {
      GstStructure *const other = add_copy(others, own);
      add_unpacking(other, direction);
      // Progressive caps that name no mode stay as they are.
      if (is_deinterlaced || direction == GST_PAD_SRC || gst_structure_has_field(own, "interlace-mode"))
        set_strings(other, "interlace-mode", modes);
      if (!is_deinterlaced) return;
      gst_structure_remove_field(other, "field-order");
      multiply_rate(other, direction == GST_PAD_SINK ? rate_gain() : 1, direction == GST_PAD_SINK ? 1 : rate_gain());
    };
    if (may_be(own, true)) add({"progressive"}, is_forced(properties));
    if (direction == GST_PAD_SINK && may_be(own, false)) add({"progressive"}, true);
    if (direction == GST_PAD_SRC && may_be(own, true)) {
      add({"interleaved", "mixed"}, true);
      add({"alternate"}, true);
    }
    return others;
  }

  [[nodiscard]] const char *objection(const VideoCaps &in, const VideoCaps &out) const override {
    VideoCaps plain = in;
    if (in.indirect) plain.encoding.format = in.indirect->as_output;
    plain.indirect = nullptr;
    if (!plain.same_pixels(out)) return "this element does not convert";
    const int64_t gain = in.is_progressive() && !is_forced(properties) ? 1 : rate_gain();
    if (gain * in.fps_n * out.fps_d != int64_t{out.fps_n} * in.fps_d)
      return "that is not the frame rate which \"fields\" gives";
    return out.is_progressive() ? nullptr : "the output must be progressive";
  }

  [[nodiscard]] std::string summary() const override { return clcore::cat(rate_gain(), is_forced(properties)); }

 private:
  [[nodiscard]] int rate_gain() const { return takes_all_fields(properties) ? 2 : 1; }

  static bool may_be(const GstStructure *structure, bool progressive) {
    const Strings modes = strings_in(structure, "interlace-mode");
    return modes.empty() || std::ranges::any_of(modes, [&](const std::string &mode) {
             return (g_ascii_strcasecmp(mode.c_str(), "progressive") == 0) == progressive;
           });
  }
};

std::vector<GParamSpec *> properties() {
  return {choice_property("fields", "Fields", "Which fields become frames", "GstClDeinterlaceFields",
                          {{FieldsOut::kAll, "all", "Each, at twice the frame rate"},
                           {FieldsOut::kFirst, "first", "The first of each frame"}}),
          choice_property("mode", "Mode", "Which frames count as interlaced", "GstClDeinterlaceMode",
                          {{Mode::kAuto, "auto", "Those that the caps and the flags call so; others pass through"},
                           {Mode::kInterlaced, "interlaced", "All"}}),
          choice_property("tff", "Field order", "Which field of a frame comes first in time", "GstClDeinterlaceOrder",
                          {{Order::kAuto, "auto", "As the caps and the flags say"},
                           {Order::kTopFirst, "tff", "The top one"},
                           {Order::kBottomFirst, "bff", "The bottom one"}})};
}

bool is_idle(const Job &job) { return !job.fields.interlaced && !is_forced(job.properties); }

// The parity of the field that comes first in each frame.
int first_parity(const Job &job) {
  const auto order = job.properties.choice<Order>("tff");
  if (order != Order::kAuto) return order == Order::kTopFirst ? 0 : 1;
  if (job.in->is_single_fields()) return job.in->field_order() == GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST ? 1 : 0;
  return job.fields.top_is_first ? 0 : 1;
}

int own_parity(const Job &job) { return job.fields.top_is_first ? 0 : 1; }

int output_count(const Job &job, GstBuffer *) {
  const bool all = takes_all_fields(job.properties);
  if (job.in->is_single_fields()) return all || own_parity(job) == first_parity(job) ? 1 : 0;
  return all && !is_idle(job) && !job.fields.shows_only_one ? 2 : 1;
}

clcore::Operation &operation(clcore::OperationCache &operations, const Job &job) {
  const clcore::Format &in = job.in->format(), &out = job.out->format();
  if (is_idle(job)) return operations.get<clcore::Convert>({{&in}, {&out}});
  if (job.in->is_single_fields()) return operations.get<clcore::Deinterlace>({&in, &out, own_parity(job), false});
  // In reverse playback the frames arrive in the other order, and so must their fields.
  const bool is_second = job.output_index == 1 || (job.is_backwards && output_count(job, nullptr) == 1);
  const int parity = (first_parity(job) + (is_second != job.is_backwards ? 1 : 0)) % 2;
  return operations.get<clcore::Deinterlace>({&in, &out, parity, is_second});
}

Neighbours neighbours(const Job &job) {
  const int each_way = is_idle(job) ? 0 : job.in->is_single_fields() ? 2 : 1;
  return {each_way, each_way};
}

}  // namespace

const ElementKind kDeinterlace{
    .name = "cldeinterlace",
    .type_name = "GstClDeinterlace",
    .long_name = "OpenCL deinterlacer",
    .classification = "Filter/Effect/Video/Deinterlace",
    .description = "Makes progressive frames of interlaced video by the bwdif method, on a GPU or the CPU",
    .rules = make_rules<Rules>,
    .properties = properties,
    .operation = operation,
    .is_idle = is_idle,
    .neighbours = neighbours,
    .output_count = output_count};

}  // namespace gstcl
