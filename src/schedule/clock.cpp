#include "schedule/clock.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "base/date.hpp"

namespace weir {

std::int64_t Clock::now() { return now_in_utc(); }

void Clock::wait_until(std::int64_t time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::microseconds(time - now()),
                                         [] { return false; });
}

}  // namespace weir
