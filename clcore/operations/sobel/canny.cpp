// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel/canny.hpp"

#include <algorithm>

#include "clcore/compose/vectors.hpp"
#include "clcore/operations/sobel/gradients.hpp"
#include "kernels/embedded.hpp"

namespace clcore {

CLCORE_OPENCL_TYPE(TileMarks, "TileMarks");
CLCORE_OPENCL_TYPE(TileVerdict, "TileVerdict");
CLCORE_OPENCL_TYPE(TileNodes, "TileNodes");

namespace {

using namespace sobel;

constexpr Scratch<TileMarks> kMarks{"marks"};
constexpr Scratch<TileVerdict> kVerdicts{"verdicts"};
constexpr Scratch<TileNodes> kNodes{"nodes"};
constexpr Parameter<int> kTilesAcross{"tiles_across"};

// A block must be whole tiles, and in v210 it is whole groups of six pixels.
int tile_width(const Recipe &recipe) {
  return recipe.in.format->group_pixels() % 3 == 0 || recipe.out.format->group_pixels() % 3 == 0 ? 6 : 8;
}

// One of the three passes, whose block() is what `compose_block` makes.
Program compose_pass(const Schedule &schedule, BlockShape shape, Lanes lanes, const Recipe &recipe,
                     void (*compose_block)(Body &, const Recipe &)) {
  shape.lanes = std::max(shape.lanes, 8 * lanes.bytes / 4);  // At least a tile, even with the narrowest registers
  Source source = begin_source(schedule, shape, lanes, recipe);
  source.append_types(kernels::shared_canny_tile);
  source.use(kMarks);
  source.use(kVerdicts);
  source.use(kNodes);
  source.use(kTilesAcross);
  source.use(kLowThreshold);
  source.use(kHighThreshold);
  source.define("TILE_WIDTH", tile_width(recipe));
  source.append(kernels::canny);
  Body body(source);
  compose_block(body, recipe);
  body.finish();
  return std::move(source).finish_blocks();
}

// Beyond the frame, it is 0.
std::string strength_at(Body &body, Gradients &gradients, int row, int shift) {
  const Source &source = body.source;
  std::string strength = gradients.strength(row, shift);
  if (row != 0) strength = where_in_frame(body, row, strength, "(Numbers)0");
  if (shift == 0) return strength;
  if (!source.schedule.simd) {
    // A GPU works lane by lane, so it takes all but one from the block's own strengths. Where each lane tests for the
    // frame's edge, its compiler cannot see that they are the same, and would run out of registers.
    std::vector<std::string> vectors(source.lanes, strength);
    std::vector<int> lanes = run_of(0, source.lanes);
    const std::string own = strength_at(body, gradients, row, 0);
    for (int lane = std::max(-shift, 0); lane < source.step - std::max(shift, 0); lane++) {
      vectors[lane] = own;
      lanes[lane] += shift;
    }
    strength = body.let("Numbers", gathered(source, "Numbers", vectors, source.lanes, lanes));
  }
  return where_in_row(body, "Numbers", run_of(shift, source.step), 1, strength, "(Numbers)0");
}

void compose_thinning(Body &body, const Recipe &recipe) {
  Gradients gradients(body, recipe);
  if (body.source.schedule.simd) {
    // Most blocks of a photograph are too smooth to hold an edge. On a GPU some work-item of the group would go on.
    std::string strongest = gradients.strength(0);
    for (int row = 1; row < body.source.rows; row++) strongest = call("at_least", gradients.strength(row), strongest);
    body.run(
        cat("if (mask_bits(is_above(", strongest, ", args.low_threshold)) == 0) { mark(args, x, y, 0, 0); return; }"));
  }
  std::vector<std::string> weak, strong;
  for (int row = 0; row < body.source.rows; row++) {
    // The strongest channel gives the direction.
    std::string gx = gradients.gx(0, row), gy = gradients.gy(0, row), best = gradients.norm(0, row);
    for (int channel = 1; channel < channels(recipe); channel++) {
      const std::string stronger = body.let("Ints", cat(gradients.norm(channel, row), " > ", best));
      gx = body.let("Numbers", cat(stronger, " ? ", gradients.gx(channel, row), " : ", gx));
      gy = body.let("Numbers", cat(stronger, " ? ", gradients.gy(channel, row), " : ", gy));
      best = body.let("Numbers", cat(stronger, " ? ", gradients.norm(channel, row), " : ", best));
    }
    std::vector<std::string> strengths;
    for (int line = row - 1; line <= row + 1; line++)
      for (int shift = -1; shift <= 1; shift++) strengths.push_back(strength_at(body, gradients, line, shift));
    const std::string bits =
        body.let("uint2", cat("thin(args, x, y + ", row, ", unchecked, ", gx, ", ", gy, ", ", join(strengths), ")"));
    weak.push_back(bits + ".s0");
    strong.push_back(bits + ".s1");
  }
  body.run(cat("mark(args, x, y, (BlockBits)(", join(weak), "), (BlockBits)(", join(strong), "))"));
}

void compose_joined_edges(Body &body, const Recipe &recipe) {
  Results results(body, recipe);
  results.write([&](int, int row) {
    std::vector<std::string> bytes;
    for (int at = 0; at < body.source.step; at += tile_width(recipe))
      bytes.push_back(cat("(uint)(uchar)(", body.let("ulong", cat("edges_of(args, x + ", at, ", y)")), " >> ", 8 * row,
                          ") << ", at));
    return results.one_of_levels(
        cat(call("mask_of_bits", join(bytes, " | ")), " ? ", results.level(1), " : ", results.level(0)));
  });
}

Program thinning(const Schedule &schedule, const Recipe &recipe) {
  return compose_pass(schedule, schedule.thinning, lanes_for(schedule, recipe, true, false), recipe, compose_thinning);
}

Program joining(const Schedule &schedule, const Recipe &recipe) {
  return compose_pass(schedule, schedule.joining, Lanes::floats(), recipe,
                      [](Body &body, const Recipe &) { body.run("join_tile(args, x, y)"); });
}

Program writing(const Schedule &schedule, const Recipe &recipe) {
  return compose_pass(schedule, {schedule.thinning.lanes, kTileRows}, lanes_for(schedule, recipe, false, true), recipe,
                      compose_joined_edges);
}

}  // namespace

Canny::Canny(const std::shared_ptr<Context> &context, const Settings &settings)
    : context_(context),
      recipe_(settings.recipe),
      thin_(*context, thinning(schedule_of(*context), recipe_)),
      join_(*context, joining(schedule_of(*context), recipe_)),
      write_(*context, writing(schedule_of(*context), recipe_)) {
  adopt(settings);
}

bool Canny::adopt(const Settings &settings) {
  if (settings.recipe != recipe_) return false;
  set_levels(arguments_, settings, Lanes::floats());  // It has no use for the gain.
  return true;
}

void Canny::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  constexpr int kSpareTiles = 8;  // In each row: for the border, and for the rest of the last block
  const Frame &out = frames.out;
  const int across = out.width / tile_width(recipe_) + kSpareTiles;
  const size_t count = static_cast<size_t>(across) * (ceil_div(out.height, kTileRows) + 2);
  Tiles &tiles = tiles_[out];
  // The tiles outside the frame must be empty, and no kernel writes them, so each size needs new ones.
  if (tiles.width != out.width || tiles.height != out.height)
    tiles = {out.width, out.height, make_scratch<TileMarks>(*context_, batch, count),
             make_scratch<TileVerdict>(*context_, batch, count), make_scratch<TileNodes>(*context_, batch, count)};
  arguments_.set(kMarks, tiles.marks);
  arguments_.set(kVerdicts, tiles.verdicts);
  arguments_.set(kNodes, tiles.nodes);
  arguments_.set(kTilesAcross, across);
  thin_.launch(batch, frames, rows, arguments_);
  join_.launch(batch, frames, {0, round_up(rows.end, kTileRows)}, arguments_);
  write_.launch(batch, frames, rows, arguments_);
}

}  // namespace clcore
