#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "project/project.hpp"
#include "store/schedule_log.hpp"

namespace weir {

/// The work that schedules ask for; tests derive their own.
class Jobs {
 public:
  /// Each run gets its own copy of `session`.
  Jobs(Session session, Resources resources) : session_(std::move(session)), resources_(std::move(resources)) {}
  virtual ~Jobs() = default;

  /// Gives the status and the note. It may throw.
  [[nodiscard]] virtual ScheduledRun run(const Project& project, const ScheduleSpec& schedule);

  /// When the history last saw all of that work done, whoever asked for it. Diffs and profiles leave no such
  /// trace.
  [[nodiscard]] virtual std::optional<std::int64_t> last_done(const Project& project, const ScheduleSpec& schedule,
                                                              std::int64_t now);

 private:
  Session session_;
  Resources resources_;
};

}  // namespace weir
