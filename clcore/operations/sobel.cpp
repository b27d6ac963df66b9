// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/sobel.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "clcore/compose/access.hpp"
#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/kernel.hpp"
#include "clcore/compose/pixels.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

constexpr int kTileRows = 8;  // As in kernels/canny.cl

// Canny takes three kernels, and the other modes one.
enum class Pass { kWhole, kThin, kJoin, kFinish };

// What one element's kernels and knobs follow from.
struct Recipe {
  [[nodiscard]] int channels() const { return in.format->model == Model::kRgb ? 3 : 1; }
  [[nodiscard]] bool is_signed() const { return settings.mode == SobelMode::kX || settings.mode == SobelMode::kY; }
  // Only compared with thresholds, so the root can be left out.
  [[nodiscard]] bool stays_squared() const {
    return settings.norm == SobelNorm::kL2 && channels() == 1 && settings.mode != SobelMode::kGradient;
  }
  [[nodiscard]] bool keeps_channels() const { return is_signed() && out.format->model == Model::kRgb; }
  // The codes from black to white. All channels are brought to the span of the first.
  [[nodiscard]] double span(int channel = 0) const { return values_to_codes(in).matrix[channel][channel]; }

  // Of Canny's tiles. A block is whole tiles, and in v210 whole groups of six.
  [[nodiscard]] int tile_width() const {
    return in.format->group_pixels() % 3 == 0 || out.format->group_pixels() % 3 == 0 ? 6 : 8;
  }

  [[nodiscard]] float threshold(double level) const {
    const double sum = level * span() / 255 * channels(), strength = stays_squared() ? sum * sum : sum;
    // The float at or below it, so that a strength which is a whole number compares as it would with the double.
    const auto nearest = static_cast<float>(snapped(strength));
    return nearest > snapped(strength) ? std::nextafter(nearest, 0.0F) : nearest;
  }

  [[nodiscard]] std::array<float, 16> knobs() const {
    const auto [low, high] = std::minmax(settings.low_threshold, settings.high_threshold);
    return {static_cast<float>(settings.scale / span() / (keeps_channels() ? 1 : channels())), threshold(low),
            threshold(high)};
  }

  [[nodiscard]] Source begin_source(const Schedule &schedule, Pass pass) const {
    constexpr std::array<std::pair<int, int>, 3> kWeights{{{1, 2}, {3, 10}, {1, 1}}};
    const Tile tile = pass == Pass::kWhole  ? (channels() > 1 ? schedule.sobel_in_colour : schedule.sobel)
                      : pass == Pass::kThin ? schedule.thinning
                      : pass == Pass::kJoin ? Tile{8, schedule.simd ? kTileRows : 2}
                                            : Tile{schedule.thinning.lanes, kTileRows};
    const bool fit_16_bits =
        pass == Pass::kThin && settings.norm == SobelNorm::kL1 && fixed_point::can_read(*in.format, 8);
    Source source = Source::for_numbers(schedule, tile, {in.format, out.format}, fit_16_bits);
    source.define("TILE_WIDTH", tile_width());
    source.define("OUTER_WEIGHT", kWeights[static_cast<int>(settings.weights)].first);
    source.define("MIDDLE_WEIGHT", kWeights[static_cast<int>(settings.weights)].second);

    source.append(kernels::sobel);
    if (pass != Pass::kWhole) source.append(kernels::canny);
    return source;
  }

  Encoding in, out;
  SobelSettings settings;
};

// The gradients around a block. A place is a row of the block and a shift along it.
class Gradients {
 public:
  Gradients(Body &body, const Recipe &recipe) : body_(body), recipe_(recipe) {}

  std::string gx(int channel, int row, int shift = 0) {
    return smooth([&](int step) {
      return minus(sample(channel, row + step, shift + 1), sample(channel, row + step, shift - 1));
    });
  }

  std::string gy(int channel, int row, int shift = 0) {
    const auto line = [&](int at) { return smooth([&](int step) { return sample(channel, at, shift + step); }); };
    return minus(line(row + 1), line(row - 1));
  }

  std::string norm(int channel, int row, int shift = 0) {
    const char *const name = recipe_.settings.norm == SobelNorm::kL1 ? "l1"
                             : recipe_.stays_squared()               ? "squared"
                                                                     : "l2";
    return body_.let("vf", cat(name, "_norm(", gx(channel, row, shift), ", ", gy(channel, row, shift), ")"));
  }

  std::string sum(const std::function<std::string(int channel)> &term) {
    std::vector<std::string> terms(recipe_.channels());
    for (int channel = 0; channel < recipe_.channels(); channel++) terms[channel] = term(channel);
    return body_.let("vf", join(terms, " + "));
  }

  std::string strength(int row, int shift = 0) {
    return sum([&](int channel) { return norm(channel, row, shift); });
  }

 private:
  std::string sample(int channel, int row, int shift) {
    const Format &format = *recipe_.in.format;
    return shifted(body_, "vf", shift, 1, [&](int first) {
      const std::string real =
          decode(body_, format, channel, Reader(body_, format).codes(channel, row, first, body_.source.step)).real;
      const double gain = recipe_.span() / recipe_.span(channel);
      return gain == 1 ? real : body_.let("vf", cat(real, " * ", real_literal(gain)));
    });
  }

  std::string minus(const std::string &a, const std::string &b) { return body_.let("vf", cat(a, " - ", b)); }

  std::string smooth(const std::function<std::string(int)> &at) {
    return body_.let("vf", cat("smooth(", join(std::array{at(-1), at(0), at(1)}), ")"));
  }

  Body &body_;
  const Recipe &recipe_;
};

// Writes value(channel, row), on which white is 1, in the output's format.
void write_result(Body &body, const Recipe &recipe, const std::function<Sample(int channel, int row)> &value) {
  const Plan plan = plan_conversion({find_format(recipe.keeps_channels() ? "RGB_F32LE" : "GRAY_F32LE")}, recipe.out);
  write_block(body, *recipe.out.format, [&](int component, int row) {
    Pixel pixel = empty_pixel();
    for (int channel = 0; channel < (recipe.keeps_channels() ? 3 : 1); channel++) {
      Sample &sample = pixel[channel] = value(channel, row);
      if (recipe.settings.border == SobelBorder::kBlack)
        sample.real = body.let("vf", cat("with_black_border(", sample.real, ", out, x, y + ", row, ")"));
    }
    return encode(body, *recipe.out.format, component, apply_plan(body, plan, pixel)[component]);
  });
}

// A kernel whose block compose(body) makes.
Kernel make_kernel(const std::shared_ptr<Context> &context, const Recipe &recipe, Pass pass,
                   const std::function<void(Body &)> &compose) {
  Source source = recipe.begin_source(schedule_of(*context), pass);
  Body body(source);
  compose(body);
  body.finish();
  source.append(kernels::blocks);
  return {context, source, pass == Pass::kThin ? 2 : pass == Pass::kWhole ? 1 : 0};
}

void compose_sobel(Body &body, const Recipe &recipe) {
  Gradients gradients(body, recipe);
  write_result(body, recipe, [&](int channel, int row) -> Sample {
    if (recipe.settings.mode == SobelMode::kEdges)
      return {body.let("vf", cat("edge_level(", gradients.strength(row), ", extras)")), 0, 1};
    if (!recipe.is_signed()) {
      Sample gradient{body.let("vf", gradients.strength(row) + " * GAIN")};
      if (!recipe.in.format->is_float()) gradient.low = 0;
      return gradient;
    }
    const auto slope = [&](int c) {
      return recipe.settings.mode == SobelMode::kX ? gradients.gx(c, row) : gradients.gy(c, row);
    };
    return {body.let("vf", cat(recipe.keeps_channels() ? slope(channel) : gradients.sum(slope), " * GAIN",
                               recipe.out.format->is_float() ? "" : " + 128 / 255.0f"))};
  });
}

void compose_thinning(Body &body, const Recipe &recipe) {
  Gradients gradients(body, recipe);
  std::vector<std::string> weak, strong;
  for (int row = 0; row < body.source.rows; row++) {
    std::string gx = gradients.gx(0, row), gy = gradients.gy(0, row), best = gradients.norm(0, row);
    for (int channel = 1; channel < recipe.channels(); channel++) {
      const std::string stronger = body.let("vi", cat(gradients.norm(channel, row), " > ", best));
      gx = body.let("vf", cat(stronger, " ? ", gradients.gx(channel, row), " : ", gx));
      gy = body.let("vf", cat(stronger, " ? ", gradients.gy(channel, row), " : ", gy));
      best = body.let("vf", cat(stronger, " ? ", gradients.norm(channel, row), " : ", best));
    }
    std::vector<std::string> strengths;
    for (int line = row - 1; line <= row + 1; line++) {
      for (int shift = -1; shift <= 1; shift++) {
        std::string strength = gradients.strength(line, shift);
        if (shift != 0) strength = where_in_row(body, "vf", run_of(shift, body.source.step), 1, strength, "(vf)0");
        strengths.push_back(where_in_frame(body, line, strength, "(vf)0"));
      }
    }
    const std::string bits =
        body.let("uint2", cat("thin(out, extras, x, y + ", row, ", sure, ", gx, ", ", gy, ", ", join(strengths), ")"));
    weak.push_back(bits + ".s0");
    strong.push_back(bits + ".s1");
  }
  body.run(cat("mark(extras, x, y, (BlockBits)(", join(weak), "), (BlockBits)(", join(strong), "))"));
}

void compose_joined_edges(Body &body, const Recipe &recipe) {
  write_result(body, recipe, [&](int, int row) {
    std::vector<std::string> bytes;
    for (int at = 0; at < body.source.step; at += recipe.tile_width())
      bytes.push_back(cat("(uint)(uchar)(", body.let("ulong", cat("edges_of(extras, x + ", at, ", y)")), " >> ",
                          8 * row, ") << ", at));
    return Sample{body.let("vf", cat("white_where(", join(bytes, " | "), ")")), 0, 1};
  });
}

class Tunable : public Operation {
 public:
  explicit Tunable(const Recipe &recipe) : recipe_(recipe), extras_{recipe.knobs()} {}

  bool retune(const SobelSettings &settings) {
    const auto compiled = [](const SobelSettings &s) { return std::tie(s.mode, s.weights, s.norm, s.border); };
    if (compiled(settings) != compiled(recipe_.settings)) return false;
    recipe_.settings = settings;
    extras_.knobs = recipe_.knobs();
    return true;
  }

 protected:
  Recipe recipe_;
  Extras extras_;
};

class Sobel final : public Tunable {
 public:
  Sobel(const std::shared_ptr<Context> &context, const Recipe &recipe)
      : Tunable(recipe),
        kernel_(make_kernel(context, recipe, Pass::kWhole, [&](Body &body) { compose_sobel(body, recipe); })) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    kernel_.launch(batch, in, out, rows, extras_);
  }
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int out_rows) const override { return out_rows + 1; }
  [[nodiscard]] std::string describe() const override { return "load, gradients, store"; }

 private:
  Kernel kernel_;
};

class Canny final : public Tunable {
 public:
  Canny(const std::shared_ptr<Context> &context, const Recipe &recipe)
      : Tunable(recipe),
        context_(context),
        thin_(make_kernel(context, recipe, Pass::kThin, [&](Body &body) { compose_thinning(body, recipe); })),
        join_(make_kernel(context, recipe, Pass::kJoin, [](Body &body) { body.run("join_tile(extras, x, y)"); })),
        finish_(make_kernel(context, recipe, Pass::kFinish, [&](Body &body) { compose_joined_edges(body, recipe); })) {}

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    // Room for a border, and for the rest of a row's last block.
    constexpr int kSpareTiles = 8, kTileBytes = 96;
    const int across = out.width / recipe_.tile_width() + kSpareTiles,
              count = across * (ceil_div(out.height, kTileRows) + 2);
    Tiles &tiles = tiles_[out.parity ? *out.parity + 1 : 0];
    // What lies outside the frame must be empty, and is never written.
    if (tiles.width != out.width || tiles.height != out.height)
      tiles = {out.width, out.height, make_scratch(context_, static_cast<size_t>(count) * kTileBytes)};
    extras_.scratch = tiles.memory.get();
    extras_.knobs[3] = static_cast<float>(across);
    extras_.knobs[4] = static_cast<float>(count);
    thin_.launch(batch, in, out, rows, extras_);
    join_.launch(batch, in, out, {0, round_up(rows.end, kTileRows)}, extras_);
    finish_.launch(batch, in, out, rows, extras_);
  }

  [[nodiscard]] std::optional<int> rows_read(const Frame &, int) const override { return std::nullopt; }
  [[nodiscard]] std::string describe() const override { return "load, gradients, thin, join, store"; }

 private:
  struct Tiles {
    int width = 0, height = 0;
    std::shared_ptr<Memory> memory;
  };

  std::shared_ptr<Context> context_;
  Kernel thin_, join_, finish_;
  std::array<Tiles, 3> tiles_;  // For whole frames, and for each field
};

}  // namespace

std::unique_ptr<Operation> make_sobel(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
                                      const SobelSettings &settings) {
  const Recipe recipe{in, out, settings};
  if (settings.mode == SobelMode::kCanny) return std::make_unique<Canny>(context, recipe);
  return std::make_unique<Sobel>(context, recipe);
}

bool retune_sobel(Operation &sobel, const SobelSettings &settings) {
  return dynamic_cast<Tunable &>(sobel).retune(settings);
}

}  // namespace clcore
