#include "table/cell.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/date.hpp"
#include "base/date_spelling.hpp"
#include "base/text.hpp"

namespace weir {
namespace {

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [text](std::string_view word) { return equals_ignoring_case(text, word); });
}

/// The length of the thousands separator that starts `text`, or 0.
std::size_t separator_size(std::string_view text, DecimalMark mark) {
  for (const std::string_view separator :
       {mark == DecimalMark::kComma ? "." : ",", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

Value or_unreadable(std::optional<std::int64_t> date) {
  return date ? Value::date(*date) : Value::of(Tag::kUnreadable);
}

void append_decimal(std::string& out, Value number, int scale) {
  const std::size_t start = out.size();
  if (scale == 0 || (number.tag == Tag::kReal && std::abs(number.as_real()) >= 1e-7)) {
    append_number(out, number);
  } else {
    out += Digits::of(number).text();
  }
  if (scale <= 0 || out.find('e', start) != std::string::npos) return;
  const std::size_t point = std::min(out.find('.', start), out.size());
  if (point == out.size()) out += '.';
  out.resize(std::max(out.size(), point + 1 + static_cast<std::size_t>(scale)), '0');
}

}  // namespace

bool is_missing_marker(std::string_view text) {
  text = trim(text);
  return text.size() <= 4 && is_any_of(text, {"", "na", "n/a", "null", "nan", ".", "#n/a"});
}

bool looks_like_code(std::string_view text) {
  constexpr std::size_t kShortestPhoneNumber = 8;
  text = trim(text);
  if (text.size() < 2 || !is_digit(text[1])) return false;
  return text[0] == '0' ||
         (text[0] == '+' && text.size() >= kShortestPhoneNumber && std::ranges::all_of(text.substr(1), is_digit));
}

Value parse_number_with_mark(std::string_view text, DecimalMark mark, Arena& arena) {
  constexpr std::string_view kMinusSign = "\u2212";
  text = trim(text);
  const Arena::Mark before = arena.mark();
  char* const start = arena.allocate(text.size());
  char* out = start;
  if (text.starts_with(kMinusSign)) {
    *out++ = '-';
    text.remove_prefix(kMinusSign.size());
  } else if (text.starts_with('-') || text.starts_with('+')) {
    *out++ = text.front();
    text.remove_prefix(1);
  }
  // Groups are 1 to 3 digits, then 3 each; India puts groups of 2 before the last.
  bool well_formed = true;
  for (std::size_t group = 0; well_formed; ++group) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
    out = std::ranges::copy(digits, out).out;
    text.remove_prefix(digits.size());
    const std::size_t separator = separator_size(text, mark);
    if (separator == 0) {
      well_formed = group == 0 || digits.size() == 3;
      break;
    }
    const bool is_indian = digits.size() == 2 && text.starts_with(',');
    well_formed =
        group == 0 ? !digits.empty() && digits.size() <= 3 && digits[0] != '0' : digits.size() == 3 || is_indian;
    text.remove_prefix(separator);
  }
  if (mark == DecimalMark::kComma && text.contains('.')) well_formed = false;
  out = std::ranges::replace_copy(text, out, mark == DecimalMark::kComma ? ',' : '.', '.').out;
  const Value number = well_formed ? parse_number({start, out}) : Value{};
  if (!number.has_text()) arena.rewind(before);
  return number;
}

Value parse_boolean(std::string_view text) {
  if (const bool is_true = same_bytes(text, "true"); is_true | same_bytes(text, "false"))
    return Value::boolean(is_true);
  text = trim(text);
  if (is_any_of(text, {"true", "t", "yes", "y", "1"})) return Value::boolean(true);
  return is_any_of(text, {"false", "f", "no", "n", "0"}) ? Value::boolean(false) : Value{};
}

Value CellReader::styled_number(std::string_view text, Arena& arena) const {
  const DecimalMark mark = field_->decimal_mark;
  const Value by_point =
      mark == DecimalMark::kComma ? Value{} : parse_number_with_mark(text, DecimalMark::kPoint, arena);
  const Value by_comma =
      mark == DecimalMark::kPoint ? Value{} : parse_number_with_mark(text, DecimalMark::kComma, arena);
  if (by_point.is_null()) return by_comma.is_null() ? Value::of(Tag::kUnreadable) : by_comma;
  if (by_comma.is_null() || compare_numbers(by_point, by_comma) == 0) return by_point;
  return Value::error(arena.copy(fmt::format(
      "`{}` in column `{}` could have a decimal mark or a thousands separator, and the first rows do not settle "
      "which; say so with --decimal point or --decimal comma",
      text, field_->name)));
}

Value CellReader::date(std::string_view text, Arena& arena) {
  if (!field_->date_pattern.empty()) {
    if (const auto date = parse_date_exactly(trim(text), field_->date_pattern)) return Value::date(*date);
  }
  if (const auto date = parse_iso_date(text)) return Value::date(*date);
  const DateReadings readings = read_date_spelling(text);
  if (readings.month_first == readings.day_first) return or_unreadable(readings.month_first);
  if (!date_order_) date_order_ = field_->date_order ? field_->date_order() : DateOrder::kOpen;
  if (date_order_ == DateOrder::kMonthFirst) return or_unreadable(readings.month_first);
  if (date_order_ == DateOrder::kDayFirst) return or_unreadable(readings.day_first);
  if (!readings.month_first || !readings.day_first) return or_unreadable(readings.preferred());
  return Value::error(arena.copy(fmt::format(
      "`{}` in column `{}` could have the day or the month first, and no other date there tells which; "
      "say so with --date-format DD/MM/YYYY or --date-format MM/DD/YYYY",
      text, field_->name)));
}

Value CellReader::meaning_of_text(Value cell, Arena& arena) {
  const std::string_view text = cell.as_text();
  Value meant = Value::of(Tag::kUnreadable);
  if (field_->kind == Type::kDate) {
    meant = date(text, arena);
  } else if (field_->kind == Type::kBoolean) {
    if (is_any_of(trim(text), {"true", "false"})) meant = parse_boolean(text);
  } else if ((!text.empty() && text[0] > '0') || !looks_like_code(text)) {
    meant = number(text, arena);
  }
  return meant.tag == Tag::kUnreadable ? cell : meant;
}

void append_cell(std::string& out, Value cell, const Field& field) {
  if (is_number(cell.tag)) {
    append_decimal(out, cell, field.scale);
  } else if (is_boolean(cell.tag)) {
    out += cell.is_true() ? "true" : "false";
  } else if (cell.tag == Tag::kDate) {
    append_iso_date(out, cell.as_date(), field.date_form == DateForm::kInstant);
    if (field.date_form == DateForm::kInstant) out += 'Z';
  } else if (cell.has_text()) {
    out += cell.as_text();
  }
}

std::string cell_text(Value cell, const Field& field) {
  std::string text;
  append_cell(text, cell, field);
  return text;
}

}  // namespace weir
