#pragma once

#include <cstdint>
#include <stop_token>

namespace weir {

/// The system's clock; tests derive their own. Times are dates, in UTC.
class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual std::int64_t now();
  /// Returns early when asked to stop.
  virtual void wait_until(std::int64_t time, const std::stop_token& stop);
};

}  // namespace weir
