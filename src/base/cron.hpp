#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>

namespace weir {

/// Throws Error unless `name` is an IANA time zone, such as Europe/Paris.
void check_time_zone(const std::string& name);

/// A date in UTC as the zone's clocks show it: "2027-03-28 03:00 CEST".
[[nodiscard]] std::string show_in_zone(std::int64_t date, const std::string& zone);

/// The times that a cron expression names: minute, hour, day of the month, month and day of the week.
class Cron {
 public:
  /// Throws Error if `text` is badly written, or names no day of the calendar.
  explicit Cron(const std::string& text);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// The first such time on the zone's clocks that is later than `after`. Both dates are in UTC. A time that the
  /// clocks jump over comes at the jump, and one that they repeat comes only the first time. An expression for
  /// every hour keeps its pace instead: it follows the clocks as they go.
  [[nodiscard]] std::int64_t next(std::int64_t after, const std::string& zone) const;

 private:
  [[nodiscard]] bool has_day(std::int64_t day) const;
  /// The first match from a reading of the clocks on. Both are in seconds.
  [[nodiscard]] std::optional<std::int64_t> first_from(std::int64_t reading) const;

  std::string text_;
  std::array<std::bitset<60>, 5> fields_;
  /// With both days restricted, cron takes a day that fits either.
  bool takes_either_day_ = false;
};

}  // namespace weir
