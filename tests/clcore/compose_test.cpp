// SPDX-License-Identifier: LGPL-2.1-or-later
// The composer's text and signatures, with no device. The pixel tests show that the kernels are right.
#include <gtest/gtest.h>

#include <algorithm>

#include "clcore/compose/pixels.hpp"
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"

#ifdef CL_VERSION_1_0
#error "the composer must not need an OpenCL header"
#endif

namespace {

using namespace clcore;

const Hardware kSse{.vector_bytes = 16, .vector_registers = 16, .has_clang_vectors = true};
const Hardware kAvx512{.vector_bytes = 64, .vector_registers = 32, .has_clang_vectors = true};
const Hardware kGpu;

Source source_for(const Hardware &hardware, const Format &format) {
  const Schedule schedule(hardware);
  return {schedule, schedule.convert, Lanes::floats(), {{kIn, &format}, {kOut, &format}}};
}

// Each sample of the output is the input's from `rows_down` rows below.
Program shifted(Source source, int rows_down) {
  Body body(source);
  Window window(body, kIn);
  write_block(body, [&](int component, int row) {
    return encode(body, source.format_of(kOut), component, {window.numbers(component, row + rows_down, 0)});
  });
  body.finish();
  return std::move(source).finish_blocks();
}

std::string parameters_of_run(const Program &program) {
  const size_t begin = program.text.find("kernel void run(");
  return program.text.substr(begin, program.text.find(')', begin) - begin);
}

TEST(Body, HoldsEachExpressionOnceAndLeavesOutWhatIsUnused) {
  Source source = source_for(kGpu, *find_format("GRAY8"));
  Body body(source);
  const std::string sum = body.let("int", "1234 + x");
  EXPECT_EQ(body.let("int", "1234 + x"), sum);
  body.let("int", "5678 + x");
  body.run(call("keep", sum));
  body.finish();
  const std::string text = std::move(source).finish_blocks().text;
  EXPECT_TRUE(text.contains("1234 + x"));
  EXPECT_EQ(text.find("1234 + x"), text.rfind("1234 + x"));
  EXPECT_FALSE(text.contains("5678"));
}

TEST(Signature, HasEachDeclaredParameterOnceUnderItsName) {
  Source source = source_for(kGpu, *find_format("NV12"));
  EXPECT_EQ(source.use(Parameter<Float4>{"tint"}), "args.tint");
  source.use(Table<float>{"curve"});
  source.use(Parameter<Float4>{"tint"});
  EXPECT_THROW(source.use(Parameter<int>{"tint"}), std::logic_error);
  EXPECT_THROW(source.format_of(kNext), std::logic_error);
  const Program program = shifted(std::move(source), 0);
  EXPECT_TRUE(parameters_of_run(program).ends_with("LaunchRows rows, float4 tint, global const float *restrict curve"));
  EXPECT_EQ(program.signature.argument_sizes().rbegin()[1], sizeof(Float4));
}

TEST(Program, OfAnyFormatHasWholeBlocksAndTheParametersOfItsSignature) {
  for (const Hardware &hardware : {kSse, kAvx512, kGpu})
    for (const Format &format : formats()) {
      SCOPED_TRACE(format.name);
      const Program program = shifted(source_for(hardware, format), 2);
      EXPECT_EQ(program.block.lanes % format.group_pixels(), 0);
      EXPECT_EQ(program.block.rows % format.chroma.y, 0);
      EXPECT_GE(program.reach, 2 * format.chroma.y);
      EXPECT_EQ(program.has_unchecked_kernel, !hardware.is_simd());
      EXPECT_EQ(static_cast<size_t>(std::ranges::count(parameters_of_run(program), ',') + 1),
                program.signature.argument_sizes().size());
    }
}

TEST(Schedule, FollowsTheHardware) {
  EXPECT_EQ(Schedule(kSse).median[0].shape.lanes, 16);
  EXPECT_EQ(Schedule(kAvx512).median[0].shape.lanes, 64);
  EXPECT_EQ(Schedule({.sub_group_size = 64}).group_width, 64);
  EXPECT_LE(Schedule({.local_memory_bytes = 16384}).local_line_bytes, 16384);
}

}  // namespace
