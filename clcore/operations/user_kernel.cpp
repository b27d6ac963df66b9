// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/user_kernel.hpp"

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
constexpr const char *kFileName = "kernel";  // What the compiler calls the user's text

// An expression for one component of the pixel at x and y of `frame`, from 0 to 1.
std::string component_value(Body &body, const Encoding &encoding, int c) {
  const Format &format = *encoding.format;
  const Component &component = format.components[c];
  const Plane &plane = PlaneAccess(body, kIn, component.plane, {body.source.step}).plane;
  // All of a small group is loaded, so that its components share one load.
  const bool is_one_word = plane.group_bytes <= 4 && plane.group_bytes != 3;
  const int bytes = is_one_word ? plane.group_bytes : component.depth / 8,
            first = component.offsets[0] / 8 / bytes * bytes;
  const std::string group = plane.group_pixels == 1 ? "(long)x" : cat("(long)(x / ", plane.group_pixels, ")");
  std::string word = call("word_at", cat("frame.plane[", component.plane, "]"), "y",
                          cat(group, " * ", plane.group_bytes, " + ", first), bytes, "is_aligned");
  if (format.word_bytes > 1) word = call("reversed_bytes", word, bytes);
  word = body.let("uint", word);
  if (format.is_float()) return call(component.depth == 16 ? "half_value" : "as_float", word);
  const std::string shift =
      cat(component.offsets[0] - 8 * first, " + x % ", plane.group_pixels, " * ", component.depth);
  const Affine to_codes = values_to_codes(encoding);
  return cat("((float)(int)(", word, " >> (", shift, ") & ", low_bits(component.depth), ") - ",
             float_literal(to_codes.offset[c]), ") * ", float_literal(1 / to_codes.matrix[c][c]));
}

void compose_pixel_reader(Source &source, const Encoding &encoding) {
  Body body(source);
  std::array<std::string, kComponents> values;
  for (int c = 0; c < kComponents; c++)
    values[c] = encoding.format->has(c) ? component_value(body, encoding, c) : c == kAlpha ? "1.0f" : values[0];
  body.run(cat("return (float4)(", join(values), ")"));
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

// Puts the user's text after our own. Our functions and types get a prefix and our macros end, so that the user is free
// to call anything `blend` or `MIN`.
std::string with_users_text(const std::string &ours, const std::string &users, const Schedule &schedule) {
  std::string before, after;
  for (const std::string &name :
       matches(R"(^(?|(?:INLINE|OUT_OF_LINE) [\w *]*?(\w+)\(|(?:typedef [\w ]+|\}) ([A-Z]\w*);|enum \{ (\w+)))", ours))
    before += cat("#define ", name, " clvideo_", name, "\n");
  for (const std::string &name : matches(R"(^#define (\w+))", before + ours)) after += cat("#undef ", name, "\n");
  // The compiler can only vectorise what it has inlined.
  const auto on_pocl = [&](const char *line) { return schedule.clang_vectors ? line : ""; };
  return cat(before, ours, after, kernels::user_interface,
             on_pocl("#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)\n"),
             "#line 1 \"", kFileName, "\"\n", users, "\n\n#line 1 \"the call of pixel()\"\n",
             on_pocl("#pragma clang attribute pop\n"), kernels::user_call);
}

Program compose(const Schedule &schedule, const UserKernel::Settings &settings) {
  const Format &format = *settings.encoding.format;
  // It is what the user's function returns.
  static const auto &results = *new Format("results", Model::kRgb, "R32 G32 B32 A32", {}, Coding::kFloat);
  Source source(schedule, schedule.user_kernel, Lanes::floats(), {{kIn, &format}, {kOut, &format}});
  source.reach_across = source.step;
  source.define("NEAR_PIXELS", source.step);
  source.use(kSeconds);
  source.use(kParameters);
  for (const int bytes : {2, 4}) source.access_type(bytes, 1);
  source.append(kernels::user_pixels);
  compose_pixel_reader(source, settings.encoding);

  Body body(source);
  const Plan plan = plan_conversion({&results}, settings.encoding);
  write_block(body, [&](int component, int row) {
    const std::string made = body.let("Pixel", call("users_pixels", "args", "x", cat("y + ", row), "unchecked"));
    Pixel pixel;
    for (int c = 0; c < kComponents; c++) pixel[c] = {cat(made, ".", kPixelFields[c])};
    return encode(body, format, component, apply_plan(body, plan, pixel)[component]);
  });
  body.finish();
  Program program = std::move(source).finish_blocks();
  program.text = with_users_text(program.text, *settings.text, schedule);
  return program;
}

}  // namespace

UserKernel::UserKernel(const std::shared_ptr<Context> &context, const Settings &settings) try
    : BlockOperation(*context, compose(schedule_of(*context), settings)), settings_(settings) {
  adopt(settings);
} catch (const std::exception &) {
  const Error error = current_error();
  g_autofree gchar *log = g_utf8_make_valid(error.detail.c_str(), -1);
  if (!g_regex_match_simple("error|cannot find|unresolved", log, G_REGEX_CASELESS, GRegexMatchFlags{})) throw;
  constexpr int kMostCharacters = 2000;
  g_autofree gchar *start = g_utf8_substring(log, 0, std::min<glong>(g_utf8_strlen(log, -1), kMostCharacters));
  throw Error(Error::Kind::kBadSetting, cat("The kernel does not build:\n", g_strstrip(start)));
}

bool UserKernel::adopt(const Settings &settings) {
  if (settings.encoding != settings_.encoding || (settings.text != settings_.text && *settings.text != *settings_.text))
    return false;
  arguments.set(kSeconds, settings.seconds);
  arguments.set(kParameters, settings.parameters);
  return true;
}

}  // namespace clcore
