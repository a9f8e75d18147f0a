#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The calendar, and dates as text by a stated pattern. A date is microseconds since 1970-01-01. Those that are
// read from text or computed lie in years 1 to 9999; typed files may hold any.

namespace weir {

inline constexpr std::int64_t kMicrosPerSecond = 1'000'000;
inline constexpr std::int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;
inline constexpr std::int64_t kFirstDate = -719'162 * kMicrosPerDay;
inline constexpr std::int64_t kLastDate = (2'932'897 * kMicrosPerDay) - 1;

constexpr bool is_valid_date(std::int64_t date) { return date >= kFirstDate && date <= kLastDate; }

constexpr std::int64_t time_of_day(std::int64_t date) {
  return ((date % kMicrosPerDay) + kMicrosPerDay) % kMicrosPerDay;
}

struct Civil {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int micro = 0;

  static Civil of(std::int64_t date);
  /// Nothing if the calendar or the clock has no such moment.
  [[nodiscard]] std::optional<std::int64_t> date() const;
};

/// 00 to 49 are 20xx, and 50 to 99 are 19xx.
constexpr int widen_year(int two_digits) { return two_digits + (two_digits < 50 ? 2000 : 1900); }

/// 1 to 12 for an English month name, in full or cut to three letters, in any letter case; otherwise 0.
[[nodiscard]] int month_number(std::string_view name);

/// EEL's number for a date: days since 1899-12-30, with 0.5 as noon.
[[nodiscard]] double day_number(std::int64_t date);
/// Moves a date by days and fractions of one, rounding the move to the millisecond.
[[nodiscard]] std::optional<std::int64_t> add_days(std::int64_t date, double days);
[[nodiscard]] std::optional<std::int64_t> from_day_number(double days);

/// Replaces YYYY, YY, MMMM, MMM, MM, DD, hh, mm, ss and ms in `pattern`, and copies the rest.
void append_date(std::string& out, std::int64_t date, std::string_view pattern);
/// Reads text that append_date() could have written with `pattern`.
[[nodiscard]] std::optional<std::int64_t> parse_date_exactly(std::string_view text, std::string_view pattern);

/// "2024-03-01 17:04:06.25"; without the time if that is midnight, unless `always_time`.
void append_iso_date(std::string& out, std::int64_t date, bool always_time = false);
/// "17:04:06.25".
void append_time_of_day(std::string& out, std::int64_t micros);

[[nodiscard]] std::int64_t now_in_utc();
[[nodiscard]] std::int64_t utc_to_local(std::int64_t date);

}  // namespace weir
