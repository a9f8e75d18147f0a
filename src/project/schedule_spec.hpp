#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/cron.hpp"

namespace weir {

struct ScheduleSpec {
  enum class Job : std::uint8_t { kCheck, kDiff, kProfile, kFlow };

  std::string name;
  /// Always set in a loaded project.
  std::optional<Cron> cron;
  std::string zone = "UTC";
  Job job = Job::kCheck;
  /// For kCheck, as ProjectRun::only. Otherwise the one diff, table or flow.
  std::vector<std::string> targets;
  /// A run is skipped if its work was done less than this many minutes before.
  std::int64_t min_interval = 0;
  /// The file that each run's JSON replaces; empty for none.
  std::string report;

  [[nodiscard]] std::int64_t next(std::int64_t after) const { return cron->next(after, zone); }
  /// "check contacts, orders".
  [[nodiscard]] std::string describe_job() const;
};

}  // namespace weir
