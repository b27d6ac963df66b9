// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gtest/gtest.h>

#include "clcore/operations/user/text.hpp"

namespace clcore {
namespace {

std::string in_pixel(const std::string &statements) {
  return "float4 pixel(Frame in, int x, int y, float seconds, float16 parameters) {\n" + statements + "\n}\n";
}

bool is_plain(const std::string &text) { return is_plain_arithmetic(with_short_loops_unrolled(text)); }

TEST(UsersText, ShortCountedLoopsAreUnrolledInPlace) {
  EXPECT_EQ(with_short_loops_unrolled("for (int y = -1; y <= 1; ++y) for(int x=0;x<3;x++) a;"),
            "_Uf (int y = -1; y <= 1; ++y) _Uf(int x=0;x<3;x++) a;");
}

TEST(UsersText, OtherLoopsStayAsTheyAre) {
  for (const char *text :
       {"for (int i = 0; i < 256; i++) a;", "for (int i = 0; i < n; i++) a;", "for (int i = 0; j < 3; i++) a;",
        "wait_for (int i = 0; i < 3; i++)", "for (int y = -6; y <= 6; y++) for (int x = -6; x <= 6; x++) a;",
        "#pragma unroll\nfor (int i = 0; i < 3; i++) a;", "\"for (int i = 0; i < 3; i++)\""})
    EXPECT_EQ(with_short_loops_unrolled(text), text);
}

TEST(UsersText, PlainArithmeticMayHaveHelpersCommentsAndShortLoops) {
  for (const char *pragma : {"unroll", "OPENCL FP_CONTRACT OFF", "once // \xd1\x85 \"quoted\""})
    EXPECT_TRUE(is_plain(in_pixel(std::string("#pragma ") + pragma + "\nfor (int i = 0; i < 3; i++) x++;"))) << pragma;
  EXPECT_TRUE(is_plain(
      "#define AT(d) read_pixel(in, x + d, y)\nfloat4 twice(float4 a) { return (a + a); }  // while (sqrt(2))\n" +
      in_pixel("/* for (;;)\n */ for (int i = -1; i <= 1; i++) { if (x) return twice(AT(i)) * (float4)(2); }")));
}

TEST(UsersText, BuiltInsAndOtherLoopsAreNotPlain) {
  for (const char *text : {"return sqrt(a);", "printf(\"%d\", x);", "while (x) { x--; }", "do x--; while (x);",
                           "for (int i = 0; i < x; i++) { y++; }", "again: if (x--) goto again;",
                           "#define lerp mix\nlerp(a, b, c);", "#define SAY(a) printf\nSAY(1)(text);"})
    EXPECT_FALSE(is_plain(in_pixel(text))) << text;
}

}  // namespace
}  // namespace clcore
