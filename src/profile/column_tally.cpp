#include "profile/column_tally.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/text.hpp"
#include "profile/distribution.hpp"

namespace weir {
namespace {

/// A long text is cut, and ends in its hash so that different ones stay different.
Datum sampled(Value cell) {
  constexpr std::size_t kMostCharacters = 256;
  if (cell.tag != Tag::kText || count_characters(cell.as_text()) <= kMostCharacters) return Datum::of(cell);
  const std::string_view text = cell.as_text();
  return {Tag::kText, 0, fmt::format("{}…{:016x}", first_characters(text, kMostCharacters), hash_key(text))};
}

std::uint64_t hash_meaning(Value meant, Bytes& scratch) {
  if (meant.tag == Tag::kText || meant.tag == Tag::kError) return hash_key(meant.as_text());
  const Value same = canonical(meant, scratch);
  return same.has_text() ? hash_key(same.as_text())
                         : scramble(same.bits ^ scramble(static_cast<unsigned>(same.tag)));
}

}  // namespace

ColumnTally::ColumnTally(const Field& field, const Accuracy& accuracy)
    : reader_(field),
      accuracy_(accuracy),
      sample_(accuracy.sample_size),
      statistics_(field, accuracy.most_values) {}

inline std::uint32_t ColumnTally::count(Value cell) {
  if (cell.tag == Tag::kText) return texts_.add(cell.as_text(), 1);
  key_.clear();
  key_.add(cell);
  return others_.add(key_.view(), 1);
}

inline Value ColumnTally::meaning(Value cell) {
  const Field& field = reader_.field();
  if (cell.tag != Tag::kText && fits_kind(Value::of(Tag::kText), field))
    return Value::text(arena_.copy(cell_text(cell, field)));
  return reader_.meaning(cell, arena_);
}

std::vector<Weighted> ColumnTally::counted_meanings() {
  std::vector<Weighted> meanings;
  meanings.reserve(texts_.size() + others_.size());
  for (std::size_t id = 0; id < texts_.size(); ++id)
    meanings.emplace_back(meaning(Value::text(texts_.key(id))), texts_.count(id));
  for (std::size_t id = 0; id < others_.size(); ++id) {
    const char* packed = others_.key(id).data();
    meanings.emplace_back(meaning(unpack(packed)), others_.count(id));
  }
  return meanings;
}

void ColumnTally::absorb(std::span<const Weighted> meanings) {
  statistics_.add(meanings, arena_);
  std::vector<std::uint64_t> hashes(meanings.size());
  for (std::size_t i = 0; i < meanings.size(); ++i) hashes[i] = hash_meaning(meanings[i].value, key_);
  if (sketch_) sketch_->add(hashes);
  arena_.clear();
}

void ColumnTally::start_estimating() {
  if (sketch_) return;
  sketch_.emplace(accuracy_.sketch_bits);
  absorb(counted_meanings());
  arena_ = {};
  texts_ = {};
  others_ = {};
  ids_by_code_ = {};
}

void ColumnTally::keep_to_limit() {
  if (texts_.load() + others_.load() > accuracy_.most_values) start_estimating();
}

template <class Rows>
void ColumnTally::add_cells(const Column& column, const Rows& rows) {
  std::vector<Weighted> meanings(sketch_ ? rows.size() : 0);
  std::size_t present = 0;
  for (const std::size_t row : rows) {
    if (const Value cell = column[row]; cell.is_null()) {
      ++missing_;
    } else if (sketch_) {
      meanings[present++] = {meaning(cell), 1};
    } else {
      count(cell);
    }
  }
  if (sketch_) absorb(std::span(meanings).first(present));
}

void ColumnTally::add_coded(const Column& column, std::size_t rows) {
  constexpr std::uint32_t kUnseen = UINT32_MAX;
  if (std::exchange(dictionary_id_, column.dictionary_id) != column.dictionary_id)
    ids_by_code_.assign(column.dictionary_size, kUnseen);
  for (const std::uint32_t code : std::span(column.codes, rows)) {
    const Tag tag = column.cells.tags[code];
    if (tag == Tag::kNull) {
      ++missing_;
    } else if (std::uint32_t& id = ids_by_code_[code]; id == kUnseen) {
      id = count(column.cells[code]);
    } else {
      (tag == Tag::kText ? texts_ : others_).add_again(id);
    }
  }
}

void ColumnTally::offer(Value cell, std::uint64_t rank) {
  if (!cell.is_null()) sample_.offer(rank, [cell] { return sampled(cell); });
}

void ColumnTally::add(const Column& column, std::span<const std::uint64_t> ranks) {
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    if (sample_.wants(ranks[row])) offer(column[row], ranks[row]);
  }
  if (column.codes != nullptr && !sketch_) {
    add_coded(column, ranks.size());
  } else {
    add_cells(column, std::views::iota(std::size_t{0}, ranks.size()));
  }
  keep_to_limit();
}

void ColumnTally::add(const Column& column, std::span<const std::uint64_t> ranks,
                      std::span<const std::uint32_t> rows) {
  for (const std::uint32_t row : rows) {
    if (sample_.wants(ranks[row])) offer(column[row], ranks[row]);
  }
  add_cells(column, rows);
  keep_to_limit();
}

void ColumnTally::merge(ColumnTally other) {
  missing_ += other.missing_;
  sample_.merge(other.sample_);
  if (sketch_ || other.sketch_) {
    start_estimating();
    other.start_estimating();
  }
  texts_.merge(other.texts_);
  others_.merge(other.others_);
  statistics_.merge(other.statistics_);
  if (sketch_ && other.sketch_) sketch_->merge(*other.sketch_);
  keep_to_limit();
}

ColumnProfile ColumnTally::finish() {
  const Field& field = reader_.field();
  ColumnProfile profile{.name = field.name,
                        .kind = std::string(field.kind_name()),
                        .missing = missing_,
                        .is_estimated = sketch_.has_value()};
  std::vector<Weighted> values = counted_meanings();
  statistics_.add(values, arena_);
  statistics_.fill(profile);
  const std::vector<Datum> sample = sketch_ ? sample_.list() : std::vector<Datum>{};
  for (const Datum& cell : sample) values.push_back({meaning(cell.value()), 1});
  describe_distribution(std::move(values), statistics_.patterns(), field, profile);
  if (sketch_) {
    const double estimate = sketch_->estimate();
    profile.is_key &= estimate >= static_cast<double>(profile.present) * (1 - (3 * sketch_->error()));
    profile.distinct =
        std::clamp(static_cast<std::uint64_t>(std::llround(estimate)), profile.distinct, profile.present);
  }
  return profile;
}

}  // namespace weir
