// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/convert.hpp"

#include <algorithm>
#include <cmath>

#include "clcore/compose/access.hpp"
#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/kernel.hpp"
#include "clcore/compose/pixels.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

// How chroma gets from the input's grid to the output's along one axis. Either it goes straight there, or it is
// interpolated to each pixel and then, if the output is subsampled, averaged.
struct ChromaAxis {
  struct Tap {
    int near, far;
    double weight;
  };

  // The input samples for pixel `index`, or for the output's chroma sample `index`.
  [[nodiscard]] Tap tap(int index, bool on_chroma_grid) const {
    if (!in_halved) return {index, index, 0};
    const auto site = [](bool cosited) { return cosited ? 0.0 : 0.25; };
    const int near = on_chroma_grid ? index : floor_div(index, 2);
    const double lean = (on_chroma_grid ? index + site(out_cosited) : index / 2.0) - site(in_cosited) - near;
    if (!linear || lean == 0) return {near, near, 0};
    return {near, lean < 0 ? near - 1 : near + 1, std::abs(lean)};
  }

  [[nodiscard]] bool goes_straight() const { return apart && in_halved && out_halved; }
  [[nodiscard]] bool averages() const { return out_halved && !goes_straight(); }

  // The mean over two pixels' width about the site. at(-1) and at(1) are the pixels beside at(0).
  [[nodiscard]] Sample average(Body &body, const std::function<Sample(int)> &at) const {
    const Sample first = at(0);
    const std::string half = weight_literal(body.source, 0.5);
    return blend(body, first, linear && out_cosited ? blend(body, at(-1), at(1), half) : at(1), half);
  }

  bool in_halved, out_halved, in_cosited, out_cosited, linear, apart;
};

class Composer {
 public:
  Composer(Source &source, const Encoding &in, const Encoding &out, const Plan &plan, ChromaFilter filter)
      : body_(source),
        reader_(body_, *in.format),
        in_(*in.format),
        out_(*out.format),
        plan_(plan),
        across_{
            in_.chroma.x > 1,         out_.chroma.x > 1, in.cosited_x, out.cosited_x, filter == ChromaFilter::kLinear,
            plan.keeps_chroma_apart()},
        down_{in_.chroma.y > 1, out_.chroma.y > 1, in.cosited_y, out.cosited_y, across_.linear, across_.apart} {}

  void compose() {
    // What has been through a curve is hardly ever a tie.
    const bool curved = in_.has_own_curve() != out_.has_own_curve();
    const Ties ties = plan_.has_calls() && !curved ? Ties::kInexact : Ties::kExact;
    write_block(body_, out_, [&](int c, int row) {
      const bool subsampled = out_.components[c].subsampling.x > 1;
      return encode(body_, out_, c, normalise(body_, out_, c, subsampled ? chroma(c, row) : output({row})[c]), ties);
    });
    body_.finish();
  }

 private:
  // A vector of places: pixels from `shift` on in `row`, or on either axis the output's chroma samples.
  struct Sites {
    int row, shift = 0;
    bool chroma_columns = false, chroma_rows = false;
  };

  Sample rearranged(const Sample &sample, const std::vector<int> &picks) {
    if (sample.is_constant()) return sample;
    Sample moved = sample.holding(swizzle(body_, "vf", sample.real, picks));
    if (!sample.codes.empty()) moved.codes = swizzle(body_, "vu", sample.codes, picks);
    return moved;
  }

  Sample input_chroma(int c, const Sites &sites) {
    std::vector<int> near, far;
    std::vector<std::string> weights;
    for (int lane = 0; lane < body_.source.step / (sites.chroma_columns ? 2 : 1); lane++) {
      const ChromaAxis::Tap tap = across_.tap(lane + sites.shift, sites.chroma_columns);
      near.push_back(tap.near);
      far.push_back(tap.far);
      weights.push_back(weight_literal(body_.source, tap.weight));
    }
    const int first = std::min(near.front(), std::ranges::min(far));
    const int count = std::max(near.back(), std::ranges::max(far)) + 1 - first;
    const auto window = [&](int row) { return decode(body_, in_, c, reader_.codes(c, row, first, count)); };
    const ChromaAxis::Tap rows = down_.tap(sites.row, sites.chroma_rows);
    const Sample line = blend(body_, window(rows.near), window(rows.far), weight_literal(body_.source, rows.weight));

    const std::string weight = where_in_row(body_, "vf", far, 2, body_.source.literal("vf", weights), "(vf)0");
    for (std::vector<int> *picks : {&near, &far})
      for (int &lane : *picks) lane -= first;
    return blend(body_, rearranged(line, near), rearranged(line, far), weight);
  }

  Pixel output(const Sites &sites) {
    Pixel pixel = empty_pixel();
    for (int c = 0; c < kComponents; c++) {
      if (in_.has(c))
        pixel[c] = in_.components[c].subsampling.x > 1
                       ? input_chroma(c, sites)
                       : decode(body_, in_, c, reader_.codes(c, sites.row, sites.shift, body_.source.step));
    }
    return apply_plan(body_, plan_, pixel);
  }

  Sample chroma_line(int c, int row, int shift) {
    const auto at = [&](int line) { return output({line, shift, across_.goes_straight(), down_.goes_straight()})[c]; };
    if (!down_.averages()) return at(row);
    Sample first = at(2 * row);
    return down_.average(body_, [&](int step) {
      if (step == 0) return first;
      return first.holding(where_in_frame(body_, 2 * row + step, at(2 * row + step).real, first.real));
    });
  }

  Sample chroma(int c, int row) {
    Sample line = chroma_line(c, row, 0);
    if (!across_.averages()) return line;
    const auto every_other = [&](int first) {
      std::vector<int> picks = run_of(0, body_.source.step / 2);
      for (int &pick : picks) pick = 2 * pick + first;
      return picks;
    };
    Sample first = rearranged(line, every_other(0));
    return across_.average(body_, [&](int step) {
      if (step == 0) return first;
      const Sample beside =
          step > 0 ? rearranged(line, every_other(1)) : rearranged(chroma_line(c, row, -1), every_other(0));
      return first.holding(where_in_row(body_, "vf", every_other(step), 1, beside.real, first.real));
    });
  }

  Body body_;
  Reader reader_;
  const Format &in_, &out_;
  const Plan &plan_;
  ChromaAxis across_, down_;
};

Tile tile_for(const Schedule &schedule, const Encoding &in, const Format &out) {
  // Chroma that lies between pixels takes a sample from each side, which is too many for the smaller tiles.
  if (out.is_subsampled() || (in.format->is_subsampled() && !in.cosited_x)) return schedule.convert;
  const auto pixel_bytes = [](const Format &format) { return format.planes[0].group_bytes / format.group_pixels(); };
  if (std::max(pixel_bytes(*in.format), pixel_bytes(out)) >= 12) return schedule.convert_large_pixels;
  return pixel_bytes(out) >= 6 ? schedule.convert_to_deep_pixels : schedule.convert;
}

Source compose(const Schedule &schedule, const Encoding &in, const Encoding &out, const Plan &plan,
               ChromaFilter filter) {
  const bool fits_16_bits = fixed_point::can_convert(*in.format, plan, *out.format);
  Tile tile = tile_for(schedule, in, *out.format);
  if (fits_16_bits) tile.lanes *= schedule.fixed_point_vectors;
  Source source = Source::for_numbers(schedule, tile, {in.format, out.format}, fits_16_bits);
  if (plan.has_calls()) source.append(kernels::colour);
  Composer(source, in, out, plan, filter).compose();
  source.append(kernels::blocks);
  return source;
}

// A SIMD device works a curve out sooner than it gathers from a table.
Plan plan_for(const Schedule &schedule, const Encoding &in, const Encoding &out, AlphaMode alpha_mode) {
  const Plan plan = plan_conversion(in, out, alpha_mode);
  return schedule.simd ? plan : with_table(plan, in);
}

class Convert final : public Operation {
 public:
  Convert(const std::shared_ptr<Context> &context, const Encoding &in, const Encoding &out,
          const ConvertSettings &settings)
      : plan_(plan_for(schedule_of(*context), in, out, settings.alpha_mode)),
        kernel_(context, compose(schedule_of(*context), in, out, plan_, settings.chroma_filter), kReach),
        extras_{normalisation_knobs(settings.normalisation)} {
    if (const auto *const step = plan_.steps.empty() ? nullptr : std::get_if<TableStep>(&plan_.steps[0])) {
      table_ = make_table(context, std::as_bytes(std::span(step->entries)));
      extras_.table = table_.get();
    }
  }

  void enqueue(Batch &batch, const Frame &in, const Frame &out, Rows rows) override {
    kernel_.launch(batch, in, out, rows, extras_);
  }
  [[nodiscard]] std::optional<int> rows_read(const Frame &, int out_rows) const override { return out_rows + kReach; }
  [[nodiscard]] std::string describe() const override { return plan_.describe(); }

 private:
  static constexpr int kReach = 2;

  Plan plan_;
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
