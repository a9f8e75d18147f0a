#include "profile/statistics.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_pattern.hpp"

namespace weir {
namespace {

bool has_fraction(Value number) {
  if (number.tag == Tag::kReal) return number.as_real() != std::floor(number.as_real());
  return number.tag == Tag::kDecimal && Digits::of(number).exponent < 0;
}

/// The first eight bytes mostly settle it, without a call.
std::strong_ordering compare_texts(std::string_view a, std::string_view b) {
  if (a.size() >= 8 && b.size() >= 8) {
    const std::uint64_t left = std::byteswap(load<std::uint64_t>(a.data()));
    const std::uint64_t right = std::byteswap(load<std::uint64_t>(b.data()));
    if (left != right) return left <=> right;
  }
  return a <=> b;
}

}  // namespace

std::weak_ordering compare_meanings(Value a, Value b) {
  if (is_number(a.tag) && is_number(b.tag)) return compare_numbers(a, b);
  if (a.tag != b.tag || is_boolean(a.tag)) return a.tag <=> b.tag;
  return a.tag == Tag::kText ? compare_texts(a.as_text(), b.as_text()) : a.as_date() <=> b.as_date();
}

Datum spelled(Value meant, const Field& field) {
  Bytes scratch;
  const Value same = canonical(meant, scratch);
  Datum datum = Datum::of(same);
  if (!same.has_text()) datum.text = cell_text(same, {.date_form = field.date_form});
  return datum;
}

void Statistics::Suspects::add(std::string_view text, std::uint64_t weight) {
  constexpr std::size_t kMostExamples = 5;
  count += weight;
  if (examples.size() == kMostExamples && text >= *examples.rbegin()) return;
  examples.emplace(text);
  if (examples.size() > kMostExamples) examples.erase(std::prev(examples.end()));
}

void Statistics::Suspects::merge(const Suspects& other) {
  count += other.count;
  for (const std::string& example : other.examples) add(example, 0);
}

inline void Statistics::widen_range(Value meant) {
  if (meant.tag == Tag::kText && !min_.is_null() && compare_texts(meant.as_text(), min_.text) >= 0 &&
      compare_texts(meant.as_text(), max_.text) <= 0)
    return;
  if (min_.is_null() || compare_meanings(meant, min_.value()) < 0) min_ = Datum::of(meant);
  if (max_.is_null() || compare_meanings(meant, max_.value()) > 0) max_ = Datum::of(meant);
}

inline void Statistics::add_text(std::string_view text, std::uint64_t weight) {
  const std::uint64_t length = count_characters(text);
  shortest_ = std::min(shortest_, length);
  longest_ = std::max(longest_, length);
  characters_ += length * weight;
  if (const std::size_t trimmed = trim(text).size(); trimmed != text.size()) {
    padded_.add(text, weight);
    if (trimmed == 0) blank_ += weight;
  }
}

inline void Statistics::add_one(Value meant, std::uint64_t weight) {
  present_ += weight;
  if (!fits_kind(meant, *field_)) [[unlikely]] {
    if (meant.tag == Tag::kError) {
      errors_.add(meant.as_text(), weight);
    } else {
      unreadable_.add(spelled(meant, *field_).text, weight);
    }
    return;
  }
  widen_range(meant);
  if (meant.tag == Tag::kText) {
    add_text(meant.as_text(), weight);
  } else if (is_number(meant.tag)) {
    moments_.add(meant, weight);
    has_fractions_ = has_fractions_ || has_fraction(meant);
  }
}

void Statistics::add(std::span<const Weighted> meanings, Arena& arena) {
  for (const auto& [meant, weight] : meanings) add_one(meant, weight);
  if (!patterns_ || min_.tag != Tag::kText) return;
  // Hashing a pattern just after writing it would wait for the writes.
  std::vector<std::string_view> patterns(meanings.size());
  for (std::size_t i = 0; i < meanings.size(); ++i) patterns[i] = pattern_of(meanings[i].value.as_text(), arena);
  patterns_->add_all(patterns, [meanings](std::size_t i) { return meanings[i].count; });
  if (patterns_->load() > most_patterns_) patterns_.reset();
}

void Statistics::merge(const Statistics& other) {
  present_ += other.present_;
  errors_.merge(other.errors_);
  unreadable_.merge(other.unreadable_);
  if (!other.min_.is_null()) {
    widen_range(other.min_.value());
    widen_range(other.max_.value());
  }
  moments_.merge(other.moments_);
  has_fractions_ |= other.has_fractions_;
  shortest_ = std::min(shortest_, other.shortest_);
  longest_ = std::max(longest_, other.longest_);
  characters_ += other.characters_;
  padded_.merge(other.padded_);
  blank_ += other.blank_;
  if (patterns_ && other.patterns_) patterns_->merge(*other.patterns_);
  if (!other.patterns_ || (patterns_ && patterns_->load() > most_patterns_)) patterns_.reset();
}

void Statistics::fill(ColumnProfile& profile) const {
  if (errors_.count > 0) throw Error(*errors_.examples.begin());
  profile.present = present_;
  profile.unreadable = unreadable_.list();
  profile.min = spelled(min_.value(), *field_);
  profile.max = spelled(max_.value(), *field_);
  profile.mean = moments_.mean();
  profile.stddev = moments_.stddev();
  profile.has_fractions = has_fractions_;
  if (min_.tag == Tag::kText)
    profile.lengths = {shortest_, longest_, static_cast<double>(characters_) / static_cast<double>(present_)};
  profile.padded = padded_.list();
  profile.blank = blank_;
}

}  // namespace weir
