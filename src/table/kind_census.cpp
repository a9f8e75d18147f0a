#include "table/kind_census.hpp"

#include <algorithm>

#include "base/date.hpp"
#include "base/date_spelling.hpp"
#include "base/text.hpp"
#include "table/cell.hpp"

namespace weir {

void KindCensus::add(std::string_view text, std::string_view date_pattern) {
  text = trim(text);
  if (text.empty()) return;
  if (std::ranges::none_of(text, is_digit)) {
    const bool is_truth = equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false");
    ++(is_truth ? booleans_ : (is_missing_marker(text) ? markers_ : texts_));
    return;
  }
  if (!date_pattern.empty() && parse_date_exactly(text, date_pattern)) {
    ++dates_;
    return;
  }
  arena_.clear();
  const bool is_whole = parse_number(text).tag == Tag::kInteger;
  const bool by_point = is_whole || !parse_number_with_mark(text, DecimalMark::kPoint, arena_).is_null();
  const bool by_comma = is_whole || !parse_number_with_mark(text, DecimalMark::kComma, arena_).is_null();
  if (!by_point && !by_comma) {
    const DateReadings readings = read_date_spelling(text);
    ++(readings.preferred() ? dates_ : texts_);
    has_ordered_dates_ |= readings.month_first != readings.day_first;
    return;
  }
  ++numbers_;
  if (by_point != by_comma) ++(by_point ? only_by_point_ : only_by_comma_);
  if (by_point && by_comma && text.find_first_of(".,") != std::string_view::npos) ++by_either_;
  has_codes_ |= looks_like_code(text);
}

Type KindCensus::kind() const {
  if (evidence() == 0) return markers_ > 0 ? Type::kNumber : Type::kString;
  const std::uint64_t most = std::max({numbers_, dates_, booleans_});
  if (most * 2 < evidence()) return Type::kString;
  if (most == numbers_) return has_codes_ ? Type::kString : Type::kNumber;
  return most == dates_ ? Type::kDate : Type::kBoolean;
}

bool KindCensus::rests_on_strays(DecimalMark usual) const {
  const DecimalMark mark = decimal_mark();
  const std::uint64_t weight = usual == DecimalMark::kOpen ? 20 : 1;
  return mark != DecimalMark::kOpen && mark != usual &&
         std::max(only_by_point_, only_by_comma_) * weight < by_either_;
}

DecimalMark KindCensus::decimal_mark() const {
  if (only_by_point_ == only_by_comma_ || numbers_ * 2 < evidence()) return DecimalMark::kOpen;

  return only_by_point_ > only_by_comma_ ? DecimalMark::kPoint : DecimalMark::kComma;
}

}  // namespace weir
