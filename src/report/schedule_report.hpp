#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "store/alert_log.hpp"
#include "store/schedule_log.hpp"

namespace weir {

/// A line for each schedule. Times until `now` are marked as overdue.
[[nodiscard]] std::string render_terminal(const std::vector<ScheduleOverview>& schedules, std::int64_t now,
                                          const Terminal& terminal);
/// All its runs and times.
[[nodiscard]] std::string render_terminal(const ScheduleOverview& schedule, std::int64_t now,
                                          const Terminal& terminal);
[[nodiscard]] std::string render_json(const std::vector<ScheduleOverview>& schedules);

[[nodiscard]] std::string render_terminal(const std::vector<Delivery>& deliveries, const Terminal& terminal);
[[nodiscard]] std::string render_json(const std::vector<Delivery>& deliveries);

}  // namespace weir
