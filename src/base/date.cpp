#include "base/date.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>

#include "base/text.hpp"

namespace weir {
namespace {

constexpr std::int64_t kDayZero = -25'569 * kMicrosPerDay;

constexpr std::array<std::string_view, 12> kMonths = {"January",   "February", "March",    "April",
                                                      "May",       "June",     "July",     "August",
                                                      "September", "October",  "November", "December"};

struct Token {
  std::string_view text;
  int Civil::* part;
  std::size_t digits;  ///< 0 for a month's name.
};

// Longest first.
constexpr std::array<Token, 10> kTokens = {{{"YYYY", &Civil::year, 4},
                                            {"MMMM", &Civil::month, 0},
                                            {"MMM", &Civil::month, 0},
                                            {"YY", &Civil::year, 2},
                                            {"MM", &Civil::month, 2},
                                            {"DD", &Civil::day, 2},
                                            {"hh", &Civil::hour, 2},
                                            {"mm", &Civil::minute, 2},
                                            {"ss", &Civil::second, 2},
                                            {"ms", &Civil::micro, 3}}};

const Token* token_at(std::string_view pattern) {
  const auto* const found =
      std::ranges::find_if(kTokens, [pattern](const Token& t) { return pattern.starts_with(t.text); });
  return found == kTokens.end() ? nullptr : found;
}

std::string_view month_name(int month, const Token& token) {
  return kMonths[static_cast<std::size_t>(month - 1)].substr(0, token.text == "MMM" ? 3 : std::string_view::npos);
}

void append_digits(std::string& out, std::int64_t n, std::size_t digits) {
  out.append(digits, '0');
  for (std::size_t i = 1; i <= digits; ++i, n /= 10) out[out.size() - i] = static_cast<char>('0' + (n % 10));
}

/// Reads one token from the front of `text` into `civil`.
bool take_token(std::string_view& text, const Token& token, Civil& civil) {
  int& part = civil.*token.part;
  if (token.digits == 0) {
    part = month_number(text.substr(0, 3));
    if (part == 0) return false;
    const std::string name = to_lower(month_name(part, token));
    if (!equals_ignoring_case(text.substr(0, name.size()), name)) return false;
    text.remove_prefix(name.size());
    return true;
  }
  if (text.size() < token.digits || !std::ranges::all_of(text.substr(0, token.digits), is_digit)) return false;
  std::from_chars(text.data(), text.data() + token.digits, part);
  text.remove_prefix(token.digits);
  if (token.text == "YY") part = widen_year(part);
  if (token.text == "ms") part *= 1000;
  return true;
}

}  // namespace

Civil Civil::of(std::int64_t date) {
  // The calendar repeats every 400 years, which brings any date into the range of std::chrono::year.
  constexpr std::int64_t kDaysPerCycle = 146'097;
  const std::int64_t days = (date / kMicrosPerDay) - (date % kMicrosPerDay < 0 ? 1 : 0);
  const std::chrono::year_month_day day(std::chrono::sys_days(std::chrono::days(days % kDaysPerCycle)));
  const std::int64_t micros = time_of_day(date);
  const auto seconds = static_cast<int>(micros / kMicrosPerSecond);
  return {static_cast<int>(day.year()) + static_cast<int>(days / kDaysPerCycle * 400),
          static_cast<int>(static_cast<unsigned>(day.month())),
          static_cast<int>(static_cast<unsigned>(day.day())),
          seconds / 3600,
          seconds / 60 % 60,
          seconds % 60,
          static_cast<int>(micros % kMicrosPerSecond)};
}

std::optional<std::int64_t> Civil::date() const {
  // Tables and no branches: the dates of a column come in no order that a processor could predict.
  static constexpr std::array<int, 13> kDaysBefore = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  if (year < 1 || year > 9999 || month < 1 || month > 12 || hour > 23 || minute > 59 || second > 59)
    return std::nullopt;
  const auto leap_years_to = [](int last) {
    const auto n = static_cast<unsigned>(last);
    return static_cast<int>((n / 4) - (n / 100) + (n / 400));
  };
  const int leap_day = leap_years_to(year) - leap_years_to(year - 1);
  const auto days_before = [&](int months) {
    return kDaysBefore[static_cast<std::size_t>(months)] + (leap_day & static_cast<int>(months >= 2));
  };
  if (day < 1 || day > days_before(month) - days_before(month - 1)) return std::nullopt;
  const std::int64_t days = (kFirstDate / kMicrosPerDay) + (365 * (year - 1)) + leap_years_to(year - 1) +
                            days_before(month - 1) + day - 1;
  return (days * kMicrosPerDay) + (((hour * 3600) + (minute * 60) + second) * kMicrosPerSecond) + micro;
}

int month_number(std::string_view name) {
  const auto same_letter = [](char a, char b) { return (a | 0x20) == (b | 0x20); };
  if (equals_ignoring_case(name, "sept")) return 9;
  for (std::size_t i = 0; i < kMonths.size(); ++i) {
    const std::string_view month = name.size() == 3 ? kMonths[i].substr(0, 3) : kMonths[i];
    if (std::ranges::equal(name, month, same_letter)) return static_cast<int>(i) + 1;
  }
  return 0;
}

double day_number(std::int64_t date) {
  return (static_cast<double>(date) - static_cast<double>(kDayZero)) / kMicrosPerDay;
}

std::optional<std::int64_t> add_days(std::int64_t date, double days) {
  if (!is_valid_date(date) || !(std::abs(days) < 1e7)) return std::nullopt;
  const std::int64_t moved = date + (std::llround(days * 86'400'000) * 1000);
  return is_valid_date(moved) ? std::optional(moved) : std::nullopt;
}

std::optional<std::int64_t> from_day_number(double days) { return add_days(kDayZero, days); }

void append_date(std::string& out, std::int64_t date, std::string_view pattern) {
  const Civil civil = Civil::of(date);
  while (!pattern.empty()) {
    const Token* const token = token_at(pattern);
    if (token == nullptr) {
      out += pattern.front();
    } else if (token->digits == 0) {
      out += month_name(civil.month, *token);
    } else {
      append_digits(out, token->text == "ms" ? civil.micro / 1000 : std::abs(civil.*token->part), token->digits);
    }
    pattern.remove_prefix(token == nullptr ? 1 : token->text.size());
  }
}

std::optional<std::int64_t> parse_date_exactly(std::string_view text, std::string_view pattern) {
  Civil civil{.year = 2000};  // A leap year, so that a pattern without a year accepts 29 February.
  while (!pattern.empty()) {
    if (const Token* const token = token_at(pattern)) {
      if (!take_token(text, *token, civil)) return std::nullopt;
      pattern.remove_prefix(token->text.size());
    } else if (text.starts_with(pattern.front())) {
      text.remove_prefix(1);
      pattern.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return text.empty() ? civil.date() : std::nullopt;
}

void append_iso_date(std::string& out, std::int64_t date, bool always_time) {
  const Civil civil = Civil::of(date);
  if (civil.year >= 0 && civil.year <= 9999) {
    append_digits(out, civil.year, 4);
  } else {
    out += std::to_string(civil.year);
  }
  out += '-';
  append_digits(out, civil.month, 2);
  out += '-';
  append_digits(out, civil.day, 2);
  const std::int64_t time = time_of_day(date);
  if (time == 0 && !always_time) return;
  out += ' ';
  append_time_of_day(out, time);
}

void append_time_of_day(std::string& out, std::int64_t micros) {
  const std::int64_t seconds = micros / kMicrosPerSecond;
  append_digits(out, seconds / 3600, 2);
  out += ':';
  append_digits(out, seconds / 60 % 60, 2);
  out += ':';
  append_digits(out, seconds % 60, 2);
  if (micros % kMicrosPerSecond == 0) return;
  out += '.';
  append_digits(out, micros % kMicrosPerSecond, 6);
  while (out.back() == '0') out.pop_back();
}

std::int64_t now_in_utc() {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return now.time_since_epoch().count() * 1000;
}

std::int64_t utc_to_local(std::int64_t date) {
  const std::time_t seconds = date / kMicrosPerSecond;
  std::tm local{};
  localtime_r(&seconds, &local);
  return date + (local.tm_gmtoff * kMicrosPerSecond);
}

}  // namespace weir
