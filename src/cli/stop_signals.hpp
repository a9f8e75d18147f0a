#pragma once

#include <stop_token>
#include <thread>

namespace weir {

/// While it lives, the first SIGINT or SIGTERM asks for a stop, and the next ends the process. One at a time.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::jthread listener_;
};

}  // namespace weir
