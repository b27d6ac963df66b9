// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/convert.hpp"

#include <algorithm>

#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/compose/vectors.hpp"
#include "clcore/compose/window.hpp"
#include "clcore/compose/writer.hpp"
#include "clcore/operations/demosaic.hpp"

namespace clcore {
namespace {

using Recipe = Convert::Recipe;

// One for each ChromaWeight. They differ between a frame and each of its fields.
constexpr std::array<Parameter<float>, kChromaWeights> kVerticalWeights{
    {{"up_from_earlier"}, {"up_from_later"}, {"resiting"}, {"down_from_earlier"}, {"down_from_later"}}};

// Where either side has a chroma sample for each pair of pixels, the even and the odd pixels are worked out in vectors
// of their own. A lane then stands for a pair in every vector, and no samples change lanes.
class Composer {
 public:
  Composer(Source &source, const Recipe &recipe, int phases)
      : body_(source),
        reader_(body_, kIn),
        recipe_(recipe),
        in_(*recipe.in),
        out_(*recipe.out),
        across_(recipe.across),
        down_(recipe.down),
        phases_(phases),
        count_(source.step / phases) {
    if (in_.mosaic) demosaic_.emplace(body_, recipe.develops);
  }

  void compose() {
    // A division's error can move an exact half, so such results are rounded with a tolerance. After a transfer curve
    // such ties are too rare to matter.
    const bool curved = in_.has_own_curve() != out_.has_own_curve() || recipe_.changes_light;
    const bool divides = recipe_.plan.has_calls() || recipe_.weighs_input || recipe_.weighs_output;
    const Ties ties = divides && !curved ? Ties::kInexact : Ties::kExact;
    write_block(body_, phases_, [&](int c, int row, int phase) {
      const bool subsampled = out_.components[c].subsampling.x > 1;
      Sample sample = subsampled ? output_chroma(c, row) : output({row, phase})[c];
      if (is_dithered(in_, out_, c, recipe_.dithers))
        sample = dithered(body_, sample, out_.components[c].subsampling, row, phase, subsampled ? 1 : phases_);
      return encode(body_, out_, c, sample, ties);
    });
    body_.finish();
  }

 private:
  // The places that a vector's lanes stand for: the first pixel of each in `row`, moved right by `shift`. On an axis
  // whose flag is set, they are the output's chroma samples instead.
  struct Sites {
    int row, shift = 0;
    bool chroma_columns = false, chroma_rows = false;
  };
  // The samples from `first` on, in one row of the input's chroma grid.
  using ChromaRun = std::function<Sample(int row, int first)>;
  using PixelPart = std::function<Sample(const Sites &)>;

  std::string weight_on(const ChromaAxis &axis, ChromaWeight weight) {
    return axis.has_fields ? call("as_weight", body_.source.use(kVerticalWeights[weight]))
                           : Arithmetic::of(body_.source).weight_literal(axis.weights()[weight]);
  }

  // Chroma is weighted about its neutral code, which keeps greys exact.
  static std::string neutral(const Format &format) { return float_literal(1 << (format.components[1].depth - 1)); }
  Sample weighted(const Format &format, const Sample &chroma, const Sample &weight) {
    return {body_.let("Numbers", cat("(", chroma.numbers, " - ", neutral(format), ") * ", weight.numbers))};
  }
  Sample mean_of(const Format &format, const Sample &sum, const Sample &weights) {
    return {body_.let("Numbers", cat("weighted_mean(", sum.numbers, ", ", weights.numbers, ") + ", neutral(format)))};
  }

  // The weights of a run of the input's chroma: the sum of the alphas of the pixels that each stands for.
  Sample input_weights(int row, int first) {
    const auto column = [&](int side) {
      const auto alpha = [&](int line) {
        return decode(body_, in_, kAlpha, reader_.codes(kAlpha, in_.chroma.y * row + line, 2 * first + side, count_, 2))
            .numbers;
      };
      return in_.chroma.y == 1 ? alpha(0) : body_.let("Numbers", cat(alpha(0), " + ", alpha(1)));
    };
    std::vector<int> right_pixels = run_of(first, count_);
    for (int &pixel : right_pixels) pixel = std::max(2 * pixel + 1, 0);
    const std::string right = where_in_row(body_, "Numbers", right_pixels, 1, column(1), column(0));
    return {body_.let("Numbers", cat(column(0), " + ", right, " + LEAST_ALPHA"))};
  }

  // `run`, interpolated down the rows and then along them.
  Sample interpolated(const Sites &sites, const ChromaRun &run) {
    const ChromaAxis::Tap rows = down_.tap(sites.row, sites.chroma_rows),
                          columns = across_.tap(sites.shift, sites.chroma_columns);
    const auto line = [&](int first) {
      const Sample near = run(rows.near, first);
      Sample far = run(rows.far, first);
      // Loads repeat each plane's own edge row, which for alpha is only half of a chroma row's.
      if (recipe_.weighs_input && down_.in_halved)
        far.numbers = where_in_frame(body_, 2 * rows.far, far.numbers, near.numbers);
      return blend(body_, near, far, weight_on(down_, rows.weight));
    };
    if (columns.far == columns.near) return line(columns.near);
    const std::string weight = where_in_row(body_, "Numbers", run_of(columns.far, count_), 2,
                                            "(Numbers)" + weight_on(across_, columns.weight), "(Numbers)0");
    return blend(body_, line(columns.near), line(columns.far), weight);
  }

  Sample input_chroma(int c, const Sites &sites) {
    const auto chroma = [&](int row, int first) { return decode(body_, in_, c, reader_.codes(c, row, first, count_)); };
    if (!recipe_.weighs_input) return interpolated(sites, chroma);
    const auto weights = [&](int row, int first) { return input_weights(row, first); };
    const Sample sum =
        interpolated(sites, [&](int row, int first) { return weighted(in_, chroma(row, first), weights(row, first)); });
    return mean_of(in_, sum, interpolated(sites, weights));
  }

  // The output's components at `sites`, before any is subsampled.
  Pixel output(const Sites &sites) {
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++) {
      if (in_.has(c))
        pixel[c] = in_.components[c].subsampling.x > 1 ? input_chroma(c, sites) : full_size_input(c, sites);
    }
    return apply_plan(body_, recipe_.plan, pixel);
  }

  Sample full_size_input(int c, const Sites &sites) {
    if (demosaic_) return demosaic_->colour(c, sites.row, sites.shift);
    return decode(body_, in_, c, reader_.codes(c, sites.row, sites.shift, count_, phases_));
  }

  // The output's components at its chroma samples, from the input resampled to those.
  Pixel output_at_chroma(int row) {
    Pixel pixel = empty_pixel();
    pixel[0] = subsampled([&](const Sites &sites) { return full_size_input(0, sites); }, row);
    for (const int c : {1, 2}) pixel[c] = input_chroma(c, {row, 0, true, true});
    return apply_plan(body_, recipe_.plan, pixel);
  }

  // One step down along `axis`. at(0) and at(1) are a pair of pixels, and at(-1) and at(2) their neighbours.
  Sample average(const ChromaAxis &axis, const std::function<Sample(int)> &at) {
    const auto part = [&](int own, int other, ChromaWeight weight) {
      const Sample near = at(own);
      return axis.needs(weight) ? blend(body_, near, at(other), weight_on(axis, weight)) : near;
    };
    const Sample first = part(0, 2, kDownFromLater);
    return blend(body_, first, part(1, -1, kDownFromEarlier), Arithmetic::of(body_.source).weight_literal(0.5));
  }

  Sample averaged_rows(const PixelPart &part, int row, int shift) {
    const auto at = [&](int line) { return part({line, shift, across_.goes_straight(), down_.goes_straight()}); };
    if (!down_.goes_down()) return at(row);
    return average(down_, [&](int step) {
      // The edge's row stands in for those beyond it.
      Sample furthest = at(2 * row);
      for (int line = 2 * row; line != 2 * row + step;) {
        line += step < 0 ? -1 : 1;
        furthest = furthest.holding(where_in_frame(body_, line, at(line).numbers, furthest.numbers));
      }
      return furthest;
    });
  }

  Sample subsampled(const PixelPart &part, int row) {
    Sample first = averaged_rows(part, row, 0);
    if (!across_.goes_down()) return first;
    return average(across_, [&](int step) {
      if (step == 0) return first;
      return first.holding(where_in_row(body_, "Numbers", run_of(step, count_, 2), 1,
                                        averaged_rows(part, row, step).numbers, first.numbers));
    });
  }

  Sample output_chroma(int c, int row) {
    // A change of light is costly, and this way takes the fewest.
    if (recipe_.changes_light && in_.chroma == out_.chroma && !in_.has(kAlpha)) return output_at_chroma(row)[c];
    if (!recipe_.weighs_output) return subsampled([&](const Sites &sites) { return output(sites)[c]; }, row);
    const auto weight = [&](const Sites &sites) {
      // From 4:2:2 to 4:2:0, a sample stands for two pixels already.
      if (sites.chroma_columns)
        return interpolated(sites, [&](int line, int first) { return input_weights(line, first); });
      return Sample{body_.let("Numbers", output(sites)[kAlpha].numbers + " + LEAST_ALPHA")};
    };
    const Sample sum =
        subsampled([&](const Sites &sites) { return weighted(out_, output(sites)[c], weight(sites)); }, row);
    return mean_of(out_, sum, subsampled(weight, row));
  }

  Body body_;
  Reader reader_;
  std::optional<Demosaic> demosaic_;
  const Recipe &recipe_;
  const Format &in_, &out_;
  const ChromaAxis &across_, &down_;
  const int phases_, count_;  // The pixels that a lane stands for, and the lanes in use
};

int pixel_bytes(const Format &format) { return format.planes[0].group_bytes / format.group_pixels(); }

BlockShape shape_for(const Schedule &schedule, const Recipe &recipe, int phases) {
  const Format &in = *recipe.in, &out = *recipe.out;
  if (in.mosaic) return schedule.demosaic;
  if (recipe.changes_light && schedule.simd) return {schedule.light_lanes, 1, phases};
  if (phases > 1 && (schedule.simd || out.is_subsampled() || !recipe.across.in_cosited))
    return schedule.convert_in_pairs;
  if (std::max(pixel_bytes(in), pixel_bytes(out)) >= 12) return schedule.convert_large_pixels;
  if (pixel_bytes(out) >= 6) return schedule.convert_to_deep_pixels;
  return recipe.plan.has_calls() && !in.is_float() && !out.is_float() ? schedule.convert_by_functions
                                                                      : schedule.convert;
}

Program compose(const Schedule &schedule, const Recipe &recipe) {
  const Format &in = *recipe.in, &out = *recipe.out;
  const bool fits_16_bits = !recipe.weighs_input && !recipe.weighs_output && !recipe.dithers &&
                            (!in.mosaic || in.depth() == 8) && fixed_point::can_convert(in, recipe.plan, out);
  const Lanes lanes = fits_16_bits ? Lanes::fixed_point_if_faster(schedule) : Lanes::floats();
  // A pair of such pixels is three lanes' worth, and whole lanes are the cheapest to shuffle.
  const auto pairs_fill_lanes = [&](const Format &format) { return 2 * pixel_bytes(format) == 3 * lanes.bytes; };
  const bool in_pairs = in.is_subsampled() || out.is_subsampled() || in.mosaic ||
                        (schedule.clang_vectors && (pairs_fill_lanes(in) || pairs_fill_lanes(out)));
  const int phases = in_pairs ? 2 : 1;
  Source source(schedule, shape_for(schedule, recipe, phases), lanes, {{kIn, recipe.in}, {kOut, recipe.out}});
  if (recipe.plan.has_calls()) append_colour_functions(source);
  Composer(source, recipe, phases).compose();
  return std::move(source).finish_blocks();
}

}  // namespace

Convert::Recipe::Recipe(const Schedule &schedule, const Settings &settings)
    : in(settings.in.format),
      out(settings.out.format),
      plan(plan_conversion(settings.in, settings.out, settings.pixels)),
      changes_light(settings.pixels.light.has_value()),
      dithers(is_dithered(*in, *out, out->has_hue() ? 1 : 0, settings.pixels.dithers)),
      develops(settings.pixels.development.has_value()) {
  if (schedule.curves_by_table && !in->mosaic) plan = with_table(plan, settings.in);
  const auto axis = [&](int from, int to, bool in_cosited, bool out_cosited) {
    return ChromaAxis{from > 1, to > 1, in_cosited, out_cosited, settings.chroma_filter, plan.keeps_chroma_apart()};
  };
  across = axis(in->chroma.x, out->chroma.x, settings.in.cosited_x, settings.out.cosited_x);
  down = axis(in->chroma.y, out->chroma.y, settings.in.cosited_y, settings.out.cosited_y);
  down.has_fields = settings.may_be_interlaced;

  const AlphaMode alpha_mode = settings.pixels.alpha_mode;
  weighs_input = (across.interpolates() || down.interpolates()) && input_is_weighted_by_alpha(*in, *out, alpha_mode);
  weighs_output = (across.goes_down() || down.goes_down()) && in->has(kAlpha) && out->has(kAlpha) &&
                  alpha_mode != AlphaMode::kPremultiply;
}

Convert::Convert(const std::shared_ptr<Context> &context, const Recipe &recipe)
    : BlockOperation(*context, compose(schedule_of(*context), recipe)), context_(context), recipe_(recipe) {
  arguments.set(*context_, recipe.plan);
}

bool Convert::adopt(const Settings &settings) {
  const Recipe recipe(schedule_of(*context_), settings);
  if (recipe != recipe_) return false;
  arguments.set(*context_, recipe.plan);
  return true;
}

void Convert::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  if (recipe_.down.has_fields) {
    const auto weights = recipe_.down.weights(frames.out.parity);
    for (int w = 0; w < kChromaWeights; w++) arguments.set(kVerticalWeights[w], static_cast<float>(weights[w]));
  }
  BlockOperation::enqueue(batch, frames, rows);
}

}  // namespace clcore
