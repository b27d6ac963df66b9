// SPDX-License-Identifier: LGPL-2.1-or-later
#include "clcore/compose/interleaving.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "clcore/compose/vectors.hpp"

namespace clcore {
namespace {

constexpr int kAny = -1;  // As Clang takes it: a lane whose value does not matter

int vector_bytes(const Source &source) { return source.lanes * source.lane_bytes; }

std::string as_bytes(const Source &source, const std::string &vector) {
  return call("__builtin_astype", vector, vector_type("uchar", vector_bytes(source)));
}

std::string shuffled_bytes(Body &body, const std::string &a, const std::string &b, const std::vector<int> &picks) {
  const Source &source = body.source;
  const std::string bytes = call("__builtin_shufflevector", as_bytes(source, a), as_bytes(source, b),
                                 join(in_each_piece(picks, vector_bytes(source))));
  return body.let("Codes", call("__builtin_astype", bytes, "Codes"));
}

int log2_of(int power) { return std::countr_zero(static_cast<unsigned>(power)); }

}  // namespace

std::vector<int> zipped(int piece_lanes, int half) {
  std::vector<int> picks(piece_lanes);
  for (int lane = 0; lane < piece_lanes; lane++) picks[lane] = lane % 2 * piece_lanes + (half * piece_lanes + lane) / 2;
  return picks;
}

std::vector<int> in_each_piece(const std::vector<int> &picks, int lanes) {
  const int size = static_cast<int>(picks.size());
  std::vector<int> all(lanes);
  for (int lane = 0; lane < lanes; lane++) {
    const int pick = picks[lane % size];
    all[lane] = pick == kAny ? kAny : pick / size * lanes + lane / size * size + pick % size;
  }
  return all;
}

Interleaving::Interleaving(Body &body, int spacing, int count)
    : body_(body),
      spacing_(spacing),
      count_(count),
      lane_bytes_(body.source.lane_bytes),
      piece_bytes_(spacing % lane_bytes_ == 0
                       ? std::min(body.source.schedule.word_shuffle_bytes, vector_bytes(body.source))
                       : kPieceBytes),
      piece_lanes_(piece_bytes_ / lane_bytes_),
      pieces_(body.source.lanes / piece_lanes_),
      parts_(ceil_div(spacing * piece_lanes_, piece_bytes_)) {}

std::vector<Interleaving::Pick> Interleaving::lane_picks(const std::function<Pick(int)> &source_and_lane) const {
  std::vector<Pick> picks(piece_bytes_);
  for (int byte = 0; byte < piece_bytes_; byte++) {
    const auto [source, lane] = source_and_lane(byte / lane_bytes_);
    picks[byte] = {source, lane * lane_bytes_ + byte % lane_bytes_};
  }
  return picks;
}

// Byte i of each piece comes from picks[i], or is anything if that has no source. One source joins at a time.
std::string Interleaving::collected(const Vectors &sources, const std::vector<Pick> &picks) {
  std::string result;
  std::vector<int> places(piece_bytes_, kAny);  // Of the bytes that `result` has so far
  int joined = 0;
  for (int source = 0; source < std::ssize(sources); source++) {
    if (!std::ranges::contains(picks, source, &Pick::source)) continue;
    for (int byte = 0; byte < piece_bytes_; byte++)
      if (picks[byte].source == source) places[byte] = picks[byte].byte + (joined > 0 ? piece_bytes_ : 0);
    if (joined++ == 0) {
      result = sources[source];
      continue;
    }
    result = shuffled_bytes(body_, result, sources[source], places);
    for (int byte = 0; byte < piece_bytes_; byte++)
      if (places[byte] != kAny) places[byte] = byte;
  }
  return joined > 1 ? result : shuffled_bytes(body_, result, result, places);
}

// Each round is a perfect shuffle of all the vectors' lanes. Enough rounds transpose them.
Interleaving::Vectors Interleaving::zip_rounds(Vectors vectors, int rounds) {
  const size_t half = vectors.size() / 2;
  for (int round = 0; round < rounds; round++) {
    Vectors next;
    for (size_t i = 0; i < vectors.size(); i++) {
      const std::vector<int> lanes = zipped(piece_lanes_, static_cast<int>(i % 2));
      next.push_back(collected({vectors[i / 2], vectors[i / 2 + half]}, lane_picks([&](int lane) {
                                 return Pick{lanes[lane] / piece_lanes_, lanes[lane] % piece_lanes_};
                               })));
    }
    vectors = std::move(next);
  }
  return vectors;
}

// Keeps the even or the odd lanes until only those of `word` are left. It suits shuffles that take any lanes.
std::string Interleaving::unzipped(Vectors vectors, int word) {
  for (; vectors.size() > 1; word /= 2) {
    const std::vector<Pick> picks = lane_picks(
        [&](int lane) { return Pick{(2 * lane + word % 2) / piece_lanes_, (2 * lane + word % 2) % piece_lanes_}; });
    for (size_t i = 0; i < vectors.size() / 2; i++) vectors[i] = collected({vectors[2 * i], vectors[2 * i + 1]}, picks);
    vectors.resize(vectors.size() / 2);
  }
  return vectors[0];
}

std::string Interleaving::take_apart(const Load &load, int offset, int size) {
  Vectors parts;
  for (int part = 0; part < parts_; part++) {
    Vectors pieces;
    for (int piece = 0; piece < pieces_; piece++)
      pieces.push_back(load((piece * piece_lanes_ < count_ ? piece * piece_lanes_ * spacing_ : 0) + part * piece_bytes_,
                            piece_lanes_));
    parts.push_back(body_.let("Codes", call("opaque", call("(Codes)", join(pieces)))));
  }
  const int word = offset / lane_bytes_;
  const bool is_many_words = spacing_ % lane_bytes_ == 0 && parts_ > 2;
  if (is_many_words && parts_ % 2 == 0 && piece_bytes_ == kPieceBytes)
    return zip_rounds(parts, log2_of(piece_lanes_))[word];
  if (is_many_words && std::has_single_bit(parts.size())) return unzipped(parts, word);
  if (is_many_words && piece_bytes_ == kPieceBytes) {
    // With an odd number of words, no two samples have the same lane in their parts. Blends are the cheapest
    // shuffles.
    std::vector<int> sources(piece_lanes_);
    for (int at = word; at < parts_ * piece_lanes_; at += parts_) sources[at % piece_lanes_] = at / piece_lanes_;
    const std::string blended = collected(parts, lane_picks([&](int lane) { return Pick{sources[lane], lane}; }));
    return collected({body_.let("Codes", call("opaque", blended))},
                     lane_picks([&](int lane) { return Pick{0, (lane * parts_ + word) % piece_lanes_}; }));
  }
  std::vector<Pick> picks(piece_bytes_, {kAny, kAny});
  for (int lane = 0; lane < piece_lanes_; lane++)
    for (int byte = 0; byte < size; byte++) {
      const int at = lane * spacing_ + offset + byte;
      picks[lane * lane_bytes_ + byte] = {at / piece_bytes_, at % piece_bytes_};
    }
  return collected(parts, picks);
}

// The parts that hold the samples in their stored order.
Interleaving::Vectors Interleaving::interleaved(const Vectors &words) {
  const bool is_whole_words = spacing_ % lane_bytes_ == 0;
  if (is_whole_words && std::has_single_bit(words.size())) return zip_rounds(words, log2_of(parts_));
  // The reverse of take_apart()'s blends.
  const bool blends = is_whole_words && parts_ % 2 == 1 && piece_bytes_ == kPieceBytes;
  Vectors sources = words;
  for (int word = 0; blends && word < parts_; word++) {
    std::vector<int> lanes(piece_lanes_);
    for (int lane = 0; lane < piece_lanes_; lane++) lanes[(lane * parts_ + word) % piece_lanes_] = lane;
    sources[word] = body_.let(
        "Codes", call("opaque", collected({words[word]}, lane_picks([&](int lane) { return Pick{0, lanes[lane]}; }))));
  }
  Vectors parts;
  for (int part = 0; part < parts_; part++) {
    std::vector<Pick> picks(piece_bytes_, {kAny, kAny});
    for (int byte = 0; byte < piece_bytes_; byte++) {
      const int at = part * piece_bytes_ + byte, lane = at / spacing_, offset = at % spacing_;
      if (lane < piece_lanes_)
        picks[byte] = {offset / lane_bytes_, blends ? byte : lane * lane_bytes_ + offset % lane_bytes_};
    }
    parts.push_back(collected(sources, picks));
  }
  return parts;
}

void Interleaving::put_together(const Vectors &words, const Store &store) {
  Vectors parts = interleaved(words);
  for (std::string &part : parts) part = as_bytes(body_.source, body_.let("Codes", call("opaque", part)));
  const int bytes = vector_bytes(body_.source), end = count_ * spacing_, bytes_of_piece = piece_lanes_ * spacing_;
  // In rising order, so that each store covers what the last wrote beyond its own samples.
  for (int at = 0; at < end;) {
    const int piece = at / bytes_of_piece, part = at % bytes_of_piece / piece_bytes_,
              first = at % bytes_of_piece % piece_bytes_;
    const int size = std::min<int>(std::bit_floor<unsigned>(end - at), first == 0 ? piece_bytes_ : first & -first);
    store(at, size, picked(parts[part], bytes, run_of(piece * piece_bytes_ + first, size)));
    at = std::min(at + size, (piece + 1) * bytes_of_piece);
  }
}

std::string saturated_bytes(Body &body, std::vector<std::string> ints) {
  const int lane_bytes = body.source.lane_bytes, piece_lanes = kPieceBytes / lane_bytes;
  ints.resize(lane_bytes, std::string(ints.back()));
  const std::string packed = body.let("Codes", call("packed_to_bytes", join(ints)));
  std::vector<int> picks(kPieceBytes);
  for (int byte = 0; byte < kPieceBytes; byte++) picks[byte] = byte % lane_bytes * piece_lanes + byte / lane_bytes;
  return shuffled_bytes(body, packed, packed, picks);
}

}  // namespace clcore
