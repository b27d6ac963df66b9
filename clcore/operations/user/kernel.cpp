// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/user/kernel.hpp"

#include <algorithm>
#include <span>

#include <glib.h>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/plane_access.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/error.hpp"
#include "clcore/operations/user/text.hpp"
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

// PoCL keeps the user's float4 in one register, so all four components are decoded at once, unless they are wanted
// `apart`. See kernels/user/pixels.cl.
void compose_pixel_reader(Source &source, const Encoding &encoding, bool apart) {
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
  const int lanes = apart ? 1 : kComponents;
  const std::string floats = vector_type("float", lanes), ints = vector_type("int", lanes);
  std::vector<std::string> values;
  for (int first = 0; first < kComponents; first += lanes) {
    const auto vector = [&](const char *scalar, const auto &items) {
      return cat("(", vector_type(scalar, lanes), ")(", join(std::span(items).subspan(first, lanes)), ")");
    };
    const std::string codes = cat(vector("uint", words), " >> ", vector("uint", shifts), " & ", vector("uint", masks));
    values.push_back(format.is_float() ? call(format.depth() == 16 ? "half_values" : "as_" + floats, codes)
                                       : cat(converted(call("as_" + ints, codes), ints, floats, lanes), " * ",
                                             vector("float", gains), " + ", vector("float", offsets)));
  }
  const std::string pixel = body.let("float4", call("(float4)", join(values)));
  body.run("return " + (format.has(kAlpha) ? pixel : cat("(float4)(", pixel, ".xyz, 1.0f)")));
  body.finish("float4 stored_pixel(const Frame frame, const int x, const int y, const bool is_aligned)");
}

int line_count(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

Program compose(const Schedule &schedule, const Encoding &encoding, const std::string &users) {
  const Format &format = *encoding.format;
  const bool apart =
      schedule.clang_vectors && !(format.is_float() && format.depth() == 16) && is_plain_arithmetic(users);
  Source source(schedule, schedule.user_kernel, Lanes::floats(), {{kIn, &format}, {kOut, &format}});
  source.reach_across = source.step;
  source.define("NEAR_PIXELS", source.step);
  source.define("COMPONENTS_APART", apart);
  source.use(kSeconds);
  source.use(kParameters);
  for (const int bytes : {2, 4}) source.access_type(bytes, 1);
  source.append(kernels::user_pixels);
  compose_pixel_reader(source, encoding, apart);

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
  const Schedule schedule = schedule_of(context);
  const std::string users = schedule.clang_vectors ? with_short_loops_unrolled(*settings.text) : *settings.text;
  Program program = compose(schedule, settings.encoding, users);
  const std::string before = cat(out_of_users_way(program.text), kernels::user_interface);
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
