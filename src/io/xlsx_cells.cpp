#include "io/xlsx_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/date.hpp"
#include "base/error.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace weir {
namespace {

using Kind = NumberStyle::Kind;

constexpr std::int64_t kEpoch1900 = -25'569 * kMicrosPerDay;
constexpr std::int64_t kEpoch1904 = -24'107 * kMicrosPerDay;
/// The 1900 system counts a 29 February 1900, so the days before it are off by one.
constexpr std::int64_t kFalseLeapDay = 60;
constexpr std::size_t kEscapeSize = 7;

/// The UTF-16 unit in the `_xHHHH` that starts `text`.
std::optional<char32_t> escaped_unit(std::string_view text) {
  std::uint16_t unit = 0;
  if (text.size() < 6 || !text.starts_with("_x")) return std::nullopt;
  const char* const end = &text[5] + 1;
  return std::from_chars(&text[2], end, unit, 16).ptr == end ? std::optional<char32_t>(unit) : std::nullopt;
}

/// Removes the escape, or the surrogate pair of them, that starts `text`, and gives its character.
std::optional<char32_t> pop_escape(std::string_view& text) {
  const auto unit_at = [text](std::size_t at) {
    return text.size() >= at + kEscapeSize && text[at + 6] == '_' ? escaped_unit(text.substr(at)) : std::nullopt;
  };
  const auto first = unit_at(0);
  if (!first) return std::nullopt;
  if (*first < 0xD800 || *first > 0xDFFF) {
    text.remove_prefix(kEscapeSize);
    return first;
  }
  const char32_t second = unit_at(kEscapeSize).value_or(0);
  if (*first > 0xDBFF || second < 0xDC00 || second > 0xDFFF) return std::nullopt;
  text.remove_prefix(2 * kEscapeSize);
  return 0x10000 + ((*first - 0xD800) << 10) + (second - 0xDC00);
}

/// The first section of a format code in lower case, without literals, colours and locales. `[h]` becomes `[`.
std::string format_symbols(std::string_view code) {
  const std::string lower = to_lower(code);
  std::string symbols;
  for (std::size_t at = 0; at < lower.size() && lower[at] != ';'; ++at) {
    const char symbol = lower[at];
    if (symbol == '"' || symbol == '[') {
      const std::size_t end = std::min(lower.find(symbol == '"' ? '"' : ']', at + 1), lower.size());
      if (symbol == '[' && end > at + 1 && lower.find_first_not_of("hms", at + 1) == end) symbols += '[';
      at = end;
    } else if (symbol == '\\' || symbol == '_' || symbol == '*') {
      ++at;
    } else {
      symbols += symbol;
    }
  }
  return symbols;
}

void append_duration(std::string& out, std::int64_t micros) {
  constexpr std::int64_t kMicrosPerHour = 3600 * kMicrosPerSecond;
  std::string rest;
  append_time_of_day(rest, std::abs(micros) % kMicrosPerHour);
  out += fmt::format("{}{:02}{}", micros < 0 ? "-" : "", std::abs(micros) / kMicrosPerHour, rest.substr(2));
}

/// False, with nothing appended, if the number is no date or time.
bool append_serial(std::string& out, double serial, Kind kind, bool counts_from_1904) {
  constexpr double kPastAnyDate = 4e6;
  if (std::abs(serial) > kPastAnyDate) return false;
  const std::int64_t micros = std::llround(serial * 86'400'000) * 1000;
  const std::int64_t day = micros / kMicrosPerDay;
  // The 1900 system has no day 0.
  const bool is_clock = day == 0 && (kind == Kind::kTime || (!counts_from_1904 && micros >= 0));
  if (kind == Kind::kDuration || is_clock) {
    append_duration(out, micros);
    return true;
  }
  const std::int64_t epoch_1900 = kEpoch1900 + (day < kFalseLeapDay ? kMicrosPerDay : 0);
  const std::int64_t date = micros + (counts_from_1904 ? kEpoch1904 : epoch_1900);
  if (!is_valid_date(date) || (micros < 0 && !counts_from_1904)) return false;
  const std::size_t start = out.size();
  append_iso_date(out, date, kind != Kind::kDay);
  if (!counts_from_1904 && day == kFalseLeapDay) out.replace(start, 10, "1900-02-29");
  return true;
}

}  // namespace

std::optional<CellPlace> CellPlace::parse(std::string_view text) {
  CellPlace place;
  bool has_digits = false;
  for (const char c : text) {
    if (is_digit(c)) {
      place.row = (place.row * 10) + static_cast<std::size_t>(c - '0');
      has_digits = true;
    } else if (is_ascii_letter(c) && !has_digits) {
      place.column = (place.column * 26) + static_cast<std::size_t>((c | 0x20) - 'a' + 1);
    } else if (c != '$') {
      return std::nullopt;
    }
    if (place.row > kSheetRows || place.column > kSheetColumns) return std::nullopt;
  }
  return (has_digits ? place.row : place.column) > 0 ? std::optional(place) : std::nullopt;
}

std::string CellPlace::text() const {
  std::string letters;
  for (std::size_t rest = column; rest > 0; rest = (rest - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + ((rest - 1) % 26)));
  return row == 0 ? letters : letters + std::to_string(row);
}

CellRange CellRange::parse(std::string_view text) {
  const std::vector<std::string_view> corners = split(trim(text), ':');
  const auto first = corners.size() == 2 ? CellPlace::parse(corners[0]) : std::nullopt;
  const auto last = first ? CellPlace::parse(corners[1]) : std::nullopt;
  if (first && last) {
    const CellRange range{
        {std::max(first->row, 1UZ), std::max(first->column, 1UZ)},
        {last->row > 0 ? last->row : kSheetRows, last->column > 0 ? last->column : kSheetColumns}};
    if (range.first.row <= range.last.row && range.first.column <= range.last.column) return range;
  }
  throw Error(fmt::format("`{}` is not a range of cells", printable(text, 40)),
              "write the top left and bottom right corners, such as A5:F15, or A5:F to read to the end");
}

void unescape_cell_text(std::string& text) {
  if (!text.contains("_x")) return;
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const auto escaped = pop_escape(rest);
    append_character(plain, escaped ? *escaped : pop_character(rest));
  }
  text = std::move(plain);
}

void append_escaped_cell_text(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = pop_character(text);
    if (character == '<' || character == '>' || character == '&' || character == '\r') {
      out += fmt::format("&#{};", static_cast<unsigned>(character));
    } else if ((character < ' ' && character != '\n' && character != '\t') || (character | 1) == 0xFFFF ||
               (character == '_' && escaped_unit(before))) {
      out += fmt::format("_x{:04X}_", static_cast<unsigned>(character));
    } else {
      out += before.substr(0, before.size() - text.size());
    }
  }
}

NumberStyle NumberStyle::built_in(std::size_t id) {
  const auto within = [id](std::size_t low, std::size_t high) { return id >= low && id <= high; };
  // 27 to 58 are East Asian formats, and 71 to 81 Thai ones.
  if (id == 22 || id == 77) return {Kind::kDayAndTime};
  if (id == 46 || id == 79) return {Kind::kDuration};
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80)) return {Kind::kTime};
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)) return {Kind::kDay};
  return {};
}

NumberStyle NumberStyle::of_code(std::string_view code) {
  if (code.size() > 1 && code.find_first_not_of('0') == std::string_view::npos)
    return {.digits = std::min(code.size(), 255UZ)};
  const std::string symbols = format_symbols(code);
  const auto has = [&](const char* any) { return symbols.find_first_of(any) != std::string::npos; };
  // Letters beside digit placeholders are a unit. Zeros can also be the fraction of a second.
  if (has("#?@") || symbols.contains("general") || symbols.starts_with('0')) return {};
  if (has("[")) return {Kind::kDuration};
  if (has("hs")) return {has("yd") ? Kind::kDayAndTime : Kind::kTime};
  return {has("ymd") ? Kind::kDay : Kind::kNumber};
}

void append_stored_number(std::string& out, std::string_view stored, NumberStyle style, bool counts_from_1904) {
  Value number = parse_number(stored);
  if (number.is_null()) {
    out += stored;
    return;
  }
  if (style.kind != Kind::kNumber && append_serial(out, to_double(number), style.kind, counts_from_1904)) return;
  // Excel stores 0.1 as 0.10000000000000001. A long whole number is kept as its writer gave it.
  if (number.tag == Tag::kDecimal && stored.find_first_of(".eE") != std::string_view::npos &&
      std::isfinite(to_double(number)))
    number = Value::real(to_double(number));
  const std::size_t start = out.size();
  append_number(out, number);
  const std::string_view spelled = std::string_view(out).substr(start);
  if (spelled.size() < style.digits && std::ranges::all_of(spelled, is_digit))
    out.insert(start, style.digits - spelled.size(), '0');
}

std::optional<double> date_serial(std::int64_t date) {
  if (date < kEpoch1900 + ((kFalseLeapDay + 1) * kMicrosPerDay) || date > kLastDate || date % 1000 != 0)
    return std::nullopt;
  return day_number(date);
}

}  // namespace weir
