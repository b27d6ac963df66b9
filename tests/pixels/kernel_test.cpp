// SPDX-License-Identifier: LGPL-2.1-or-later
// clkernel.
#include <glib/gstdio.h>

#include "cases.hpp"

namespace pixels {
namespace {

std::vector<Case> kernel_cases() {
  std::vector<Case> cases{
      {running_kernel(), tagged("RGBA"), tagged("RGBA"), "first"},
      {running_kernel(true), tagged("RGBA"), tagged("RGBA"), "built_in"},
      {running_kernel(), interlaced(tagged("GRAY8", "2:0:0:0")), interlaced(tagged("GRAY8", "2:0:0:0")), "limited"},
      {running_kernel(), tagged("GRAY10_LE32"), tagged("GRAY10_LE32"), "packed"}};
  for (const std::string &name : formats_by_kind())
    if (const Model model = format_named(name).model; model == Model::Rgb || model == Model::Gray)
      for (const bool built_in : {false, true})
        cases.push_back({running_kernel(built_in), tagged(name), tagged(name), built_in ? "with_built_in" : ""});
  return first(cases, 1, 7);
}

INSTANTIATE_TEST_SUITE_P(KernelFormats, Accuracy, testing::ValuesIn(kernel_cases()), case_name);

std::string returning(const std::string &expression) {
  return "float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {\n  return " + expression + ";\n}\n";
}

class Kernel : public Thorough {
 protected:
  ~Kernel() override {
    g_remove(path.c_str());
    g_rmdir(folder.get());
  }

  std::string from_file(const std::string &bytes) {
    EXPECT_TRUE(g_file_set_contents(path.c_str(), bytes.data(), std::ssize(bytes), nullptr));
    return "clkernel location=\"" + path + "\"";
  }
  static void set(const Harness &harness, const char *name, const std::string &value) {
    gst_util_set_object_arg(G_OBJECT(harness.element("clkernel").get()), name, value.c_str());
  }

  const Owned<gchar> folder{g_dir_make_tmp(nullptr, nullptr)};
  const std::string path = std::string(folder.get()) + "/my kernel.cl",
                    inverting = returning("1 - read_pixel(in, x, y)");
  const Picture input = flat({"GRAY8", 9, 4}, {55}), inverted = flat(input.video, {200});
};

TEST_F(Kernel, ReadsAnyPixelOfALargeFrameWithPaddedRows) {
  const Picture large = noise({"RGBA", 1283, 723}, seed());
  check(running_kernel(), large, large.video, padded_layout(large.video, 3, 1));
}

TEST_F(Kernel, ReadsAnyPixelWhenItCallsABuiltIn) {
  const Picture wide = noise({"RGBA", 643, 13}, seed());
  check(running_kernel(true), wide, wide.video, padded_layout(wide.video, 3, 1));
}

TEST_F(Kernel, GetsTheTimeAndNewParameters) {
  Harness harness(from_file(returning("(seconds + parameters.sf) / 255")), input.video.caps());
  for (const int last : {0, 100}) {
    if (last > 0) set(harness, "parameters", "<0,0,0,0,0,0,0,0,0,0,0,0,0,0,0.5,100>");
    Owned<GstBuffer> buffer = pack(input);
    GST_BUFFER_PTS(buffer.get()) = 7 * GST_SECOND;
    EXPECT_TRUE(is_exact(harness.process(std::move(buffer)).picture, flat(input.video, {7.0 + last})));
  }
}

TEST_F(Kernel, MayUseTheNamesThatThePluginDoes) {
  const std::string own =
      "#define MIN(a, b) b\n#define STEP 3\ntypedef struct { float4 a; } Pixel;\n"
      "float4 run(float4 a) { return 1 - a; }\nfloat4 block(Pixel p) { return run(p.a); }\n";
  EXPECT_TRUE(
      is_exact(run(from_file(own + returning("block((Pixel){read_pixel(in, MIN(STEP, x), y)})")), input, input.video),
               inverted));
}

TEST_F(Kernel, FilesFromWindowsWork) {
  std::string crlf = "// caf\xe9\r\n", utf16 = "\xff\xfe";
  for (const char letter : inverting) {
    crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    utf16 += {letter, '\0'};
  }
  for (const std::string &bytes : {"\xef\xbb\xbf" + inverting, crlf, utf16})
    EXPECT_TRUE(is_exact(run(from_file(bytes), input, input.video), inverted));
}

TEST_F(Kernel, ABadFileGivesOneErrorThatNamesTheCause) {
  expect_one_error("clkernel location=\"" + path + "\"", input, "my kernel.cl\" cannot be read");
  expect_one_error(std::string("clkernel location=") + folder.get(), input, "is not a regular file");
  expect_one_error(from_file(""), input, "is empty");
  expect_one_error(from_file("\xef\xbb\xbf\r\n"), input, "is empty");
  expect_one_error(from_file({"\x89PNG\0\0", 6}), input, "is not text");
  expect_one_error(from_file(std::string((1 << 20) + 1, ' ')), input, "larger than 1 MiB");
  expect_one_error(from_file("float other(void) { return 1; }"), input, "pixel");
  expect_one_error(from_file("Dear reader, /* this is no kernel"), input, "does not build");
  expect_one_error(from_file("// One\r\n" + returning("nothing")), input, "kernel:3:");
  expect_one_error(from_file("void f() { for (int i = 0; i < 3; i++) nothing; }"), input, "kernel:1:40:");
  expect_one_error(from_file(inverting) + " parameters=<1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17>", input,
                   "at most 16");
}

TEST_F(Kernel, ALongLogIsCutShort) {
  std::string text = "void f(void) { " + std::string(3000, 'a') + ";\n";
  for (int line = 0; line < 2000; line++) text += "if (1) 1 1;\n";
  Harness harness(from_file(text), input.video.caps());
  EXPECT_EQ(harness.push(pack(input)), GST_FLOW_ERROR);
  const std::vector<std::string> errors = harness.errors();
  ASSERT_EQ(errors.size(), 1);
  EXPECT_LT(errors[0].size(), 4000);
}

TEST_F(Kernel, TheLastGoodTextOutlivesABadOne) {
  Harness harness("clkernel", input.video.caps());
  const auto expect_after = [&](const std::string &source, const Picture &wanted, size_t warnings) {
    set(harness, "source", source);
    for (int frame = 0; frame < 2; frame++) EXPECT_TRUE(is_exact(harness.process(input), wanted)) << source;
    EXPECT_EQ(harness.warnings().size(), warnings) << source;
  };
  expect_after("", input, 0);
  expect_after(returning("wrong"), input, 1);
  expect_after(inverting, inverted, 0);
  expect_after(returning("wrong"), inverted, 1);
  expect_after("", input, 0);
  expect_after(returning("wrong"), input, 1);
}

TEST_F(Kernel, SettingTheLocationAgainLoadsAnEditedFile) {
  Harness harness(from_file(returning("read_pixel(in, x, y)")), input.video.caps());
  EXPECT_TRUE(is_exact(harness.process(input), input));
  from_file(inverting);
  EXPECT_TRUE(is_exact(harness.process(input), input));
  set(harness, "location", path);
  EXPECT_TRUE(is_exact(harness.process(input), inverted));
}

// PoCL's compiler crashes on it. A driver that can compile it must get it right.
TEST_F(Kernel, RecursionDoesNotEndTheProgram) {
  const std::string launch = from_file("int count(int n) { return n < 2 ? n : count(n - 1) + count(n - 2); }\n" +
                                       returning("count(in.width) / 255.0f"));
  Harness harness(launch, input.video.caps());
  if (harness.push(pack(input)) == GST_FLOW_OK)
    EXPECT_TRUE(is_exact(harness.pull().picture, flat(input.video, {34})));
  else
    EXPECT_EQ(harness.errors().size(), 1);
}

}  // namespace
}  // namespace pixels
