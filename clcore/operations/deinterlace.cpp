// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/operations/deinterlace.hpp"

#include <algorithm>
#include <bit>

#include "clcore/compose/fixed_point.hpp"
#include "clcore/compose/interleaving.hpp"
#include "clcore/compose/pixels.hpp"
#include "clcore/compose/reader.hpp"
#include "clcore/compose/writer.hpp"
#include "kernels/embedded.hpp"

namespace clcore {
namespace {

// The kernel's frames are fields. Its output is the missing one, or Words::both_fields.
constexpr FrameParameter kEarlier{"earlier", -2}, kLater{"later", 2};
constexpr Parameter<int> kRowAbove{"row_above"};  // The kept field's row above missing row 0: 0 or -1
constexpr Parameter<float> kLeastChange{"least_change"};
constexpr int kReach = 2, kMostExactDepth = 12;

std::optional<Deinterlace::Words> words_of(const Format &in, const Format &out) {
  const int depth = in.components[0].depth, bits = static_cast<int>(std::bit_ceil(std::max(depth, 8) + 0U));
  const int shift = in.components[0].offsets[0] % bits;
  const auto is_alike = [&](const Component &component) {
    return component.depth == 0 || (component.depth == depth && std::ranges::all_of(component.offsets, [&](int offset) {
                                      return offset % bits == shift;
                                    }));
  };
  if (&in != &out || in.word_bytes > 2 || !std::ranges::all_of(in.components, is_alike)) return std::nullopt;
  const auto plane = [&](char letter) {
    return cat("x", shift, " ", std::string(1, letter), depth, " x", bits - depth - shift);
  };
  Deinterlace::Words words{{"field", Model::kGrey, plane('Y'), {}, in.coding},
                           {"fields", Model::kGrey, cat(plane('Y'), " | ", plane('A')), {}, in.coding}};
  words.field.word_bytes = words.both_fields.word_bytes = in.word_bytes;
  return words;
}

Sample missing_samples(Body &body, int component, int row) {
  const auto at = [&](FrameParameter frame, int down) {
    const bool is_kept_parity = frame.time % 2 == 0;
    Reader reader(body, frame,
                  {.step = body.source.step, .row_offset = is_kept_parity ? " + " + body.source.use(kRowAbove) : ""});
    const int count = body.source.step / reader.format.components[component].subsampling.x;
    return decode(body, reader.format, component, reader.codes(component, row + down, 0, count)).numbers;
  };
  const auto kept = [&](FrameParameter frame, int out) { return call("pair", at(frame, -out), at(frame, 1 + out)); };
  const auto sum = [&](int down) { return body.let("Numbers", cat(at(kPrevious, down), " + ", at(kNext, down))); };
  return {body.let("Numbers", call("missing_row", kept(kIn, 0), kept(kIn, 1), kept(kEarlier, 0), kept(kLater, 0),
                                   at(kPrevious, 0), at(kNext, 0), call("pair", sum(-1), sum(1)),
                                   call("pair", sum(-2), sum(2)), body.source.use(kLeastChange)))};
}

Program compose(const Schedule &schedule, const Format &in, const Format &out) {
  const bool fits_16_bits = fixed_point::can_read(in, kMostExactDepth) && fixed_point::can_read(out, kMostExactDepth);
  Source source(schedule, in.has(1) ? schedule.deinterlace_components : schedule.deinterlace,
                fits_16_bits ? Lanes::fixed_point_if_faster(schedule) : Lanes::floats(),
                {{kEarlier, &in}, {kPrevious, &in}, {kIn, &in}, {kNext, &in}, {kLater, &in}, {kOut, &out}});
  source.define("WHOLE_NUMBERS", in.depth() <= kMostExactDepth);
  if (source.is_fixed_point()) {
    source.define("LOW_PAIRS", join(in_each_piece(zipped(kPieceBytes / 2, 0), source.lanes)));
    source.define("HIGH_PAIRS", join(in_each_piece(zipped(kPieceBytes / 2, 1), source.lanes)));
  }
  source.append(kernels::primitives_products);
  source.append(kernels::deinterlace);
  Body body(source);
  write_block(body, [&](int component, int row) -> Encoded {
    // The kept field
    if (!in.has(component))
      return Reader(body, kIn, {.step = source.step, .prefetches = false}).codes(0, row, 0, source.step);
    const Sample sample = missing_samples(body, component, row);
    if (!source.is_fixed_point()) return encode(body, out, component, sample, Ties::kExact);
    const int depth = out.components[component].depth;
    Encoded whole = body.let("Codes", call("limited", sample.numbers, low_bits(depth), true, true));
    if (depth == 8) whole.unlimited = sample.numbers;
    return whole;
  });
  body.finish();
  return std::move(source).finish_blocks();
}

}  // namespace

Deinterlace::Deinterlace(const std::shared_ptr<Context> &context, const Settings &settings)
    : context_(context),
      settings_(settings),
      words_(words_of(*settings.in, *settings.out)),
      filter_(*context, words_ ? compose(schedule_of(*context), words_->field, words_->both_fields)
                               : compose(schedule_of(*context), *settings.in, *settings.out)) {}

Convert &Deinterlace::copy() {
  return copy_ ? *copy_ : copy_.emplace(context_, Convert::Settings{{settings_.in}, {settings_.out}});
}

bool Deinterlace::adopt(const Settings &settings) {
  if (settings.in != settings_.in || settings.out != settings_.out) return false;
  settings_ = settings;
  return true;
}

std::optional<int> Deinterlace::rows_read(const Frame &in, int out_rows) const {
  return (out_rows / 2 + kReach * in.format->chroma.y) * (in.parity ? 1 : 2);
}

// The field that is `time` fields after the kept one, if the stream has it.
std::optional<Frame> Deinterlace::field_at(const Frames &frames, int time) const {
  const int parity = floor_mod(settings_.parity + time, 2);
  if (frames.in().parity) {
    const bool follows = frames.has(time) && (frames.in(time).parity == frames.in().parity) == (time % 2 == 0);
    return follows ? std::optional(frames.in(time)) : std::nullopt;
  }
  const int frame = floor_div(time + settings_.is_second, 2);
  if (!frames.has(frame)) return std::nullopt;
  // An interlaced frame may have room for one more row of chroma than a progressive one, but few writers fill it.
  Frame whole = frames.in(frame);
  for (size_t p = 0; p < whole.planes.size(); p++) whole.planes[p].rows = whole.format->planes[p].rows(whole.height);
  return whole.field(parity);
}

void Deinterlace::enqueue(Batch &batch, const Frames &frames, Rows rows) {
  if (frames.out.height == 1) return copy().enqueue(batch, {frames.in(), frames.out}, rows);
  const int parity = settings_.parity;
  const Frame kept = field_at(frames, 0).value_or(frames.in());
  Frames fields({}, kReach, frames.out.field(1 - parity));
  for (int time = -kReach; time <= kReach; time++) fields.inputs.push_back(field_at(frames, time).value_or(kept));
  // It is beyond any change between two codes, and small enough for the kernel's arithmetic.
  const float most_change = settings_.in->depth() <= kMostExactDepth ? 4 << kMostExactDepth : 1e30F;
  arguments_.set(kLeastChange, field_at(frames, -1) && field_at(frames, 1) ? 0 : most_change);
  arguments_.set(kRowAbove, -parity);

  const Frame kept_out = frames.out.field(parity);
  const auto rows_of = [&](int field) { return Rows{rows.begin / 2, rows_in_field(rows.end, field)}; };
  if (words_) return filter_planes(batch, fields, kept_out, rows_of(0));
  if (const Rows missing = rows_of(1 - parity); missing.end > missing.begin)
    filter_.launch(batch, fields, missing, arguments_);
  // This comes last, since a single row of chroma belongs to both fields.
  if (const Rows own = rows_of(parity); own.end > own.begin) copy().enqueue(batch, {kept, kept_out}, own);
}

void Deinterlace::filter_planes(Batch &batch, const Frames &fields, const Frame &kept_out, Rows rows) {
  for (size_t p = 0; p < kept_out.planes.size(); p++) {
    Frames planes = fields;
    for (Frame &in : planes.inputs) in = in.plane_as(p, words_->field);
    planes.out = fields.out.plane_as(p, words_->both_fields);
    planes.out.planes.push_back(kept_out.planes[p]);
    planes.out.height = std::max(planes.out.height, kept_out.planes[p].rows);
    const Plane &plane = kept_out.format->planes[p];
    const Rows own{plane.rows(rows.begin), std::min(plane.rows(rows.end), planes.out.height)};
    if (own.end > own.begin) filter_.launch(batch, planes, own, arguments_);
  }
}

}  // namespace clcore
