// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/user_kernel.hpp"

#include <algorithm>

#include <glib.h>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/plane_access.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/error.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr Parameter<float> kSeconds{"seconds"};
constexpr Parameter<Float16> kParameters{"parameters"};

// Where one component of the pixel at x and y of `frame` lies: a variable with its word, and the lowest of its bits.
std::pair<std::string, std::string> word_and_shift(Body &body, const Format &format, int c) {
  const Component &component = format.components[c];
  const Plane &plane = PlaneAccess(body, kIn, component.plane, {body.source.step}).plane;
  const int group_bytes = plane.group_bytes / plane.group_parts, pixels = plane.group_pixels / plane.group_parts;
  // All of a small group is loaded, so that its components share one load.
  const int bytes = group_bytes <= 4 && group_bytes != 3 ? group_bytes : component.depth / 8;
  const int first = component.offsets[0] / 8 / bytes * bytes;
  std::string word = call("word_at", cat("frame.plane[", component.plane, "]"), "y",
                          cat("(long)(x / ", pixels, ") * ", group_bytes, " + ", first), bytes, "is_aligned");
  if (format.word_bytes > 1) word = call("reversed_bytes", word, bytes);
  return {body.let("uint", word), cat(component.offsets[0] - 8 * first, " + x % ", pixels, " * ", component.depth)};
}

// PoCL keeps the user's float4 in one register, so all four components are decoded at once.
void compose_pixel_reader(Source &source, const Encoding &encoding) {
  const Format &format = *encoding.format;
  const Affine to_values = values_to_codes(encoding).inverse();
  Body body(source);
  std::array<std::string, kComponents> words, shifts, masks, gains, offsets;
  for (int c = 0; c < kComponents; c++) {
    const int stored = format.has(c) ? c : 0;
    const bool is_opaque = c == kAlpha && !format.has(c);
    std::tie(words[c], shifts[c]) = word_and_shift(body, format, stored);
    masks[c] = cat(low_bits(format.components[stored].depth), "u");
    gains[c] = float_literal(is_opaque ? 0 : float_gain(to_values.matrix[stored][stored]));
    offsets[c] = float_literal(is_opaque ? 1 : to_values.offset[stored]);
  }
  const auto four = [](const char *type, const auto &items) { return cat("(", type, ")(", join(items), ")"); };
  const std::string codes =
      cat("(", four("uint4", words), " >> ", four("uint4", shifts), " & ", four("uint4", masks), ")");
  if (!format.is_float())
    body.run(
        cat("return CONVERT(float4, as_int4(", codes, ")) * ", four("float4", gains), " + ", four("float4", offsets)));
  else
    body.run(cat("return (float4)(", call(format.depth() == 16 ? "half_values" : "as_float4", codes),
                 format.has(kAlpha) ? ")" : ".xyz, 1.0f)"));
  body.finish("float4 stored_pixel(const Frame frame, const int x, const int y, const bool is_aligned)");
}

// Each match's first group.
std::set<std::string> matches(const char *pattern, const std::string &text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, GRegexMatchFlags{}, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  std::set<std::string> found;
  for (g_regex_match(regex, text.c_str(), GRegexMatchFlags{}, &match); g_match_info_matches(match);
       g_match_info_next(match, nullptr)) {
    g_autofree gchar *group = g_match_info_fetch(match, 1);
    found.insert(group);
  }
  return found;
}

// What comes before the user's text. Our own functions and types get a prefix and our macros end, so that the user is
// free to call anything `blend` or `MIN`.
std::string preamble(const std::string &ours) {
  std::string before, after;
  for (const std::string &name :
       matches(R"(^(?|(?:INLINE|OUT_OF_LINE) [\w *]*?(\w+)\(|(?:typedef [\w ]+|\}) ([A-Z]\w*);|enum \{ (\w+)))", ours))
    before += cat("#define ", name, " clvideo_", name, "\n");
  for (const std::string &name : matches(R"(^#define (\w+))", before + ours)) after += cat("#undef ", name, "\n");
  return cat(before, ours, after, "#define run users_run\n", kernels::user_interface);
}

int line_count(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

// A compiler's log, with its places counted in the user's `count` lines, which follow `skipped` of ours. NVIDIA's
// compiler would ignore #line.
std::string with_users_line_numbers(const std::string &log, int skipped, int count) {
  g_autofree gchar *valid = g_utf8_make_valid(log.c_str(), -1);
  g_auto(GStrv) parts = g_regex_split_simple(R"([^\s:]+:(\d+):(\d+))", valid, GRegexCompileFlags{}, GRegexMatchFlags{});
  std::string text = parts[0] ? parts[0] : "";
  for (guint i = 1; i + 2 < g_strv_length(parts); i += 3) {
    const gint64 line = g_ascii_strtoll(parts[i], nullptr, 10) - skipped;
    text += line < 1 ? "built-in" : line > count ? "after the last line" : cat("kernel:", line, ":", parts[i + 1]);
    text += parts[i + 2];
  }
  return text;
}

Program compose(const Schedule &schedule, const Encoding &encoding) {
  const Format &format = *encoding.format;
  Source source(schedule, schedule.user_kernel, Lanes::floats(), {{kIn, &format}, {kOut, &format}});
  source.reach_across = source.step;
  source.define("NEAR_PIXELS", source.step);
  source.use(kSeconds);
  source.use(kParameters);
  for (const int bytes : {2, 4}) source.access_type(bytes, 1);
  source.append(kernels::user_pixels);
  compose_pixel_reader(source, encoding);

  Body body(source);
  const Plan plan = plan_conversion({find_format("RGBA_F32LE")}, encoding);
  write_block(body, [&](int component, int row) {
    const std::string made = body.let("Pixel", call("users_pixels", "args", "x", cat("y + ", row), "unchecked"));
    Pixel pixel;
    for (int c = 0; c < kComponents; c++) pixel[c] = {cat(made, ".", kPixelFields[c])};
    return encode(body, format, component, apply_plan(body, plan, pixel)[component]);
  });
  body.finish();
  return std::move(source).finish_blocks();
}

Kernel build(Context &context, const UserKernel::Settings &settings) {
  Program program = compose(schedule_of(context), settings.encoding);
  const std::string before = preamble(program.text), &users = *settings.text;
  // The empty line ends a last line that has a backslash.
  program.text = cat(before, users, "\n\n", kernels::user_call);
  program.may_crash_the_compiler = true;
  try {
    return {context, std::move(program)};
  } catch (const std::exception &) {
    const std::string log = with_users_line_numbers(current_error().detail, line_count(before), line_count(users) + 1);
    if (!g_regex_match_simple("error|cannot find|unresolved", log.c_str(), G_REGEX_CASELESS, GRegexMatchFlags{})) throw;
    constexpr size_t kMostBytes = 2000;
    throw Error(Error::Kind::kBadSetting,
                "The kernel does not build:\n" + log.substr(0, std::min(log.find_last_not_of('\n') + 1, kMostBytes)));
  }
}

}  // namespace

UserKernel::UserKernel(const std::shared_ptr<Context> &context, const Settings &settings)
    : BlockOperation(build(*context, settings)), settings_(settings) {
  adopt(settings);
}

bool UserKernel::adopt(const Settings &settings) {
  if (settings.encoding != settings_.encoding || (settings.text != settings_.text && *settings.text != *settings_.text))
    return false;
  arguments.set(kSeconds, settings.seconds);
  arguments.set(kParameters, settings.parameters);
  return true;
}

}  // namespace clcore
