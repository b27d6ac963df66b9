// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/convert.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/access.hpp"
#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/kernel.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/video/chroma.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

// The knobs from here on hold the vertical chroma weights, which differ between a frame and each of its fields.
constexpr int kChromaKnobs = 6;

// What a conversion does, before there is any code for it.
struct Recipe {
  Recipe(const Schedule &schedule, const Encoding &in, const Encoding &out, const ConvertSettings &settings)
      : in(*in.format), out(*out.format), plan(plan_conversion(in, out, settings.alpha_mode)) {
    // On a SIMD device, computing the sRGB curve is faster than a table look-up.
    if (!schedule.simd) plan = with_table(plan, in);
    const Subsampling from = in.format->chroma, to = out.format->chroma;
    across = {from.x > 1, to.x > 1, in.cosited_x, out.cosited_x, settings.chroma_filter, plan.keeps_chroma_apart()};
    down = {from.y > 1,
            to.y > 1,
            in.cosited_y,
            out.cosited_y,
            across.filter,
            across.apart_from_luma,
            settings.may_be_interlaced};
    weighs_input = (across.interpolates() || down.interpolates()) &&
                   input_is_weighted_by_alpha(*in.format, *out.format, settings.alpha_mode);
    weighs_output = (across.goes_down() || down.goes_down()) && in.format->has(kAlpha) && out.format->has(kAlpha) &&
                    settings.alpha_mode != AlphaMode::kPremultiply;
  }

  const Format &in, &out;
  Plan plan;
  ChromaAxis across{}, down{};
  bool weighs_input, weighs_output;  // By alpha, where chroma is blended before the plan or after it
};

class Composer {
 public:
  Composer(Source &source, const Recipe &recipe)
      : body_(source),
        reader_(body_, recipe.in),
        recipe_(recipe),
        in_(recipe.in),
        out_(recipe.out),
        across_(recipe.across),
        down_(recipe.down) {}

  void compose() {
    // What has been through a curve is hardly ever a tie.
    const bool curved = in_.has_own_curve() != out_.has_own_curve();
    const bool divides = recipe_.plan.has_calls() || recipe_.weighs_input || recipe_.weighs_output;
    const Ties ties = divides && !curved ? Ties::kInexact : Ties::kExact;
    write_block(body_, out_, [&](int c, int row) {
      const bool subsampled = out_.components[c].subsampling.x > 1;
      return encode(body_, out_, c, normalise(body_, out_, c, subsampled ? output_chroma(c, row) : output({row})[c]),
                    ties);
    });
    body_.finish();
  }

 private:
  // A vector of places: pixels from `shift` on in `row`, or on either axis the output's chroma samples.
  struct Sites {
    int row, shift = 0;
    bool chroma_columns = false, chroma_rows = false;
  };
  // `count` samples from `first`, in one row of the input's chroma grid.
  using ChromaRun = std::function<Sample(int row, int first, int count)>;
  using PixelPart = std::function<Sample(const Pixel &)>;

  std::string weight_on(const ChromaAxis &axis, ChromaWeight weight) const {
    return axis.has_fields
               ? cat("as_weight(extras.knobs.s", "0123456789abcdef"[kChromaKnobs + weight] + std::string(), ")")
               : weight_literal(body_.source, axis.weights()[weight]);
  }

  Sample rearranged(const Sample &sample, const std::vector<int> &picks) {
    if (sample.is_constant()) return sample;
    Sample moved = sample.holding(swizzle(body_, "vf", sample.real, picks));
    if (!sample.codes.empty()) moved.codes = swizzle(body_, "vu", sample.codes, picks);
    return moved;
  }

  // Chroma is weighted about its neutral code, which keeps greys exact.
  static std::string neutral(const Format &format) { return real_literal(1 << (format.components[1].depth - 1)); }
  Sample weighted(const Format &format, const Sample &chroma, const Sample &weight) {
    return {body_.let("vf", cat("(", chroma.real, " - ", neutral(format), ") * ", weight.real))};
  }
  Sample mean_of(const Format &format, const Sample &sum, const Sample &weights) {
    return {body_.let("vf", cat("weighted_mean(", sum.real, ", ", weights.real, ") + ", neutral(format)))};
  }

  // The weights of a run of the input's chroma: the sum of the alphas of the 2 by 2 pixels that each stands for.
  Sample input_weights(int row, int first, int count) {
    const auto column = [&](int side) {
      const auto alpha = [&](int line) {
        return decode(body_, in_, kAlpha, reader_.codes(kAlpha, 2 * row + line, 2 * first + side, count, 2)).real;
      };
      return body_.let("vf", cat(alpha(0), " + ", alpha(1)));
    };
    std::vector<int> right_pixels = run_of(first, count);
    for (int &pixel : right_pixels) pixel = std::max(2 * pixel + 1, 0);
    const std::string right = where_in_row(body_, "vf", right_pixels, 1, column(1), column(0));
    return {body_.let("vf", cat(column(0), " + ", right, " + LEAST_ALPHA"))};
  }

  Sample interpolated(const Sites &sites, const ChromaRun &run) {
    std::vector<int> near, far;
    std::vector<std::string> weights;
    for (int lane = 0; lane < body_.source.step / (sites.chroma_columns ? 2 : 1); lane++) {
      const ChromaAxis::Tap tap = across_.tap(lane + sites.shift, sites.chroma_columns);
      near.push_back(tap.near);
      far.push_back(tap.far);
      weights.push_back(weight_on(across_, tap.weight));
    }
    const int first = std::min(near.front(), std::ranges::min(far));
    const int count = std::max(near.back(), std::ranges::max(far)) + 1 - first;
    const ChromaAxis::Tap rows = down_.tap(sites.row, sites.chroma_rows);
    const Sample near_row = run(rows.near, first, count);
    Sample far_row = run(rows.far, first, count);
    // Loads repeat each plane's own edge row, which for alpha is only half of a chroma row's.
    if (recipe_.weighs_input) far_row.real = where_in_frame(body_, 2 * rows.far, far_row.real, near_row.real);
    const Sample line = blend(body_, near_row, far_row, weight_on(down_, rows.weight));

    const std::string weight = where_in_row(body_, "vf", far, 2, body_.source.literal("vf", weights), "(vf)0");
    for (std::vector<int> *picks : {&near, &far})
      for (int &lane : *picks) lane -= first;
    return blend(body_, rearranged(line, near), rearranged(line, far), weight);
  }

  Sample input_chroma(int c, const Sites &sites) {
    const auto chroma = [&](int row, int first, int count) {
      return decode(body_, in_, c, reader_.codes(c, row, first, count));
    };
    if (!recipe_.weighs_input) return interpolated(sites, chroma);
    const auto weights = [&](int row, int first, int count) { return input_weights(row, first, count); };
    const Sample sum = interpolated(sites, [&](int row, int first, int count) {
      return weighted(in_, chroma(row, first, count), weights(row, first, count));
    });
    return mean_of(in_, sum, interpolated(sites, weights));
  }

  Pixel output(const Sites &sites) {
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++) {
      if (in_.has(c))
        pixel[c] = in_.components[c].subsampling.x > 1
                       ? input_chroma(c, sites)
                       : decode(body_, in_, c, reader_.codes(c, sites.row, sites.shift, body_.source.step));
    }
    return apply_plan(body_, recipe_.plan, pixel);
  }

  // One step down along `axis`. at(0) and at(1) are a pair of pixels, and at(-1) and at(2) their neighbours.
  Sample average(const ChromaAxis &axis, const std::function<Sample(int)> &at) {
    const auto part = [&](int own, int other, ChromaWeight weight) {
      const Sample near = at(own);
      return axis.needs(weight) ? blend(body_, near, at(other), weight_on(axis, weight)) : near;
    };
    const Sample first = part(0, 2, kDownFromLater);
    return blend(body_, first, part(1, -1, kDownFromEarlier), weight_literal(body_.source, 0.5));
  }

  Sample averaged_rows(const PixelPart &part, int row, int shift) {
    const auto at = [&](int line) {
      return part(output({line, shift, across_.goes_straight(), down_.goes_straight()}));
    };
    if (!down_.goes_down()) return at(row);
    const std::function<Sample(int)> repeating_edges = [&](int step) {
      if (step == 0) return at(2 * row);
      const Sample nearer = repeating_edges(step == 2 ? 1 : 0);
      return nearer.holding(where_in_frame(body_, 2 * row + step, at(2 * row + step).real, nearer.real));
    };
    return average(down_, repeating_edges);
  }

  Sample subsampled(const PixelPart &part, int row) {
    Sample line = averaged_rows(part, row, 0);
    if (!across_.goes_down()) return line;
    const auto every_other = [&](int first) {
      std::vector<int> picks = run_of(0, body_.source.step / 2);
      for (int &pick : picks) pick = 2 * pick + first;
      return picks;
    };
    Sample first = rearranged(line, every_other(0));
    return average(across_, [&](int step) {
      if (step == 0) return first;
      const Sample beside =
          step > 0 ? rearranged(line, every_other(1)) : rearranged(averaged_rows(part, row, -1), every_other(0));
      return first.holding(where_in_row(body_, "vf", every_other(step), 1, beside.real, first.real));
    });
  }

  Sample output_chroma(int c, int row) {
    if (!recipe_.weighs_output) return subsampled([&](const Pixel &pixel) { return pixel[c]; }, row);
    const auto weight = [&](const Pixel &pixel) {
      return Sample{body_.let("vf", pixel[kAlpha].real + " + LEAST_ALPHA")};
    };
    const Sample sum = subsampled([&](const Pixel &pixel) { return weighted(out_, pixel[c], weight(pixel)); }, row);
    return mean_of(out_, sum, subsampled(weight, row));
  }

  Body body_;
  Reader reader_;
  const Recipe &recipe_;
  const Format &in_, &out_;
  const ChromaAxis &across_, &down_;
};

Tile tile_for(const Schedule &schedule, const Recipe &recipe) {
  const Format &in = recipe.in, &out = recipe.out;
  // Chroma that lies between pixels takes a sample from each side, which is too many for the smaller tiles.
  if (out.is_subsampled() || (in.is_subsampled() && !recipe.across.in_cosited)) return schedule.convert;
  const auto pixel_bytes = [](const Format &format) { return format.planes[0].group_bytes / format.group_pixels(); };
  if (std::max(pixel_bytes(in), pixel_bytes(out)) >= 12) return schedule.convert_large_pixels;
  return pixel_bytes(out) >= 6 ? schedule.convert_to_deep_pixels : schedule.convert;
}

Source compose(const Schedule &schedule, const Recipe &recipe) {
  const bool fits_16_bits =
      !recipe.weighs_input && !recipe.weighs_output && fixed_point::can_convert(recipe.in, recipe.plan, recipe.out);
  Tile tile = tile_for(schedule, recipe);
  if (fits_16_bits) tile.lanes *= schedule.fixed_point_vectors;
  Source source = Source::for_numbers(schedule, tile, {&recipe.in, &recipe.out}, fits_16_bits);
  if (recipe.plan.has_calls()) source.append(kernels::colour);
  Composer(source, recipe).compose();
  source.append(kernels::blocks);
  return source;
}

class Convert final : public Operation {
 public:
  Convert(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
          const ConvertSettings &settings)
      : recipe_(schedule_of(*context), in, out, settings),
        kernel_(context, compose(schedule_of(*context), recipe_), kReach),
        extras_{normalisation_knobs(settings.normalisation)} {
    const std::vector<Step> &steps = recipe_.plan.steps;
    if (const auto *const step = steps.empty() ? nullptr : std::get_if<TableStep>(&steps[0])) {
      table_ = make_table(context, std::as_bytes(std::span(step->entries)));
      extras_.table = table_.get();
    }
  }

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    std::ranges::copy(recipe_.down.weights(out.parity), extras_.knobs.begin() + kChromaKnobs);
    kernel_.launch(batch, in, out, rows, extras_);
  }
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int out_rows) const override { return out_rows + kReach; }
  [[nodiscard]] std::string describe() const override { return recipe_.plan.describe(); }

 private:
  static constexpr int kReach = 2;

  Recipe recipe_;
  Kernel kernel_;
  Extras extras_;
  std::shared_ptr<Memory> table_;
};

}  // namespace

std::unique_ptr<Operation> make_convert(const std::shared_ptr<Context> &context, const Encoding &in,
                                        const Encoding &out, const ConvertSettings &settings) {
  return std::make_unique<Convert>(context, in, out, settings);
}

}  // namespace clcore
